"""From the outcome of the play to the declarer's score."""

from typing import NamedTuple

from baopen.compiler.jit import inlined
from baopen.engine.planes import DECK, TRUMPS, Planes, fives_in
from baopen.engine.state import (
    BURIED_TRUMP_POINTS_VOID,
    DECLARER,
    HALF_SLAM_NEEDS_LAST_TRICK,
    SPECIAL_SCORES_SUBTRACT_BID,
    PublicState,
)
from baopen.rules import ScoreCase

ALL_POINTS = 200
ALL_TRUMP_POINTS = 50
SLAM_SCORE = 500
HALF_SLAM_SCORE = 250
NO_POINTS_SCORE = -500
ALL_TRUMP_POINTS_BONUS = 50
NO_TRUMP_POINTS_PENALTY = 100


class Outcome(NamedTuple):
    """What the declarer took and buried, and whether the declarer won the last trick."""

    trick_points: int
    trick_trump_points: int
    buried_points: int
    buried_trump_points: int
    last_trick: bool


class Price(NamedTuple):
    """`baopen.rules.score_at` turns `base` and `bid_factor` into the score at any bid."""

    case: int
    points: int
    base: int
    bid_factor: int


@inlined
def outcome_of(state: PublicState, buried: Planes) -> Outcome:
    return Outcome(
        5 * state.declarer_fives,
        5 * state.declarer_trump_fives,
        5 * fives_in(buried, DECK),
        5 * fives_in(buried, TRUMPS),
        state.winner == DECLARER,
    )


@inlined
def price_of(outcome: Outcome, options: int) -> Price:
    points, trump_points = outcome.trick_points, outcome.trick_trump_points
    if outcome.last_trick:
        points += outcome.buried_points
        if not options & BURIED_TRUMP_POINTS_VOID:
            trump_points += outcome.buried_trump_points
    special_factor = int((options & SPECIAL_SCORES_SUBTRACT_BID) != 0)
    if outcome.trick_points + outcome.buried_points == ALL_POINTS:
        if outcome.buried_points == 0:
            return Price(ScoreCase.SLAM.value, points, SLAM_SCORE, special_factor)
        if outcome.last_trick or not options & HALF_SLAM_NEEDS_LAST_TRICK:
            return Price(ScoreCase.HALF_SLAM.value, points, HALF_SLAM_SCORE, special_factor)
    if points == 0:
        return Price(ScoreCase.NO_POINTS.value, points, NO_POINTS_SCORE, special_factor)
    if trump_points == ALL_TRUMP_POINTS:
        return Price(ScoreCase.ALL_TRUMP_POINTS.value, points, points + ALL_TRUMP_POINTS_BONUS, 1)
    if trump_points == 0:
        return Price(ScoreCase.NO_TRUMP_POINTS.value, points, points - NO_TRUMP_POINTS_PENALTY, 1)
    return Price(ScoreCase.ORDINARY.value, points, points, 1)
