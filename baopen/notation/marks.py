"""What stands around the cards of a note: separators, trick numbers, remarks and rulers.

To read one more form, add it to its table here.
"""

import re
from collections.abc import Callable

from baopen.notation.noted_cards import count_noted
from baopen.notation.numbers import parse_count
from baopen.notation.plays import END_OF_PLAY, SEAT_WORDS, THROW_FAILED
from baopen.notation.typed import fold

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
    return _COMMENT.sub("", text).strip()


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
