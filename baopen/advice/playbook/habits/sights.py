"""What a seat sees, for many positions at once. A habit may go by nothing else."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from baopen.advice.playbook.habits.card_arrays import SIDE_SUITS, SUITS, CardArray, Flags, highest_bits
from baopen.cards import FIRST_TWO, SEATS
from baopen.engine.planes import DECK, POINT_CARDS, SIDE_TWOS, SIDES, TRUMP_SUIT, TRUMPS, Ints
from baopen.engine.table import DECLARER, DEFENDERS, Tables


@dataclass(frozen=True)
class SeatSight:
    hand: CardArray

    @property
    def trumps(self) -> CardArray:
        return self.hand & TRUMPS

    @property
    def sides(self) -> CardArray:
        return self.hand & SIDES


@dataclass(frozen=True)
class BurySight(SeatSight):
    """The declarer's 33 cards, laid out for the trump that it has in mind."""


@dataclass(frozen=True)
class TurnSight(SeatSight):
    """A turn to lead, or to follow a single card. Only the declarer has a `bury`."""

    bury: CardArray
    tables: Tables

    @classmethod
    def of(cls, hands: Ints, buries: Ints, tables: Tables) -> Self:
        return cls(CardArray.of(hands), CardArray.of(buries * (tables["turn"] == DECLARER)[:, None]), tables)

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
        return self._voids_of(1 << DECLARER)

    @property
    def defenders_voids(self) -> Ints:
        """The same for any other defender."""
        return self._voids_of(DEFENDERS & ~(1 << self._seen("turn")))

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
        """So far."""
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
        return self.tables[field].astype(np.int64)

    def _voids_of(self, seats: int | Ints) -> Ints:
        shown = self._seen("voids")[:, None] >> SEATS * np.arange(TRUMP_SUIT)
        return np.asarray(((shown & np.reshape(seats, (-1, 1)) != 0) * SIDE_SUITS).sum(axis=1))


def _unbeaten_by(cards: CardArray) -> Ints:
    top = highest_bits(cards.by_suit(SUITS).once | 1)
    return np.asarray((SUITS & -np.where(top & SIDE_TWOS, np.int64(1 << FIRST_TWO), top)).sum(axis=1))
