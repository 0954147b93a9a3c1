"""Rounds of self-play and learning. Their result depends on the seed alone, not on the threads."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import isqrt
from typing import Literal

from baopen.engine.dealing import deal_keys
from baopen.engine.planes import Ints
from baopen.players.learned.layout import NetLayout
from baopen.players.learned.weights import PackedNets, Weights
from baopen.players.picks import PLAIN, SMALL
from baopen.players.seat import BASIC, Policy
from baopen.players.styles import LEVELS, Style
from baopen.rules import Rules
from baopen.simulation.runner import Interrupted, Runner
from baopen.training.card_play import (
    DECLARER_SEATS,
    DEFENDER_SEATS,
    Lesson,
    judged_gradients,
    played_gradients,
)
from baopen.training.critic import Critic
from baopen.training.declaring import declaring_gradients
from baopen.training.learner import ESTIMATE_TUNING, PLAY_TUNING, GradientBatch, Learner, Tuning

Job = Callable[[], list[GradientBatch]]
Roles = Literal["all", "declarer", "defenders"]
SEATS_OF: dict[Roles, int] = {
    "all": DECLARER_SEATS | DEFENDER_SEATS,
    "declarer": DECLARER_SEATS,
    "defenders": DEFENDER_SEATS,
}

STEPS_A_ROUND = 200  # between checkpoints
# The rest are set by hand, like the constants of `learner`.
WARM_UP_STEPS = 20
SMALLEST_STEP, LARGEST_STEP = 20, 800
DEALS_A_JOB = 200
STRANGE_LEVEL = LEVELS["level4"]
FIRST_TEMPERATURE, LAST_TEMPERATURE = 2.0, 0.5
TEMPERATURE_A_RATE = 100  # a run that may move far should also explore widely
FEWEST_DEALS_FOR_A_CRITIC = 10_000_000  # A shorter run ends before a critic has learnt much.
JUDGED_A_PLAYED = 3  # deals judged by the critic, for each deal whose trials are played out


@dataclass(frozen=True)
class Schedule:
    """The learning rate falls linearly from `rate` to zero over `deals`.

    For the trump, bury and worth nets, it falls from `declaring_rate`.
    """

    deals: int
    seed: int
    rules: Rules
    roles: Roles
    rate: float
    declaring_rate: float
    style: Style
    rivals: tuple[Policy, ...]  # other players to meet, who do not learn

    @property
    def step_size(self) -> int:
        """The number of deals in a step. Short schedules need many steps, and long ones steady steps."""
        return min(max(isqrt(self.deals) // 28, SMALLEST_STEP), LARGEST_STEP)

    @property
    def has_a_critic(self) -> bool:
        return self.deals >= FEWEST_DEALS_FOR_A_CRITIC

    def tunings(self, layout: NetLayout) -> dict[range, Tuning]:
        """The tuning for the rows of each net that the run trains."""
        declaring = ESTIMATE_TUNING._replace(share=ESTIMATE_TUNING.share * self.declaring_rate / self.rate)
        nets = self.nets(layout.nets)
        return {layout.net_rows[net]: PLAY_TUNING if net in layout.play_nets else declaring for net in nets}

    def nets(self, names: Iterable[str]) -> list[str]:
        """The nets among `names` that the run trains."""
        seats = SEATS_OF[self.roles]
        return [
            net for net in names if seats & (DEFENDER_SEATS if net.startswith("defender") else DECLARER_SEATS)
        ]


@dataclass
class Trainee:
    """A player in training, with its critic if it has one. `played` counts the playouts so far."""

    layout: NetLayout
    learner: Learner
    critic: Critic | None = None
    played: int = 0


def play_round(schedule: Schedule, trainee: Trainee, runner: Runner) -> None:
    """Each step's gradients are applied while the next step's are played."""
    batches: list[GradientBatch] = []
    player, critic = _player_of(schedule, trainee), trainee.critic.packed() if trainee.critic else None

    def teach_player() -> list[GradientBatch]:
        nonlocal player
        trainee.learner.learn((batch for batch in batches if not batch.for_critic), tunings, rate)
        player = _player_of(schedule, trainee)
        return []

    def teach_critic() -> list[GradientBatch]:
        nonlocal critic
        if trainee.critic:
            trainee.critic.learn((batch for batch in batches if batch.for_critic), nets, rate)
            critic = trainee.critic.packed()
        return []

    first, nets = trainee.learner.steps, schedule.nets(trainee.layout.nets)
    tunings = schedule.tunings(trainee.layout)
    for step in range(first, first + STEPS_A_ROUND + 1):
        left = max(0, 1 - trainee.played / schedule.deals)
        rate = schedule.rate * left * min(1, (trainee.learner.steps + 1) / WARM_UP_STEPS)
        jobs: list[Job] = [teach_player, teach_critic] if batches else []
        if left > 0 and step < first + STEPS_A_ROUND:
            jobs += _gradient_jobs(schedule, player, critic, step, left)
        batches = [batch for result in list(runner.map(lambda job: job(), jobs)) for batch in result]
        if runner.cancelled:
            raise Interrupted
        trainee.played += sum(batch.deals for batch in batches)
        runner.expect(runner.total, trainee.played)
        if not batches:
            return


def _gradient_jobs(
    schedule: Schedule, player: Policy, critic: PackedNets | None, step: int, left: float
) -> Iterator[Job]:
    """The jobs of one step. The longest come first, so that the threads finish together."""
    seats, size, tastes = SEATS_OF[schedule.roles], schedule.step_size, schedule.style.tastes
    first_temperature = min(FIRST_TEMPERATURE, LAST_TEMPERATURE + TEMPERATURE_A_RATE * schedule.rate)
    temperature = LAST_TEMPERATURE + (first_temperature - LAST_TEMPERATURE) * left
    self_play = Lesson(player, (player,), (player,), seats, schedule.rules, temperature, critic, tastes)

    def keys(stream: str, count: int) -> Ints:
        return deal_keys(schedule.seed, f"training {stream}", step * count, count)

    for number, (share, lesson) in enumerate(_lessons(self_play, schedule.rivals)):
        deals = int(share * size) * bool(lesson.seats)
        for gradients, times in (played_gradients, 1), (judged_gradients, JUDGED_A_PLAYED * bool(critic)):
            drawn = keys(f"{gradients.__name__} {number}", times * deals)
            for first in range(0, len(drawn), DEALS_A_JOB):
                yield partial(gradients, lesson, drawn[first : first + DEALS_A_JOB])
    if seats & DECLARER_SEATS:
        defenders = (player, *schedule.rivals)
        yield lambda: [declaring_gradients(player, defenders, tastes, schedule.rules, keys("bury", size))]


def _lessons(self_play: Lesson, rivals: tuple[Policy, ...]) -> list[tuple[float, Lesson]]:
    """The line-ups in which the player learns, each with its share of a step's deals.

    A player that met only itself would trust everyone to keep its own conventions. So most of its lessons in
    defence are against declarers that break them, and some are beside partners of other styles.
    """
    player = self_play.learner
    declaring = self_play._replace(seats=self_play.seats & DECLARER_SEATS)
    defending = self_play._replace(seats=self_play.seats & DEFENDER_SEATS)
    strangers = Policy(None, BASIC), replace(player, temperature=STRANGE_LEVEL.temperature)
    others = rivals or (player,)
    return [
        (0.3, self_play),
        (0.25, defending._replace(declarers=others, defenders=(player, player) * len(others) + others)),
        (0.25, declaring._replace(defenders=others)),
        (0.2, defending._replace(declarers=(replace(player, false_cards=SMALL),), searches_bury=True)),
        (0.15, defending._replace(declarers=(replace(player, false_cards=PLAIN),))),
        (0.15, defending._replace(declarers=strangers)),
        *((0.07, declaring._replace(defenders=(stranger,))) for stranger in strangers),
    ]


def _player_of(schedule: Schedule, trainee: Trainee) -> Policy:
    weights = Weights(PackedNets.of_rows(trainee.layout, trainee.learner.rounded), schedule.rules)
    return Policy(weights, false_cards=schedule.style.false_cards)
