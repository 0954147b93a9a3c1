"""Deals as a player writes them down, read into checked records."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TextIO, TypeVar

from baopen.cards import HAND_SIZE, KITTY_SIZE, SEATS
from baopen.errors import InputError, or_none
from baopen.files.reading import checked_lines
from baopen.game.auction import USER, auction_as_told, declared_bid
from baopen.game.record import Note, check_score
from baopen.game.repairs import Repair, fault_at, locate
from baopen.game.replay import DealError, PartError, Replay, replay_note
from baopen.messages import LANGUAGES, Message, message, text
from baopen.notation import parse_seat, parse_suit
from baopen.notation.calls import parse_score
from baopen.notation.cards import parse_noted, parse_pile
from baopen.notation.deal_notes import KITTY_AS_DEALT, DealNotes, LineError, key_name, split_deals
from baopen.notation.marks import remarks_in, seat_of_leader, without_remarks
from baopen.notation.noted_plays import PlayError, Reading, read_tricks
from baopen.notation.typed import checked_text, fold
from baopen.quoting import quoted
from baopen.rules import Rules
from baopen.rules_file import with_settings

_T = TypeVar("_T")
_NOT_KNOWN = ("", "?", "-", "unknown", "不知道", "不详", "不詳")
_BETWEEN_SETTINGS = re.compile(r"[\s,;、]+")
# Words beside a result, and the sign that they give it for whoever they are said of.
_OUTCOME = re.compile(
    r"(?P<who>declarer|[庄莊]家?|defenders?|[闲閒]家?|\bi\b|我)?\s*"
    r"(?:(?P<lost>lost|[输輸负負亏虧]了?)|(?P<won>won|[赢贏胜勝]了?)"
    r"|(?P<failed>failed|down|set|[没沒未]打?成|打?垮了?)|(?P<made>made|打?成了?))"
)


def read_typed_deals(stream: TextIO, name: Message | str, rules: Rules) -> Iterator[Replay | DealError]:
    """Reads and checks the deals of a text one by one. `rules` are for those that name none."""
    for notes in split_deals(checked_lines(stream, name)):
        try:
            yield _TypedDeal(notes, rules).replay()
        except LineError as error:
            faulty = DealError("files.in_line", file=name, line=error.line, problem=error.message)
            yield faulty.with_revoke(partial(_TypedDeal(notes, rules).before_revoke, error.message))


class _TypedDeal:
    def __init__(self, notes: DealNotes, rules: Rules) -> None:
        self.notes, self.rules = notes, rules

    def replay(self) -> Replay:
        """The first meaning that the rules allow. If there is none, the fault is that of the last."""
        if self.notes.faults:
            raise self.notes.faults[0]
        if with_a_lead := self.notes.with_a_lead():
            with suppress(InputError):
                return _TypedDeal(with_a_lead, self.rules).replay()
        tried: list[Note] = []
        try:
            for note in self._meanings():
                tried.append(note)
                try:
                    return self._checked(note)
                except (PlayError, PartError) as error:
                    fault = fault_at(error)
        except PartError as error:  # The seats of the auction make another the declarer.
            fault = fault_at(error)
        if fault.place in self.notes.values:
            in_key = message("record.in_key", name=key_name(fault.place), problem=fault.message)
            fault = Repair(fault.place, in_key)
        if fault.place == "score":
            fault = Repair(fault.place, message("notes.what_a_score_is", problem=fault.message))
        else:
            fault = locate(fault, [note for note in tried if note.plays == tried[-1].plays], self._meanings)
        raise LineError(fault.message.key, self._line_of(fault.place), **fault.message.arguments)

    def before_revoke(self, problem: Message) -> Replay | None:
        for note in () if self.notes.faults else self._meanings():
            with suppress(PlayError, PartError):
                replay = self._checked(note, forgive=True)
                return replace(replay, revoke=problem)
        return None

    def _checked(self, note: Note, *, forgive: bool = False) -> Replay:
        replay = replay_note(note, self.notes.first_line, forgive=forgive)
        if note.hands[USER] is None and not note.is_finished:
            left = SEATS * HAND_SIZE - sum(len(play.stood) for play in note.plays)
            raise LineError("typed_deal.hand_needed", self._line_of(len(self.notes.tricks)), count=left)
        if note.bury and not note.kitty and not self._is_given("bury"):
            return replace(replay, remarks=(message("notes.kitty_is_bury"),))
        return replay

    def _meanings(self, trump: str | None = None, declarer: int | None = None) -> Iterator[Note]:
        """Each way to read the deal, the likeliest first. Another trump or declarer may be tried."""
        trump = trump or self._required("trump", parse_suit)
        declarer = self._declarer(trump) if declarer is None else declarer
        auction = self._optional("auction", partial(auction_as_told, declarer))
        read_bid = self._optional if auction else self._required
        bid = declared_bid(auction, read_bid("bid", partial(declared_bid, auction)))
        rules = self._optional("rules", _rules) or self.rules
        parse_eight = partial(parse_pile, trump=trump, size=KITTY_SIZE)
        kitty = self._optional("kitty", partial(parse_eight, what=message("play.the_kitty")))
        bury = self._optional("bury", partial(parse_eight, what=message("play.the_bury")))
        hands = self._optional("hand", partial(parse_noted, trump=trump)), None, None, None
        score = self._optional("score", partial(_score, bid, rules, declarer), has_remarks=True)
        for plays in self._readings(trump):
            note = Note(
                rules=rules,
                hands=hands,
                kitty=kitty,
                first_bidder=auction.first_bidder if auction else None,
                auction=auction.calls if auction else None,
                declarer=declarer,
                bid=bid,
                trump=trump,
                bury=bury,
                plays=plays,
                score=score,
            )
            if self._kitty_may_be_the_bury(note):
                yield replace(note, kitty=None, bury=kitty)
            yield note

    def _kitty_may_be_the_bury(self, note: Note) -> bool:
        """A finished deal shows whether it is. A user who declares an unfinished one has to give the bury."""
        if not note.kitty or note.bury or self.notes.values["kitty"].spelling == KITTY_AS_DEALT:
            return False
        holds_all = len(note.hands[USER] or ()) > HAND_SIZE
        return note.is_finished or (note.declarer == USER and (holds_all or bool(note.plays)))

    def _declarer(self, trump: str) -> int:
        """It may be given by a name of the first trick, and it is the user in a note of the bury alone."""
        if "declarer" not in self.notes.values and self._is_given("bury") and not self.notes.tricks:
            return USER

        def by_seat_or_name(word: str) -> int:
            with suppress(InputError):
                if (seat := seat_of_leader(word, next(self._readings(trump)))) is not None:
                    return seat
            return parse_seat(word)

        with suppress(InputError):
            return self._required("declarer", parse_seat)
        return self._required("declarer", by_seat_or_name)

    def _readings(self, trump: str) -> Iterator[Reading]:
        try:
            yield from read_tricks([line.text for line in self.notes.tricks], trump)
        except PlayError as error:
            raise LineError(error.key, self._line_of(error.index // SEATS + 1), **error.arguments) from None

    def _is_given(self, key: str) -> bool:
        value = self.notes.values.get(key)
        return value is not None and fold(without_remarks(value.text)).strip() not in _NOT_KNOWN

    def _optional(self, key: str, parse: Callable[[str], _T], *, has_remarks: bool = False) -> _T | None:
        """Remarks are taken out only of a value that cannot be read with them, unless it `has_remarks`."""
        value = self.notes.values[key].text if key in self.notes.values else ""
        if fold(value).strip() in _NOT_KNOWN:
            return None
        with suppress(InputError):
            return parse(value)
        if not self._is_given(key):
            return None
        try:
            return parse(value) if has_remarks else _without_remarks(parse, value)
        except InputError as error:
            if error.key == "notation.other_bidder":
                raise PartError("record.in_key", name=key, problem=error.message) from None
            line = self._line_of(key)
            raise LineError("record.in_key", line, name=key_name(key), problem=error.message) from None

    def _required(self, key: str, parse: Callable[[str], _T]) -> _T:
        if (value := self._optional(key, parse)) is None:
            raise LineError("typed_deal.missing_key", self._line_of(key), name=key_name(key))
        return value

    def _line_of(self, place: int | str) -> int:
        """The line of a trick or key, or else the deal's first."""
        if isinstance(place, int):
            return self.notes.tricks[place - 1].number if place else self.notes.first_line
        return self.notes.values[place].number if place in self.notes.values else self.notes.first_line


