"""The play of the cards under the engine's rules, whether or not the hands are known.

With all four hands known, the referee judges each play as it is made. Otherwise a play has three checks:

1. Could any hand have made it? This needs only the earlier plays, and tells who is next.
2. Do two decks hold the cards that it shows?
3. In hindsight, is every play still legal, now that its seat is known to have held these cards too?
"""

import struct
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple, Self

import numpy as np

from baopen.cards import COMMON_PLAYS, DECK, HAND_SIZE, SEATS, SUITS, Cards, shared_cards
from baopen.engine.referee import FAULT, FIRST_TURN_ROW, HANDS_ROW, ROW_SIZE, open_state, play_turns
from baopen.engine.state import STATE_LAYOUT, States, options_of
from baopen.engine.tricks import FAULTS, LEGAL, MIXED_LEAD
from baopen.errors import IllegalPlay, InputError
from baopen.game.auction import seat_in_prose
from baopen.game.refusals import about_fault, rule_broken, side_suit
from baopen.messages import Message, message
from baopen.notation import Play, parse_cards, parse_suit
from baopen.notation.noted_plays import PlayError
from baopen.rules import Rules, checked_rules

COPIES = 2  # of each card
NO_CARDS = Cards()
_HANDS_IN_WORDS = [message("history.hand_of", seat=seat_in_prose(seat)) for seat in range(SEATS)]
# A turn and the four hands, as the referee reads them
_ROW, _HANDS = struct.Struct("6q16x"), struct.Struct("8q")
_WORD = np.dtype(np.int64)
_HANDS_AT, _TURNS_AT = HANDS_ROW * _ROW.size, FIRST_TURN_ROW * _ROW.size


class Turn(NamedTuple):
    """One play, as everybody saw it."""

    seat: int
    attempted: Cards
    stood: Cards


class PlayedTrick(NamedTuple):
    """`plays` start with the leader's, as it stood; it differs from `attempted` after a failed throw."""

    leader: int
    attempted: Cards
    plays: tuple[Cards, ...]
    winner: int
    points: int


class Ruling(NamedTuple):
    """`fault` is one of the engine's. If it is LEGAL, `stood` is what stands of the play."""

    fault: int
    stood: Cards


def trick_of(index: int) -> int:
    """The number of the trick that holds the play at `index`."""
    return index // SEATS + 1


def played_by(seat: int, history: Iterable[Turn]) -> Cards:
    return sum((turn.stood for turn in history if turn.seat == seat), NO_CARDS)


def finished_tricks(history: Sequence[Turn], next_seat: int) -> list[PlayedTrick]:
    tricks = []
    for end in range(SEATS, len(history) + 1, SEATS):
        turns = history[end - SEATS : end]
        plays = tuple(turn.stood for turn in turns)
        winner = history[end].seat if end < len(history) else next_seat
        points = sum(play.points for play in plays)
        tricks.append(PlayedTrick(turns[0].seat, turns[0].attempted, plays, winner, points))
    return tricks


