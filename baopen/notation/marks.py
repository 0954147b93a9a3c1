"""What stands around the cards of a note: separators, trick numbers, remarks, and names as in `老王：♠22`.

To read one more form, add it to its table here.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from baopen.cards import SEATS
from baopen.notation.cards import count_noted
from baopen.notation.grammar import SUIT_WORDS
from baopen.notation.plays import END_OF_PLAY, SEAT_WORDS, THROW_FAILED, Play
from baopen.notation.typed import fold, parse_count

WINDS = "[东東南西北]家?"
END_OF_WORD = "(?!(?<=[a-z])[a-z])"
# Each level parts plays at more places. Below its level, a sign is only a gap between the cards of one play.
WEAK_SEPARATORS = (
    None,
    re.compile(r"\t"),
    re.compile(r"[\t、､]"),
    re.compile(rf"[\t、､]|\s(?=(?:{'|'.join(SEAT_WORDS)}|{WINDS}){END_OF_WORD})", re.IGNORECASE),
)

_NUMBER = r"([0-9０-９]{1,3}|[一二三四五六七八九]|二?十[一二三四五六七八九]?)"
_STOP = r"\s*[.．。:：、)）,，]"
_TRICK_NUMBERS = (
    rf"[(（]?{_NUMBER}{_STOP}",
    rf"第\s*{_NUMBER}\s*[轮輪墩圈手](?:{_STOP})?",
    rf"trick\s*{_NUMBER}(?:{_STOP})?",
    rf"([①-⑳㉑-㉕])(?:{_STOP})?",
)
_TRICK_NUMBER = re.compile("|".join(_TRICK_NUMBERS), re.IGNORECASE)
_BARE_NUMBER = re.compile(r"([0-9０-９]{1,2})(?!\S)")

_COMMENT = re.compile("[#＃].*")
_HASH_NUMBER = re.compile(rf"\s*[#＃]([0-9０-９]{{1,2}})(?![0-9０-９])(?:{_STOP})?")
_REMARKS = (
    r"(?://|／／).*",
    r"[!?！？]",
    r"[盖蓋超]?[毙斃杀殺垫墊](?:了|掉|牌)?",
    r"\b(?:ruff|discard)s?\b",
)
_REMARK = re.compile("|".join(_REMARKS), re.IGNORECASE)
_BRACKETS = re.compile(r"[(（\[［【「]([^(（\[［【「)）\]］】」\n]*)[)）\]］】」]")

FENCE = re.compile(r"(?:`{3,}|~{3,}) *[\w-]*")
RULER = re.compile(r"[-–—=_*]{3,}")


def without_comment(text: str) -> str:
    """`#3` before plays is the number of their trick."""
    if numbered := _HASH_NUMBER.match(text):
        rest = without_comment(text[numbered.end() :])
        plays = split_plays(without_remarks(rest), len(WEAK_SEPARATORS) - 1)
        if len(plays) == SEATS or any(count_noted(play.split()[-1] if play else "") for play in plays):
            return f"{numbered[1]}. {rest}"
    return _COMMENT.sub("", text).strip()


def remarks_in(text: str) -> list[str]:
    """The words of each remark that `without_remarks` would drop from a value."""
    found = [*_BRACKETS.findall(text), *re.findall(r"(?://|／／)(.*)", text)]
    return [remark.strip() for remark in found if remark.strip()]


def without_remarks(text: str, is_cards: Callable[[str], object] = count_noted) -> str:
    """Brackets stay if each play that they hold `is_cards`."""

    def unless_cards(found: re.Match[str]) -> str:
        sides = [side for play in END_OF_PLAY.split(found[1]) for side in THROW_FAILED.split(play)]
        return found[0] if found[1].strip() and all(is_cards(side) for side in sides if side.strip()) else " "

    return _REMARK.sub(" ", _BRACKETS.sub(unless_cards, text)).strip()


def split_number(text: str, *, bare: bool) -> tuple[int | None, str]:
    """The number that begins a trick's line, if any, and the rest. A `bare` number has no sign after it."""
    mark = _TRICK_NUMBER.match(text) or (_BARE_NUMBER.match(text) if bare else None)
    if not mark:
        return None, text
    return parse_count(next(filter(None, mark.groups()))), text[mark.end() :].strip()


def split_plays(line: str, level: int) -> list[str]:
    """A line may end with a separator. Any other empty play is kept: without it the seats would shift."""
    weak, plays = WEAK_SEPARATORS[level], []
    for piece in END_OF_PLAY.split(line):
        parts = [part.strip() for part in (weak.split(piece) if weak else [piece])]
        plays += [part for part in parts if fold(part).strip()] or [""]
    return plays if plays[-1] else plays[:-1]


