"""Text as it was typed, folded for matching, and numbers: 1e6, 1,000,000, 1M, 100万, 一百万."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from numbers import Integral, Real

from baopen.errors import InputError
from baopen.limits import MAX_SEED, MAX_TEXT_LENGTH
from baopen.messages import message
from baopen.quoting import printable, quoted

CONTEXT_LENGTH = 20
# Emoji selectors, zero-width and direction marks, and byte-order marks come along with pasted text.
_INVISIBLE = re.compile("[\ufe0e\ufe0f\ufeff\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069]")
# A console that lacks a character prints its code, which may be pasted back.
_CHARACTER = re.compile(r"\\u([0-9a-f]{4})|\\x(a0)|.", re.DOTALL)


@lru_cache(maxsize=4096)  # Most calls are for single characters.
def fold(text: str) -> str:
    """`text` in lower case, with full-width forms made plain and invisible marks dropped."""
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).lower()


def checked_text(value: object) -> str:
    if not isinstance(value, str):
        raise InputError("notation.not_text", found=quoted(value))
    if len(value) > MAX_TEXT_LENGTH:
        raise InputError("notation.too_long", length=len(value), limit=MAX_TEXT_LENGTH)
    return value


def _character(found: re.Match[str]) -> str:
    code = found[1] or found[2]
    return chr(int(code, 16)) if code else found[0]


class Typed:
    """A user's text and its folded form, whose positions lead back to what was typed."""

    def __init__(self, text: object) -> None:
        self.text = checked_text(text)
        pieces = [(found.span(), fold(_character(found))) for found in _CHARACTER.finditer(self.text)]
        self.folded = "".join(piece for _, piece in pieces)
        self._origins = [span for span, piece in pieces for _ in piece]

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self._origins[start][0], self._origins[end - 1][1]

    def error(self, key: str, start: int, end: int, **arguments: object) -> InputError:
        """An error that quotes `folded[start:end]` as typed, and gives its place with its surroundings."""
        start, end = self.span(start, end)
        before = self.text[max(0, start - CONTEXT_LENGTH) : start]
        found, after = quoted(self.text[start:end]), self.text[end : end + CONTEXT_LENGTH]
        excerpt = (
            ("..." if start > CONTEXT_LENGTH else "")
            + f"{printable(before)}>>{found}<<{printable(after)}"
            + ("..." if end + CONTEXT_LENGTH < len(self.text) else "")
        )
        place = message("notation.place", position=start + 1, excerpt=excerpt)
        return InputError(key, found=found, place=place, **arguments)


_LONGEST_NUMBER = 40
_DIGITS = {**{d: n for n, d in enumerate("零一二三四五六七八九")}, "〇": 0, "两": 2, "兩": 2}
_UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_SUFFIXES = {**_UNITS, "k": 1000, "w": 10**4, "m": 10**6}
NUMERALS = "".join([*_DIGITS, *_UNITS])

_ARABIC = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,2})?) ?([kwm]|[十百千]?[万萬亿億]?)", re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([, '])\d{3}(?:\1\d{3})*(?![\d,' ]*\d)", re.ASCII)
_DOTTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+", re.ASCII)
_ONE, _NONZERO = "[一二三四五六七八九]", "[一二两兩三四五六七八九]"
_BELOW_WAN = f"(?:{_NONZERO}千)?(?:[零〇]?{_NONZERO}百)?(?:[零〇]?{_ONE}?十)?(?:[零〇]?{_NONZERO})?"
_CHINESE = re.compile(f"(?![万萬亿億])(?:{_BELOW_WAN}[亿億])?(?:{_BELOW_WAN}[万萬])?{_BELOW_WAN}")


def parse_number(text: str | float) -> float:
    """Read a number that may have a fraction or a sign."""
    return float(_exact(text))


def parse_count(text: str | float, lowest: int = 0, highest: int = MAX_SEED) -> int:
    """Read a whole number from `lowest` to `highest`."""
    if isinstance(text, str) and _DOTTED_THOUSANDS.fullmatch(plain := fold(checked_text(text)).strip()):
        if plain.count(".") == 1:
            raise InputError("notation.which_number", found=quoted(text), thousands=plain.replace(".", ""))
        text = plain.replace(".", "")
    number = _exact(text)
    if number != number.to_integral_value():
        raise InputError("notation.not_whole", found=quoted(text))
    if not lowest <= number <= highest:
        raise InputError("notation.out_of_range", found=quoted(text), lowest=lowest, highest=highest)
    return int(number)


def _exact(value: object) -> Decimal:
    number = None
    if isinstance(value, str):
        number = _from_text(fold(checked_text(value)).strip().replace("−", "-"))
    elif isinstance(value, Real) and not isinstance(value, bool) and abs(value) < 10**_LONGEST_NUMBER:
        number = Decimal(int(value) if isinstance(value, Integral) else float(value))
    if number is None:
        raise InputError("notation.not_number", found=quoted(value))
    return number


def _from_text(text: str) -> Decimal | None:
    if not 0 < len(text) <= _LONGEST_NUMBER:
        return None
    text = re.sub(r"(?<=\d)_(?=\d)", "", text)
    if grouped := _GROUPED.match(text):
        text = grouped[0].replace(grouped[1], "") + text[grouped.end() :]
    if arabic := _ARABIC.fullmatch(text):
        number = Decimal(arabic[1])
        for suffix in arabic[2]:
            number *= _SUFFIXES[suffix]
        return number
    if all(character in _DIGITS for character in text):  # read out digit by digit: 一零五
        return Decimal("".join(str(_DIGITS[character]) for character in text))
    text = "一" + text if text[0] in "百千" else text
    return Decimal(_from_chinese(text)) if _CHINESE.fullmatch(text) else None


def _from_chinese(text: str) -> int:
    total = section = digit = 0
    for character in text:
        if character in _DIGITS:
            digit = _DIGITS[character]
        elif (unit := _UNITS[character]) < 10**4:
            section, digit = section + (digit or 1) * unit, 0
        else:
            total, section, digit = total + (section + digit) * unit, 0, 0
    if digit and text[-2] in _UNITS:  # in speech the last unit is left out: 一百二 is 120
        digit *= _UNITS[text[-2]] // 10
    return total + section + digit
