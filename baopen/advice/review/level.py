"""Which level a seat plays at, from what its bury and plays lose beyond those of `default`."""

from dataclasses import dataclass
from typing import Self

from baopen.advice.review.result import Review
from baopen.cards import SEATS
from baopen.players.levels import LEVELS, NO_HANDICAP
from baopen.players.styles import VARIED
from baopen.settlement import account_of
from baopen.simulation.intervals import FEWEST_DEALS, Estimate, mean_interval

GAPS = {name: level.gap for name, level in {**LEVELS, "default": NO_HANDICAP}.items()}
DECLARERS_SHARE = sum(level.as_declarer for level in LEVELS.values()) / sum(GAPS.values())


def gap_of(review: Review) -> float | None:
    """The gap to `default`, both roles summed as in `compare`, of a player whose deals all go like this one.

    Each choice is measured against the review's own player on fresh deals, so the budget adds only noise.
    It is None unless the deal was played to its end, and that player is `varied`, `default` or a level.
    """
    player = "default" if review.run.player == VARIED else review.run.player
    if player not in GAPS or review.replay.deal is None:
        return None
    lost = sum(made.loss.mean - made.gain.mean for made in review.decisions if made.stage != "call")
    if review.seat == review.declarer:
        return GAPS[player] + lost / account_of(1, declares=True) / DECLARERS_SHARE
    return GAPS[player] + lost * (SEATS - 1) / (1 - DECLARERS_SHARE)


@dataclass(frozen=True)
class LevelFit:
    """The player nearest to a seat's `gap`, and those nearest to the two ends of its interval."""

    player: str
    weakest: str
    strongest: str
    gap: Estimate

    @classmethod
    def of(cls, deals: int, total: float, squares: float) -> Self | None:
        """Takes the sums of `gap_of` and of its squares. Too few deals give None."""
        if deals < FEWEST_DEALS:
            return None
        gap = mean_interval(deals, total, squares)
        return cls(_nearest(gap.mean), _nearest(gap.high), _nearest(gap.low), gap)


def _nearest(gap: float) -> str:
    return min(GAPS, key=lambda name: abs(GAPS[name] - gap))
