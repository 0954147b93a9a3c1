"""How a fast player names its trump and buries."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from baopen.cards import HAND_SIZE, KITTY_SIZE, SUITS, Cards
from baopen.compiler.bits import draw
from baopen.compiler.jit import inlined, kernel
from baopen.engine.dealing import below
from baopen.engine.planes import Floats, Ints, Ints2D, Planes, each_deal, load, natural, store, with_trump
from baopen.engine.referee import checked_planes
from baopen.engine.state import options_of
from baopen.errors import InputError
from baopen.players.basic import basic_bury, random_bury
from baopen.players.counts import longest_suit
from baopen.players.learned.declare import (
    ANY_TRUMP,
    POINTS_PER_UNIT,
    Noise,
    bury_value,
    learned_declaration,
)
from baopen.players.manners import false_bury
from baopen.players.seat import BASIC, FALSE_CARDS, NUMBER, RANDOM, TEMPERATURE, Policy, policy_for
from baopen.players.styles import shipped_weights
from baopen.quoting import quoted
from baopen.rules import Rules

# A temperature of 100 blurs the value of each suit's part of a bury by up to 3 points.
NOISE_A_DEGREE = round(0.03 / POINTS_PER_UNIT)


@dataclass(frozen=True)
class Declarer:
    """The part of a player that names trump and buries, for many hands at once."""

    policies: tuple[Policy, ...]

    def choose_buries(self, cards: Ints, trump: ArrayLike | None, rules: Rules | None) -> tuple[Ints, Ints]:
        cards = checked_planes(cards, HAND_SIZE + KITTY_SIZE)
        count, policy = len(cards), self.policies[0]
        trumps = each_deal(ANY_TRUMP if trump is None else _checked_trumps(trump, ANY_TRUMP), count)
        keys, buries = each_deal(0, count), each_deal(0, count, 2)
        policies = each_deal(policy.row, count, len(policy.row))
        if len(self.policies) > 1 or policy.number == RANDOM or policy.temperature or policy.false_cards:
            for i, planes in enumerate(cards.tolist()):
                keys[i], policies[i] = policy.key(*planes), policy_for(self.policies, *planes).row
        declare_all(cards, policies, keys, options_of(rules), trumps, buries)
        return trumps, buries

    def rate_buries(self, cards: ArrayLike, trump: int, buries: Ints) -> Floats:
        weights = self.policies[0].weights or shipped_weights()
        held, buries = checked_planes(cards, HAND_SIZE + KITTY_SIZE), checked_planes(buries, KITTY_SIZE)
        if len(held) != 1:
            raise InputError("values.not_hands", size=HAND_SIZE + KITTY_SIZE)
        if (stray := buries[(buries & ~held).any(axis=1)]).size:
            missing = Cards.from_planes(stray[0]) - Cards.from_planes(held[0])
            raise InputError("play.bury_not_held", missing=str(missing))
        values, options = np.empty(len(buries), np.int64), options_of(weights.rules)
        _value_buries(held, int(_checked_trumps(trump)), buries, options, weights.address, values)
        return POINTS_PER_UNIT * values.astype(np.float64)


def _checked_trumps(trumps: ArrayLike, lowest: int = 0) -> Ints:
    given = np.asarray(trumps)
    if given.dtype.kind not in "iu" or ((given < lowest) | (given >= len(SUITS))).any():
        raise InputError("values.not_trump_index", found=quoted(trumps))
    return given


@inlined
def _declare(cards: Planes, trump: int, options: int, policy: int, noise: Noise) -> tuple[int, Planes]:
    if policy == RANDOM:
        key = noise.key
        return below(key, len(SUITS)) if trump == ANY_TRUMP else trump, random_bury(cards, draw(key, -1))
    if policy == BASIC:
        trump = longest_suit(cards) if trump == ANY_TRUMP else trump
        return trump, natural(basic_bury(with_trump(cards, trump)), trump)
    return learned_declaration(cards, trump, options, policy, noise)


@kernel
def declare_all(
    cards: Ints2D, policies: Ints2D, keys: Ints, options: int, trumps: Ints, buries: Ints2D
) -> None:
    """Fills `buries`, and the `trumps` that are ANY_TRUMP. `policies` holds a `Policy.row` for each hand."""
    for i in range(len(cards)):
        held, noise = load(cards, i), Noise(NOISE_A_DEGREE * policies[i, TEMPERATURE], keys[i])
        trump, buried = _declare(held, trumps[i], options, policies[i, NUMBER], noise)
        if policies[i, FALSE_CARDS]:
            held, buried = with_trump(held, trump), with_trump(buried, trump)
            buried = natural(false_bury(held, buried, policies[i, FALSE_CARDS], keys[i]), trump)
        trumps[i] = trump
        store(buries, i, buried)


@kernel
def _value_buries(
    cards: Ints2D, trump: int, buries: Ints2D, options: int, weights: int, values: Ints
) -> None:
    hand = with_trump(load(cards, 0), trump)
    for i in range(len(buries)):
        values[i] = bury_value(hand, with_trump(load(buries, i), trump), options, weights)
