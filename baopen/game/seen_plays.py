"""Plays as the whole table saw them: who made each, and what the rules say without the hidden hands."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from baopen.cards import DECK, HAND_SIZE, SEATS, SUITS, Cards
from baopen.engine.referee import open_table, try_play
from baopen.engine.table import TABLE_LAYOUT, Tables, options_of
from baopen.engine.tricks import LEGAL
from baopen.errors import InputError
from baopen.game.auction import RELATIVE_SEATS
from baopen.game.play import Turn
from baopen.messages import Message, message
from baopen.notation import Play
from baopen.rules import Rules


class PlayError(InputError):
    """A play that cannot have been made; `index` is its place among all the plays."""

    def __init__(self, key: str, /, index: int, **arguments: object) -> None:
        super().__init__(key, index=index, **arguments)
        self.index = index


class Ruling(NamedTuple):
    """`fault` is one of the engine's; if that is LEGAL, `stood` is what stands of the play."""

    fault: int
    stood: Cards


def trick_of(index: int) -> int:
    """The number of the trick that holds the play at `index`."""
    return index // SEATS + 1


def seat_in_prose(seat: int) -> Message:
    """A seat for a sentence, such as "you" or "the next seat", where `seat_name` gives a label."""
    return message(f"history.seat_{RELATIVE_SEATS[seat]}")


class SeenPlays:
    """Seats a deal's plays, from the opening lead. Raises `PlayError` for one that no hand could make."""

    def __init__(self, plays: Iterable[Play], declarer: int, trump: str, rules: Rules) -> None:
        self.declarer, self.trump, self.rules = declarer, trump, rules
        self.history: list[Turn] = []
        self._tables = [np.zeros(1, TABLE_LAYOUT)]  # before each play, and after the last
        open_table(self._tables[0], options_of(rules), HAND_SIZE)
        for play in plays:
            self._add(play)

    @property
    def turn(self) -> int:
        """The seat to play; once finished, the winner of the last trick."""
        return (self.declarer + int(self._tables[-1]["turn"][0])) % SEATS

    @property
    def finished(self) -> bool:
        return self._cards_left == 0

    def lead_before(self, index: int) -> Cards:
        return self.history[index - index % SEATS].stood

    def judge(self, index: int, cards: Cards, hands: Mapping[int, Cards]) -> Ruling:
        """What the referee says to `cards` as the play at `index`, if the seats hold only these cards."""
        return self._try(self._tables[index].copy(), cards, hands)

    def error(self, index: int, problem: Message) -> PlayError:
        seat, attempted, _ = self.history[index]
        play = {"trick": trick_of(index), "seat": seat_in_prose(seat), "cards": str(attempted)}
        return PlayError("history.in_play", index, problem=problem, **play)

    @property
    def _cards_left(self) -> int:
        return int(self._tables[-1]["cards_left"][0])

    def _add(self, play: Play) -> None:
        index, seat = len(self.history), self.turn
        self.history.append(Turn(seat, *play))
        if problem := self._follow_problem(index, play) if index % SEATS else self._lead_problem(index, play):
            raise self.error(index, problem)
        self._tables.append(self._tables[-1].copy())
        self._try(self._tables[-1], play.stood, {seat: play.stood})

    def _follow_problem(self, index: int, play: Play) -> Message | None:
        lead = self.lead_before(index)
        if play.stood != play.attempted:
            return message("history.follow_cannot_fail")
        if self.judge(index, play.stood, {self.turn: play.stood}).fault == LEGAL:
            return None
        counts = {"lead": str(lead), "count": len(lead), "found": len(play.stood)}
        if index % SEATS == 1 and (part := forcible_parts(lead, self.trump, self.rules).get(len(play.stood))):
            return message("history.wrong_count_for_throw", cards=str(part), **counts)
        return message("history.wrong_count", **counts)

    def _lead_problem(self, index: int, play: Play) -> Message | None:
        attempted, stood = play
        if self.finished:
            return message("history.after_last_trick", trick=trick_of(index) - 1)
        if self.judge(index, attempted, {self.turn: attempted}).fault != LEGAL:
            return message("history.mixed_lead")
        if len(attempted) > self._cards_left:
            return message("history.too_few_left", count=self._cards_left)
        if stood == attempted:
            return None
        if not stood <= attempted:
            return message("history.stood_not_thrown", lead=str(stood))
        parts = forcible_parts(attempted, self.trump, self.rules)
        if not parts:
            return message("history.cannot_fail")
        if stood not in parts.values():
            choices = tuple(message("history.cards", cards=str(part)) for part in parts.values())
            return message("history.stood_not_forced", lead=str(stood), parts=choices)
        return None

    def _try(self, tables: Tables, cards: Cards, hands: Mapping[int, Cards]) -> Ruling:
        held = np.zeros((SEATS, 2), np.int64)
        for seat, hand in hands.items():
            held[(seat - self.declarer) % SEATS] = hand.planes
        fault, once, twice = try_play(tables, held, SUITS.index(self.trump), *cards.planes)
        return Ruling(fault, Cards(once, twice))


def forcible_parts(throw: Cards, trump: str, rules: Rules) -> dict[int, Cards]:
    """What may stand if a throw fails: its lowest part of each size. Empty for a lead that cannot fail."""
    opening, rest = SeenPlays((), 0, trump, rules), throw
    parts: dict[int, Cards] = {}
    # Against a seat that holds every card, the referee gives up the parts in the order that it forces them.
    while (part := opening.judge(0, rest, {0: rest, 1: DECK}).stood) and part != throw:
        parts.setdefault(len(part), part)
        rest -= part
    return parts
