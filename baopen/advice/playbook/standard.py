"""The published playbook, and its habits at a single position, for a review or a quiz."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from baopen.advice.chart import published_count, stored_playbook
from baopen.advice.playbook.habits import HABITS
from baopen.advice.playbook.habits.habit import Fork, Habit
from baopen.advice.playbook.habits.sights import CardArray, SeatSight, TurnSight
from baopen.advice.playbook.result import Playbook, PlaybookProgress
from baopen.cards import SEATS, SUITS, Cards
from baopen.engine.planes import Ints, in_trump_layout
from baopen.game.view import View
from baopen.players.styles import VARIED
from baopen.rules import Rules
from baopen.simulation.settings import RunInfo
from baopen.store.fields import from_stored


@cache
def standard_playbook() -> Playbook:
    """For `varied` in every seat, under the standard rules."""
    header, stored = stored_playbook()
    progress = from_stored(PlaybookProgress, stored)
    run = RunInfo(progress.playouts, header["seed"], VARIED, VARIED, 0, Rules())
    return Playbook.of(progress, published_count(), SEATS, run)


class Occasion(NamedTuple):
    """A position in which a habit's choice comes up. `sight` is laid out for `trump`."""

    habit: Habit
    fork: Fork[Any]
    sight: SeatSight
    trump: str

    @property
    def measured(self) -> int:
        return int(np.ravel(self.fork.by)[0])

    def sides_of(self, cards: Cards, trump: str) -> tuple[bool, bool]:
        """Whether a play or a bury keeps the habit, and whether it breaks it. It may do neither."""
        laid_out = CardArray.of(_planes(cards, self.trump))
        suit = sorted(SUITS, key=self.trump.__eq__).index(trump)  # The layout has the trump last.
        choice = (suit, laid_out, self.sight.hand) if self.habit.moment == "bury" else (laid_out,)
        keeps, breaks = self.fork.sides_of(*choice)
        return bool(keeps[0]), bool(breaks[0])

    def is_kept_by(self, cards: Cards, trump: str) -> bool:
        return self.sides_of(cards, trump)[0]

    def is_broken_by(self, cards: Cards, trump: str) -> bool:
        return self.sides_of(cards, trump)[1]


def occasions_at_bury(held: Cards, trump: str, names: Iterable[str] = HABITS) -> Iterator[Occasion]:
    """The occasions among the habits with these `names`."""
    yield from _occasions(names, "declarer", "bury", SeatSight(CardArray.of(_planes(held, trump))), trump)


def occasions_in_play(view: View, names: Iterable[str] = HABITS) -> Iterator[Occasion]:
    assert view.trump
    if view.on_table and len(view.on_table[0].stood) > 1:
        return
    sight = TurnSight.of(_planes(view.hand, view.trump), _planes(view.bury, view.trump), view.states)
    role, moment = "declarer" if view.declares else "defender", "follow" if view.on_table else "lead"
    yield from _occasions(names, role, moment, sight, view.trump)


def _occasions(
    names: Iterable[str], role: str, moment: str, sight: SeatSight, trump: str
) -> Iterator[Occasion]:
    for habit in map(HABITS.__getitem__, names):
        if (habit.role, habit.moment) == (role, moment):
            fork = habit.fork(sight)
            if fork.comes_up(sight.hand)[0]:
                yield Occasion(habit, fork, sight, trump)


def _planes(cards: Cards, trump: str) -> Ints:
    return in_trump_layout([cards.planes], SUITS.index(trump))


def habit_broken(
    occasions: Iterable[Occasion], chosen: tuple[Cards, str], best: tuple[Cards, str]
) -> Occasion | None:
    """The most valuable habit that gains here, is broken by `chosen` and is kept by `best`.

    Each choice is its cards and its trump.
    """
    by_name = {occasion.habit.name: occasion for occasion in occasions}
    for price in standard_playbook().habits:
        each = by_name.get(price.habit)
        gains = each and price.gain_at(each.measured).clearly_positive
        if each and gains and each.is_broken_by(*chosen) and each.is_kept_by(*best):
            return each
    return None
