"""How a simulated seat bids, and so what an auction says about the hands of the user's three rivals.

A seat makes minimum raises up to its *ceiling*: its hand's limit plus noise, which stands for a player's
misjudgement. The noise is logistic, so the chance of any call has a closed form.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from baopen.cards import HAND_SIZE, SEATS, Cards
from baopen.compiler.jit import kernel, outlined
from baopen.engine.dealing import deal_cards, deal_keys
from baopen.engine.planes import Floats, Ints, Ints2D, Planes, load
from baopen.engine.referee import checked_planes
from baopen.engine.state import options_of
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


def usual_ceilings(limits: ArrayLike) -> Ints:
    """The highest bid within each limit, or NO_BID."""
    return np.asarray(np.clip(np.asarray(limits) // BID_STEP * BID_STEP, NO_BID, HIGHEST_BID), np.int64)


def draw_ceilings(limits: ArrayLike, uniforms: Floats) -> Ints:
    return usual_ceilings(np.asarray(limits) + NOISE_SCALE * np.log(uniforms / (1 - uniforms)))


def _chance_of_reaching(limits: ArrayLike, bid: ArrayLike) -> Floats:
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
        scaled = POINTS_PER_VALUE * worth_value(hand, options, policy)
        return USUAL_BID + (scaled + VALUE_UNIT // 2) // VALUE_UNIT
    worth = BASIC_BASE
    for column, count in enumerate(counts_of(hand, options)):
        worth += _BASIC_WEIGHTS[column] * count
    return worth


@kernel
def _value_hands(hands: Ints2D, options: int, weights: int, values: Ints) -> None:
    for i in range(len(hands)):
        values[i] = worth_value(load(hands, i), options, weights)


# Reading an auction. A simulated seat raises while the bid is within its ceiling, so a bid is a lower bound
# on that ceiling and a pass is an upper bound. People also jump and bluff, so two allowances keep any legal
# auction possible.

RIVAL_SEATS = range(1, SEATS)
# These two allowances are guesses: no auctions between people have been measured.
# The share of the time in which a seat's calls are assumed to say nothing about its hand.
BLUFF = 0.02
# If a smaller share of hands would make a seat's calls, the seat's boldness is shifted until this many would.
RAREST_CALLS = 1 / 500
SURVEY_DEALS = 4096
_SHIFTS = sorted(range(-500, 501, BID_STEP), key=abs)
_TINY = 1e-300


@dataclass(frozen=True)
class Rival:
    """One seat: the highest bid it `reached`, and the raise it `refused` by passing."""

    reached: int | None
    refused: int | None
    boldness: int
    chance: float = 1.0  # of these calls, among the hands that the seat may hold
    out_of_character: bool = False

    @property
    def silent(self) -> bool:
        return self.reached is None and self.refused is None

    def chance_of_calls(self, limits: Floats) -> Floats:
        chance = self._chance_of_own_bid(limits)
        if self.refused is None:
            return chance
        return np.maximum(0.0, chance - _chance_of_reaching(limits + self.boldness, self.refused))

    def likelihood(self, limits: Floats) -> Floats:
        """The likelihood of the calls for hands with these limits, scaled to average 1.

        The floor for a bluff is a share of the calls' overall chance. A fixed floor would outweigh a rare
        bid, and so read the highest bids as the weakest evidence.
        """
        return BLUFF + (1 - BLUFF) / self.chance * self.chance_of_calls(limits)

    def chance_of_going_to(self, limits: Floats, bids: tuple[int, ...]) -> Floats:
        """The chance that the seat's ceiling reaches each higher bid given its calls, by bid and hand."""
        if self.refused is not None:
            return np.zeros((len(bids), len(limits)))
        reaching = np.array([_chance_of_reaching(limits + self.boldness, bid) for bid in bids])
        return np.asarray(np.minimum(1.0, reaching / np.maximum(_TINY, self._chance_of_own_bid(limits))))

    def _chance_of_own_bid(self, limits: Floats) -> Floats:
        if self.reached is None:
            return np.ones_like(limits)
        return _chance_of_reaching(limits + self.boldness, self.reached)


def survey_keys() -> Ints:
    """The keys of the deals that show what rivals may hold. They ignore the seed, so that all runs agree."""
    return deal_keys(0, "survey", 0, SURVEY_DEALS)


@lru_cache(maxsize=16)  # A seat asks the same question at each of its turns in a deal.
def rivals_of(auction: Auction, known: Cards, bidder: Bidder, boldness: int) -> tuple[Rival, ...]:
    """`read_rivals` for a user who holds the `known` cards."""
    limits = bidder.limit(deal_cards(survey_keys(), np.array(known.planes, np.int64))[:, 1:SEATS])
    return read_rivals(auction, boldness, limits.ravel())


def read_rivals(auction: Auction, boldness: int, limits: Floats) -> tuple[Rival, ...]:
    """Reads the calls of seats 1 to 3, given the `limits` of a fair sample of the hands they may hold."""
    rivals, next_bid = [Rival(None, None, boldness)] * SEATS, LOWEST_BID
    for seat, call in zip(auction.callers, auction.calls, strict=True):
        if call == PASS:
            rivals[seat] = replace(rivals[seat], refused=next_bid)
        else:
            rivals[seat], next_bid = Rival(call, None, boldness), call + BID_STEP
    return tuple(_explain(rivals[seat], limits) for seat in RIVAL_SEATS)


def _explain(rival: Rival, limits: Floats) -> Rival:
    """Shifts the rival's boldness as little as possible, so that its calls are not too rare."""
    for shift in _SHIFTS:
        shifted = replace(rival, boldness=rival.boldness + shift, out_of_character=shift != 0)
        chance = float(shifted.chance_of_calls(limits).mean())
        if chance >= RAREST_CALLS:
            return replace(shifted, chance=chance)
    return replace(rival, out_of_character=True)
