"""What is reported about many played deals, by `simulate` and by the table alike."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

from baopen.simulation.intervals import Estimate


@dataclass(frozen=True)
class Chances:
    """How often a deal is scored by each special row of the score table, and how often the kitty is lost."""

    slam: Estimate
    half_slam: Estimate
    no_points: Estimate
    all_trump_points: Estimate
    no_trump_points: Estimate
    lost_kitty: Estimate


@dataclass(frozen=True)
class ScoreShare:
    """One bar of a distribution of the declarer's score."""

    score: int
    deals: int
    share: Estimate


@dataclass(frozen=True)
class WinningBid:
    """How a bid fared in the `deals` whose auction it won; `share` is of the deals not passed out."""

    bid: int
    deals: int
    share: Estimate
    make: Estimate
    score: Estimate

    def to_row(self) -> dict[str, float]:
        row: dict[str, float] = {"bid": self.bid, "deals": self.deals}
        return row | self.share.columns("share") | self.make.columns("make") | self.score.columns("score")


@dataclass(frozen=True)
class AuctionSummary:
    """Whole auctions and their play. All that follows `passed_out` is about the `played` deals."""

    dealt: int
    played: int
    passed_out: Estimate
    bid: Estimate
    make: Estimate
    score: Estimate
    chances: Chances
    winning_bids: tuple[WinningBid, ...]
    scores: tuple[ScoreShare, ...]


def plain(value: object) -> Any:
    """Dataclasses, mappings and tuples, however nested, as the dicts and lists of JSON."""
    if isinstance(value, Estimate):
        return value.to_dict()
    if is_dataclass(value):
        return {part.name: plain(getattr(value, part.name)) for part in fields(value)}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, tuple) else value
