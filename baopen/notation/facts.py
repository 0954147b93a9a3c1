"""Facts about unseen cards, from text: `next: BJ BJ`, `对家: 没有红桃`, `any: jokers>=3`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from baopen.cards import HAND_SIZE, SEATS, Cards
from baopen.errors import InputError, or_none
from baopen.limits import MAX_FACTS
from baopen.messages import load_area, suggestion
from baopen.notation.cards import parse_cards, parse_suit
from baopen.notation.grammar import Kind, tokenize
from baopen.notation.plays import SEAT_WORDS
from baopen.notation.typed import NUMERALS, Typed, checked_text, fold, parse_count
from baopen.quoting import quoted

KITTY, ANY = SEATS, SEATS + 1  # as holders. ANY is at least one of the three seats other than the user's.
TRUMPS = "trumps"
HOLDERS = ("me", "next", "opposite", "previous", "kitty", "any")

_HOLDER_WORDS = (
    *(rf"{words}|(?:seat\s*)?{seat}(?=\s*:)" for seat, words in enumerate(SEAT_WORDS)),
    r"(?:the\s+)?(?:kitty|bury)|底牌|埋底",
    r"any(?:one|body|\s+seat)?|some(?:one|body)|有人|有一家|任[意何]?一家|[别別]家",
)
_HOLDER = re.compile(
    rf"\s*(?:{'|'.join(f'({words})' for words in _HOLDER_WORDS)})(?![a-z])(?:手?[里裡上])?\s*:?"
    r"\s*(?:(?:has|holds|is)\b|有)?\s*"
)
_NONE = r"void(?:\s+in)?\b|none\b|no\b|[没沒]有?|[无無]|[缺绝絕][门門]?"
_LACKS = re.compile(rf"(?:{_NONE})\s*(?P<what>.+)|(?P<suit>.+?)[\s:]*(?:{_NONE}|[-–—])")
# How a length may stand to the number given: the least and the most that it may be above that.
UNBOUNDED = 999
_COMPARISONS = {
    r">=|≥|at\s+least|至少有?|最少有?": (0, UNBOUNDED),
    r"<=|≤|at\s+most|最多有?|至多有?": (-UNBOUNDED, 0),
    r">": (1, UNBOUNDED),
    r"<": (-UNBOUNDED, -1),
    r"==?|exactly|正好有?|只?有": (0, 0),
}
_COMPARISON = "|".join(_COMPARISONS)
_NUMBER = rf"(?P<number>\d+|[{NUMERALS}]+)"
_LENGTHS = (
    rf"(?P<suit>.+?)\s*(?P<comparison>{_COMPARISON})\s*{_NUMBER}\s*[张張]?",
    rf"(?P<comparison>{_COMPARISON})?\s*{_NUMBER}(?:\s*[张張]|\s+(?=[a-z]{{4}}s\b|[a-z]{{5,}}))\s*(?P<suit>.+)",
    rf"(?P<suit>.+?)\s*{_NUMBER}\s*[张張]",
)
_COUNTS = (
    rf"(?P<feature>.+?)\s*(?P<comparison>{_COMPARISON})\s*{_NUMBER}\s*[张張个個门門]?",
    rf"(?P<comparison>{_COMPARISON})?\s*{_NUMBER}(?:\s*[个個]\s*|\s+(?=[a-z]{{4}}))(?P<feature>.+)",
    r"(?:no\s+(?=[a-z]{4})|[没沒]有?(?=王|[对對]子|拖拉))(?P<feature>.+)",
)
_TRUMP_WORDS = re.compile(r"trumps?|主牌?|[将將]牌")


@dataclass(frozen=True)
class Holds:
    """A seat, or the KITTY, has at least these cards."""

    holder: int
    cards: Cards
    typed: str = field(default="", compare=False, repr=False)

    def __str__(self) -> str:
        return f"{HOLDERS[self.holder]}: {self.cards}"


@dataclass(frozen=True)
class Lacks:
    """It has none of these cards; or, of one that is named twice, not the pair."""

    holder: int
    cards: Cards
    typed: str = field(default="", compare=False, repr=False)

    def __str__(self) -> str:
        return f"{HOLDERS[self.holder]}: no {self.cards}"


@dataclass(frozen=True)
class Length:
    """It has from `fewest` to `most` cards of a suit, or of TRUMPS. One of the two is open, or they meet."""

    holder: int
    suit: str
    fewest: int
    most: int
    typed: str = field(default="", compare=False, repr=False)

    def __str__(self) -> str:
        if self.most == 0:
            return f"{HOLDERS[self.holder]}: no {self.suit}"
        return f"{HOLDERS[self.holder]}: {self.suit}{_bound(self.fewest, self.most)}"


@dataclass(frozen=True)
class Counts:
    """It has from `fewest` to `most` of a feature, such as "jokers". `most` may be UNBOUNDED."""

    holder: int
    feature: str
    fewest: int
    most: int
    typed: str = field(default="", compare=False, repr=False)

    def __str__(self) -> str:
        return f"{HOLDERS[self.holder]}: {self.feature}{_bound(self.fewest, self.most)}"


def _bound(fewest: int, most: int) -> str:
    return f"={most}" if fewest == most else f">={fewest}" if fewest else f"<={most}"


Fact: TypeAlias = Holds | Lacks | Length | Counts
Given: TypeAlias = str | Iterable[str | Fact] | None


def parse_facts(given: Given) -> tuple[Fact, ...]:
    """Read facts, each once. In one text, a semicolon or a line break ends a fact."""
    if given is None:
        return ()
    entries = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    facts: dict[Fact, None] = {}
    for entry in entries:
        facts |= dict.fromkeys([entry] if isinstance(entry, Fact) else _facts_in(checked_text(entry)))
        if len(facts) > MAX_FACTS:
            raise InputError("given.too_many", most=MAX_FACTS)
    return tuple(facts)


def _facts_in(text: str) -> Iterator[Fact]:
    parts = [part.strip() for part in re.split("[;；\n]", text) if part.strip()]
    for part in parts or [text]:
        try:
            yield _fact(part)
        except InputError as error:
            raise InputError("given.in_fact", fact=quoted(part), problem=error.message) from None


def _fact(text: str) -> Fact:
    typed = Typed(text)
    named = _HOLDER.match(typed.folded)
    if not named or not named.lastindex:
        raise InputError("given.no_holder")
    holder, start = named.lastindex - 1, named.end()
    claim = typed.folded[start:].rstrip(" .。")
    if not claim:
        raise InputError("given.no_claim")
    for pattern in _LENGTHS:
        if (found := re.fullmatch(pattern, claim)) and (suit := _suit(found["suit"])):
            bounds = _bounds(found.groupdict().get("comparison") or "=", found["number"])
            return Length(holder, suit, *bounds, text)
    lacks = _LACKS.fullmatch(claim)
    if lacks and (suit := _suit(lacks["what"] or lacks["suit"])):
        return Length(holder, suit, 0, 0, text)
    for pattern in _COUNTS:
        if (found := re.fullmatch(pattern, claim)) and (feature := _feature(found["feature"])):
            parts = found.groupdict()
            bounds = _bounds(parts.get("comparison") or "=", parts.get("number", "0"), UNBOUNDED)
            return Counts(holder, feature, *bounds, text)
    if word := re.match(r"([a-z_]{3,})\s*[<>≤≥=]", claim):
        hint = suggestion(word[1], _features().values())
        raise InputError("given.no_such_feature", name=quoted(word[1]), hint=hint)
    if re.search("[<>≤≥]", claim):
        raise InputError("given.bad_length")
    if lacks and lacks["what"]:
        return Lacks(holder, _cards(typed, start + lacks.start("what")), text)
    return Holds(holder, _cards(typed, start), text)


def _suit(word: str) -> str | None:
    return TRUMPS if _TRUMP_WORDS.fullmatch(word.strip()) else or_none(parse_suit, word)


def _features() -> dict[str, str]:
    """The features by their names, and by their labels in each language."""
    words = load_area("findings")
    features = [name.removeprefix("one_") for name in words if name.startswith("one_")]
    features = [name for name in features if name in words and name not in ("more", "extra_length")]
    return {fold(word).replace(" ", "_"): name for name in features for word in (name, *words[name].values())}


def _feature(word: str) -> str | None:
    name = re.sub(r"[\s-]+", "_", word.strip())
    return _features().get(name) or _features().get(name + "s")


def _bounds(comparison: str, number: str, highest: int = HAND_SIZE) -> tuple[int, int]:
    length = parse_count(number, highest=highest)
    low, high = next(span for words, span in _COMPARISONS.items() if re.fullmatch(words, comparison))
    fewest, most = max(0, length + low), min(highest, length + high)
    if fewest > most:
        raise InputError("given.bad_length")
    return fewest, most


def _cards(typed: Typed, start: int) -> Cards:
    text = typed.text[typed.span(start, start + 1)[0] :]
    cards = parse_cards(text)
    # In a hand a void says nothing, so `parse_cards` passes over it; here it would be a fact lost.
    if not cards or any(token.kind is Kind.VOID for token in tokenize(Typed(text))):
        raise InputError("given.one_at_a_time")
    return cards
