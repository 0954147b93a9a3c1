"""Candidate buries: making them by the player's quick rating, and a model of what each is worth.

A candidate is a row of three numbers: its trump, and the two planes of its 8 cards. The search tries only
natural buries, which keep the higher of two cards that are otherwise alike.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baopen.cards import BIT_OF, KITTY_SIZE, POINTS_OF_RANK, RANKS, SUITS, Cards
from baopen.compiler.bits import popcount
from baopen.compiler.jit import kernel
from baopen.engine import planes
from baopen.engine.dealing import deal_keys, uniforms
from baopen.engine.planes import DECK, Floats, Floats2D, Ints, Ints2D, Planes, natural, with_trump
from baopen.players.declaring import Declarer
from baopen.players.manners import natural_choice
from baopen.players.player import Player
from baopen.rules import Rules

Candidates = Ints
TRUMP, ONCE, TWICE = range(3)
SUIT_MASKS = tuple(Cards.of(suit + rank for rank in RANKS).once for suit in SUITS)
_POINT_MASKS = [(Cards.of(s + rank for s in SUITS).once, points) for rank, points in POINTS_OF_RANK.items()]

# These are set by hand; benchmarks/bury_challenge.py shows what the candidates miss.
# A trump whose own bury is rated this far behind the best is raced with that bury alone.
HOPELESS_TRUMP = 40
# A plan is a bonus for burying each card, in points of rating.
VOID_BONUS = 20.0
POINTS_BONUSES = (0.0, 1.0, -1.0)
RANDOM_BONUS = 5.0
PROMISING_FALSE_CARD = 0.5  # points of rating

# All these are set by hand; benchmarks/bury_plans.py measures a change.
# The prior errors of the rating, as standard deviations in points of score. Each is shared by buries with the
# same trump, or with that and the same card, cards of a suit, length of a suit, or all 8 cards.
TRUMP_ERROR, CARD_ERROR, SUIT_ERROR, LENGTH_ERROR, OWN_ERROR = 3.0, 0.5, 0.5, 0.6, 0.3
# These are for each point of rating and each point buried.
RATING_ERROR, POINTS_ERROR = 0.2, 0.08
# Players differ in how well they rate, so the playouts pick a factor for all those errors.
ERROR_FACTORS = (1.0, 1.6, 2.5, 4.0)
LEVEL_ERROR = 200.0

# The usual noise of one deal: for all buries, for those of one trump, and for each alone. It is a prior
# that counts for USUAL_NOISE_DEALS beside the noise that a round measures.
SHARED_NOISE, TRUMP_NOISE, OWN_NOISE = 35.0, 30.0, 25.0
USUAL_NOISE_DEALS = 300


@dataclass(frozen=True)
class BuryCandidates:
    """Makes and rates one player's candidate buries for one set of 33 cards."""

    player: Player
    cards: Cards
    rules: Rules

    def own(self, trump: int | None) -> Candidates:
        """The one row that the player would choose unaided."""
        declarer = Declarer((self.player.fast,))
        trumps, buries = declarer.choose_buries(np.array([self.cards.planes], np.int64), trump, self.rules)
        return np.column_stack([trumps, buries])

    def rate(self, candidates: Candidates) -> Floats:
        ratings, cards = np.empty(len(candidates)), np.array(self.cards.planes, np.int64)
        for trump in set(candidates[:, TRUMP].tolist()):
            rows = candidates[:, TRUMP] == trump
            buries = np.ascontiguousarray(candidates[rows, ONCE:])
            ratings[rows] = self.player.declarer.rate_buries(cards, trump, buries)
        return ratings

    def swaps(self, candidates: Candidates) -> Candidates:
        """The natural form of every bury that is one card away from one of these."""
        return self.made_natural(self._swaps(candidates)[0])

    def made_natural(self, candidates: Candidates) -> Candidates:
        changed = candidates.copy()
        _make_natural(*self.cards.planes, changed)
        return changed

    def false_card(self, candidate: Candidates) -> Candidates:
        """This bury with its best-rated false card, as one row; no rows if none is promising."""
        swaps = self._swaps(candidate)[0]
        variants = np.vstack([candidate, swaps[(self.made_natural(swaps) == candidate).all(axis=1)]])
        gains = self.rate(variants) - self.rate(candidate)
        return variants[[gains.argmax()] * bool(gains.max() >= PROMISING_FALSE_CARD)]

    def seeds(self, trump: int | None, random_starts: int) -> Candidates:
        """The player's own bury under each trump, and the best under each plan and some random ones."""
        own = np.concatenate([self.own(suit) for suit in (range(len(SUITS)) if trump is None else [trump])])
        ratings = self.rate(own)
        hopeful = own[ratings >= ratings.max() - HOPELESS_TRUMP]
        climbs = [
            self._climb(start, np.array(list(self._plans(start[TRUMP], random_starts)))) for start in hopeful
        ]
        return without_repeats(self.made_natural(np.concatenate([own, *climbs])))

    @property
    def _names(self) -> list[str]:
        return list(dict.fromkeys(self.cards))

    @property
    def _bits(self) -> Ints:
        return np.array([1 << BIT_OF[name] for name in self._names], np.int64)

    def _plans(self, trump: int, random_starts: int) -> Iterator[Floats]:
        """Each set of voids that 8 cards can make, with points buried, kept or left to the rating."""
        points = np.array([Cards.of([name]).points for name in self._names])
        sides = [mask for suit, mask in enumerate(SUIT_MASKS) if suit != trump and mask & self.cards.once]
        for count in range(len(sides) + 1):
            for mask in map(sum, combinations(sides, count)):
                if len(Cards(self.cards.once & mask, self.cards.twice & mask)) <= KITTY_SIZE:
                    for bonus in POINTS_BONUSES:
                        yield VOID_BONUS * ((self._bits & mask) > 0) + bonus * points
        draws = uniforms(deal_keys(0, "whims", 0, random_starts), "bonus", len(points))
        yield from RANDOM_BONUS * (2 * draws - 1)

    def _climb(self, start: Candidates, plans: Floats) -> Candidates:
        """Hill-climbs from `start` by single swaps under each plan, and returns every bury on the way."""
        reached = np.tile(start, (len(plans), 1))
        visited = [reached]
        for _ in range(KITTY_SIZE):
            swapped, plan, taken, put = self._swaps(reached)
            gains = np.full((len(plans), plans.shape[1] ** 2), -np.inf)
            gain = self.rate(swapped) - self.rate(reached)[plan] + plans[plan, put] - plans[plan, taken]
            gains[plan, taken * plans.shape[1] + put] = gain
            best = np.flatnonzero((gain > 0) & (taken * plans.shape[1] + put == gains.argmax(axis=1)[plan]))
            if not len(best):
                break
            reached, plans = swapped[best], plans[plan[best]]
            visited.append(reached)
        return np.concatenate(visited)

    def _swaps(self, candidates: Candidates) -> tuple[Ints, ...]:
        """All one-card swaps: the new candidates, and each one's source row, card out and card in."""
        bits = self._bits
        once, twice = candidates[:, ONCE, None], candidates[:, TWICE, None]
        buried = (once & bits) > 0
        spare = (((self.cards.once & ~once) | (self.cards.twice & ~twice)) & bits) > 0
        source, taken, put = np.nonzero(buried[:, :, None] & spare[:, None, :] & (bits[:, None] != bits))
        trump, once, twice = candidates[source].T
        once, twice = once & ~(bits[taken] & ~twice), twice & ~bits[taken]
        return np.column_stack([trump, once | bits[put], twice | (once & bits[put])]), source, taken, put


