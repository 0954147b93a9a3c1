"""What a habit is: a choice between two ways, and the decorators that declare one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeVar

import numpy as np

from baopen.advice.playbook.habits.sights import (
    BurySight,
    CardArray,
    Flags,
    Mask,
    TurnSight,
    first_of,
    highest_bits,
    lowest_bits,
)
from baopen.cards import KITTY_SIZE
from baopen.engine.planes import TENS_AND_KINGS, TRUMP_SUIT, Ints
from baopen.messages import LANGUAGES, Message, check_language
from baopen.players.picks import PLAIN, SMALL


@dataclass(frozen=True)
class PlayWay:
    """The `cards` that are priced, and the mask `like` of cards that would serve the same purpose."""

    cards: CardArray
    like: Ints

    def is_possible(self, _hand: CardArray) -> Flags:
        return self.cards.some

    def differs(self, other: "PlayWay") -> Flags:
        return ~self.cards.same_as(other.cards)

    def fits(self, play: CardArray, other: "PlayWay") -> Flags:
        """Whether `play` follows this way. If the two ways share cards, only the exact play counts."""
        is_alike = (play.once & ~self.like == 0) & (self.like & other.like == 0)
        return np.asarray(is_alike | play.same_as(self.cards))


@dataclass(frozen=True)
class BuryWay:
    """Name `suit`, bury every copy of the cards in one mask, and keep those in another. The rest is free."""

    bury: Mask = 0
    keep: Mask = 0
    suit: Mask = TRUMP_SUIT  # by its place in the layout

    def is_possible(self, hand: CardArray) -> Flags:
        return np.asarray(((hand & self.bury).size <= KITTY_SIZE) & ((hand & ~self.keep).size >= KITTY_SIZE))

    def differs(self, other: "BuryWay") -> Flags:
        return np.asarray(
            (self.suit != other.suit) | ((self.bury & other.keep) | (self.keep & other.bury) != 0)
        )

    def fits(self, suit: int, buried: CardArray, hand: CardArray) -> Flags:
        return np.asarray(
            (self.suit == suit) & ~((hand - buried) & self.bury).some & ~(buried & self.keep).some
        )


Way = TypeVar("Way", PlayWay, BuryWay)


@dataclass(frozen=True)
class Fork(Generic[Way]):
    """A choice between two ways, which comes up if `when` holds and both ways are possible.

    `by` is the number on which the habit's gain may depend.
    """

    do: Way
    instead: Way
    when: Flags | bool = True
    by: Ints | int = 0

    def comes_up(self, hand: CardArray) -> Flags:
        are_possible = self.do.is_possible(hand) & self.instead.is_possible(hand)
        return np.asarray(self.when & are_possible & self.do.differs(self.instead))


def _single(card: Ints, among: CardArray) -> PlayWay:
    return PlayWay(CardArray(card, 0 * card), among.once)


def lowest(cards: CardArray) -> PlayWay:
    return _single(lowest_bits(cards.once), cards)


def highest(cards: CardArray) -> PlayWay:
    return _single(highest_bits(cards.once), cards)


def cheapest(cards: CardArray) -> PlayWay:
    """A small card, unpaired if possible, and never points, an ace, a 2 or a joker."""
    loose = cards.unpaired.once
    return _single(lowest_bits(first_of(loose & SMALL, loose & PLAIN, cards.once & PLAIN)), cards & PLAIN)


def richest(cards: CardArray) -> PlayWay:
    """An unpaired 10 or K, if there is one."""
    loose = cards.unpaired.once
    return _single(lowest_bits(first_of(loose & TENS_AND_KINGS, loose, cards.once)), cards)


def whole(cards: CardArray) -> PlayWay:
    return PlayWay(cards, cards.once)


def highest_pair(cards: CardArray) -> PlayWay:
    return PlayWay(cards & highest_bits(cards.twice), cards.twice)


Role = Literal["declarer", "defender"]
Moment = Literal["bury", "lead", "follow"]  # A follow is to a single card.
Measure = Literal[
    "trumps", "suit_length", "more_pairs", "trick_points", "cards_left", "buried_points", "side_points"
]
BuryFork = Fork[BuryWay]
PlayFork = Fork[PlayWay]


@dataclass(frozen=True)
class Maxim(Message):
    """A sentence that stands beside its habit, and not in the catalogue."""

    texts: tuple[str, ...] = field(default=(), repr=False)  # in each of LANGUAGES

    def render(self, lang: str = "en") -> str:
        check_language(lang)
        return self.texts[LANGUAGES.index(lang)]


class Habit(NamedTuple):
    """`fork` takes the sight of its `moment`. `measure` names the number that the fork's `by` gives."""

    name: str
    role: Role
    moment: Moment
    maxim: Maxim
    measure: Measure | None
    fork: Callable[[Any], Fork[Any]]


HABITS: dict[str, Habit] = {}
_Sight = TypeVar("_Sight", BurySight, TurnSight)


class _HabitDecorator(NamedTuple, Generic[_Sight, Way]):
    """Declares habits of one role and moment, from the maxim in each of LANGUAGES and the fork."""

    role: Role
    moment: Moment

    def __call__(
        self, *texts: str, by: Measure | None = None
    ) -> Callable[[Callable[[_Sight], Fork[Way]]], Habit]:
        def declare(fork: Callable[[_Sight], Fork[Way]]) -> Habit:
            name = fork.__name__
            HABITS[name] = Habit(name, self.role, self.moment, Maxim(f"habit.{name}", texts=texts), by, fork)
            return HABITS[name]

        return declare


bury_habit = _HabitDecorator[BurySight, BuryWay]("declarer", "bury")
declarer_lead_habit = _HabitDecorator[TurnSight, PlayWay]("declarer", "lead")
declarer_follow_habit = _HabitDecorator[TurnSight, PlayWay]("declarer", "follow")
defender_lead_habit = _HabitDecorator[TurnSight, PlayWay]("defender", "lead")
defender_follow_habit = _HabitDecorator[TurnSight, PlayWay]("defender", "follow")
