"""What is reported about many played deals, by `simulate` and by the table alike."""

from dataclasses import dataclass

from baopen.simulation.flatten import flat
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
        return flat(self)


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
