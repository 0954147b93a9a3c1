"""The declarer's score."""

from typing import NamedTuple

from baopen.engine.options import options_of
from baopen.engine.referee import price
from baopen.engine.scoring import Outcome
from baopen.rules import Rules, ScoreCase
from baopen.settlement import score_at

__all__ = ["Outcome", "Settlement", "settle"]


class Settlement(NamedTuple):
    case: ScoreCase
    points: int
    score: int


def settle(outcome: Outcome, bid: int, rules: Rules | None = None) -> Settlement:
    """Applies the first row of the score table that fits."""
    case, points, base, bid_factor = price(outcome, options_of(rules))
    return Settlement(ScoreCase(case), points, score_at(base, bid_factor, bid))
