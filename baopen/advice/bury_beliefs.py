"""What the playouts so far say about every bury, played or not.

A bury's worth is the player's rating plus an error, and buries that are alike have much the same error: a
Gaussian process. So each playout teaches about a trump, a void or a card wherever that recurs, and a search
can weigh thousands of buries while playing only the promising ones. Nothing here is shown to the user.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baopen.advice.bury_candidates import (
    ONCE,
    SUIT_MASKS,
    TRUMP,
    TWICE,
    Burier,
    Candidates,
    count_in,
    points_in,
)

Matrix = NDArray[np.float64]

# How far the rating may be off, as standard deviations in points of score. These are shared by buries with
# the same trump, and with that trump the same card, cards of a suit, length of a suit, or all 8 cards.
TRUMP_ERROR, CARD_ERROR, SUIT_ERROR, LENGTH_ERROR, OWN_ERROR = 3.0, 0.5, 0.5, 0.6, 0.3
# These are for each point of rating and each point buried.
RATING_ERROR, POINTS_ERROR = 0.2, 0.08
# Players differ in how well they rate, so the playouts pick a factor for all those errors.
ERROR_FACTORS = (1.0, 1.6, 2.5, 4.0)
LEVEL_ERROR = 200.0

# The usual luck of one deal: for all buries, for those of one trump, and for each alone. It stands in for
# this many deals beside the luck that a round measures.
SHARED_LUCK, TRUMP_LUCK, OWN_LUCK = 35.0, 30.0, 25.0
USUAL_LUCK_DEALS = 300


class Round(NamedTuple):
    """Mean scores on shared deals, worth `deals` unweighted ones, and their covariance on one deal."""

    candidates: Candidates
    means: NDArray[np.float64]
    covariance: Matrix
    deals: float


@dataclass
class Beliefs:
    burier: Burier
    reference: float  # The best rating; ratings are taken relative to it.
    played: Candidates = field(default_factory=lambda: np.empty((0, 3), np.int64))
    _errors: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))
    _luck: Matrix = field(default_factory=lambda: np.empty((0, 0)))
    _precision: Matrix = field(default_factory=lambda: np.empty((0, 0)))
    _factor: float = ERROR_FACTORS[0]

    def learn(self, result: Round) -> None:
        trumps = result.candidates[:, TRUMP]
        usual = SHARED_LUCK**2 + TRUMP_LUCK**2 * _same(trumps, trumps) + OWN_LUCK**2 * np.eye(len(trumps))
        luck = (result.deals * result.covariance + USUAL_LUCK_DEALS * usual) / (
            result.deals + USUAL_LUCK_DEALS
        )
        known = len(self.played)
        self._luck = np.pad(self._luck, (0, len(trumps)))
        self._luck[known:, known:] = luck / result.deals
        self._errors = np.concatenate([self._errors, result.means - self._ratings(result.candidates)])
        self.played = np.concatenate([self.played, result.candidates])

        likeness = self._likeness(self.played, self.played)
        spreads = {factor: factor**2 * likeness + LEVEL_ERROR**2 + self._luck for factor in ERROR_FACTORS}
        self._factor = min(spreads, key=lambda factor: _surprise(self._errors, spreads[factor]))
        self._precision = np.asarray(np.linalg.inv(spreads[self._factor]), np.float64)

    def worth(self, candidates: Candidates) -> NDArray[np.float64]:
        """Expected scores, rounded so that equal buries rank alike whatever the machine's arithmetic."""
        errors = self._prior(candidates, self.played) @ (self._precision @ self._errors)
        return np.round(self._ratings(candidates) + errors, 4)

    def ranked(self, candidates: Candidates) -> Candidates:
        return candidates[np.argsort(-self.worth(candidates), kind="stable")]

    def doubt(self, candidates: Candidates) -> Matrix:
        """The covariance that is left in the worth of these candidates."""
        shared = self._prior(candidates, self.played)
        return self._prior(candidates, candidates) - shared @ self._precision @ shared.T

    def _ratings(self, candidates: Candidates) -> NDArray[np.float64]:
        return self.burier.rate(candidates) - self.reference

    def _prior(self, some: Candidates, others: Candidates) -> Matrix:
        return self._factor**2 * self._likeness(some, others) + LEVEL_ERROR**2

    def _likeness(self, some: Candidates, others: Candidates) -> Matrix:
        unlike = (some[:, ONCE, None] ^ others[:, ONCE]) | (some[:, TWICE, None] ^ others[:, TWICE])
        cards = sum(np.bitwise_count(some[:, plane, None] & others[:, plane]) for plane in (ONCE, TWICE))
        suits = sum((unlike & mask == 0).view(np.int8) for mask in SUIT_MASKS)
        lengths = sum(
            _same(count_in(some, mask), count_in(others, mask)).view(np.int8) for mask in SUIT_MASKS
        )
        within_trump = (
            TRUMP_ERROR**2
            + CARD_ERROR**2 * cards
            + SUIT_ERROR**2 * suits
            + LENGTH_ERROR**2 * lengths
            + OWN_ERROR**2 * (unlike == 0)
        )
        return np.asarray(
            _same(some[:, TRUMP], others[:, TRUMP]) * within_trump
            + RATING_ERROR**2 * np.outer(self._ratings(some), self._ratings(others))
            + POINTS_ERROR**2 * np.outer(points_in(some), points_in(others))
        )


def _same(some: NDArray[np.int64], others: NDArray[np.int64]) -> NDArray[np.bool_]:
    return np.asarray(some[:, None] == others)


def _surprise(errors: NDArray[np.float64], spread: Matrix) -> float:
    """Minus twice the log likelihood, up to a constant."""
    return float(errors @ np.linalg.solve(spread, errors) + np.linalg.slogdet(spread)[1])