class CardPlay:
    """The plays so far, from the `declarer`'s opening lead, and the cards that each seat is known to hold.

    Each attribute is replaced, never changed in place, so a `copy` is cheap and stays as it was.
    """

    def __init__(
        self, declarer: int, trump: str, rules: Rules, hand_size: int = HAND_SIZE, **state: int
    ) -> None:
        """`state` sets fields of the engine's public state, for a play that starts late in a deal."""
        self.declarer, self.trump, self.rules = declarer, trump, rules
        self.given: frozenset[int] = frozenset()  # the seats whose whole hands are known
        self.begun: tuple[Cards, ...] = (NO_CARDS,) * SEATS  # what each seat is known to have begun with
        self.hands = self.begun  # and to hold now
        # Where each known card turned up: in a hand or the bury, or else in the play at an index.
        self._places: tuple[tuple[Cards, Message | int], ...] = ()
        self.unplaced = DECK
        self._rows = b""  # the turns so far, as the referee has filled them in
        self._history: tuple[Turn, ...] = ()  # those of them that have been asked for
        self._opening = _opening_state(options_of(rules), hand_size, **state)
        self._arrive_at(self._opening)

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    @property
    def history(self) -> tuple[Turn, ...]:
        if (read := len(self._history) * _ROW.size) < len(self._rows):
            starts = range(read, len(self._rows), _ROW.size)
            self._history += tuple(_turn_in_row(self._rows[at : at + _ROW.size]) for at in starts)
        return self._history

    @property
    def tricks(self) -> list[PlayedTrick]:
        return finished_tricks(self.history, self.turn)

    @property
    def points_taken(self) -> tuple[int, int]:
        """The points in the declarer's finished tricks, and those of them that are in trumps."""
        return 5 * self.states["declarer_fives"].item(), 5 * self.states["declarer_trump_fives"].item()

    def before(self, index: int) -> Self:
        """The position before the play at `index`."""
        earlier = self.copy()
        while len(earlier.history) > index:
            earlier.pop()
        return earlier

    def after(self, *plays: Cards) -> Self:
        later = self.copy()
        later.play_all(plays)
        return later

    def lead_before(self, index: int) -> Cards:
        """The lead that the play at `index` follows, which is empty if that play is a lead."""
        return self.history[index - index % SEATS].stood if index % SEATS else NO_CARDS

    def state_before(self, index: int) -> States:
        """The engine's public state before the play at `index`."""
        if index >= len(self.history):
            return self.states
        return self._referee(self._opening, self.begun, self._rows[: index * _ROW.size])[0]

    def winner_so_far(self) -> int:
        """The seat that is winning the trick under way, or that won the last."""
        return (self.declarer + int(self.states["winner"][0])) % SEATS

    def judge(self, index: int, cards: Cards, hands: Mapping[int, Cards]) -> Ruling:
        """What the referee says to `cards` as the play at `index`, if the seats hold only these cards."""
        held = [hands.get(seat, NO_CARDS) for seat in range(SEATS)]
        _, _, row, _ = self._referee(self.state_before(index), held, _row(cards))
        return Ruling(_ROW.unpack(row)[FAULT], _turn_in_row(row).stood)

    def play(self, cards: str | Cards) -> Cards:
        """Plays for the seat whose turn it is, and returns what stood. An `IllegalPlay` changes nothing."""
        cards = parse_cards(cards)
        states, _, row, legal = self._referee(self.states, self.hands, _row(cards))
        if not legal:
            raise self._refusal(_ROW.unpack(row)[FAULT], cards)
        seat, _, stood = turn = _turn_in_row(row)
        self._history, self._rows = (*self.history, turn), self._rows + row
        self.hands = _with(self.hands, seat, self.hands[seat] - stood)
        self._arrive_at(states)
        return stood

    def play_all(self, plays: Sequence[Cards]) -> None:
        """Makes these plays up to the first `IllegalPlay`. All four hands must be known."""
        states, held, rows, legal = self._referee(self.states, self.hands, b"".join([*map(_row, plays)]))
        if legal < len(plays):
            self.play_all(plays[:legal])
            raise self._refusal(_ROW.unpack_from(rows, legal * _ROW.size)[FAULT], plays[legal])
        self.hands, self._rows = tuple(starmap(Cards, struct.iter_unpack("2q", held))), self._rows + rows
        self._arrive_at(states)

    def push(self, *plays: Play) -> None:
        """Adds plays as the table saw them. If one is refused, none is added."""
        after = self.copy()
        if len(self.given) < SEATS:
            for play in plays:
                after.add_seen(play)
            after._count_cards(len(self.history))
            after.check_in_hindsight()
        else:
            after.play_all([play.attempted for play in plays])
            for play, (_, attempted, stood) in zip(plays, after.history[len(self.history) :], strict=True):
                if play.failed and play.stood != stood:
                    raise InputError("game.other_part_stands", cards=str(attempted), lead=str(stood))
        vars(self).update(vars(after))

    def pop(self) -> Turn:
        """Takes back the last play, and forgets the cards that only it showed."""
        last, index = self.history[-1], len(self.history) - 1
        self._arrive_at(self.state_before(index))
        self._history, self._rows = self.history[:index], self._rows[: -_ROW.size]
        shown = NO_CARDS
        if self._places and self._places[-1][1] == index:
            shown, self._places = self._places[-1][0], self._places[:-1]
        self.unplaced += shown
        self.begun = _with(self.begun, last.seat, self.begun[last.seat] - shown)
        self.hands = _with(self.hands, last.seat, self.hands[last.seat] + last.stood - shown)
        return last

    def error(self, index: int, problem: Message) -> PlayError:
        seat, attempted, _ = self.history[index]
        play = {"trick": trick_of(index), "seat": seat_in_prose(seat), "cards": str(attempted)}
        return PlayError("history.in_play", index, problem=problem, **play)

    def _arrive_at(self, states: States) -> None:
        self.states = states
        # The seat to play; once finished, the winner of the last trick.
        self.turn: int = (self.declarer + states["turn"].item()) % SEATS
        self.finished: bool = states["cards_left"].item() == 0

    def _referee(
        self, before: States, hands: Sequence[Cards], rows: bytes
    ) -> tuple[States, bytes, bytes, int]:
        """The state and the hands' planes after some turns, their rows, and how many precede any fault."""
        a, b, c, d = hands
        held = _HANDS.pack(a.once, a.twice, b.once, b.twice, c.once, c.twice, d.once, d.twice)
        table = bytearray(before.tobytes() + held + rows)
        words = np.ndarray((len(table) // _ROW.size, ROW_SIZE), _WORD, table)
        legal, after = play_turns(words, self.declarer, SUITS.index(self.trump)), bytes(table)
        states = np.frombuffer(after[:_HANDS_AT], STATE_LAYOUT)
        return states, after[_HANDS_AT:_TURNS_AT], after[_TURNS_AT:], legal

    def _refusal(self, fault: int, cards: Cards) -> IllegalPlay:
        if self.finished:
            return IllegalPlay("play.finished", self.turn)
        about = about_fault(
            fault, cards, self.hands[self.turn], self.lead_before(len(self.history)), self.trump
        )
        return IllegalPlay(f"play.{FAULTS[fault]}", self.turn, **about)

    # The first check: could any hand have made the play?

    def add_seen(self, play: Play) -> None:
        """Adds a play without counting its cards. Raises `PlayError` if no hand could make it."""
        index, (attempted, stood) = len(self.history), play
        held = _with((NO_CARDS,) * SEATS, self.turn, attempted)
        states, _, rows, _ = self._referee(self.states, held, _row(attempted, stood))
        problem = (self._follow_problem if index % SEATS else self._lead_problem)(
            play, _ROW.unpack(rows)[FAULT]
        )
        self._history = (*self.history, Turn(self.turn, attempted, stood))
        if problem:
            raise self.error(index, problem)
        self._rows += rows
        self._arrive_at(states)

    def _follow_problem(self, play: Play, fault: int) -> Message | None:
        if play.failed:
            return message("history.follow_cannot_fail")
        if fault == LEGAL:
            return None
        lead, is_first_follow = self.lead_before(len(self.history)), len(self.history) % SEATS == 1
        counts = {"lead": str(lead), "count": len(lead), "found": len(play.stood)}
        if is_first_follow and (part := forcible_parts(lead, self.trump, self.rules).get(len(play.stood))):
            return message("history.wrong_count_for_throw", cards=str(part), **counts)
        return message("history.wrong_count", **counts)

    def _lead_problem(self, play: Play, fault: int) -> Message | None:
        (attempted, stood), cards_left = play, self.states["cards_left"].item()
        if self.finished:
            return message("history.after_last_trick", trick=len(self.history) // SEATS)
        if LEGAL < fault <= MIXED_LEAD:
            return rule_broken(MIXED_LEAD, attempted, attempted, NO_CARDS, self.trump)
        if len(attempted) > cards_left:
            return message("history.too_few_left", count=cards_left)
        if not play.failed:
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

    # The second check: do the decks hold the cards?

    def give_hands(self, hands: Mapping[int, Cards], bury: Cards = NO_CARDS) -> None:
        """Sets the whole `hands` that some seats began with, and counts the cards of all plays afresh.

        Refuses a third copy of a card, a card that a given hand lacks, and more cards than a hand holds.
        """
        self._places, self.unplaced, self.given = (), DECK, frozenset(hands)
        self.hands = self.begun = tuple(hands.get(seat, NO_CARDS) for seat in range(SEATS))
        piles = [(hand, _HANDS_IN_WORDS[seat]) for seat, hand in hands.items()]
        for pile, place in (*piles, (bury, message("play.the_bury"))):
            if problem := self._place(pile, place):
                raise InputError("notation.within", what=place, problem=problem)
        self._count_cards(0)

    def _count_cards(self, start: int) -> None:
        begun, hands = list(self.begun), list(self.hands)
        for index, (seat, attempted, stood) in enumerate(self.history[start:], start):
            if shown := attempted - hands[seat]:
                if seat in self.given:
                    raise self.error(index, self._not_held(index, next(iter(shown))))
                if problem := self._place(shown, index):
                    raise self.error(index, problem)
                begun[seat], hands[seat] = begun[seat] + shown, hands[seat] + shown
                if (count := len(begun[seat])) > HAND_SIZE:
                    raise self.error(
                        index, message("history.too_many_shown", seat=seat_in_prose(seat), count=count)
                    )
            hands[seat] -= stood
        self.begun, self.hands = tuple(begun), tuple(hands)

    def _place(self, cards: Cards, place: Message | int) -> Message | None:
        """Notes where `cards` turned up. Returns the problem if one of them is a third copy."""
        self._places += ((cards, place),)
        if cards <= self.unplaced:
            self.unplaced -= cards
            return None
        card = next(iter(cards - self.unplaced))
        copies = [place for pile, place in self._places for _ in range(pile.count(card))]
        first, second = map(self._place_in_words, copies[:COPIES])
        return message(
            "history.third_copy", card=card, places=(first,) if first == second else (first, second)
        )

    def _place_in_words(self, place: Message | int) -> Message:
        if isinstance(place, Message):
            return place
        return message("history.play_of", seat=seat_in_prose(self.history[place].seat), trick=trick_of(place))

    def _not_held(self, index: int, card: str) -> Message:
        seat = self.history[index].seat
        about = {"seat": seat_in_prose(seat), "card": card}
        for at in reversed(range(index)):
            if self.history[at].seat == seat and self.history[at].stood.count(card):
                return message("history.already_played", trick=trick_of(at), **about)
        return message("history.held_one" if self.begun[seat].count(card) else "history.never_held", **about)

    # The third check: is every play legal in hindsight?

    def check_in_hindsight(self, *, forgive: bool = False) -> PlayError | None:
        """Raises `PlayError` for the first play that the cards known by now prove wrong.

        To `forgive` a revoke is to return its error, if all that is wrong is how one seat followed one suit.
        """
        _, _, rows, _ = self._referee(self._opening, self.begun, self._rows)
        wrong = [index for index, row in enumerate(_ROW.iter_unpack(rows)) if row[FAULT] != LEGAL]
        if not wrong:
            return None
        index = wrong[0]
        hands = {seat: begun - played_by(seat, self.history[:index]) for seat, begun in enumerate(self.begun)}
        error = self.error(index, (self._wrong_follow if index % SEATS else self._wrong_throw)(index, hands))
        if not (forgive and self._is_one_revoke(wrong)):
            raise error
        return error

    def _is_one_revoke(self, wrong: Sequence[int]) -> bool:
        if not all(index % SEATS for index in wrong):
            return False
        return (
            len({(self.history[at].seat, side_suit(self.lead_before(at), self.trump)) for at in wrong}) == 1
        )

    def _wrong_follow(self, index: int, hands: Mapping[int, Cards]) -> Message:
        seat, _, play = self.history[index]
        fault = self.judge(index, play, hands).fault

        def proves(kept: Cards) -> bool:
            return self.judge(index, play, {seat: play + kept}).fault == fault

        rule = rule_broken(fault, play, hands[seat], self.lead_before(index), self.trump)
        return message(
            "history.rule_unmet", rule=rule, proof=self._proof(index, seat, hands[seat] - play, proves)
        )

    def _wrong_throw(self, index: int, hands: Mapping[int, Cards]) -> Message:
        leader, attempted, stood = self.history[index]
        forced = self.judge(index, attempted, hands).stood
        if len(forced) > len(stood):
            return message("history.nobody_beats", lead=str(stood))

        def forces(seat: int, held: Cards) -> bool:
            return self.judge(index, attempted, {leader: attempted, seat: held}).stood == forced

        rival = next(seat for seat, hand in hands.items() if seat != leader and forces(seat, hand))
        proof = self._proof(index, rival, hands[rival], lambda held: forces(rival, held))
        key = "history.throw_beaten" if stood == attempted else "history.other_part_forced"
        return message(key, proof=proof, cards=str(attempted), lead=str(forced))

    def _proof(self, index: int, seat: int, held: Cards, proves: Callable[[Cards], bool]) -> Message:
        """Names the fewest of the cards `held` that still prove a fault, and the tricks that show them."""
        needed = list(self._sightings(index, seat, held))
        for place in reversed(range(len(needed))):
            fewer = needed[:place] + needed[place + 1 :]
            if proves(Cards.of(card for card, _ in fewer)):
                needed = fewer
        cards = str(Cards.of(card for card, _ in needed))
        tricks = tuple(message("history.trick", trick=trick) for trick in sorted({t for _, t in needed if t}))
        key = "history.held_as_shown" if tricks else "history.held"
        return message(key, seat=seat_in_prose(seat), cards=cards, tricks=tricks)

    def _sightings(self, index: int, seat: int, held: Cards) -> Iterator[tuple[str, int | None]]:
        """Each card `held` at `index`, with any trick that shows it: later plays, then failed throws."""
        own = [(at, turn) for at, turn in enumerate(self.history) if turn.seat == seat]
        played = [(at, turn.stood) for at, turn in own if at > index]
        taken_back = [(at, turn.attempted - turn.stood) for at, turn in reversed(own)]
        for at, cards in played + taken_back:
            unexplained = held - cards
            yield from ((card, trick_of(at)) for card in held - unexplained)
            held = unexplained
        yield from ((card, None) for card in held)


def _row(attempted: Cards, stood: Cards = NO_CARDS) -> bytes:
    """A turn for the referee, which fills in the rest."""
    return _ROW.pack(attempted.once, attempted.twice, stood.once, stood.twice, 0, LEGAL)


@lru_cache(COMMON_PLAYS)
def _turn_in_row(row: bytes) -> Turn:
    once, twice, stood_once, stood_twice, seat, _ = _ROW.unpack(row)
    return Turn(seat, shared_cards(once, twice), shared_cards(stood_once, stood_twice))


@lru_cache
def _opening_state(options: int, hand_size: int, **fields: int) -> States:
    states = np.zeros(1, STATE_LAYOUT)
    open_state(states, options, hand_size)
    for name, value in fields.items():
        states[name] = value
    states.flags.writeable = False  # Deals and views share it.
    return states


def _with(hands: tuple[Cards, ...], seat: int, hand: Cards) -> tuple[Cards, ...]:
    return *hands[:seat], hand, *hands[seat + 1 :]


def forcible_parts(throw: Cards, trump: str, rules: Rules) -> dict[int, Cards]:
    """What may stand if a throw fails: its lowest part of each size. Empty for a lead that cannot fail."""
    opening, rest = CardPlay(0, trump, rules), throw
    parts: dict[int, Cards] = {}
    # Against a seat that holds every card, the referee gives up the parts in the order that it forces them.
    while (part := opening.judge(0, rest, {0: rest, 1: DECK}).stood) and part != throw:
        parts.setdefault(len(part), part)
        rest -= part
    return parts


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
    sum(held, NO_CARDS)  # refuses a third copy
    trick = CardPlay(0, parse_suit(trump), checked_rules(rules), sizes[0])
    trick.give_hands(dict(enumerate(held)))
    trick.play_all([parse_cards(play) for play in plays])
    return Trick(trick.history[0].stood, trick.turn)
