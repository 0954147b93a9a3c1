"""What a habit is: a way to choose in some situation, and the decorator that declares one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import numpy as np

from baopen.advice.playbook.habits.sights import CardArray, Flags, Mask, highest_bits, lowest_bits
from baopen.cards import KITTY_SIZE
from baopen.engine.planes import TRUMP_SUIT, Ints
from baopen.messages import Message, message


@dataclass(frozen=True)
class PlayWay:
    """The plays for which `fits` holds. `cards` are one of them, or no cards if there is none."""

    cards: CardArray
    fits: Callable[[CardArray], Flags]

    def is_possible(self, _hand: CardArray) -> Flags:
        return self.cards.some


def only(cards: CardArray) -> PlayWay:
    """Any play that is made of these cards alone."""
    return PlayWay(
        CardArray(lowest_bits(cards.once), 0 * cards.twice), lambda play: ~(play & ~cards.once).some
    )


def any_of(cards: CardArray) -> PlayWay:
    """Any play with at least one of these cards in it."""
    return PlayWay(cards & lowest_bits(cards.once), lambda play: (play & cards.once).some)


def all_of(cards: CardArray) -> PlayWay:
    """Any play with all these cards in it."""
    return PlayWay(cards, lambda play: ~(cards - play).some)


def a_pair_of(cards: CardArray) -> PlayWay:
    return PlayWay(cards & highest_bits(cards.twice), lambda play: (play.pairs & cards.twice).some)


@dataclass(frozen=True)
class BuryWay:
    """Name `suit`, bury every copy of the cards in one mask, and keep those in another. The rest is free."""

    bury: Mask = 0
    keep: Mask = 0
    suit: Mask = TRUMP_SUIT  # by its place in the layout

    def is_possible(self, hand: CardArray) -> Flags:
        return np.asarray(((hand & self.bury).size <= KITTY_SIZE) & ((hand & ~self.keep).size >= KITTY_SIZE))

    def fits(self, suit: int, buried: CardArray, hand: CardArray) -> Flags:
        return np.asarray(
            (self.suit == suit) & ~((hand - buried) & self.bury).some & ~(buried & self.keep).some
        )


Way = TypeVar("Way", PlayWay, BuryWay)


@dataclass(frozen=True)
class Fork(Generic[Way]):
    """A choice, which comes up if `when` holds and both ways are possible.

    A habit is kept by choosing the way to `do`. It is broken by any other choice, or if the habit speaks only
    of some alternatives, by one of those `instead`. `by` is the number on which the habit's gain may depend.
    """

    do: Way
    instead: Way | None = None
    when: Flags | bool = True
    by: Ints | int = 0

    def comes_up(self, hand: CardArray) -> Flags:
        is_open = self.instead.is_possible(hand) if self.instead else True
        return np.asarray(self.when & self.do.is_possible(hand) & is_open)

    def sides_of(self, *choice: Any) -> tuple[Flags, Flags]:
        """Whether a choice, given as `fits` takes it, keeps the habit, and whether it breaks it."""
        keeps = self.do.fits(*choice)
        return keeps, ~keeps & (self.instead.fits(*choice) if self.instead else True)


Role = Literal["declarer", "defender"]
Moment = Literal["bury", "lead", "follow"]  # A follow is to a single card.
Measure = Literal[
    "trumps", "suit_length", "more_pairs", "trick_points", "cards_left", "buried_points", "side_points"
]
BuryFork = Fork[BuryWay]
PlayFork = Fork[PlayWay]


class Habit(NamedTuple):
    """`fork` takes the sight of its `moment`. `measure` names the number that the fork's `by` gives."""

    name: str
    role: Role
    moment: Moment
    measure: Measure | None
    fork: Callable[[Any], Fork[Any]]

    @property
    def maxim(self) -> Message:
        return message(f"habit.{self.name}")

    @property
    def contrary(self) -> Message:
        """The advice to give where the maxim proves false."""
        return message(f"habit.not_{self.name}")


HABITS: dict[str, Habit] = {}


def habit(role: Role, moment: Moment, by: Measure | None = None) -> Callable[[Callable[..., Any]], Habit]:
    """Declares a function that gives a `Fork` as a habit. Its words are in `habit.toml`, under its name."""

    def declare(fork: Callable[[Any], Fork[Any]]) -> Habit:
        HABITS[fork.__name__] = Habit(fork.__name__, role, moment, by, fork)
        return HABITS[fork.__name__]

    return declare
