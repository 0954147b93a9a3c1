"""The published playbook, and the habits of it that a choice keeps or breaks."""

from collections.abc import Iterable
from functools import cache

from baopen.advice.chart import published_count, stored_playbook
from baopen.advice.playbook.habits.in_one_position import Occasion
from baopen.advice.playbook.result import Playbook, PlaybookProgress
from baopen.cards import SEATS, Cards
from baopen.players.styles import VARIED
from baopen.rules import Rules
from baopen.simulation.intervals import Estimate
from baopen.simulation.settings import RunInfo
from baopen.store.fields import from_stored


@cache
def standard_playbook() -> Playbook:
    """For `varied` in every seat, under the standard rules."""
    header, stored = stored_playbook()
    progress = from_stored(PlaybookProgress, stored)
    run = RunInfo(progress.playouts, header["seed"], VARIED, VARIED, 0, Rules())
    return Playbook.of(progress, published_count(), SEATS, run)


def gain_at(occasion: Occasion) -> Estimate:
    """What keeping the habit was measured to gain at such occasions."""
    price = next(price for price in standard_playbook().habits if price.habit == occasion.habit.name)
    return price.gain_at(occasion.measured)


def habit_broken(
    occasions: Iterable[Occasion], chosen: tuple[Cards, str], best: tuple[Cards, str]
) -> Occasion | None:
    """The most valuable habit that gains here, is broken by `chosen` and is kept by `best`.

    Each choice is its cards and its trump.
    """
    by_name = {occasion.habit.name: occasion for occasion in occasions}
    for price in standard_playbook().habits:
        each = by_name.get(price.habit)
        if each and gain_at(each).clearly_positive and each.is_broken_by(*chosen) and each.is_kept_by(*best):
            return each
    return None
