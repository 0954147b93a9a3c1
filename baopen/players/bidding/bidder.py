"""The part of a player that bids.

A hand's *worth* is 100 plus its mean score at a bid of 100 against random hands. The strategy makes a
*strength* of that. In each deal a simulated seat misjudges its strength by some noise, which is logistic, so
that the chance of any call has a closed form.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from baopen.cards import HAND_SIZE
from baopen.compiler.jit import kernel, outlined
from baopen.engine.planes import Floats, Ints, Ints2D, Planes, load
from baopen.engine.referee import checked_planes
from baopen.engine.state import options_of
from baopen.game.bulk_auctions import RIVALS, SITUATION_OF
from baopen.players.bidding.strategy import Strategy, standard_strategy
from baopen.players.counts import COUNTS, counts_of
from baopen.players.learned.declare import POINTS_PER_VALUE, worth_value
from baopen.players.learned.network import VALUE_UNIT
from baopen.players.learned.weights import Weights
from baopen.players.seat import BASIC, RANDOM
from baopen.rules import BID_STEP, NO_BID, USUAL_BID

NOISE_SCALE = 3.0  # under half a step of the bidding: a chosen allowance, not one fitted to people
LARGEST_EXPONENT = 700  # that a float can take
STRENGTH_A_POINT = 1.4  # about the strength that it takes to bid a point higher; boldness is in such points
# The point count of `basic`. It also picks the declarer in `compare`, so it stays as it is.
BASIC_BASE = -138
BASIC_COUNT = {
    "trumps": 12,
    "jokers": 9,
    "big_jokers": 2,
    "twos": 6,
    "pairs": 6,
    "trump_pairs": 17,
    "aces": 3,
}


class Rating(NamedTuple):
    """How kernels rate a hand: `base`, plus the worth net's value, plus weights times each of COUNTS."""

    policy: int
    options: int
    base: int  # This and the weights are in VALUE_UNITs.
    weights: Ints


@dataclass(frozen=True)
class Bidder:
    """It rates hands by its `weights`, or without them by the point count of `basic`, or at random."""

    weights: Weights | None
    rule: int = BASIC

    @property
    def strategy(self) -> Strategy:
        return (self.weights and self.weights.strategy) or standard_strategy()

    def worth(self, hands: Ints) -> Floats:
        return _rated(hands, self._rating(0, {}))

    def strength(self, hands: Ints) -> Floats:
        """The strength before noise. The `random` player's has nothing to do with the cards' worth."""
        if self.rule == RANDOM:
            return _arbitrary_strength(checked_planes(hands, HAND_SIZE).reshape(np.shape(hands)))
        return _rated(hands, self.strength_rating)

    def ceilings(self, hands: Ints) -> Ints:
        """How high each hand goes against one rival, before noise, or NO_BID if it would not open."""
        to_open, against_one = self.strategy.thresholds[SITUATION_OF[[0, RIVALS - 1], [0, 1], 0]]
        levels = np.searchsorted(np.maximum(against_one, to_open[0]), self.strength(hands), "right")
        return np.asarray(NO_BID + BID_STEP * levels, np.int64)

    @property
    def strength_rating(self) -> Rating:
        return self._rating(self.strategy.base, self.strategy.leans)

    def _rating(self, base: float, leans: Mapping[str, float]) -> Rating:
        learned = self.weights
        counted = {} if learned else BASIC_COUNT
        weights = [round(VALUE_UNIT * (counted.get(name, 0) + leans.get(name, 0))) for name in COUNTS]
        return Rating(
            policy=learned.address if learned else BASIC,
            options=options_of(learned.rules if learned else None),
            base=round(VALUE_UNIT * (base + (USUAL_BID if learned else BASIC_BASE))),
            weights=np.array(weights, np.int64),
        )


def with_noise(strengths: Floats, uniforms: Floats) -> Floats:
    return np.asarray(strengths + NOISE_SCALE * np.log(uniforms / (1 - uniforms)))


def chance_of_reaching(strengths: ArrayLike, threshold: ArrayLike) -> Floats:
    """The chance that the noise leaves a strength at the threshold or above."""
    shortfall = np.subtract(threshold, strengths) / NOISE_SCALE
    return np.asarray(1 / (1 + np.exp(shortfall.clip(max=LARGEST_EXPONENT))))


def _arbitrary_strength(hands: Ints) -> Floats:
    """Mostly low, but with a tail so long that every bid can come up."""
    prime = 1009
    scrambled = (hands[..., 0] % prime + hands[..., 1] % prime + 1) % prime + 1
    return np.asarray(30 - 36 * np.log(scrambled / prime), float)


def _rated(hands: Ints, rating: Rating) -> Floats:
    rows = checked_planes(hands, HAND_SIZE)
    values = np.empty(len(rows), np.int64)
    _rate_hands(rows, rating, values)
    return (values / VALUE_UNIT).reshape(np.shape(hands)[:-1])


@outlined
def rate_hand(hand: Planes, rating: Rating) -> int:
    value = rating.base
    if rating.policy != BASIC:
        value += POINTS_PER_VALUE * worth_value(hand, rating.options, rating.policy)
    for column, count in enumerate(counts_of(hand, rating.options)):
        value += rating.weights[column] * count
    return value


@kernel
def _rate_hands(hands: Ints2D, rating: Rating, values: Ints) -> None:
    for i in range(len(hands)):
        values[i] = rate_hand(load(hands, i), rating)
