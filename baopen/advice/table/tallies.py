"""The sums behind a table, and the figures that they give."""

from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np

from baopen.advice.table.result import THIN_BELOW, AuctionsWon, BidRange, BidSuccess, Declaring, break_even_of
from baopen.engine.planes import Ints
from baopen.game.bulk_auctions import NOBODY, level_of
from baopen.rules import BIDS, HIGHEST_BID, NO_BID, ScoreCase, is_made, score_at
from baopen.simulation.contracts import AuctionTally, Played, chances
from baopen.simulation.intervals import mean_interval, rate_interval, score_interval
from baopen.simulation.playout import Outcomes
from baopen.simulation.tallies import Grouped, Groups, Tally
from baopen.store.fields import Key

LEVELS = len(BIDS) + 1


@dataclass(frozen=True)
class DeclaringTally(Tally):
    """Sums by kind of hand. The score is linear in the bid, so four sums give its moments at any bid."""

    sums: Annotated[Grouped, Key("sums")]
    highest_made: Annotated[Grouped, Key("highest_made")]
    ceilings: Annotated[Grouped, Key("ceilings")]
    cases: Annotated[Grouped, Key("cases")]

    @classmethod
    def of(cls, kinds: Ints, outcomes: Outcomes, ceilings: Ints) -> Self:
        """Tallies the first `len(kinds)` outcomes."""
        first = slice(len(kinds))
        base, factor = outcomes.base[first], outcomes.bid_factor[first]
        highest_made = np.where(factor, base, np.where(is_made(base), HIGHEST_BID, NO_BID))
        groups = Groups(kinds)
        return cls(
            groups.sums(~outcomes.last_trick[first], base, base * base, factor, base * factor),
            groups.histograms(level_of(highest_made), LEVELS),
            groups.histograms(level_of(ceilings[first]), LEVELS),
            groups.histograms(outcomes.case[first], len(ScoreCase)),
        )

    def figures(self, kind: int) -> Declaring:
        deals, lost_kitties, base, squares, factor, cross = self.sums[kind]
        made = self.highest_made[kind]
        bids = []
        for level, bid in enumerate(BIDS, 1):
            total, squared = score_at(base, factor, bid), squares - 2 * cross * bid + factor * bid * bid
            make = rate_interval(sum(made[level:]), deals)
            bids.append(BidSuccess(bid, make, score_interval(deals, total, squared)))
        quartiles = np.searchsorted(np.cumsum(self.ceilings[kind]), deals * np.array([0.5, 0.25, 0.75]))
        ceiling = BidRange(*(BIDS[level - 1] if level else None for level in quartiles))
        special = chances(self.cases[kind], lost_kitties)
        return Declaring(deals, deals < THIN_BELOW, tuple(bids), break_even_of(bids), ceiling, special)


@dataclass(frozen=True)
class WinnersTally(Tally):
    """How many hands of each kind took part in an auction, and how the winners fared."""

    seated: Annotated[Grouped, Key("seated")]
    won: Annotated[Grouped, Key("won")]

    @classmethod
    def of(cls, kinds: Ints, played: Played) -> Self:
        """`kinds` is [n, 4], by seat."""
        won = played.declarer != NOBODY
        bid, score = played.bid[won], played.score[won]
        winners = Groups(kinds[won, played.declarer[won]])
        sums = winners.sums(is_made(score), bid, bid * bid, score, score * score)
        return cls(Groups(kinds.ravel()).sums(), sums)

    def figures(self, kind: int) -> AuctionsWon | None:
        deals, made, bids, bid_squares, scores, score_squares = self.won[kind]
        if not deals:
            return None
        return AuctionsWon(
            deals=deals,
            thin=deals < THIN_BELOW,
            won=rate_interval(deals, self.seated[kind][0]),
            bid=mean_interval(deals, bids, bid_squares),
            make=rate_interval(made, deals),
            score=score_interval(deals, scores, score_squares),
        )


@dataclass(frozen=True)
class TableTally(Tally):
    """`seen` counts every hand dealt to seat 0 by kind; `overall` has the one kind 0, without the top-up."""

    deals: Annotated[int, Key("deals")]
    seen: Annotated[Grouped, Key("seen")]
    by_kind: Annotated[DeclaringTally, Key("by_kind")]
    overall: Annotated[DeclaringTally, Key("overall")]
    scores: Annotated[Grouped, Key("scores")]
    auctions: Annotated[AuctionTally, Key("auctions")]
    winners: Annotated[WinnersTally, Key("winners")]
