"""Seeded deals. Each has its own key, so it is the same in any chunk, thread or machine."""

import hashlib

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baopen.engine.chance import draw, uniform
from baopen.engine.jit import kernel
from baopen.engine.planes import Ints, load
from baopen.engine.shuffle import KITTY, deal_around
from baopen.players.batches import each_deal

__all__ = ["KITTY", "deal_cards", "deal_keys", "uniforms"]


def _key_of(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), "little", signed=True)


def deal_keys(seed: int, stream: str, first: int, count: int) -> Ints:
    """The keys of `count` deals from number `first`. Streams with other names are independent."""
    keys = np.empty(count, np.int64)
    _fill_keys(_key_of(f"{seed} {stream}"), int(first), keys)
    return keys


def deal_cards(keys: Ints, known: ArrayLike | None = None) -> Ints:
    """Planes of shape [deal, row, 2], whose rows are the four seats and then the KITTY.

    `known`, for all deals or for each, is seat 0's 25 cards, or those and the kitty. The rest is shuffled.
    """
    count = len(keys)
    deals = np.empty((count, KITTY + 1, 2), np.int64)
    _fill_deals(each_deal(keys, count), each_deal(0 if known is None else known, count, 2), deals)
    return deals


def uniforms(keys: Ints, purpose: str, draws: int) -> NDArray[np.float64]:
    """`draws` numbers in (0, 1) for each deal, independent of its cards and of other purposes."""
    numbers = np.empty((len(keys), draws))
    _fill_uniforms(each_deal(keys, len(keys)), _key_of(purpose), numbers)
    return numbers


@kernel
def _fill_keys(stream_key: int, first: int, keys: Ints) -> None:
    for i in range(len(keys)):
        keys[i] = draw(stream_key, first + i)


@kernel
def _fill_uniforms(keys: Ints, purpose: int, numbers: NDArray[np.float64]) -> None:
    for i in range(len(keys)):
        for j in range(numbers.shape[1]):
            numbers[i, j] = uniform(draw(keys[i] ^ purpose, j))


@kernel
def _fill_deals(keys: Ints, known: Ints, deals: Ints) -> None:
    for i in range(len(keys)):
        deal_around(load(known, i), keys[i], deals[i])
