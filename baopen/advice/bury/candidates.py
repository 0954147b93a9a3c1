"""Candidate buries: making them by the player's quick rating, and a model of what each is worth.

A candidate is a row of three numbers: its trump, and the two planes of its 8 cards. The search tries only
natural buries, which keep the higher of two cards that are otherwise alike.
A bury's *shape* is its trump and the side suits that it voids. Each shape is a different *plan*.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from math import log, sqrt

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
_POINT_MASKS = tuple(Cards.of(suit + rank for suit in SUITS).once for rank in POINTS_OF_RANK)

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
# A round picks buries by their expected gap to the leader plus this many standard deviations of that gap.
OPTIMISM = 2.0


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
        climbs = [self._climb(start, random_starts) for start in hopeful]
        return without_repeats(self.made_natural(np.concatenate([own, *climbs])))

    def best_of_each_shape(self, ranked: Candidates) -> Ints:
        """The place in `ranked` of the first bury of each shape, in rising order."""
        return np.sort(np.unique(self._shapes(ranked), return_index=True)[1])

    def with_other_ideas(self, ranked: Candidates, places: list[int], count: int) -> list[int]:
        """Fills `places` up to `count` with the best buries that are unlike every one already taken.

        Unlike buries differ in shape, or in two cards along with the suit lengths or 10 points.
        """
        shapes, lengths, points = self._shapes(ranked), _counts_in(ranked, SUIT_MASKS), _points_in(ranked)

        def unlike(place: int) -> NDArray[np.bool_]:
            changed = KITTY_SIZE - np.bitwise_count(ranked[:, ONCE:] & ranked[place, ONCE:]).sum(axis=1)
            other_lengths = np.abs(lengths - lengths[place]).sum(axis=1) >= 4
            other_points = np.abs(points - points[place]) >= 10
            return np.asarray((shapes != shapes[place]) | ((changed >= 2) & (other_lengths | other_points)))

        taken, is_new = list(places), np.logical_and.reduce([unlike(place) for place in places])
        while len(taken) < count and is_new.any():
            taken.append(int(is_new.argmax()))
            is_new &= unlike(taken[-1])
        return sorted(taken)

    def _shapes(self, buries: Candidates) -> Ints:
        """A number for each shape: the trump, above a bit for each void."""
        voids = _counts_in(buries, SUIT_MASKS) == list(map(self._held_in, SUIT_MASKS))
        return np.asarray((buries[:, TRUMP] << len(SUIT_MASKS)) + voids @ (1 << np.arange(len(SUIT_MASKS))))

    def _held_in(self, mask: int) -> int:
        return len(Cards(self.cards.once & mask, self.cards.twice & mask))

    @property
    def _bits(self) -> Ints:
        """One for each different card."""
        return np.array([1 << BIT_OF[name] for name in dict.fromkeys(self.cards)], np.int64)

    def _plans(self, trump: int, random_starts: int) -> Iterator[Floats]:
        """Each set of voids that 8 cards can make, with points buried, kept or left to the rating."""
        points = np.array([Cards(bit).points for bit in self._bits])
        sides = [mask for suit, mask in enumerate(SUIT_MASKS) if suit != trump and mask & self.cards.once]
        for count in range(len(sides) + 1):
            for mask in map(sum, combinations(sides, count)):
                if self._held_in(mask) <= KITTY_SIZE:
                    for bonus in POINTS_BONUSES:
                        yield VOID_BONUS * ((self._bits & mask) > 0) + bonus * points
        draws = uniforms(deal_keys(0, "whims", 0, random_starts), "bonus", len(points))
        yield from RANDOM_BONUS * (2 * draws - 1)

    def _climb(self, start: Candidates, random_starts: int) -> Candidates:
        """Hill-climbs from `start` by single swaps under each plan, and returns every bury on the way."""
        plans = np.array(list(self._plans(start[TRUMP], random_starts)))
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


def _counts_in(candidates: Candidates, masks: tuple[int, ...]) -> Ints:
    """How many cards each candidate buries, as [candidate, mask]."""
    return np.asarray(np.bitwise_count(candidates[:, ONCE:, None] & masks).sum(axis=1, dtype=np.int64))


def _points_in(candidates: Candidates) -> Ints:
    return np.asarray(_counts_in(candidates, _POINT_MASKS) @ list(POINTS_OF_RANK.values()), np.int64)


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
    _rated: dict[bytes, Floats] = field(default_factory=dict)

    def learn(self, candidates: Candidates, means: Floats, covariance: Floats, deals: float) -> None:
        """Takes mean scores on shared deals of effective size `deals`, and their covariance on one deal."""
        known, same_trump = len(self.played), candidates[:, TRUMP, None] == candidates[:, TRUMP]
        usual = SHARED_NOISE**2 + TRUMP_NOISE**2 * same_trump + OWN_NOISE**2 * np.eye(len(candidates))
        noise = (deals * covariance + USUAL_NOISE_DEALS * usual) / (deals + USUAL_NOISE_DEALS)
        self._noise = np.pad(self._noise, (0, len(candidates)))
        self._noise[known:, known:] = noise / deals
        self._errors = np.concatenate([self._errors, means - self._ratings(candidates)])
        self.played = np.concatenate([self.played, candidates])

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

    def gap_covariance(self, pool: Candidates) -> Floats:
        """The posterior covariance of these candidates' gaps to the first."""
        shared = self._prior(pool, self.played)
        covariance = self._prior(pool, pool) - _times(_times(shared, self._precision), shared.T)
        return np.asarray(covariance - covariance[0] - covariance[:, :1] + covariance[0, 0])

    def contenders(self, pool: Candidates, width: int, deals: int) -> Candidates:
        """Picks the leader and the buries likeliest to beat it, allowing for what each pick will show."""
        worth, gap_covariance = self.worth(pool), self.gap_covariance(pool)
        variances = gap_covariance.diagonal().copy()
        explained = np.zeros((width, len(pool)))
        picked: list[int] = []
        for turn in range(min(width, len(pool))):
            upper_bound = np.round(worth + OPTIMISM * np.sqrt(np.maximum(0, variances)), 3)
            upper_bound[picked] = -np.inf
            pick = int(upper_bound.argmax()) if turn else 0
            picked.append(pick)
            unexplained = gap_covariance[pick] - np.einsum("t,tc->c", explained[:, pick], explained)
            explained[turn] = unexplained / sqrt(variances[pick] + OWN_NOISE**2 / deals)
            variances -= explained[turn] ** 2
        return pool[picked]

    def _ratings(self, candidates: Candidates) -> Floats:
        """Ratings relative to `reference`. They are kept, since a round rates the same pool many times."""
        if (rows := candidates.tobytes()) not in self._rated:
            self._rated[rows] = self.generator.rate(candidates) - self.reference
        return self._rated[rows]

    def _prior(self, some: Candidates, others: Candidates) -> Floats:
        return self._factor**2 * self._similarity(some, others) + LEVEL_ERROR**2

    def _similarity(self, some: Candidates, others: Candidates) -> Floats:
        similarity = RATING_ERROR**2 * np.outer(self._ratings(some), self._ratings(others))
        _add_shared_errors(np.ascontiguousarray(some), np.ascontiguousarray(others), similarity)
        return np.asarray(similarity + POINTS_ERROR**2 * np.outer(_points_in(some), _points_in(others)))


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
            shared = TRUMP_ERROR**2 + CARD_ERROR**2 * cards + SUIT_ERROR**2 * suits
            shared = shared + LENGTH_ERROR**2 * lengths + OWN_ERROR**2 * (unlike == 0)
            similarity[i, j] += (some[i, TRUMP] == others[j, TRUMP]) * shared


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
