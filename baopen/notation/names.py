"""The seat or name that a note puts before a play: `上家 ♠22`, `东♠22`, `老王：♠22`."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from baopen.notation.marks import END_OF_WORD, WINDS
from baopen.notation.plays import SEAT_WORDS
from baopen.notation.typed import fold
from baopen.notation.words import SUIT_WORDS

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
