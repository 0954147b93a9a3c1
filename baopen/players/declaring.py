"""How a fast player names its trump and buries."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from baopen.cards import HAND_SIZE, KITTY_SIZE, SUITS, Cards
from baopen.compiler.bits import draw
from baopen.compiler.jit import inlined, kernel, large_kernel
from baopen.engine.dealing import below
from baopen.engine.planes import Floats, Ints, Planes, each_deal, load, natural, store, with_trump
from baopen.engine.referee import checked_planes
from baopen.engine.table import options_of
from baopen.errors import InputError
from baopen.messages import message
from baopen.players.basic import basic_bury
from baopen.players.counts import longest_suit
from baopen.players.learned.declare import (
    ANY_TRUMP,
    NO_NOISE,
    POINTS_PER_UNIT,
    bury_value,
    learned_declaration,
)
from baopen.players.learned.weights import shipped_weights
from baopen.players.random_play import random_bury
from baopen.players.seat import BASIC, RANDOM, Policy
from baopen.quoting import quoted
from baopen.rules import Rules


@dataclass(frozen=True)
class Declarer:
    """The part of a player that declares. `Player` documents its methods."""

    policy: Policy

    def choose_buries(self, cards: Ints, trump: ArrayLike | None, rules: Rules | None) -> tuple[Ints, Ints]:
        cards = checked_planes(cards, HAND_SIZE + KITTY_SIZE)
        count, policy = len(cards), self.policy.number
        trumps = each_deal(ANY_TRUMP if trump is None else _checked_trumps(trump, ANY_TRUMP), count)
        keys = [self.policy.key(*planes) for planes in cards.tolist()] if policy == RANDOM else 0
        buries = each_deal(0, count, 2)
        declare_all(
            cards, each_deal(policy, count), each_deal(keys, count), options_of(rules), trumps, buries
        )
        return trumps, buries

    def rate_buries(self, cards: ArrayLike, trump: int, buries: Ints) -> Floats:
        weights = self.policy.weights or shipped_weights()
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
def _declare(cards: Planes, trump: int, options: int, policy: int, key: int) -> tuple[int, Planes]:
    if policy == RANDOM:
        return below(key, len(SUITS)) if trump == ANY_TRUMP else trump, random_bury(cards, draw(key, -1))
    if policy == BASIC:
        trump = longest_suit(cards) if trump == ANY_TRUMP else trump
        return trump, natural(basic_bury(with_trump(cards, trump)), trump)
    return learned_declaration(cards, trump, options, policy, NO_NOISE)


@large_kernel(message("compiler.declaring"))
def declare_all(cards: Ints, policies: Ints, keys: Ints, options: int, trumps: Ints, buries: Ints) -> None:
    """Fills `buries`, and those `trumps` that are ANY_TRUMP."""
    for i in range(len(cards)):
        trumps[i], buried = _declare(load(cards, i), trumps[i], options, policies[i], keys[i])
        store(buries, i, buried)


@kernel
def _value_buries(cards: Ints, trump: int, buries: Ints, options: int, weights: int, values: Ints) -> None:
    hand = with_trump(load(cards, 0), trump)
    for i in range(len(buries)):
        values[i] = bury_value(hand, with_trump(load(buries, i), trump), options, weights)
