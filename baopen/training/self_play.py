"""Rounds of self-play and learning. Their result depends on the seed alone, not on the threads."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import isqrt
from typing import Literal

import numpy as np

from baopen.engine.dealing import deal_keys
from baopen.players.learned.features import NETS
from baopen.players.learned.weights import NO_MARGINS, Weights
from baopen.players.player import Player
from baopen.rules import Rules
from baopen.simulation.runner import Interrupted, Runner
from baopen.training.card_play import DECLARER_SEATS, DEFENDER_SEATS, play_lessons
from baopen.training.declaring import declaring_lessons
from baopen.training.learner import Learner, Lessons

Job = Callable[[], Lessons | None]
Roles = Literal["all", "declarer", "defenders"]
SEATS_OF: dict[Roles, int] = {
    "all": DECLARER_SEATS | DEFENDER_SEATS,
    "declarer": DECLARER_SEATS,
    "defenders": DEFENDER_SEATS,
}

STEPS_A_ROUND = 400  # between checkpoints
# The rest are set by hand, like the constants of `learner`.
WARM_UP_STEPS = 20
SMALLEST_STEP, LARGEST_STEP = 20, 240
DECLARING_TO_PLAY = 2
FIRST_TEMPERATURE, LAST_TEMPERATURE = 2.0, 0.4


@dataclass(frozen=True)
class Course:
    """The learning rate falls evenly from `rate` to nothing over `deals`."""

    deals: int
    seed: int
    rules: Rules
    roles: Roles
    rate: float
    first_temperature: float

    @property
    def step_size(self) -> int:
        """The deals whose decisions make a step. Short courses need many steps, long ones steady steps."""
        return min(max(isqrt(self.deals) // 60, SMALLEST_STEP), LARGEST_STEP)

    @property
    def nets(self) -> list[str]:
        seats = SEATS_OF[self.roles]
        return [
            net for net in NETS if seats & (DEFENDER_SEATS if net.startswith("defender") else DECLARER_SEATS)
        ]


def play_round(course: Course, learner: Learner, played: int, runner: Runner) -> int:
    """Returns the deals played in all. Each step's lessons are learnt while the next step's are played."""
    lessons: list[Lessons] = []
    first = learner.steps
    for step in range(first, first + STEPS_A_ROUND):
        left = 1 - played / course.deals
        if left <= 0:
            break
        jobs = _lesson_jobs(course, learner, step, left, runner.threads)
        learning: list[Job] = [partial(_learn, course, learner, lessons, left)] if lessons else []
        results = list(runner.map(lambda job: job(), learning + jobs))
        if runner.cancelled:
            raise Interrupted
        lessons = [result for result in results if result]
        played += sum(lesson.deals for lesson in lessons)
        runner.expect(runner.total, played)
    _learn(course, learner, lessons, max(0, 1 - played / course.deals))
    return played


def _lesson_jobs(course: Course, learner: Learner, step: int, left: float, threads: int) -> list[Job]:
    player = Player("learner", weights=Weights(learner.rounded, NO_MARGINS, course.rules))
    seats = SEATS_OF[course.roles]
    temperature = LAST_TEMPERATURE + (course.first_temperature - LAST_TEMPERATURE) * left
    keys = deal_keys(course.seed, "training play", step * course.step_size, course.step_size)
    jobs: list[Job] = [
        partial(play_lessons, player, course.rules, part, seats, temperature)
        for part in np.array_split(keys, min(2 * threads, len(keys)))
    ]
    if seats & DECLARER_SEATS:
        size = DECLARING_TO_PLAY * course.step_size
        keys = deal_keys(course.seed, "training bury", step * size, size)
        jobs.append(partial(declaring_lessons, player, course.rules, keys))
    return jobs


def _learn(course: Course, learner: Learner, lessons: list[Lessons], left: float) -> None:
    learner.learn(lessons, course.nets, course.rate * left * min(1, (learner.steps + 1) / WARM_UP_STEPS))
