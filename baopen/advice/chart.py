"""The bidding chart: a strategy's thresholds in terms of the count. A chart is [situation, bid]."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from baopen.advice.results import ChartPlace, HandCount
from baopen.cards import SEATS, Cards
from baopen.engine.planes import Ints
from baopen.game.auction import Auction
from baopen.game.bulk_auctions import RIVALS, SITUATION_OF, SITUATIONS, Situation, situation_of, standings_of
from baopen.players.bidding.strategy import FIRST_ROUND, Strategy
from baopen.rules import BID_STEP, BIDS, LOWEST_BID, Rules
from baopen.simulation.count import Count, surveyed_hands
from baopen.simulation.settings import Settings
from baopen.store.fields import from_stored
from baopen.store.formats import Stored

STORED = Path(__file__).with_name("standard_playbook.jsonl")  # a finished checkpoint, from reports/publish.py
# For a count seen in fewer hands than this, the strength follows the fitted line more than those hands.
TRUSTED_HANDS = 20
COUNTS_ABOVE_SURVEY = 20
THUMB_BIDS = (100, 110, 120, 130)


def chart_of(strategy: Strategy, count: Count, settings: Settings) -> Ints:
    """Each cell is the least count whose hands reach the threshold on average."""
    hands = surveyed_hands()
    counts, strengths = count.of(hands, settings.rules), settings.player.bidder.strength(hands)
    sizes = np.bincount(counts, minlength=counts.max() + COUNTS_ABOVE_SURVEY)
    slope = np.cov(counts, strengths)[0, 1] / max(counts.var(), 1e-9)
    line = strengths.mean() + slope * (np.arange(len(sizes)) - counts.mean())
    means = line + np.bincount(counts, strengths - line[counts], len(sizes)) / (sizes + TRUSTED_HANDS)
    chart = np.searchsorted(np.maximum.accumulate(means), strategy.thresholds)
    return np.where(chart <= counts.min(), 0, chart).astype(np.int64)


@dataclass(frozen=True)
class ChartRow:
    """`after_dropout` is the least count once a rival has bid and then passed, where that can be."""

    passed: int
    bidding: int
    bid: int
    least_count: int
    after_dropout: int | None


def chart_rows(chart: Ints) -> tuple[ChartRow, ...]:
    """The rows that can come up, given that each rival who has bid has raised the bid."""
    lines = dict(zip(SITUATIONS, chart.tolist(), strict=False))  # The first format has no dropouts.
    rows = []
    for passed, bidding, _ in FIRST_ROUND:
        usual, stricter = lines[Situation(passed, bidding)], lines.get(Situation(passed, bidding, True))
        for place in range(bidding, len(BIDS) if bidding else 1):
            after_dropout = stricter[place] if stricter and place > bidding + 1 else None
            rows.append(ChartRow(passed, bidding, BIDS[place], usual[place], after_dropout))
    return tuple(rows)


@dataclass(frozen=True)
class RuleOfThumb:
    """A few cells of the chart: the counts to open as first bidder, and for some bids against one rival.

    Over those bids, a second rival and a dropout each ask for more, from the first number to the last.
    """

    to_open: int
    against_one: dict[int, int]
    for_a_second: tuple[int, int]
    for_a_dropout: tuple[int, int] | None

    @classmethod
    def of(cls, rows: tuple[ChartRow, ...]) -> Self:
        cells = {(row.passed, row.bidding, row.bid): row for row in rows}
        bids = range(THUMB_BIDS[0], THUMB_BIDS[-1] + 1, BID_STEP)
        duels = [cells[RIVALS - 1, 1, bid] for bid in bids]
        second = [cells[RIVALS - 2, 2, row.bid].least_count - row.least_count for row in duels]
        dropout = [row.after_dropout - row.least_count for row in duels if row.after_dropout is not None]
        return cls(
            to_open=cells[0, 0, LOWEST_BID].least_count,
            against_one={row.bid: row.least_count for row in duels if row.bid in THUMB_BIDS},
            for_a_second=(min(second), max(second)),
            for_a_dropout=(min(dropout), max(dropout)) if dropout else None,
        )


@cache
def stored_playbook() -> tuple[Stored, Stored]:
    """The published playbook's settings, and its progress as JSON."""
    header, progress, _digest = map(json.loads, STORED.read_bytes().splitlines())
    return header, progress


def published_count() -> Count:
    return Count(stored_playbook()[0]["count"])


def chart_applies(settings: Settings) -> bool:
    """Whether the published chart was made for this player and these rules."""
    return settings.player.is_standard and settings.rules == Rules()


def counted_hand(hand: Cards, rules: Rules) -> HandCount:
    terms = published_count().terms_of(hand, rules)
    place = place_of_count(total := sum(term.adds for term in terms), Auction())
    return HandCount(total, place.up_to[0], terms)


def place_on_chart(hand: Cards, auction: Auction, settings: Settings) -> ChartPlace | None:
    """The hand's place on the published chart at the user's turn, or None unless that chart applies."""
    if not chart_applies(settings):
        return None
    return place_of_count(counted_hand(hand, settings.rules).total, auction)


def later_situations(now: Situation) -> Ints:
    """The situations at a bidder's later turns, against one, two and three rivals."""
    rivals = np.arange(1, SEATS)
    after_dropout = now.after_dropout | (rivals < now.bidding)
    return np.asarray(SITUATION_OF[RIVALS - rivals, rivals, after_dropout.astype(int)])


def place_of_count(count: int, auction: Auction) -> ChartPlace:
    chart, standing = from_stored(Ints, stored_playbook()[1]["chart"]), standings_of(auction)[-1]
    now, level = SITUATIONS[situation_of(standing)], standing.level
    least, up_to = int(chart[situation_of(standing), level]), []
    for rivals, line in enumerate(chart[later_situations(now)], 1):
        reached = [BIDS[place] for place in range(level, len(BIDS)) if line[place] <= count]
        up_to.append(max(reached) if reached and count >= least and rivals <= RIVALS - now.passed else None)
    return ChartPlace(count, now.passed, now.bidding, BIDS[level], least, count >= least, tuple(up_to))
