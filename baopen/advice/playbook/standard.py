"""The published playbook, and the habits of it that a choice keeps or breaks."""

from collections.abc import Iterable, Iterator
from functools import cache

from baopen.advice.checkpoint import restored
from baopen.advice.playbook.habits.in_one_position import Occasion
from baopen.advice.playbook.progress import PlaybookProgress
from baopen.advice.playbook.result import Playbook
from baopen.advice.playbook.standard_chart import stored_playbook
from baopen.advice.table.count import published_count
from baopen.cards import SEATS, Cards
from baopen.rules import Rules
from baopen.simulation.settings import RunInfo


@cache
def standard_playbook() -> Playbook:
    """For `default` in every seat, under the standard rules."""
    header, stored = stored_playbook()
    progress = restored(PlaybookProgress, stored)
    run = RunInfo(progress.playouts, header["seed"], "default", "default", 0, Rules())
    return Playbook.of(progress, published_count(), SEATS, run)


def that_hold(occasions: Iterable[Occasion]) -> Iterator[Occasion]:
    """Those at which the habit is known to gain, the most valuable habit first."""
    by_name = {occasion.habit.name: occasion for occasion in occasions}
    for price in standard_playbook().habits:
        if (occasion := by_name.get(price.habit)) and price.gain_at(occasion.measured).clearly_positive:
            yield occasion


def habit_broken(
    occasions: Iterable[Occasion], chosen: tuple[Cards, str], best: tuple[Cards, str]
) -> Occasion | None:
    """One that the `chosen` cards and trump go against, and that the `best` keep."""
    return next(
        (each for each in that_hold(occasions) if each.is_broken_by(*chosen) and each.is_kept_by(*best)), None
    )
