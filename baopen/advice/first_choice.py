"""Which bury or play to advise, once a search has put some in order and fresh deals have measured them."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from baopen.simulation.intervals import Estimate
from baopen.simulation.tallies import Weighted

# Shares of the playouts that a search leaves: to test a false card by style, and to check its order.
FALSE_CARD_SHARE, CHECK_SHARE = 0.3, 0.35
FEWEST_CHECKED_DEALS = 200
BEHIND_AT_CHECK = 0.7  # of the gap's margin. The figures have more deals, and would show such a gap clearly.
ROUNDING = 1e-9
LEAST_SHARE_OF_GAIN = 1 / 3


def first_not_behind(gaps: Weighted, columns: Sequence[int], margins: float = 1) -> int:
    """The first of the columns that no other of them beats by so many margins.

    `gaps[one, other]` is what one column gains on another.
    """

    def is_behind(column: int) -> bool:
        gains = (gaps.estimate((other, column)) for other in columns if other != column)
        return any(gain.mean > margins * gain.margin + ROUNDING and not gain.rough for gain in gains)

    return int(next(column for column in columns if not is_behind(column)))


def holds_in_general(gains_by_style: Iterable[Estimate]) -> bool:
    """Whether a gain is more than a quirk of one or two styles: all but one show a fair share of it."""
    gains = sorted(gain.mean for gain in gains_by_style)
    return gains[min(1, len(gains) - 1)] > max(0, LEAST_SHARE_OF_GAIN * fmean(gains))
