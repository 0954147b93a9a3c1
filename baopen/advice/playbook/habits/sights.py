"""What a seat sees, for many positions at once. A habit may use nothing else.

Cards are planes in the trump's layout, as in `baopen.engine.planes`.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from baopen.cards import FIRST_TWO, SEATS
from baopen.engine.planes import (
    DECK,
    FIVES,
    POINT_CARDS,
    SIDE_TWOS,
    SIDES,
    SUIT_MASKS,
    TENS_AND_KINGS,
    TRUMP_SUIT,
    TRUMPS,
    Ints,
)
from baopen.engine.state import DECLARER, States

Mask: TypeAlias = int | Ints
Flags: TypeAlias = NDArray[np.bool_]
SUITS = np.array(SUIT_MASKS, np.int64)
SIDE_SUITS = SUITS[:TRUMP_SUIT]


@dataclass(frozen=True)
class CardArray:
    """Cards for many positions. `cards & mask` keeps those in a mask; `cards - others` removes some."""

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
        """The mask of the shortest side suit among those that hold a card of the mask `among`."""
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


@dataclass(frozen=True)
class SeatSight:
    """At the bury this is all: the declarer's 33 cards, laid out for the trump that it has in mind."""

    hand: CardArray

    @property
    def trumps(self) -> CardArray:
        return self.hand & TRUMPS

    @property
    def sides(self) -> CardArray:
        return self.hand & SIDES


@dataclass(frozen=True)
class TurnSight(SeatSight):
    """A turn to lead, or to follow a single card. Only the declarer has a `bury`."""

    bury: CardArray
    states: States

    @classmethod
    def of(cls, hands: Ints, buries: Ints, states: States) -> Self:
        return cls(CardArray.of(hands), CardArray.of(buries * (states["turn"] == DECLARER)[:, None]), states)

    @cached_property
    def unseen(self) -> CardArray:
        return CardArray(self._seen("unplayed_once"), self._seen("unplayed_twice")) - self.hand - self.bury

    @property
    def cards_left(self) -> Ints:
        return self._seen("cards_left")

    @property
    def trumps_are_out(self) -> Flags:
        return (self.unseen & TRUMPS).some

    @cached_property
    def masters(self) -> CardArray:
        """The cards that no unseen card of their suit beats."""
        return self.hand & _unbeaten_by(self.unseen)

    @property
    def master_pairs(self) -> CardArray:
        return self.hand.pairs & _unbeaten_by(self.unseen.pairs)

    @property
    def declarers_voids(self) -> Ints:
        """The mask of the side suits that the declarer has shown to be out of."""
        shown = self._seen("voids")[:, None] >> SEATS * np.arange(TRUMP_SUIT)
        return np.asarray(((shown & (1 << DECLARER) != 0) * SIDE_SUITS).sum(axis=1))

    @property
    def led(self) -> Ints:
        """The mask of the suit led."""
        return np.asarray(SUITS[self._seen("lead_suit")])

    @property
    def is_trump_trick(self) -> Flags:
        return np.asarray(self._seen("lead_suit") == TRUMP_SUIT)

    @property
    def is_last(self) -> Flags:
        return np.asarray(self._seen("position") == SEATS - 1)

    @property
    def declarer_has_played(self) -> Flags:
        return np.asarray(self._seen("turn") <= self._seen("position"))

    @property
    def declarer_wins(self) -> Flags:
        """Whether the declarer is winning the trick so far."""
        return np.asarray(self._seen("winner") == DECLARER)

    @property
    def winner_is_master(self) -> Flags:
        return np.asarray(self._seen("winning_rank") & _unbeaten_by(self.unseen) != 0)

    @property
    def trick_points(self) -> Ints:
        return 5 * self._seen("trick_fives")

    @property
    def is_void(self) -> Flags:
        return ~(self.hand & self.led).some

    @property
    def playable(self) -> CardArray:
        return self.hand & np.where(self.is_void, DECK, self.led)

    @property
    def winners(self) -> CardArray:
        """The playable cards that would take the lead in this trick."""
        return self.playable & (self.led | TRUMPS) & -(self._seen("winning_rank") << 1)

    @property
    def losers(self) -> CardArray:
        """The other playable cards, without points."""
        return (self.playable - self.winners) & ~POINT_CARDS

    def _seen(self, field: str) -> Ints:
        return self.states[field].astype(np.int64)


def _unbeaten_by(cards: CardArray) -> Ints:
    top = highest_bits(cards.by_suit(SUITS).once | 1)
    return np.asarray((SUITS & -np.where(top & SIDE_TWOS, np.int64(1 << FIRST_TWO), top)).sum(axis=1))
