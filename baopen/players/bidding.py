"""How a simulated seat bids: by minimum raises, up to its hand's limit plus some noise.

The noise stands for a player's misjudgement. It is logistic, so the chance of any call has a closed form.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from baopen.cards import HAND_SIZE, SEATS
from baopen.compiler.jit import kernel, outlined
from baopen.engine.planes import Floats, Ints, Ints2D, Planes, load
from baopen.engine.referee import checked_planes
from baopen.engine.table import options_of
from baopen.game.auction import Auction
from baopen.notation import PASS
from baopen.players.counts import COUNTS, count_features, counts_of
from baopen.players.learned.declare import POINTS_PER_UNIT, POINTS_PER_VALUE, worth_value
from baopen.players.learned.network import VALUE_UNIT
from baopen.players.learned.weights import NO_MARGINS, WORTH_MARKS, Weights
from baopen.players.seat import BASIC
from baopen.rules import BID_STEP, HIGHEST_BID, LOWEST_BID, NO_BID, USUAL_BID

NOISE_SCALE = 2.5  # half a step of the bidding: a chosen allowance, not one fitted to people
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
_BASIC_WEIGHTS = tuple(BASIC_COUNT.get(name, 0) for name in COUNTS)


@dataclass(frozen=True)
class Bidder:
    """The part of a player that bids: by its `weights`, or without them by the point count."""

    weights: Weights | None

    def worth(self, hands: Ints) -> Floats:
        rows = checked_planes(hands, HAND_SIZE)
        if self.weights is None:
            return counted_worth(hands)
        values = np.empty(len(rows), np.int64)
        _value_hands(rows, options_of(self.weights.rules), self.weights.address, values)
        return (USUAL_BID + POINTS_PER_UNIT * values).reshape(np.shape(hands)[:-1])

    def margin(self, worth: Floats) -> Floats:
        return np.interp(worth, WORTH_MARKS, self.weights.margins if self.weights else NO_MARGINS)

    def limit(self, hands: Ints) -> Floats:
        worth = self.worth(hands)
        return worth + self.margin(worth)


class Shown(NamedTuple):
    """What a seat's calls show of its ceiling: the highest bid it `reached`, and the raise it `refused`."""

    reached: int | None = None
    refused: int | None = None


def bids_shown(auction: Auction) -> list[Shown]:
    shown, next_bid = [Shown()] * SEATS, LOWEST_BID
    for seat, call in zip(auction.callers, auction.calls, strict=True):
        if call == PASS:
            shown[seat] = Shown(shown[seat].reached, next_bid)
        else:
            shown[seat], next_bid = Shown(call), call + BID_STEP
    return shown


def usual_ceilings(limits: ArrayLike) -> Ints:
    """The highest bid within each limit, or NO_BID."""
    return np.asarray(np.clip(np.asarray(limits) // BID_STEP * BID_STEP, NO_BID, HIGHEST_BID), np.int64)


def draw_ceilings(limits: ArrayLike, uniforms: Floats) -> Ints:
    return usual_ceilings(np.asarray(limits) + NOISE_SCALE * np.log(uniforms / (1 - uniforms)))


def chance_of_reaching(limits: ArrayLike, bid: ArrayLike) -> Floats:
    """The chance that a drawn ceiling is at least `bid`."""
    bids = np.asarray(bid)
    chance = 0.5 + 0.5 * np.tanh((np.asarray(limits) - bids) / (2 * NOISE_SCALE))
    return np.where(bids <= NO_BID, 1.0, np.where(bids > HIGHEST_BID, 0.0, chance))


def counted_worth(hands: Ints) -> Floats:
    """The `basic` player's point count."""
    counts = count_features(hands)
    return np.asarray(BASIC_BASE + sum(weight * counts[name] for name, weight in BASIC_COUNT.items()), float)


def arbitrary_limits(hands: Ints) -> Floats:
    """The `random` player's limits, which have nothing to do with strength: every bid can come up."""
    prime = 1009
    scrambled = (hands[..., 0] % prime + hands[..., 1] % prime + 1) % prime + 1
    return np.asarray(NO_BID - 20 - 28 * np.log(scrambled / prime), float)


@outlined
def whole_worth(hand: Planes, options: int, policy: int) -> int:
    """`Bidder.worth` for kernels, rounded to a point."""
    if policy != BASIC:
        return (
            USUAL_BID
            + (POINTS_PER_VALUE * worth_value(hand, options, policy) + VALUE_UNIT // 2) // VALUE_UNIT
        )
    worth = BASIC_BASE
    for column, count in enumerate(counts_of(hand, options)):
        worth += _BASIC_WEIGHTS[column] * count
    return worth


@kernel
def _value_hands(hands: Ints2D, options: int, weights: int, values: Ints) -> None:
    for i in range(len(hands)):
        values[i] = worth_value(load(hands, i), options, weights)
