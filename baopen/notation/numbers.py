"""Numbers from text: 1000000, 1e6, 1_000_000, 1,000,000, 1M, 100万, 一百万."""

import re
from decimal import Decimal
from numbers import Integral, Real

from baopen.errors import InputError
from baopen.limits import MAX_SEED
from baopen.notation.typed import checked_text, fold
from baopen.quoting import quoted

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