@kernel
def _make_natural(once: int, twice: int, candidates: Ints2D) -> None:
    for i in range(len(candidates)):
        row = candidates[i]
        trump, buried = row[TRUMP], Planes(row[ONCE], row[TWICE])
        chosen = natural_choice(with_trump(Planes(once, twice), trump), with_trump(buried, trump), DECK)
        row[ONCE], row[TWICE] = natural(chosen, trump)


def without_repeats(*groups: Candidates) -> Candidates:
    """The rows of all the groups, in the order in which they first come."""
    return np.array(list(dict.fromkeys(map(tuple, np.concatenate(groups).tolist()))), np.int64)


def cards_of(candidate: Candidates) -> Cards:
    return Cards.from_planes(candidate[ONCE:])


def count_in(candidates: Candidates, mask: int) -> Ints:
    """How many cards of `mask` each candidate buries."""
    return np.asarray(np.bitwise_count(candidates[:, ONCE:] & mask).sum(axis=1, dtype=np.int64))


def points_in(candidates: Candidates) -> Ints:
    return np.asarray(sum(points * count_in(candidates, mask) for mask, points in _POINT_MASKS), np.int64)


class RaceResult(NamedTuple):
    """Mean scores on shared deals of effective size `deals`, and the scores' covariance on one deal."""

    candidates: Candidates
    means: Floats
    covariance: Floats
    deals: float


