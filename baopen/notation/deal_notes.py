"""The lines of typed deals, sorted into deals: `key: value` lines, then a trick a line.

Only the layout is read here. `baopen.game.typed_deals` reads the values and the plays.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from baopen.cards import HAND_SIZE
from baopen.errors import InputError
from baopen.messages import LANGUAGES, Message, message, suggestion
from baopen.notation.numbers import parse_count
from baopen.notation.plays import END_OF_PLAY, THROW_FAILED
from baopen.notation.typed import Typed, fold
from baopen.notation.words import tokenize
from baopen.quoting import quoted

KEYS = ("declarer", "bid", "trump", "auction", "hand", "kitty", "bury", "rules")
_CARD_KEYS = frozenset({"hand", "kitty", "bury"})
_OTHER_SPELLINGS = {
    "trumps": "trump",
    "主": "trump",
    "calls": "auction",
    "我的手牌": "hand",
    "原底牌": "kitty",
}
_COMMENT = re.compile("[#＃].*", re.DOTALL)
_COLON = re.compile("[:：﹕]")
_NUMBER = r"([0-9０-９]{1,3}|[一二三四五六七八九]|二?十[一二三四五六七八九]?)"
_STOP = r"\s*[.．。:：、)）,，]"
_TRICK_NUMBER = re.compile(
    rf"[(（]?{_NUMBER}{_STOP}|第\s*{_NUMBER}\s*[轮輪墩](?:{_STOP})?|trick\s*{_NUMBER}(?:{_STOP})?",
    re.IGNORECASE,
)
_BARE_NUMBER = re.compile(r"([0-9０-９]{1,2})(?!\S)")


class Line(NamedTuple):
    number: int
    text: str


class LineError(InputError):
    """A fault on a line of a typed deal. Whoever knows the name of the file adds it."""

    def __init__(self, key: str, /, line: int, **arguments: object) -> None:
        super().__init__(key, line=line, **arguments)
        self.line = line


@dataclass
class DealNotes:
    """The lines of one deal, without their keys, trick numbers and comments."""

    values: dict[str, Line] = field(default_factory=dict)
    tricks: list[Line] = field(default_factory=list)
    numbered: bool = False  # whether the latest trick has a number

    @property
    def first_line(self) -> int:
        return min(line.number for line in self.values.values())

    def add_trick(self, line: Line) -> None:
        if not self.values:
            raise LineError("typed_deal.no_keys", line.number, found=quoted(line.text))
        due = len(self.tricks) + 1
        mark = _TRICK_NUMBER.match(line.text)
        # In a deal without trick numbers, "5 5 ♠" is a pair.
        if not mark and (self.numbered or due == 1) and (bare := _BARE_NUMBER.match(line.text)):
            mark = bare if self.numbered or int(bare[1]) == 1 else None
        if mark and (found := parse_count(next(filter(None, mark.groups())))) != due:
            raise LineError("typed_deal.out_of_order", line.number, found=found, due=due)
        if due > HAND_SIZE:
            raise LineError("typed_deal.too_many_tricks", line.number, most=HAND_SIZE)
        self.numbered = mark is not None
        self.tricks.append(Line(line.number, line.text[mark.end() if mark else 0 :]))


def key_name(key: str) -> Message:
    return message(f"typed_deal.key_{key}")


def split_deals(lines: Iterable[tuple[int, str]]) -> Iterator[DealNotes]:
    """The deals of some numbered lines. A paragraph of keys with another `declarer` begins the next."""
    deal = DealNotes()
    undecided: dict[str, Line] = {}  # keys beneath the tricks, which may be the first of the next deal
    for part in _paragraphs_and_tricks(lines):
        if isinstance(part, Line):
            _move(undecided, deal.values)
            deal.add_trick(part)
        elif "declarer" in part and "declarer" in deal.values:
            yield deal
            deal = DealNotes()
            _move(undecided, deal.values)
            _move(part, deal.values)
        else:
            # Cards that turn up at the end of a deal are often noted beneath it.
            adds_cards = not undecided and part.keys() <= _CARD_KEYS - deal.values.keys()
            _move(part, undecided if deal.tricks and not adds_cards else deal.values)
    _move(undecided, deal.values)
    if deal.values:
        yield deal


def _move(values: dict[str, Line], target: dict[str, Line]) -> None:
    for key, line in values.items():
        if key in target:
            raise LineError("typed_deal.key_twice", line.number, name=key_name(key), first=target[key].number)
        target[key] = line
    values.clear()


def _paragraphs_and_tricks(lines: Iterable[tuple[int, str]]) -> Iterator[dict[str, Line] | Line]:
    paragraph: dict[str, Line] = {}
    for number, whole in lines:
        text = _COMMENT.sub("", whole).strip()
        if key := _key_of(Line(number, text)):
            _move({key: Line(number, _COLON.split(text, 1)[1].strip())}, paragraph)
            continue
        if paragraph:
            yield paragraph
            paragraph = {}
        if fold(text).strip():
            yield Line(number, text)
    if paragraph:
        yield paragraph


def _key_of(line: Line) -> str | None:
    """The key of a line, or None for a trick, whose cards may have colons too."""
    head, *value = _COLON.split(line.text, 1)
    word, known = fold(head).strip(), _keys_by_spelling()
    if value and word in known:
        return known[word]
    if not value and (start := next((spelling for spelling in known if word.startswith(spelling)), None)):
        raise LineError("typed_deal.no_colon", line.number, name=key_name(known[start]))
    if value and not _begins_trick(line.text, head):
        names, hint = tuple(map(key_name, KEYS)), suggestion(word, known)
        raise LineError("typed_deal.unknown_key", line.number, found=quoted(head), hint=hint, known=names)
    return None


@cache
def _keys_by_spelling() -> dict[str, str]:
    """The longest first, since 叫分过程 begins with 叫分."""
    spellings = {key_name(key).render(lang): key for key in KEYS for lang in LANGUAGES} | _OTHER_SPELLINGS
    return dict(sorted(spellings.items(), key=lambda item: -len(item[0])))


def _begins_trick(text: str, before_colon: str) -> bool:
    numbered = _TRICK_NUMBER.match(text) or _BARE_NUMBER.match(text)
    if numbered or END_OF_PLAY.search(before_colon) or THROW_FAILED.search(before_colon):
        return True
    try:
        return bool(tokenize(Typed(before_colon)))
    except InputError:
        return False