def _rules(value: str) -> Rules:
    """The standard rules, changed by settings as `--rule` takes them."""
    settings = _BETWEEN_SETTINGS.split("=".join(map(str.strip, fold(checked_text(value)).split("="))))
    standard = ("", *(text("typed_deal.standard_rules", lang) for lang in LANGUAGES))
    return with_settings(Rules(), (setting for setting in settings if setting not in standard))


def _without_remarks(parse: Callable[[str], _T], value: str) -> _T:
    """Refuses a remark that is itself another value, as in `110 (115)`."""
    read = parse(without_remarks(value))
    for remark in remarks_in(value):
        if or_none(parse, remark) not in (None, read):
            raise InputError("typed_deal.two_values", found=quoted(remark))
    return read


def _score(bid: int, rules: Rules, declarer: int, value: str) -> int:
    """The declarer's score. A number without a sign takes it from the words beside it, if they tell."""
    text = fold(checked_text(value))
    words = [*_OUTCOME.finditer(text)] if not without_remarks(text).startswith(("负", "負")) else []
    number = without_remarks(_OUTCOME.sub(" ", text) if words else text)
    score = parse_score(number)
    if score > 0 and not number.startswith("+") and (words or remarks_in(text)):
        signs = {_sign_said(found, declarer) for found in words}
        if len(signs) != 1 or 0 in signs:
            raise InputError("typed_deal.sign_needed", score=score)
        score *= signs.pop()
    return check_score(score, bid, rules)


def _sign_said(found: re.Match[str], declarer: int) -> int:
    """Gives 0 for a defender's bare "lost" or "won", which may be said of either side."""
    if found["failed"] or found["made"]:
        return -1 if found["failed"] else 1
    who, sign = found["who"] or "", -1 if found["lost"] else 1
    if who.startswith(("def", "闲", "閒")):
        return -sign
    if who.startswith(("dec", "庄", "莊")) or declarer == USER:
        return sign
    return -sign if who else 0
