"""The bidding chart: the least count for the next minimum raise, by what the rivals have done."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from baopen.advice.table.count import Count
from baopen.cards import SEATS
from baopen.engine.planes import Floats, Ints
from baopen.rules import BID_STEP, BIDS, LOWEST_BID, USUAL_BID

RIVALS = SEATS - 1
# How many rivals have passed, and how many of the others have bid. Any that are left have yet to call.
SITUATIONS = tuple((passed, bidding) for bidding in range(SEATS) for passed in range(SEATS - bidding))
SITUATION_OF = np.zeros((SEATS, SEATS), np.int64)
SITUATION_OF[tuple(zip(*SITUATIONS, strict=True))] = range(len(SITUATIONS))
COUNTS_ABOVE_LADDER = 20
# A line of the chart leans on a neighbour's. These are its costs for that, in points of account summed over
# the deals, and are set by hand.
ROUGHNESS_COST = 1500  # for the square of each step by which it parts from the neighbour's slope
DEPARTURE_COST = 5  # for the square of its distance from the neighbour
THUMB_BIDS = range(USUAL_BID, 145, BID_STEP)
THUMB_STEP = 10


@dataclass(frozen=True)
class ChartRow:
    passed: int
    bidding: int
    bid: int
    least_count: int


@dataclass(frozen=True)
class RuleOfThumb:
    """The counts to open and to bid 100 against one bidder, and what 10 more or another bidder adds."""

    to_open: int
    at_100: int
    for_each_10: int
    for_each_bidder: int

    @classmethod
    def of(cls, chart: Ints) -> Self:
        cells = [(bidding, bid) for bidding in range(1, SEATS) for bid in THUMB_BIDS]
        terms = [(1, (bid - USUAL_BID) / THUMB_STEP, bidding - 1) for bidding, bid in cells]
        counts = [least_count(chart, RIVALS - bidding, bidding, bid) for bidding, bid in cells]
        fit = np.linalg.lstsq(np.array(terms), np.array(counts))[0]
        return cls(round(chart[SITUATION_OF[:, 0], 0].mean()), *map(round, fit.tolist()))

    def as_chart(self) -> Ints:
        bidders = np.array([bidding for _, bidding in SITUATIONS], np.int64)[:, None]
        for_the_bid = np.ceil((np.array(BIDS) - USUAL_BID) / THUMB_STEP * self.for_each_10).astype(np.int64)
        return np.where(
            bidders, self.at_100 + for_the_bid + (bidders - 1) * self.for_each_bidder, self.to_open
        )


def least_count(chart: Ints, passed: int, bidding: int, bid: int) -> int:
    return int(chart[SITUATION_OF[passed, bidding], BIDS.index(bid)])


def chart_rows(chart: Ints) -> tuple[ChartRow, ...]:
    """Those that can come up: each rival who has bid has raised the bid."""
    return tuple(
        ChartRow(passed, bidding, bid, least_count(chart, passed, bidding, bid))
        for passed, bidding in SITUATIONS
        for bid in (BIDS[bidding:] if bidding else [LOWEST_BID])
    )


def counts_charted(count: Count) -> int:
    """A higher count is taken for the last of these."""
    return max((rung.count for rung in count.ladder), default=0) + COUNTS_ABOVE_LADDER


def card_as_chart(count: Count) -> Ints:
    """The count card, which hears nothing of the auction. A chart is [situation, bid]."""
    never = counts_charted(count)
    line = [next((rung.count for rung in count.ladder if rung.ceiling >= bid), never) for bid in BIDS]
    return np.tile(np.array(line, np.int64), (len(SITUATIONS), 1))


def fit_chart(advantages: Ints, count: Count) -> Ints:
    """`advantages` sums what bidding gained on passing, by [situation, bid, count].

    The line for one bidder leans on the count card, and that for each further bidder on the one before.
    A situation in which some have yet to call leans on that in which they have passed.
    """
    gains = (
        advantages[..., ::-1].cumsum(axis=-1)[..., ::-1].astype(np.float64)
    )  # of bidding from each count up
    ladder = [(rung.ceiling, rung.count) for rung in count.ladder] or [(LOWEST_BID, counts_charted(count))]
    ceilings, counts = np.array(ladder, np.float64).T
    chart, neighbour = np.zeros(gains.shape[:2], np.int64), np.interp(BIDS, ceilings, counts)
    for bidding in range(SEATS):
        usual, *rare = SITUATION_OF[RIVALS - bidding :: -1, bidding]
        chart[usual] = _best_line(gains[usual], neighbour)
        if bidding > 1:  # One more bidder is never a reason to go further.
            chart[usual] = np.maximum(chart[usual], neighbour)
        for situation in rare:
            chart[situation] = _best_line(gains[situation], chart[usual].astype(np.float64))
        if bidding:
            neighbour = chart[usual].astype(np.float64)
    return chart


def _best_line(gains: Floats, neighbour: Floats) -> list[int]:
    """A count for each bid, never falling, that gains most less its costs. It is found as by Viterbi."""
    counts = np.arange(gains.shape[1])
    gains = gains - DEPARTURE_COST * (counts - neighbour[:, None]) ** 2
    rises = counts[:, None] - counts
    best, befores = gains[0], []
    for gain, usual_rise in zip(gains[1:], np.diff(neighbour), strict=True):
        totals = np.where(rises < 0, -np.inf, best - ROUGHNESS_COST * (rises - usual_rise) ** 2)
        befores.append(totals.argmax(axis=1))
        best = gain + totals.max(axis=1)
    line = [int(best.argmax())]
    for before in reversed(befores):
        line.append(int(before[line[-1]]))
    return line[::-1]
