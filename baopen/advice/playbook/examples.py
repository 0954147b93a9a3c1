"""A position at which a habit's choice came up, and how a tally keeps it as a row of numbers."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from baopen.cards import SEATS, SUITS, Cards
from baopen.engine.planes import Ints, in_natural_layout

# A trump and the seat; the hand and the trick, laid out for that; and for each way a trump and its cards.
EXAMPLE_SIZE = 2 + 2 * SEATS + 2 * 3


@dataclass(frozen=True)
class ExampleChoice:
    trump: str
    cards: Cards  # played, or buried


@dataclass(frozen=True)
class Example:
    """`seat` counts from the declarer, and `trick` holds the plays before its own."""

    seat: int
    hand: Cards
    trick: tuple[Cards, ...]
    do: ExampleChoice
    instead: ExampleChoice

    @classmethod
    def of(cls, row: Ints) -> Self:
        (trump, seat), seen, ways = np.split(row, [2, 2 + 2 * SEATS])
        hand, *trick = (_cards(planes, trump) for planes in seen.reshape(SEATS, 2))
        choices = (ExampleChoice(SUITS[way[0]], _cards(way[1:], way[0])) for way in ways.reshape(2, 3))
        return cls(int(seat), hand, tuple(filter(None, trick)), *choices)


@dataclass(frozen=True)
class Examples:
    """One occasion at each value of a habit's measure."""

    keys: Ints
    rows: Ints

    def __add__(self, later: Self) -> Self:
        keys, firsts = np.unique(np.concatenate([self.keys, later.keys]), return_index=True)
        return type(self)(keys, np.concatenate([self.rows, later.rows])[firsts])

    def __getitem__(self, key: int) -> Example:
        return Example.of(self.rows[np.searchsorted(self.keys, key)])


def _cards(planes: Ints, trump: int) -> Cards:
    return Cards.from_planes(in_natural_layout(planes, trump))