# Seats as the user sees them, in the order of play.
SEAT_NAMES = ("me", "next", "opposite", "previous")
DECLARER, DEFENDER = "declarer", "defender"
# The names that mean the same in every note. Any other is somebody's own.
FIXED_NAMES = {
    **{name: rf"{SEAT_WORDS[seat]}|seat\s*{seat}" for seat, name in enumerate(SEAT_NAMES)},
    DECLARER: r"declarer|[庄莊]家?",
    DEFENDER: r"defender|[闲閒]家?",
}
COLON = re.compile("[:：﹕]")
LONGEST_NAME = 20

_USUAL_NAME = re.compile(rf"(?:{'|'.join(FIXED_NAMES.values())}|{WINDS}){END_OF_WORD}", re.IGNORECASE)
_LETTERS = re.compile(r"[^\W\d_]+(?:[ .'-][^\W\d_]+)*")
_SUITS = {word.replace("_", "") for words in SUIT_WORDS.values() for word in words.split()} | {"主", "主牌"}
# Single characters such as 方 and 三 are common in names, but longer words for cards are not.
_NO_NAME = re.compile(
    "|".join([*(word for word in _SUITS if len(word) == 2), ".[大小]王", "主", "^[小老阿大]$"])
)
_NUMERALS = "一二三四五六七八九十"


class Cut(NamedTuple):
    """One way to part a name from the cards. Unless it is `sure`, the name could be a misspelt suit."""

    name: str
    cards: str
    sure: bool


@lru_cache(maxsize=64)
def canonical_name(name: str) -> str:
    word = fold(name).strip()
    return next((fixed for fixed, words in FIXED_NAMES.items() if re.fullmatch(words, word)), name.strip())


def seats_named(names: Sequence[str], declarer: int) -> list[set[int]]:
    """The seats that each play's name may mean, as far as the first trick tells."""
    anyone = set(range(SEATS))
    seats = {fold(name): {(declarer + at) % SEATS} for at, name in reversed(list(enumerate(names[:SEATS])))}
    seats |= {name: {seat} for seat, name in enumerate(SEAT_NAMES)}
    seats |= {"": anyone, DECLARER: {declarer}, DEFENDER: anyone - {declarer}}
    return [seats.get(fold(name), anyone) for name in names]


def seat_of_leader(name: str, plays: Sequence[Play]) -> int | None:
    """The seat of the opening leader, if it has this name and the first trick names some seat too."""
    for at, play in enumerate(plays[:SEATS]):
        if play.name in SEAT_NAMES and fold(plays[0].name) == fold(name):
            return (SEAT_NAMES.index(play.name) - at) % SEATS
    return None


def cut_at_colon(text: str, known: Collection[str]) -> Cut | None:
    """A suit that ends before a colon is a suit, unless it is `known` as a name."""
    head, *rest = COLON.split(text, 1)
    word = fold(head).strip()
    is_name = 0 < len(word) <= LONGEST_NAME and re.fullmatch(r"\w[\w .'-]*", word)
    if not (rest and is_name):
        return None
    is_suit = word.split()[-1] in _SUITS or word[-2:] in _SUITS
    return Cut(head, rest[0], True) if word in known or not is_suit else None


def other_cuts(text: str, known: Collection[str]) -> Iterator[Cut]:
    """The likeliest first: after a name that is `known` or usual, at a space, and inside a word."""
    for name in sorted(known, key=len, reverse=True):
        if fold(text[: len(name)]) == name and not _inside_latin_word(text, len(name)):
            yield Cut(text[: len(name)], text[len(name) :], True)
    letters = _LETTERS.match(text)
    ends = range(1, min(letters.end(), LONGEST_NAME) + 1) if letters else ()
    if usual := _USUAL_NAME.match(text):
        yield Cut(usual[0], text[usual.end() :], True)
        if not re.match(rf"{WINDS}\S", text):  # A wind may also begin a longer name.
            return
    for end in sorted(ends, key=lambda end: not text[end : end + 1].isspace()):
        name, cards = text[:end], text[end:]
        if not (_inside_latin_word(text, end) or _NO_NAME.search(name) or cards[:1] in _NUMERALS):
            yield Cut(name, cards, False)


def _inside_latin_word(text: str, at: int) -> bool:
    return bool(re.fullmatch("[A-Za-z]{2}", text[at - 1 : at + 1]))
