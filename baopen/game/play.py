"""Four hands being played out under the engine's rules, for a whole deal or a single trick."""

from collections.abc import Sequence, Sized
from typing import NamedTuple

import numpy as np

from baopen.cards import SEATS, SUITS, Cards
from baopen.engine.referee import open_table, try_play
from baopen.engine.table import TABLE_LAYOUT, options_of
from baopen.engine.tricks import FAULTS, LEGAL
from baopen.errors import IllegalPlay, InputError
from baopen.game.refusals import EXPLAINED, rule_broken
from baopen.notation import parse_cards, parse_suit
from baopen.rules import Rules


class PlayedTrick(NamedTuple):
    """`plays` start with the leader's, as it stood; it differs from `attempted` after a failed throw."""

    leader: int
    attempted: Cards
    plays: tuple[Cards, ...]
    winner: int
    points: int


class Turn(NamedTuple):
    """One play, as everybody saw it."""

    seat: int
    attempted: Cards
    stood: Cards


class CardPlay:
    def __init__(self, hands: Sequence[Cards], leader: int, trump: str, rules: Rules | None) -> None:
        self.history: list[Turn] = []
        self.tables = np.zeros(1, TABLE_LAYOUT)
        self._first_leader = leader
        self._trump = SUITS.index(trump)
        # The engine counts seats from the first leader.
        self._held = np.array([hands[(leader + seat) % SEATS].planes for seat in range(SEATS)], np.int64)
        self._turns = self.tables["turn"]
        open_table(self.tables, options_of(rules), len(hands[leader]))

    @property
    def turn(self) -> int:
        return (self._first_leader + int(self._turns[0])) % SEATS

    def hand(self, seat: int) -> Cards:
        return Cards(*self._held[(seat - self._first_leader) % SEATS].tolist())

    def play(self, cards: Cards) -> Cards:
        seat = self.turn
        fault, once, twice = try_play(self.tables, self._held, self._trump, cards.once, cards.twice)
        if fault != LEGAL:
            about = about_fault(fault, cards, self.hand(seat), self.history, SUITS[self._trump])
            raise IllegalPlay(f"play.{FAULTS[fault]}", seat, **about)
        stood = Cards(once, twice)
        self.history.append(Turn(seat, cards, stood))
        return stood

    @property
    def tricks(self) -> list[PlayedTrick]:
        return finished_tricks(self.history, self.turn)


def about_fault(
    fault: int, cards: Cards, hand: Cards, history: Sequence[Turn], trump: str
) -> dict[str, object]:
    """The arguments of a message that refuses a play."""
    played = len(history) % SEATS
    lead = history[-played].stood if played else Cards()
    about = {"cards": str(cards), "missing": str(cards - hand), "lead": str(lead), "count": len(lead)}
    return about | ({"rule": rule_broken(fault, cards, hand, lead, trump)} if fault in EXPLAINED else {})


def finished_tricks(history: Sequence[Turn], next_seat: int) -> list[PlayedTrick]:
    tricks = []
    for end in range(SEATS, len(history) + 1, SEATS):
        turns = history[end - SEATS : end]
        plays = tuple(turn.stood for turn in turns)
        winner = history[end].seat if end < len(history) else next_seat
        points = sum(play.points for play in plays)
        tricks.append(PlayedTrick(turns[0].seat, turns[0].attempted, plays, winner, points))
    return tricks


def check_one_each(items: Sequence[object], key: str) -> None:
    """There must be one hand, or play, for each seat."""
    count = len(items) if isinstance(items, Sized) and not isinstance(items, str | Cards) else 1
    if count != SEATS:
        raise InputError(key, count=count)


class Trick(NamedTuple):
    """`lead` is the lead that stood: after a failed throw, the part that it forced."""

    lead: Cards
    winner: int


def judge_trick(
    trump: str, hands: Sequence[str | Cards], plays: Sequence[str | Cards], rules: Rules | None = None
) -> Trick:
    """Plays one trick from four hands of any equal size, with seat 0 leading. Raises `IllegalPlay`."""
    check_one_each(hands, "play.four_hands")
    check_one_each(plays, "play.four_plays")
    held = [parse_cards(hand) for hand in hands]
    sizes = [len(hand) for hand in held]
    if min(sizes) != max(sizes):
        raise InputError("play.unequal_hands", sizes=", ".join(map(str, sizes)))
    sum(held, Cards())  # refuses a third copy
    table = CardPlay(held, 0, parse_suit(trump), rules)
    stood = [table.play(parse_cards(play)) for play in plays]
    return Trick(stood[0], table.turn)
