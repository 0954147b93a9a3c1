"""Bids and auctions from text: `85 pass 90`, `85,不叫,90`, `85p90`, `下家85 对家不叫 上家90`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Final, Literal, TypeAlias

from baopen.cards import SEATS
from baopen.errors import InputError, or_none
from baopen.notation.plays import SEAT_WORDS
from baopen.notation.typed import NUMERALS, Typed, checked_text, fold, parse_count
from baopen.quoting import quoted
from baopen.rules import BID_STEP, BIDS, HIGHEST_BID, LOWEST_BID, Bidding

PASS: Final = "pass"
Call: TypeAlias = int | Literal["pass"]

# Printed Chinese may wrap between any two characters, so the words that baopen prints allow a gap.
_PASS = r"passe[sd]|pass|no ?bid|p|不\s*[叫要包抢搶加跟]了?|放[弃棄]|[弃棄][权權]|[过過]牌?"
_BID = rf"(?:(?:bids?|叫分?|包) ?)?(?P<number>\d+(?:\.0+(?!\d))?|[{NUMERALS}]+)(?: ?(?:分|points|pts))?"
_DECLARER = r"declarer|[庄莊](?:\s*家)?"
_SEATS = (f"{SEAT_WORDS[0]}|{_DECLARER}", *SEAT_WORDS[1:])
_NUMBERED_SEAT = r"seat\s*[0-3](?!\d)|座位\s*[0-3](?!\d)|[0-3]\s*[号號]\s*位"
_GAP = r"[\s,;:.、。/|>→\-–—()\[\]'\"‘’“”]+"
_WORD = re.compile(
    rf"(?P<numbered>{_NUMBERED_SEAT})|(?P<seat>{'|'.join(_SEATS)})"
    rf"|(?P<bid>{_BID})|(?P<passes>(?:{_PASS})+(?![a-z]))|{_GAP}"
)
_LABEL = re.compile(r"\s*(?:auction|叫分(?:[过過]程)?)")
_NO_CALLS = re.compile(r"\s*(?:[无無]|[没沒]有|none)\s*")
# What a spreadsheet makes of 85,90,95; a long auction comes out as 8.5909E+11.
_RUN_TOGETHER = re.compile(r"(?:[89][05]|[12]\d[05]){2}\d*|[1289]\.\d+e\+?\d+")
_UNKNOWN = re.compile(r"[^\s\d,;、]+|.", re.DOTALL)
_CALLS: dict[str | int, Call] = {PASS: PASS, **{bid: bid for bid in BIDS}}
_SCORE_UNIT = re.compile(r"\s*(?:分|points|pts)$")


def parse_bid(text: str | int) -> int:
    """Read a bid (`100`, `100分`, `一百`), which must be on the scale."""
    if type(text) is int and text in BIDS:
        return text
    worded = re.fullmatch(_BID, fold(checked_text(text)).strip()) if isinstance(text, str) else None
    bid = or_none(parse_count, worded["number"] if worded else text)
    if bid is None or bid not in BIDS:
        raise InputError(
            "notation.not_bid", found=quoted(text), lowest=LOWEST_BID, highest=HIGHEST_BID, step=BID_STEP
        )
    return bid


def parse_call(text: str | int) -> Call:
    """Read one bid or pass."""
    if type(text) in (str, int) and text in _CALLS:
        return _CALLS[text]
    if isinstance(text, str) and re.fullmatch(_PASS, fold(checked_text(text)).strip()):
        return PASS
    return parse_bid(text)


def parse_calls(text: str | int | Iterable[str | int]) -> tuple[Call, ...]:
    """Read calls in order. `baopen.game.auction.Auction` checks that they make an auction."""
    if isinstance(text, str):
        return tuple(SpokenCalls(text).calls)
    if isinstance(text, int):
        return (parse_bid(text),)
    if not isinstance(text, Iterable) or isinstance(text, bytes | Mapping):
        raise InputError("notation.not_text", found=quoted(text))
    calls = []
    for number, call in enumerate(text, 1):
        try:
            calls.append(parse_call(call))
        except InputError as error:
            raise InputError("notation.in_call", number=number, problem=error.message) from None
    return tuple(calls)


class SpokenCalls:
    """The calls of a text, checked against any seats that it names. Seats count from the first caller."""

    def __init__(self, text: object) -> None:
        self.calls: list[Call] = []
        self._typed = Typed(text if isinstance(text, str) else "")  # Only a text can name seats.
        self._bidding = Bidding(turn=0)
        self._origins: dict[str, int] = {}  # where seat 0 sits, among "seat" names and among "numbered" seats
        self._from_declarer = False
        if not _NO_CALLS.fullmatch(self._typed.folded):
            self._read()

    def check_own_turn(self) -> None:
        """Refuse calls whose seat names give the next turn to another than the user."""
        # A replay names the seats from the declarer's chair, and any of them may be the one to ask.
        if self._is_other_than_user(self._bidding.turn) and not self._from_declarer:
            raise InputError("notation.not_my_turn")

    def check_first_caller(self, seat: int) -> None:
        """Refuse calls whose seat names give the first of them to another than this seat."""
        if self._is_other_than_user(-seat % SEATS) and not self._from_declarer:
            raise InputError("notation.other_caller", seat=seat)

    def check_own_bid(self) -> None:
        """Refuse calls whose seat names give the last bid to another than the user."""
        if self._is_other_than_user(self._bidding.high_bidder):
            raise InputError("notation.not_my_bid")

    def check_last_bidder(self, seat: int) -> None:
        """Refuse calls whose seat names or numbers give the last bid to another than this seat."""
        for naming, origin in self._origins.items():
            expected = 0 if naming == "seat" and self._from_declarer else seat
            if self._bidding.high_bidder not in (None, (origin + expected) % SEATS):
                raise InputError("notation.other_bidder", seat=seat)

    def _is_other_than_user(self, seat: int | None) -> bool:
        """The user is the seat from which the others are named, if any are."""
        return seat is not None and seat != self._origins.get("seat", seat)

    def _read(self) -> None:
        named = None
        for word in self._words():
            if word["seat"] or word["numbered"]:
                if named and named.lastgroup == word.lastgroup:
                    break
                self._check_seat(word)
                named = word
            for call in self._calls_in(word):
                self.calls.append(call)
                if self._bidding.turn is not None:  # `Auction` names a call that comes after the end.
                    self._bidding = self._bidding.after(self._bidding.turn, call)
                named = None
        if named:
            raise self._typed.error("notation.seat_without_call", *named.span())

    def _words(self) -> Iterator[re.Match[str]]:
        text = self._typed.folded
        start = label.end() if (label := _LABEL.match(text)) else 0
        while start < len(text):
            if lump := _RUN_TOGETHER.match(text, start):
                raise self._typed.error("notation.run_together", *lump.span())
            word = _WORD.match(text, start)
            if not word:
                raise self._typed.error("notation.unknown_call", *next(_UNKNOWN.finditer(text, start)).span())
            yield word
            start = word.end()

    def _calls_in(self, word: re.Match[str]) -> list[Call]:
        if word["passes"]:
            return [PASS for _ in re.finditer(_PASS, word[0])]
        try:
            return [parse_bid(word["number"])] if word["bid"] else []
        except InputError as error:
            raise self._typed.error("notation.at_place", *word.span(), problem=error.message) from None

    def _check_seat(self, word: re.Match[str]) -> None:
        if self._bidding.turn is None:
            return
        if word["numbered"]:
            naming, seat = "numbered", int(re.sub(r"\D", "", word[0]))
        else:
            naming, seat = "seat", next(n for n, names in enumerate(_SEATS) if re.fullmatch(names, word[0]))
            self._from_declarer |= bool(re.fullmatch(_DECLARER, word[0]))
        origin = (self._bidding.turn - seat) % SEATS
        if self._origins.setdefault(naming, origin) != origin:
            raise self._typed.error("notation.out_of_turn", *word.span())


def parse_score(text: str) -> int:
    """Read a score, with any sign and unit: `-20`, `负20分`, `35 points`."""
    number = _SCORE_UNIT.sub("", fold(checked_text(text)).strip()).replace("负", "-").replace("負", "-")
    return parse_count(number, lowest=-1000, highest=1000)
