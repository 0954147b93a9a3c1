"""Plays as the whole table saw them: who made each, and what the rules say without the hidden hands."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from baopen.cards import DECK, HAND_SIZE, SEATS, SUITS, Cards
from baopen.engine.referee import open_table, try_play
from baopen.engine.table import TABLE_LAYOUT, Tables, options_of
from baopen.engine.tricks import LEGAL, MIXED_LEAD
from baopen.game.auction import RELATIVE_SEATS
from baopen.game.play import Turn
from baopen.game.refusals import rule_broken
from baopen.messages import Message, message
from baopen.notation import Play
from baopen.notation.names import DECLARER, DEFENDER, FIXED_NAMES, SEAT_NAMES
from baopen.notation.noted_plays import NotedPlay, PlayError
from baopen.notation.typed import fold
from baopen.quoting import quoted
from baopen.rules import Rules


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


def seats_named(names: Sequence[str], declarer: int) -> list[set[int]]:
    """The seats that each play's name may mean, as far as the first trick tells."""
    anyone = set(range(SEATS))
    seats = {fold(name): {(declarer + at) % SEATS} for at, name in reversed(list(enumerate(names[:SEATS])))}
    seats |= {name: {seat} for seat, name in enumerate(SEAT_NAMES)}
    seats |= {"": anyone, DECLARER: {declarer}, DEFENDER: anyone - {declarer}}
    return [seats.get(fold(name), anyone) for name in names]


def seat_of_leader(name: str, plays: Sequence[NotedPlay]) -> int | None:
    """The seat of the opening leader, if it has this name and the first trick names some seat too."""
    for at, play in enumerate(plays[:SEATS]):
        if play.name in SEAT_NAMES and fold(plays[0].name) == fold(name):
            return (SEAT_NAMES.index(play.name) - at) % SEATS
    return None


class SeenPlays:
    """Seats a deal's plays, from the opening lead. Raises `PlayError` for one that no hand could make.

    `names` are those that a note gives the plays, and each must be in turn.
    """

    def __init__(
        self, plays: Iterable[Play], declarer: int, trump: str, rules: Rules, names: Sequence[str] = ()
    ) -> None:
        self.declarer, self.trump, self.rules = declarer, trump, rules
        self._names, self._named_seats = names, seats_named(names, declarer)
        self._own_names: dict[int, str] = {}
        self.history: list[Turn] = []
        self._tables = [np.zeros(1, TABLE_LAYOUT)]  # before each play, and after the last
        open_table(self._tables[0], options_of(rules), HAND_SIZE)
        for play in plays:
            self._add(play)

    @property
    def turn(self) -> int:
        """The seat to play; once finished, the winner of the last trick."""
        return (self.declarer + int(self._tables[-1]["turn"][0])) % SEATS

    def winner_after(self, index: int) -> int:
        """The seat that is winning the trick once the play at `index` is made."""
        return (self.declarer + int(self._tables[index + 1]["winner"][0])) % SEATS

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
        if index < len(self._names) and not self.finished:
            self._check_name(index, seat)
        if problem := self._follow_problem(index, play) if index % SEATS else self._lead_problem(index, play):
            raise self.error(index, problem)
        self._tables.append(self._tables[-1].copy())
        self._try(self._tables[-1], play.stood, {seat: play.stood})

    def _check_name(self, index: int, seat: int) -> None:
        name, in_turn = self._names[index], seat in self._named_seats[index]
        if name and name not in FIXED_NAMES:
            in_turn &= all((fold(own) == fold(name)) == (at == seat) for at, own in self._own_names.items())
        if not in_turn:
            own = self._own_names.get(seat)
            due = (
                message("history.named", name=quoted(own), seat=seat_in_prose(seat))
                if own
                else seat_in_prose(seat)
            )
            why = "history.follows" if index % SEATS else "history.won_last" if index else "history.declares"
            found = message(f"history.name_{name}") if name in FIXED_NAMES else quoted(name)
            place = {"trick": trick_of(index), "cards": str(self.history[index].attempted)}
            raise PlayError("history.out_of_turn", index, found=found, due=message(why, seat=due), **place)
        if name and name not in FIXED_NAMES:
            self._own_names[seat] = name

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
            return rule_broken(MIXED_LEAD, attempted, attempted, Cards(), self.trump)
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
