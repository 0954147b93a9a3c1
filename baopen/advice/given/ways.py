"""Counting the ways to deal cards into piles within bounds, and drawing one of them at random.

A *share* says how many of some cards each of four piles gets. The cards are joined two groups at a time into
a tree, and each group counts its ways for every share, leaving out those that break a bound. To draw, the
whole's share is split between its two groups in proportion to their ways, and so on down. No deal is ever
thrown away, so a rare fact costs no more than a common one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from math import factorial
from typing import Annotated, NamedTuple, Self

import numpy as np

from baopen.cards import DECK, HAND_SIZE
from baopen.compiler.bits import draw
from baopen.compiler.jit import kernel
from baopen.engine.dealing import below, uniform
from baopen.engine.planes import Floats, Ints, Ints2D, Ints3D, Planes, add, each_deal, load, one_card, store

PILES = 4
# A group's ways by the shares of the first three piles; the fourth has the rest.
WayCounts = Annotated[Floats, PILES - 1]
_FACTORIALS = np.array([float(factorial(number)) for number in range(len(DECK) + 1)])


class Demands(NamedTuple):
    """Each pile holds its `least` and nothing beyond its `most`, both [pile, plane].

    `lengths` is [pile, suit, 2]: the fewest and the most cards of each of `suits`, which are masks.
    """

    least: Ints
    most: Ints
    suits: Sequence[int]
    lengths: Ints


@dataclass(frozen=True)
class _CardGroup:
    """Either some `cards` that no bound tells apart, or two `parts`."""

    size: int
    ways: WayCounts
    cards: tuple[int, ...] = ()
    parts: tuple["_CardGroup", ...] = ()

    @classmethod
    def of(cls, cards: Sequence[int], sizes: Ints) -> "_CardGroup":
        shares = _shares(sizes, len(cards))
        orders = _FACTORIALS[len(cards)] / _FACTORIALS[np.maximum(0, shares)].prod(axis=-1)
        return cls(len(cards), orders, tuple(cards)).within(sizes, 0, sizes)

    def within(self, sizes: Ints, fewest: Ints | int, most: Ints) -> "_CardGroup":
        shares = _shares(sizes, self.size)
        fits = ((fewest <= shares) & (shares <= np.minimum(most, sizes))).all(axis=-1)
        return _CardGroup(self.size, self.ways * fits, self.cards, self.parts)

    def __add__(self, other: "_CardGroup") -> "_CardGroup":
        sparse, dense = sorted((self, other), key=lambda group: np.count_nonzero(group.ways))
        ways, (deep, high, wide) = np.zeros_like(self.ways), self.ways.shape
        for a, b, c in np.argwhere(sparse.ways).tolist():
            ways[a:, b:, c:] += sparse.ways[a, b, c] * dense.ways[: deep - a, : high - b, : wide - c]
        return _CardGroup(self.size + other.size, ways, parts=(sparse, dense))


class _TreeNode(NamedTuple):
    """One group of the tree as the kernels take it: its cards, or its first part's shares and both ways."""

    cards: Ints
    options: Ints2D
    weights: Floats
    other_ways: WayCounts
    ways: WayCounts


