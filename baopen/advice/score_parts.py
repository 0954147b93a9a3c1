"""Where a score comes from, so that advice can say why one choice is behind another."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from baopen.engine.planes import Ints
from baopen.messages import Message, message
from baopen.rules import ScoreCase
from baopen.simulation.playout import Outcomes
from baopen.simulation.summaries import Chances

PARTS = ("tricks", "kitty", "trump_points", "slams", "no_points")


def parts_of_score(outcomes: Outcomes, bid: int) -> Ints:
    """Splits each deal's score into its PARTS."""
    bonus = outcomes.score(bid) - (outcomes.points - bid)
    for_trump_points = bonus * np.isin(outcomes.case, (ScoreCase.ALL_TRUMP_POINTS, ScoreCase.NO_TRUMP_POINTS))
    for_slams = bonus * np.isin(outcomes.case, (ScoreCase.SLAM, ScoreCase.HALF_SLAM))
    for_no_points = bonus * (outcomes.case == ScoreCase.NO_POINTS)
    saved = outcomes.points - outcomes.trick_points
    return np.column_stack([outcomes.trick_points - bid, saved, for_trump_points, for_slams, for_no_points])


def events_of(outcomes: Outcomes) -> NDArray[np.bool_]:
    """Whether each of the `Chances` came about in each deal."""
    return np.column_stack([outcomes.case[:, None] == np.arange(ScoreCase.ORDINARY), ~outcomes.last_trick])


def prospects(chances: Chances, least: float) -> Iterator[Message]:
    """The declarer's bonuses and penalties that have at least this chance."""
    for key, chance in (
        ("advice.all_trump_points", chances.all_trump_points.mean),
        ("advice.no_trump_points", chances.no_trump_points.mean),
        ("advice.slams", chances.slam.mean + chances.half_slam.mean),
        ("advice.no_points", chances.no_points.mean),
    ):
        if chance >= least:
            yield message(key, chance=chance)