@dataclass
class ScoreModel:
    """A Gaussian process that estimates every bury's score, played or not, from the playouts so far.

    A bury's worth is the player's rating plus an error, and similar buries have similar errors. So each
    playout informs every bury with the same trump, void or card, and a search can rank thousands of buries
    while playing only the promising ones. None of these estimates is shown to the user.
    """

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
        pooled = result.deals * result.covariance + USUAL_NOISE_DEALS * usual
        noise = pooled / (result.deals + USUAL_NOISE_DEALS)
        known = len(self.played)
        self._noise = np.pad(self._noise, (0, len(trumps)))
        self._noise[known:, known:] = noise / result.deals
        self._errors = np.concatenate([self._errors, result.means - self._ratings(result.candidates)])
        self.played = np.concatenate([self.played, result.candidates])

        similarity = self._similarity(self.played, self.played)
        fits = []
        for factor in ERROR_FACTORS:
            precision = factor**2 * similarity + LEVEL_ERROR**2 + self._noise
            log_determinant = _invert(precision)
            # Minus twice the log likelihood, up to a constant.
            misfit = np.einsum("i,ij,j", self._errors, precision, self._errors) + log_determinant
            fits.append((misfit, factor, precision))
        _, self._factor, self._precision = min(fits, key=lambda fit: fit[0])

    def worth(self, candidates: Candidates) -> Floats:
        """Expected scores, rounded so that equal buries rank alike whatever the machine's arithmetic."""
        weights = np.einsum("ij,j->i", self._precision, self._errors)
        errors = np.einsum("ij,j->i", self._prior(candidates, self.played), weights)
        return np.asarray(np.round(self._ratings(candidates) + errors, 4))

    def ranked(self, candidates: Candidates) -> Candidates:
        return candidates[np.argsort(-self.worth(candidates), kind="stable")]

    def covariance(self, candidates: Candidates) -> Floats:
        """The posterior covariance of these candidates' worth."""
        shared = self._prior(candidates, self.played)
        return self._prior(candidates, candidates) - _times(_times(shared, self._precision), shared.T)

    def _ratings(self, candidates: Candidates) -> Floats:
        return self.generator.rate(candidates) - self.reference

    def _prior(self, some: Candidates, others: Candidates) -> Floats:
        return self._factor**2 * self._similarity(some, others) + LEVEL_ERROR**2

    def _similarity(self, some: Candidates, others: Candidates) -> Floats:
        similarity = RATING_ERROR**2 * np.outer(self._ratings(some), self._ratings(others))
        _add_shared_errors(np.ascontiguousarray(some), np.ascontiguousarray(others), similarity)
        return np.asarray(similarity + POINTS_ERROR**2 * np.outer(points_in(some), points_in(others)))


@kernel
def _add_shared_errors(some: Ints2D, others: Ints2D, similarity: Floats2D) -> None:
    """Adds the variance of the errors that two buries under the same trump share."""
    for i in range(len(some)):
        for j in range(len(others)):
            one, other = Planes(some[i, ONCE], some[i, TWICE]), Planes(others[j, ONCE], others[j, TWICE])
            unlike = (one.once ^ other.once) | (one.twice ^ other.twice)
            cards = popcount(one.once & other.once) + popcount(one.twice & other.twice)
            suits = lengths = 0
            for mask in SUIT_MASKS:
                suits += (unlike & mask) == 0
                lengths += planes.count_in(one, mask) == planes.count_in(other, mask)
            shared = (
                TRUMP_ERROR**2 + CARD_ERROR**2 * cards + SUIT_ERROR**2 * suits + LENGTH_ERROR**2 * lengths
            )
            similarity[i, j] += (some[i, TRUMP] == others[j, TRUMP]) * (shared + OWN_ERROR**2 * (unlike == 0))


def _same(some: Ints, others: Ints) -> NDArray[np.bool_]:
    return np.asarray(some[:, None] == others)


# These two kernels replace BLAS, whose idle threads would spin on the cores that play the deals. BLAS threads
# can be limited only for the whole process, which a library should not do.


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
