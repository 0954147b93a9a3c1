"""The lines of typed deals, sorted into deals: `key: value` lines, then a trick a line.

Only the layout is read here. `baopen.game.typed_deals` reads the values and the plays.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from baopen.cards import HAND_SIZE, KITTY_SIZE, SEATS
from baopen.errors import InputError
from baopen.messages import LANGUAGES, Message, message, suggestion
from baopen.notation import marks, parse_bid, parse_seat, parse_suit
from baopen.notation.calls import parse_calls, parse_score
from baopen.notation.cards import count_noted
from baopen.notation.marks import COLON, split_number, split_plays, without_remarks
from baopen.notation.noted_plays import is_a_play
from baopen.notation.typed import fold
from baopen.quoting import quoted
from baopen.rules import OPTIONS

KEYS = ("declarer", "bid", "trump", "auction", "hand", "kitty", "bury", "score", "rules")
KITTY_AS_DEALT = "原底牌"
# Each key is also spelt as the catalogue names it, in every language.
_OTHER_SPELLINGS = {
    "declarer": ("庄", "莊"),
    "bid": ("包分",),
    "trump": ("trumps", "主"),
    "auction": ("calls",),
    "hand": ("我的手牌",),
    "kitty": (KITTY_AS_DEALT,),
    "score": ("score", "得分"),
}
_PILE_SIZES = {"hand": HAND_SIZE, "kitty": KITTY_SIZE, "bury": KITTY_SIZE}
# What turns up at the end of a deal is often noted beneath it.
_CLOSING_KEYS = frozenset({*_PILE_SIZES, "score"})
_VALUE_READERS: dict[str, Callable[[str], object]] = {
    "declarer": parse_seat,
    "bid": parse_bid,
    "trump": parse_suit,
    "auction": lambda text: parse_calls(text or "?"),
    "score": parse_score,
}
_SUIT_SYMBOL = re.compile("[♠♥♣♦]")


class Line(NamedTuple):
    number: int
    text: str


class LineError(InputError):
    """A fault on a line of a typed deal. Whoever knows the name of the file adds it."""

    def __init__(self, key: str, /, line: int, **arguments: object) -> None:
        super().__init__(key, line=line, **arguments)
        self.line = line


@dataclass
class KeyedValue:
    """A key as it was spelt, and the lines of its value. It `touches_above` if no gap comes before it."""

    key: str
    spelling: str
    lines: list[Line]
    touches_above: bool = False

    @property
    def number(self) -> int:
        return self.lines[0].number

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines).strip()


class _Prose(NamedTuple):
    """A line that is neither a key nor a trick. Above the first key of a deal, it may be a title."""

    line: Line
    may_be_title: bool


@dataclass
class DealNotes:
    """The lines of one deal, without their keys, trick numbers and comments."""

    values: dict[str, KeyedValue] = field(default_factory=dict)
    tricks: list[Line] = field(default_factory=list)
    faults: list[LineError] = field(default_factory=list)
    numbered: bool = False  # whether the latest trick has a number

    @property
    def first_line(self) -> int:
        return min(value.number for value in self.values.values())

    def add(self, parts: Iterable[KeyedValue | _Prose]) -> None:
        for part in parts:
            if isinstance(part, _Prose):
                if (self.values or not part.may_be_title) and not self.faults:
                    self.faults.append(_unreadable(part.line))
            elif (first := self.values.setdefault(part.key, part)) is not part:
                twice = {"name": key_name(part.key), "first": first.number}
                self.faults.append(LineError("typed_deal.key_twice", part.number, **twice))

    def add_trick(self, line: Line) -> None:
        due = len(self.tricks) + 1
        # In a deal without trick numbers, "5 5 ♠" is a pair.
        bare = self.numbered or due == split_number(line.text, bare=True)[0] == 1
        found, text = split_number(line.text, bare=bare)
        if not self.values:
            self.faults.append(LineError("typed_deal.no_keys", line.number, found=quoted(line.text)))
        elif found not in (None, due):
            self.faults.append(LineError("typed_deal.out_of_order", line.number, found=found, due=due))
        elif due > HAND_SIZE:
            self.faults.append(LineError("typed_deal.too_many_tricks", line.number, most=HAND_SIZE))
        else:
            self.numbered = found is not None
            self.tricks.append(Line(line.number, text))
        del self.faults[1:]

    def with_a_lead(self) -> "DealNotes | None":
        """The other reading of a deal without tricks, if the one line that continues a value is a lead."""
        longer = [value for value in self.values.values() if value.lines[1:]]
        if self.tricks or "score" in self.values or sum(len(value.lines) for value in longer) != 2:
            return None
        (value,) = longer
        return DealNotes(self.values | {value.key: replace(value, lines=value.lines[:1])}, value.lines[1:])


def key_name(key: str) -> Message:
    return message(f"typed_deal.key_{key}")


def is_key_line(text: str) -> bool:
    return _keyed_value(Line(0, text), beneath_cards=False) is not None


def split_deals(lines: Iterable[tuple[int, str]]) -> Iterator[DealNotes]:
    """The deals of some numbered lines. A paragraph of keys with another `declarer` begins the next."""
    deal = DealNotes()
    undecided: list[KeyedValue | _Prose] = []  # beneath a deal, and so perhaps the beginning of the next
    for part in _LineSorter().parts(lines):
        keys = {value.key for value in part} if isinstance(part, list) else set()
        if isinstance(part, Line):
            deal.add(undecided)
            deal.add_trick(part)
        elif isinstance(part, _Prose):
            undecided.append(part)
            continue
        elif "declarer" in keys and "declarer" in deal.values:
            if stray := _stray_key(deal, undecided, part):
                deal.faults.append(LineError("typed_deal.which_deal", stray.number, name=key_name(stray.key)))
            yield deal
            deal = DealNotes()
            deal.add([*undecided, *part])
        elif "declarer" in deal.values and (undecided or deal.tricks):
            lacking = (set(KEYS) if part[0].touches_above else _CLOSING_KEYS) - deal.values.keys()
            if undecided or not keys <= lacking:
                undecided += part
                continue
            deal.add(part)
        else:
            deal.add([*undecided, *part])
        undecided = []
    if undecided and not deal.values and isinstance(first := undecided[0], _Prose):
        deal.faults.append(LineError("typed_deal.no_keys", first.line.number, found=quoted(first.line.text)))
    deal.add(undecided)
    if deal.values or deal.faults:
        yield deal


def _stray_key(
    above: DealNotes, between: list[KeyedValue | _Prose], below: list[KeyedValue]
) -> KeyedValue | None:
    """A key that either of two deals could own: the deal `above` lacks it, and no gap or title parts them."""
    first = (*between, *below)[0]
    if isinstance(first, _Prose) or not first.touches_above:
        return None
    leading = takewhile(lambda value: value.key != "declarer", below) if below[0].touches_above else ()
    for part in (*between, *leading):
        if isinstance(part, _Prose):
            return None
        if part.key not in above.values:
            return part
    return None


class _LineSorter:
    """Tells the kinds of line apart: a paragraph of keys, a trick, or prose."""

    def __init__(self) -> None:
        self.paragraph: list[KeyedValue] = []
        self.fences = 0
        self.has_keys = self.after_trick = False
        self.after_gap = False  # or after a title

    def parts(self, lines: Iterable[tuple[int, str]]) -> Iterator[list[KeyedValue] | Line | _Prose]:
        for number, whole in lines:
            line = Line(number, marks.without_comment(whole))
            read = list(self._read(line))
            yield from read
            self.after_gap = _is_gap(line.text) or any(isinstance(p, _Prose) and p.may_be_title for p in read)
        yield from self._close()

    def _read(self, line: Line) -> Iterator[list[KeyedValue] | Line | _Prose]:
        last = self.paragraph[-1] if self.paragraph else None
        beneath_cards = last.key in _PILE_SIZES if last else self.after_trick
        if _is_gap(line.text):
            self.fences += bool(marks.FENCE.fullmatch(line.text))
            yield from self._close()
        elif value := _keyed_value(line, beneath_cards=beneath_cards):
            if last and last.lines[1:] and value.key in (earlier.key for earlier in self.paragraph):
                yield from self._close()  # The line above may be a lead, and this the next deal.
            value.touches_above = not self.after_gap
            self.paragraph.append(value)
            if value.key == "score" and self.after_trick and not self.after_gap:
                yield from self._close()
            self.has_keys, self.after_trick = True, False
        elif last and _continues(last, line.text):
            last.lines.append(line)
        else:
            yield from self._close()
            # Above the first key, only several plays are a trick.
            looks_like_one = _is_trick(line.text) and (self.after_trick or not _is_misspelt_pile(line.text))
            self.after_trick = looks_like_one and (self.has_keys or _plays_in(line.text) > 2)
            outside_fences = self.fences and self.fences % 2 == 0
            if self.after_trick:
                yield line
            elif not (title := self._may_be_title(line.text)) or not outside_fences:
                yield _Prose(line, title)

    def _close(self) -> Iterator[list[KeyedValue]]:
        if self.paragraph:
            yield self.paragraph
        self.paragraph = []

    def _may_be_title(self, text: str) -> bool:
        """A misspelt key is no title, nor is a key without its colon, or a pile of cards."""
        head, *value = COLON.split(text, 1)
        if value and get_close_matches(fold(head).strip()[:20], _keys_by_spelling(), cutoff=0.75):
            return False
        if count_noted(text) >= KITTY_SIZE or _is_misspelt_pile(text) or _lacks_its_colon(text):
            return False
        return not value or self.after_gap or not self.has_keys


def _is_gap(text: str) -> bool:
    is_remark = not fold(without_remarks(text)).strip() and split_number(text, bare=False)[0] is None
    return is_remark or bool(marks.FENCE.fullmatch(text) or marks.RULER.fullmatch(text))


def _keyed_value(line: Line, *, beneath_cards: bool) -> KeyedValue | None:
    head, *value = (part.strip() for part in COLON.split(line.text, 1))
    spelling = fold(head).strip()
    if not value or not (key := _keys_by_spelling().get(spelling)):
        return None
    # 庄家：♠22 begins a trick, and 主：大王 ♠A goes on with a hand.
    if key == "declarer" and value[0] != "小王" and _plays_in(value[0]):
        return None
    if key == "trump" and beneath_cards and (count_noted(line.text) or _plays_in(line.text) > 1):
        return None
    return KeyedValue(key, spelling, [Line(line.number, value[0])])


def _continues(value: KeyedValue, text: str) -> bool:
    """Whether a line directly beneath a value is more of it."""
    text = without_remarks(text)
    if value.key in _PILE_SIZES:
        held, more = sum(count_noted(without_remarks(line.text)) for line in value.lines), count_noted(text)
        size = _PILE_SIZES[value.key]
        # A declarer's hand may have the kitty in it.
        has_room = held < size or (value.key == "hand" and (held > size or more == KITTY_SIZE))
        is_trick = split_number(text, bare=False)[0] is not None or _is_whole_trick(text)
        return bool(more) and has_room and held < size + KITTY_SIZE and not is_trick
    if value.key == "auction":
        with suppress(InputError):
            return bool(parse_calls(text))
    return ("=" in text if value.key == "rules" else not value.text) and not _is_trick(text)


def _is_whole_trick(text: str) -> bool:
    for level in range(len(marks.WEAK_SEPARATORS)):
        sizes = [count_noted(play, "S") for play in split_plays(text, level)]
        if len(sizes) == SEATS and len(set(sizes)) == 1:
            return True
    return False


def _is_trick(text: str) -> bool:
    """A line that looks like one is a trick even if it cannot be read, so that its error says why."""
    has_number = split_number(text, bare=True)[0] is not None
    return bool(has_number or _SUIT_SYMBOL.search(text) or _plays_in(text))


def _is_misspelt_pile(text: str) -> bool:
    """Whether a line is a word and then many cards, as a hand is whose key is misspelt or lacks its colon."""
    if any(fold(text).startswith(word) and key in _PILE_SIZES for word, key in _keys_by_spelling().items()):
        return not COLON.search(text)
    after_word = re.sub(r"^[^\W\d_]+?(?:牌|底|\b)\s*[:：]?", "", text)
    cards = 0 if after_word == text or count_noted(text) else count_noted(without_remarks(after_word))
    is_one_piece = len(split_plays(text, 2)) == 1 and split_number(text, bare=False)[0] is None
    return cards >= KITTY_SIZE and is_one_piece


def _lacks_its_colon(text: str) -> bool:
    """Whether a line is a key and then a value that suits it, or else a rule option with no key."""
    words = fold(without_remarks(text)).strip()
    if any(option in words.replace("-", "_") for option in OPTIONS):
        return True
    for spelling, key in _keys_by_spelling().items():
        if words.startswith(spelling) and key in _VALUE_READERS:
            with suppress(InputError):
                _VALUE_READERS[key](re.sub(r"^\s*(?:=|is\b|was\b|是|为|為)?\s*", "", words[len(spelling) :]))
                return True
    return False


def _plays_in(text: str) -> int:
    """How many plays a line holds that name their suits."""
    return max(sum(map(is_a_play, split_plays(without_remarks(text), level))) for level in (0, -1))


def _unreadable(line: Line) -> LineError:
    head, *value = COLON.split(line.text, 1)
    word, known = fold(head).strip(), _keys_by_spelling()
    if not value and any(word.replace("-", "_").startswith(option) for option in OPTIONS):
        return LineError("typed_deal.no_colon", line.number, name=key_name("rules"))
    if value:
        names, hint = tuple(map(key_name, KEYS)), suggestion(word, known)
        return LineError("typed_deal.unknown_key", line.number, found=quoted(head), hint=hint, known=names)
    if start := next((spelling for spelling in known if word.startswith(spelling)), None):
        return LineError("typed_deal.no_colon", line.number, name=key_name(known[start]))
    return LineError("typed_deal.unknown_line", line.number, found=quoted(line.text))


@cache
def _keys_by_spelling() -> dict[str, str]:
    """The longest first, since 叫分过程 begins with 叫分."""
    spellings = {key_name(key).render(lang): key for key in KEYS for lang in LANGUAGES}
    spellings |= {spelling: key for key, others in _OTHER_SPELLINGS.items() for spelling in others}
    return dict(sorted(spellings.items(), key=lambda item: -len(item[0])))
