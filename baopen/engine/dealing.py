"""Seeded random numbers, and fair deals.

A number or a deal is a pure function of a key and a count, so it is the same in any chunk, thread or machine.
"""

import hashlib
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike

from baopen.cards import HAND_SIZE, KITTY_SIZE, SEATS
from baopen.compiler.bits import draw, lowest_bit, popcount
from baopen.compiler.jit import inlined, kernel
from baopen.compiler.structs import on_stack
from baopen.engine.planes import (
    DECK,
    NO_CARDS,
    Floats,
    Floats2D,
    Ints,
    Ints2D,
    Ints3D,
    Planes,
    add,
    count,
    each_deal,
    load,
    one_card,
    remove,
    store,
)

DEFAULT_SEED = 1
KITTY = SEATS  # its row in a deal
RETRY_DRAW = 1000  # apart from the numbers that a shuffle draws


@inlined
def below(bits: int, limit: int) -> int:
    """A number in range(limit) from the low 32 of some random bits."""
    return ((bits & 0xFFFFFFFF) * limit) >> 32


@inlined
def uniform(bits: int) -> float:
    """A number strictly between 0 and 1."""
    return ((bits & ((1 << 52) - 1)) + 0.5) / (1 << 52)


@inlined
def random_bit(bits: int, key: int) -> int:
    for _ in range(below(key, popcount(bits))):
        bits &= bits - 1
    return lowest_bit(bits)


@inlined
def random_cards(cards: Planes, number: int, key: int) -> Planes:
    """Picks `number` of the cards at random, though not uniformly."""
    left = cards
    for i in range(min(number, count(cards))):
        left = remove(left, one_card(random_bit(left.once, draw(key, i))))
    return remove(cards, left)


def _key_of(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), "little", signed=True)


def deal_keys(seed: int, stream: str, first: int, count: int) -> Ints:
    """The keys of `count` deals from number `first`. Streams with other names are independent."""
    keys = np.empty(count, np.int64)
    _fill_keys(_key_of(f"{seed} {stream}"), int(first), keys)
    return keys


def deal_cards(keys: Ints, known: ArrayLike | None = None) -> Ints:
    """Planes of shape [deal, row, 2], whose rows are the four seats and then the KITTY.

    `known`, for all deals or for each, is seat 0's hand, or its hand and the kitty. The rest is shuffled.
    """
    count = len(keys)
    deals = np.empty((count, KITTY + 1, 2), np.int64)
    _fill_deals(each_deal(keys, count), each_deal(0 if known is None else known, count, 2), deals)
    return deals


def deal_around(keys: Ints, held: Ints) -> Ints:
    """Like `deal_cards`, where each of the five rows begins with some cards `held`."""
    deals = np.empty((len(keys), KITTY + 1, 2), np.int64)
    _fill_up(each_deal(keys, len(keys)), held, deals)
    return deals


def later_keys(keys: Ints, first: int, count: int) -> Ints:
    """For each key, the keys of `count` further tries, from the try numbered `first`."""
    later = np.empty((len(keys), count), np.int64)
    _fill_later_keys(each_deal(keys, len(keys)), first, later)
    return later


def seated_from(deals: Ints, first: Ints) -> Ints:
    """The deals with their hands rotated, so that each deal's `first` seat becomes seat 0."""
    rows = np.column_stack([(first[:, None] + np.arange(SEATS)) % SEATS, np.full(len(deals), KITTY)])
    seated: Ints = deals[np.arange(len(deals))[:, None], rows]
    return seated


def uniforms(keys: Ints, purpose: str, draws: int) -> Floats:
    """`draws` numbers in (0, 1) for each deal, independent of its cards and of other purposes."""
    numbers = np.empty((len(keys), draws))
    _fill_uniforms(each_deal(keys, len(keys)), _key_of(purpose), numbers)
    return numbers


@kernel
def _fill_keys(stream_key: int, first: int, keys: Ints) -> None:
    for i in range(len(keys)):
        keys[i] = draw(stream_key, first + i)


@kernel
def _fill_later_keys(keys: Ints, first: int, later: Ints2D) -> None:
    for i in range(len(keys)):
        for j in range(later.shape[1]):
            later[i, j] = draw(draw(keys[i], RETRY_DRAW), first + j)


@kernel
def _fill_uniforms(keys: Ints, purpose: int, numbers: Floats2D) -> None:
    for i in range(len(keys)):
        for j in range(numbers.shape[1]):
            numbers[i, j] = uniform(draw(keys[i] ^ purpose, j))


class _Pack:
    cards: Annotated[Ints, (SEATS * HAND_SIZE + KITTY_SIZE,)]


_new_pack = on_stack(_Pack)


@inlined
def _stack(pack: _Pack, cards: Planes) -> int:
    size = 0
    for plane in cards:
        while plane:
            pack.cards[size] = lowest_bit(plane)
            plane &= plane - 1
            size += 1
    return size


@inlined
def _take(pack: _Pack, size: int, number: int, key: int) -> Planes:
    """Draws cards at random from the first `size` of the pack, and closes the gaps."""
    taken = NO_CARDS
    for last in range(size - 1, size - 1 - number, -1):
        place = below(draw(key, last), last + 1)
        taken = add(taken, one_card(pack.cards[place]))
        pack.cards[place] = pack.cards[last]
    return taken


@inlined
def _deal_around(known: Planes, key: int, deal: Ints) -> None:
    """Fills four hands and the kitty. `known` is empty, or seat 0's hand, or its hand and the kitty."""
    pack = _new_pack()
    rest = remove(Planes(DECK, DECK), known)
    hand, kitty = known, NO_CARDS
    if count(known) > HAND_SIZE:
        for _ in range(KITTY_SIZE):
            card = one_card(lowest_bit(hand.once))
            hand, kitty = remove(hand, card), add(kitty, card)
    size = _stack(pack, rest)
    for row in 0, KITTY, 1, 2:
        cards = hand if row == 0 else kitty if row == KITTY else NO_CARDS
        if cards.once == 0:
            number = KITTY_SIZE if row == KITTY else HAND_SIZE
            cards = _take(pack, size, number, key)
            size -= number
            rest = remove(rest, cards)
        store(deal, row, cards)
    store(deal, 3, rest)


@kernel
def _fill_deals(keys: Ints, known: Ints2D, deals: Ints3D) -> None:
    for i in range(len(keys)):
        _deal_around(load(known, i), keys[i], deals[i])


@kernel
def _fill_up(keys: Ints, held: Ints2D, deals: Ints3D) -> None:
    pack, rest = _new_pack(), Planes(DECK, DECK)
    for row in range(KITTY + 1):
        rest = remove(rest, load(held, row))
    for i in range(len(keys)):
        size = _stack(pack, rest)
        for row in range(KITTY + 1):
            number = (KITTY_SIZE if row == KITTY else HAND_SIZE) - count(load(held, row))
            store(deals[i], row, add(load(held, row), _take(pack, size, number, keys[i])))
            size -= number
