"""What the playouts so far say about every bury, played or not.

A bury's worth is the player's rating plus an error, and buries that are alike have much the same error: a
Gaussian process. So each playout teaches about a trump, a void or a card wherever that recurs, and a search
can weigh thousands of buries while playing only the promising ones. Nothing here is shown to the user.
"""

from dataclasses import dataclass, field
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baopen.advice.bury.candidates import (
    ONCE,
    SUIT_MASKS,
    TRUMP,
    TWICE,
    BuryCandidates,
    Candidates,
    count_in,
    points_in,
)
from baopen.compiler.jit import kernel
from baopen.engine.planes import Floats, Floats2D, Ints

# All these are set by hand; benchmarks/bury_plans.py measures a change.
# How far the rating may be off, as standard deviations in points of score. These are shared by buries with
# the same trump, and with that trump the same card, cards of a suit, length of a suit, or all 8 cards.
TRUMP_ERROR, CARD_ERROR, SUIT_ERROR, LENGTH_ERROR, OWN_ERROR = 3.0, 0.5, 0.5, 0.6, 0.3
# These are for each point of rating and each point buried.
RATING_ERROR, POINTS_ERROR = 0.2, 0.08
# Players differ in how well they rate, so the playouts pick a factor for all those errors.
ERROR_FACTORS = (1.0, 1.6, 2.5, 4.0)
LEVEL_ERROR = 200.0

# The usual noise of one deal: for all buries, for those of one trump, and for each alone. It stands in for
# this many deals beside the noise that a round measures.
SHARED_NOISE, TRUMP_NOISE, OWN_NOISE = 35.0, 30.0, 25.0
USUAL_NOISE_DEALS = 300


class RaceResult(NamedTuple):
    """Mean scores on shared deals, worth `deals` unweighted ones, and their covariance on one deal."""

    candidates: Candidates
    means: Floats
    covariance: Floats
    deals: float


@dataclass
class ScoreModel:
    generator: BuryCandidates
    reference: float  # The best rating; ratings are taken relative to it.
    played: Candidates = field(default_factory=lambda: np.empty((0, 3), np.int64))
    _errors: Floats = field(default_factory=lambda: np.empty(0))
    _noise: Floats = field(default_factory=lambda: np.empty((0, 0)))
    _precision: Floats = field(default_factory=lambda: np.empty((0, 0)))
    _factor: float = ERROR_FACTORS[0]

    def learn(self, result: RaceResult) -> None:
        trumps = result.candidates[:, TRUMP]
        usual = SHARED_NOISE**2 + TRUMP_NOISE**2 * _same(trumps, trumps) + OWN_NOISE**2 * np.eye(len(trumps))
        noise = (result.deals * result.covariance + USUAL_NOISE_DEALS * usual) / (
            result.deals + USUAL_NOISE_DEALS
        )
        known = len(self.played)
        self._noise = np.pad(self._noise, (0, len(trumps)))
        self._noise[known:, known:] = noise / result.deals
        self._errors = np.concatenate([self._errors, result.means - self._ratings(result.candidates)])
        self.played = np.concatenate([self.played, result.candidates])

        similarity = self._similarity(self.played, self.played)
        fits = {}
        for factor in ERROR_FACTORS:
            precision = factor**2 * similarity + LEVEL_ERROR**2 + self._noise
            log_determinant = _invert(precision)
            # Minus twice the log likelihood, up to a constant.
            fits[factor] = (
                np.einsum("i,ij,j", self._errors, precision, self._errors) + log_determinant,
                precision,
            )
        self._factor = min(fits, key=lambda factor: fits[factor][0])
        self._precision = fits[self._factor][1]

    def worth(self, candidates: Candidates) -> Floats:
        """Expected scores, rounded so that equal buries rank alike whatever the machine's arithmetic."""
        errors = np.einsum(
            "ij,j->i",
            self._prior(candidates, self.played),
            np.einsum("ij,j->i", self._precision, self._errors),
        )
        return np.asarray(np.round(self._ratings(candidates) + errors, 4))

    def ranked(self, candidates: Candidates) -> Candidates:
        return candidates[np.argsort(-self.worth(candidates), kind="stable")]

    def covariance(self, candidates: Candidates) -> Floats:
        """The covariance that is left in the worth of these candidates."""
        shared = self._prior(candidates, self.played)
        return self._prior(candidates, candidates) - _times(_times(shared, self._precision), shared.T)

    def _ratings(self, candidates: Candidates) -> Floats:
        return self.generator.rate(candidates) - self.reference

    def _prior(self, some: Candidates, others: Candidates) -> Floats:
        return self._factor**2 * self._similarity(some, others) + LEVEL_ERROR**2

    def _similarity(self, some: Candidates, others: Candidates) -> Floats:
        unlike = (some[:, ONCE, None] ^ others[:, ONCE]) | (some[:, TWICE, None] ^ others[:, TWICE])
        cards = sum(np.bitwise_count(some[:, plane, None] & others[:, plane]) for plane in (ONCE, TWICE))
        suits = sum(((unlike & mask) == 0).view(np.int8) for mask in SUIT_MASKS)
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


def _same(some: Ints, others: Ints) -> NDArray[np.bool_]:
    return np.asarray(some[:, None] == others)


# The two kernels stand in for BLAS, whose idle threads would spin on the cores that play the deals. Those
# can be limited only for the whole process, which is not a library's to set.


@kernel
def _invert(matrix: Floats2D) -> float:
    """Inverts a positive definite matrix in place, by Gauss-Jordan. Returns the log of its determinant."""
    log_determinant = 0.0
    for step in range(len(matrix)):
        pivot_row = matrix[step]
        pivot, pivot_row[step] = pivot_row[step], 1.0
        log_determinant += log(pivot)
        for column in range(len(pivot_row)):
            pivot_row[column] /= pivot
        for other in range(len(matrix)):
            if other != step:
                row = matrix[other]
                multiple, row[step] = row[step], 0.0
                for column in range(len(row)):
                    row[column] -= multiple * pivot_row[column]
    return log_determinant


@kernel
def _add_product(left: Floats2D, right: Floats2D, product: Floats2D) -> None:
    for i in range(len(left)):
        for k in range(len(right)):
            multiple, row, added = left[i, k], product[i], right[k]
            for j in range(len(row)):
                row[j] += multiple * added[j]


def _times(left: Floats, right: Floats) -> Floats:
    product = np.zeros((len(left), right.shape[1]))
    _add_product(np.ascontiguousarray(left), np.ascontiguousarray(right), product)
    return product
