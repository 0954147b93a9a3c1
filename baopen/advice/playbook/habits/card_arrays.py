"""Cards for many positions at once. They are planes in the trump's layout, as in `baopen.engine.planes`."""

from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from baopen.engine.planes import FIVES, SUIT_MASKS, TENS_AND_KINGS, TRUMP_SUIT, Ints

Mask: TypeAlias = int | Ints
Flags: TypeAlias = NDArray[np.bool_]
SUITS = np.array(SUIT_MASKS, np.int64)
SIDE_SUITS = SUITS[:TRUMP_SUIT]


@dataclass(frozen=True)
class CardArray:
    """`cards & mask` keeps those within a mask, and `cards - others` takes some away."""

    once: Ints
    twice: Ints

    @classmethod
    def of(cls, planes: Ints) -> Self:
        return cls(planes[..., 0], planes[..., 1])

    @property
    def planes(self) -> Ints:
        return np.stack([self.once, self.twice], axis=-1)

    def __and__(self, mask: Mask) -> Self:
        return type(self)(self.once & mask, self.twice & mask)

    def __sub__(self, gone: "CardArray") -> Self:
        return type(self)((self.once & ~gone.once) | (self.twice & ~gone.twice), self.twice & ~gone.once)

    def same_as(self, other: "CardArray") -> Flags:
        return np.asarray((self.once == other.once) & (self.twice == other.twice))

    @property
    def some(self) -> Flags:
        return np.asarray(self.once != 0)

    @property
    def size(self) -> Ints:
        return (np.bitwise_count(self.once) + np.bitwise_count(self.twice)).astype(np.int64)

    @property
    def points(self) -> Ints:
        return 5 * (self & FIVES).size + 10 * (self & TENS_AND_KINGS).size

    @property
    def pairs(self) -> Self:
        return self & self.twice

    @property
    def unpaired(self) -> Self:
        return self & ~self.twice

    def by_suit(self, suits: Ints = SIDE_SUITS) -> Self:
        """Adds an axis, with the cards of each suit."""
        return type(self)(self.once[:, None] & suits, self.twice[:, None] & suits)

    def shortest_suit(self, among: Mask = -1) -> Ints:
        """The mask of the side suit with the fewest of these cards, but some, and that `among` touches."""
        return self._suit_by(-self.by_suit().size, among)

    def longest_suit(self, among: Mask = -1) -> Ints:
        return self._suit_by(self.by_suit().size, among)

    def suits(self) -> Ints:
        """The mask of all the side suits that have any of these cards."""
        return np.asarray((self.by_suit().some * SIDE_SUITS).sum(axis=1))

    def _suit_by(self, scores: Ints, among: Mask) -> Ints:
        is_held = (self & among).by_suit().some
        return np.asarray(SIDE_SUITS[np.where(is_held, scores, -np.inf).argmax(axis=1)] * is_held.any(axis=1))


def lowest_bits(bits: Ints) -> Ints:
    return bits & -bits


def highest_bits(bits: Ints) -> Ints:
    for shift in 1, 2, 4, 8, 16, 32:
        bits = bits | bits >> shift
    return bits ^ bits >> 1


def first_of(*masks: Ints) -> Ints:
    """For each position, the first mask that is not empty."""
    return np.select([mask != 0 for mask in masks], masks)
