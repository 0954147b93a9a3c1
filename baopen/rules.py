"""The rule options, the scale of bids and the cases of the score."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

LOWEST_BID = 85
HIGHEST_BID = 250
BID_STEP = 5
BIDS = tuple(range(LOWEST_BID, HIGHEST_BID + 1, BID_STEP))
USUAL_BID = 100


@dataclass(frozen=True)
class Rules:
    """The points on which tables differ."""

    twos_in_tractors: bool = True
    drawn_joker_tractor: Literal["highest", "lowest"] = "highest"
    buried_trump_points_count: bool = True
    half_slam_needs_last_trick: bool = False
    special_scores_subtract_bid: bool = False


class ScoreCase(IntEnum):
    """The rows of the score table; the first that applies counts."""

    SLAM = 0
    HALF_SLAM = 1
    NO_POINTS = 2
    ALL_TRUMP_POINTS = 3
    NO_TRUMP_POINTS = 4
    ORDINARY = 5