@dataclass(frozen=True)
class Ways:
    """The deals of some cards into four piles that meet some demands. A pile may be empty."""

    sizes: Ints
    count: float  # with the two copies of a card told apart, as a shuffle does
    _steps: tuple[_TreeNode, ...]

    @classmethod
    def of(cls, cards: Planes, sizes: Ints, demands: Demands) -> Self:
        copies = _copies(np.array(cards, np.int64))
        fewest, most = _copies(demands.least), np.minimum(_copies(demands.most), copies)
        is_bound = np.asarray(((fewest > 0) | (most < np.minimum(copies, sizes[:, None]))).any(axis=0))

        def groups(mask: int) -> Iterator[_CardGroup]:
            bits = [bit for bit in range(len(copies)) if (mask >> bit) & 1]
            yield _CardGroup.of(
                [1 << bit for bit in bits if not is_bound[bit] for _ in range(copies[bit])], sizes
            )
            for bit in (bit for bit in bits if is_bound[bit]):
                yield _CardGroup.of([1 << bit] * copies[bit], sizes).within(
                    sizes, fewest[:, bit], most[:, bit]
                )

        measured, rest = [], DECK.once
        for mask, lengths in zip(demands.suits, demands.lengths.swapaxes(0, 1), strict=True):
            if (lengths != (0, HAND_SIZE)).any():
                measured.append(reduce(_CardGroup.__add__, groups(mask)).within(sizes, *lengths.T))
                rest &= ~mask
        whole = reduce(_CardGroup.__add__, [*groups(rest), *measured])
        return cls(sizes, float(whole.ways[tuple(sizes[:-1])]), tuple(_steps(whole)))

    def draw(self, keys: Ints) -> Ints:
        """Planes [deal, pile, 2]: for each key, one of the deals, of which there must be some."""
        if not self.count:
            raise ValueError("no deal meets the demands")
        piles = np.zeros((len(keys), PILES, 2), np.int64)
        keys, waiting = each_deal(keys, len(keys)), [each_deal(self.sizes, len(keys), PILES)]
        for number, step in enumerate(self._steps):
            shares = waiting.pop()
            if len(step.options):
                first = np.empty_like(shares)
                _split(step, shares, keys, number, first)
                waiting += [shares - first, first]
            else:
                _hand_out(step.cards, shares, keys, number, piles)
        return piles


def _copies(planes: Ints) -> Ints:
    """Counts the copies of each card, turning [..., plane] into [..., card's bit]."""
    return np.asarray(((planes[..., None] >> np.arange(DECK.once.bit_length())) & 1).sum(axis=-2))


def _shares(sizes: Ints, cards: int) -> Ints:
    """The share that each cell of a group's `WayCounts` stands for."""
    first = np.moveaxis(np.indices(tuple(sizes[:-1] + 1)), 0, -1)
    return np.concatenate([first, cards - first.sum(axis=-1, keepdims=True)], axis=-1)


def _steps(group: _CardGroup) -> Iterator[_TreeNode]:
    """Visits the tree in pre-order."""
    if not group.parts:
        no_options = np.empty((0, PILES), np.int64)
        yield _TreeNode(
            np.array(group.cards, np.int64), no_options, np.empty(0), group.ways[:0], group.ways[:0]
        )
        return
    first, second = group.parts
    shares = _shares(np.array([*first.ways.shape, 0]) - 1, first.size)[first.ways > 0]
    weights = first.ways[first.ways > 0]
    likeliest = np.argsort(-weights, kind="stable")  # so that a draw ends early
    yield _TreeNode(np.empty(0, np.int64), shares[likeliest], weights[likeliest], second.ways, group.ways)
    yield from _steps(first)
    yield from _steps(second)


@kernel
def _split(step: _TreeNode, shares: Ints2D, keys: Ints, number: int, first: Ints2D) -> None:
    """Draws the first part's share out of each of the group's `shares`."""
    options, weights, other_ways = step.options, step.weights, step.other_ways
    for deal in range(len(keys)):
        a, b, c = shares[deal, 0], shares[deal, 1], shares[deal, 2]
        left, chosen = uniform(draw(draw(keys[deal], -1 - number), 0)) * step.ways[a, b, c], 0
        for option in range(len(options)):
            x, y, z = a - options[option, 0], b - options[option, 1], c - options[option, 2]
            if min(x, y, z) >= 0 and other_ways[x, y, z] > 0:
                left, chosen = left - weights[option] * other_ways[x, y, z], option
                if left <= 0:
                    break
        for pile in range(PILES):
            first[deal, pile] = options[chosen, pile]


@kernel
def _hand_out(cards: Ints, shares: Ints2D, keys: Ints, number: int, piles: Ints3D) -> None:
    """Shuffles the cards into the piles, and uses up the `shares`."""
    for deal in range(len(keys)):
        key = draw(keys[deal], -1 - number)
        for dealt in range(len(cards)):
            place, pile = below(draw(key, dealt), len(cards) - dealt), 0
            while place >= shares[deal, pile]:
                place -= shares[deal, pile]
                pile += 1
            shares[deal, pile] -= 1
            store(piles[deal], pile, add(load(piles[deal], pile), one_card(cards[dealt])))
