"""Bids and auctions from text: `85 pass 90`, `85,不叫,90`, `85p90`."""

import re
from collections.abc import Iterable, Mapping
from typing import Final, Literal, TypeAlias

from baopen.errors import InputError
from baopen.notation.numbers import NUMERALS, parse_count
from baopen.notation.typed import Typed, checked_text, fold
from baopen.quoting import quoted
from baopen.rules import BID_STEP, BIDS, HIGHEST_BID, LOWEST_BID

PASS: Final = "pass"
Call: TypeAlias = int | Literal["pass"]

_PASS = "passe[sd]|pass|no ?bid|p|不[叫要包抢搶]了?|不加了?|放[弃棄]|[过過]牌?"
_BID = rf"(?:(?:bids?|叫分?|包) ?)?(?P<number>\d+(?:\.0+(?!\d))?|[{NUMERALS}]+)(?: ?(?:分|points|pts))?"
_GAP = r"[\s,;.、。/|>→\-–—()\[\]'\"‘’“”]+"
_WORD = re.compile(rf"(?P<bid>{_BID})|(?P<passes>(?:{_PASS})+(?![a-z]))|{_GAP}")
_UNKNOWN = re.compile(r"[^\s\d,;、]+|.", re.DOTALL)


def parse_bid(text: str | int) -> int:
    """Read a bid (`100`, `100分`, `一百`), which must be on the scale."""
    worded = re.fullmatch(_BID, fold(checked_text(text)).strip()) if isinstance(text, str) else None
    try:
        bid = parse_count(worded["number"] if worded else text)
    except InputError:
        bid = None
    if bid is None or bid not in BIDS:
        raise InputError(
            "notation.not_bid", found=quoted(text), lowest=LOWEST_BID, highest=HIGHEST_BID, step=BID_STEP
        )
    return bid


def parse_call(text: str | int) -> Call:
    """Read one bid or pass."""
    if isinstance(text, str) and re.fullmatch(_PASS, fold(checked_text(text)).strip()):
        return PASS
    return parse_bid(text)


def parse_calls(text: str | int | Iterable[str | int]) -> tuple[Call, ...]:
    """Read calls in order. `baopen.game.auction.Auction` checks that they make an auction."""
    if isinstance(text, str):
        return _from_text(Typed(text))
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


def _from_text(typed: Typed) -> tuple[Call, ...]:
    calls: list[Call] = []
    start = 0
    while start < len(typed.folded):
        word = _WORD.match(typed.folded, start)
        if not word:
            raise typed.error("notation.unknown_call", *next(_UNKNOWN.finditer(typed.folded, start)).span())
        if word["passes"]:
            calls.extend(PASS for _ in re.finditer(_PASS, word[0]))
        elif word["bid"]:
            try:
                calls.append(parse_bid(word["number"]))
            except InputError as error:
                raise typed.error("notation.at_place", *word.span(), problem=error.message) from None
        start = word.end()
    return tuple(calls)
