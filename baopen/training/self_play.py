"""Rounds of self-play and learning. Their result depends on the seed alone, not on the threads."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import isqrt
from typing import Literal

import numpy as np

from baopen.engine.dealing import deal_keys
from baopen.engine.planes import Ints
from baopen.players.learned.features import NETS
from baopen.players.learned.weights import NO_MARGINS, Weights
from baopen.players.player import Player
from baopen.rules import Rules
from baopen.simulation.runner import Interrupted, Runner
from baopen.training.card_play import DECLARER_SEATS, DEFENDER_SEATS, play_gradients
from baopen.training.declaring import declaring_gradients
from baopen.training.learner import GradientBatch, Learner

Job = Callable[[], GradientBatch | Player]
Roles = Literal["all", "declarer", "defenders"]
SEATS_OF: dict[Roles, int] = {
    "all": DECLARER_SEATS | DEFENDER_SEATS,
    "declarer": DECLARER_SEATS,
    "defenders": DEFENDER_SEATS,
}

STEPS_A_ROUND = 400  # between checkpoints
# The rest are set by hand, like the constants of `learner`.
WARM_UP_STEPS = 20
SMALLEST_STEP, LARGEST_STEP = 20, 400
STRANGERS_ONE_IN = 16  # each side also meets `basic`, so that it does not trust its own habits in others
FIRST_TEMPERATURE, LAST_TEMPERATURE = 2.0, 0.4


@dataclass(frozen=True)
class Schedule:
    """The learning rate falls evenly from `rate` to nothing over `deals`."""

    deals: int
    seed: int
    rules: Rules
    roles: Roles
    rate: float
    first_temperature: float

    @property
    def step_size(self) -> int:
        """The deals whose decisions make a step. Short schedules need many steps, long ones steady steps."""
        return min(max(isqrt(self.deals) // 45, SMALLEST_STEP), LARGEST_STEP)

    @property
    def nets(self) -> list[str]:
        seats = SEATS_OF[self.roles]
        return [
            net for net in NETS if seats & (DEFENDER_SEATS if net.startswith("defender") else DECLARER_SEATS)
        ]


def play_round(schedule: Schedule, learner: Learner, played: int, runner: Runner) -> int:
    """Returns the deals played in all. Each step's gradients are applied while the next step's are played."""
    batches: list[GradientBatch] = []
    first, player = learner.steps, _player_of(learner, schedule)
    for step in range(first, first + STEPS_A_ROUND):
        left = 1 - played / schedule.deals
        if left <= 0:
            break
        jobs = _gradient_jobs(schedule, player, step, left, runner.threads)
        learning: list[Job] = [partial(_learn, schedule, learner, batches, left)] if batches else []
        results = list(runner.map(lambda job: job(), learning + jobs))
        if runner.cancelled:
            raise Interrupted
        player = results[0] if isinstance(results[0], Player) else player
        batches = [result for result in results if isinstance(result, GradientBatch)]
        played += sum(batch.deals for batch in batches)
        runner.expect(runner.total, played)
    _learn(schedule, learner, batches, max(0, 1 - played / schedule.deals))
    return played


def _gradient_jobs(schedule: Schedule, player: Player, step: int, left: float, threads: int) -> list[Job]:
    """The longest come first, so that the threads finish together."""
    seats, size = SEATS_OF[schedule.roles], schedule.step_size
    temperature = LAST_TEMPERATURE + (schedule.first_temperature - LAST_TEMPERATURE) * left

    def keys(stream: str, count: int) -> Ints:
        return deal_keys(schedule.seed, f"training {stream}", step * count, count)

    jobs: list[Job] = []
    if seats & DECLARER_SEATS:
        jobs.append(partial(declaring_gradients, player, schedule.rules, keys("bury", size)))
    for part in np.array_split(keys("play", size), min(2 * threads, size)):
        jobs.append(partial(play_gradients, (player, player), schedule.rules, part, seats, temperature))
    stranger = Player("basic")
    for side, players in (DEFENDER_SEATS, (stranger, player)), (DECLARER_SEATS, (player, stranger)):
        if seats & side:
            part = keys(f"strangers {side}", size // STRANGERS_ONE_IN)
            jobs.append(partial(play_gradients, players, schedule.rules, part, side, temperature))
    return jobs


def _learn(schedule: Schedule, learner: Learner, batches: list[GradientBatch], left: float) -> Player:
    learner.learn(batches, schedule.nets, schedule.rate * left * min(1, (learner.steps + 1) / WARM_UP_STEPS))
    return _player_of(learner, schedule)


def _player_of(learner: Learner, schedule: Schedule) -> Player:
    return Player("learner", weights=Weights(learner.rounded, NO_MARGINS, schedule.rules))
