"""The result of `bid_table`. Wherever a bid or a ceiling is None, it lies below the lowest bid: pass."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from baopen.notation.facts import Fact
from baopen.rules import BIDS
from baopen.simulation.count import Count
from baopen.simulation.intervals import Estimate, pooled_mean, rate_interval
from baopen.simulation.settings import RunInfo
from baopen.simulation.summaries import AuctionSummary, Chances, ScoreShare, Tabular

# With fewer deals than this, a make rate can be out by more than five percentage points.
THIN_BELOW = 400


@dataclass(frozen=True, slots=True)
class BidSuccess:
    bid: int
    make: Estimate
    score: Estimate


@dataclass(frozen=True)
class BidRange:
    """A bid with a range about it."""

    bid: int | None
    low: int | None
    high: int | None


def break_even_of(bids: Sequence[BidSuccess]) -> BidRange:
    """The highest bid whose mean score is 0 or more, and the same for each end of the intervals."""
    gaining = ([at.bid for at in bids if getattr(at.score, end) >= 0] for end in ("mean", "low", "high"))
    return BidRange(*(max(some, default=None) for some in gaining))


@dataclass(frozen=True)
class Declaring:
    """How some hands fare when they declare against random hands, at each of the 34 bids.

    `break_even` is the highest bid whose mean score is 0 or more, with its 95% interval.
    `ceiling` is the player's ceiling against one rival: the median over these hands, with the quartiles.
    """

    deals: int
    thin: bool
    bids: tuple[BidSuccess, ...]
    break_even: BidRange
    ceiling: BidRange
    chances: Chances


@dataclass(frozen=True)
class AuctionsWon:
    """The `deals` in which a kind of hand won the auction: how often, at what bid, and with what result."""

    deals: int
    thin: bool
    won: Estimate
    bid: Estimate
    make: Estimate
    score: Estimate


@dataclass(frozen=True)
class HandKind:
    """A cell of the table. `share` is of all hands dealt; `auctions` is None if it never won one."""

    features: Mapping[str, int]
    share: Estimate
    declaring: Declaring
    auctions: AuctionsWon | None


@dataclass(frozen=True)
class BidTable(Tabular):
    """`kinds` are sorted by their features. `overall` and `scores` (at a bid of 100) leave out the top-up."""

    by: tuple[str, ...]
    kinds: tuple[HandKind, ...]
    overall: Declaring
    scores: tuple[ScoreShare, ...]
    auctions: AuctionSummary
    count: Count
    run: RunInfo
    given: tuple[Fact, ...] = ()
    occurs: Estimate | None = None  # the share of all deals in which those facts are true

    def rows(self) -> Iterator[dict[str, float]]:
        """One flat row for each kind of hand and bid."""
        for kind in self.kinds:
            for entry in kind.declaring.bids:
                yield {
                    **kind.features,
                    "bid": entry.bid,
                    "deals": kind.declaring.deals,
                    **entry.make.columns("make"),
                    **entry.score.columns("score"),
                    "thin": kind.declaring.thin,
                }

    def to_rows(self) -> list[dict[str, Any]]:
        return list(self.rows())


def fold_top(kinds: Sequence[HandKind], feature: str) -> tuple[list[HandKind], int | None]:
    """Merges the highest values of `feature` while they are thin. Returns the kinds and the merged value.

    The value is None if nothing was merged. A merged kind pools its deals, its figures at each bid and its
    break-even, and takes its other figures from its commonest part.
    """
    values = sorted({kind.features[feature] for kind in kinds}, reverse=True)
    for lowest in values[:-1]:
        groups: defaultdict[tuple[tuple[str, int], ...], list[HandKind]] = defaultdict(list)
        for kind in kinds:
            if kind.features[feature] >= lowest:
                groups[tuple({**kind.features, feature: lowest}.items())].append(kind)
        if any(sum(kind.declaring.deals for kind in group) >= THIN_BELOW for group in groups.values()):
            if lowest == values[0]:
                break
            joined = [_joined(dict(features), group) for features, group in sorted(groups.items())]
            return [kind for kind in kinds if kind.features[feature] < lowest] + joined, lowest
    return list(kinds), None


def _joined(features: dict[str, int], kinds: Sequence[HandKind]) -> HandKind:
    # A table plays rare kinds more than their share, so each counts by how often it is dealt.
    shares, sizes = [kind.share.mean for kind in kinds], [kind.declaring.deals for kind in kinds]
    bids = []
    for place, bid in enumerate(BIDS):
        at = [kind.declaring.bids[place] for kind in kinds]
        made = sum(share * each.make.mean for share, each in zip(shares, at, strict=True)) / sum(shares)
        score = pooled_mean([each.score for each in at], sizes, shares)
        bids.append(BidSuccess(bid, rate_interval(made * sum(sizes), sum(sizes)), score))
    commonest = max(kinds, key=lambda kind: kind.share.mean)
    declaring = replace(
        commonest.declaring,
        deals=sum(sizes),
        thin=sum(sizes) < THIN_BELOW,
        bids=tuple(bids),
        break_even=break_even_of(bids),
    )
    return replace(commonest, features=features, declaring=declaring)
