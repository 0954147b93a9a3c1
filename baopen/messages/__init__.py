"""The message catalogue: every text that a user reads, in each language.

The key `area.name` is the table `[name]` of `area.toml` in this folder, which holds one `str.format`
template for each language. An area is read when it is first needed.

Callers pass canonical cards and seat numbers, which programs can rely on; only the rendered text differs.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from string import Formatter
from typing import Any

from baopen.quoting import QUOTED_LENGTH, quoted

LANGUAGES = ("en", "zh", "zh-TW")
TRADITIONAL_MARKS = frozenset({"tw", "hk", "mo", "hant"})
FOLDER = Path(__file__).parent


@cache
def load_area(area: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((FOLDER / f"{area}.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Message:
    """A text that is not yet in any language. Its arguments may be messages themselves."""

    key: str
    arguments: Mapping[str, object] = field(default_factory=dict)

    def render(self, lang: str = "en") -> str:
        check_language(lang)
        area, _, name = self.key.partition(".")
        return _Filler(lang, self.arguments).fill(load_area(area)[name][lang])

    def __str__(self) -> str:
        return self.render()


class BaopenError(Exception):
    """A failure with a message for the user."""

    def __init__(self, key: str, /, **arguments: object) -> None:
        super().__init__(key)
        self.key = key
        self.arguments = arguments

    @property
    def message(self) -> Message:
        return Message(self.key, self.arguments)

    def __str__(self) -> str:
        return self.message.render()

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), self.key, **self.arguments), ()


class InputError(BaopenError, ValueError):
    """Something that the user gave cannot be used."""


def check_language(lang: object) -> None:
    if not isinstance(lang, str) or lang not in LANGUAGES:
        raise InputError("values.unknown_language", found=quoted(lang), known=", ".join(LANGUAGES))


def language_of(tag: str) -> str | None:
    """Returns our language, if any, for a tag or locale such as `zh-tw`, `zh_CN.GBK` or `en_GB`."""
    first, *marks = tag.strip().lower().partition(".")[0].replace("_", "-").split("-")
    if first == "zh":
        return "zh-TW" if "hans" not in marks and TRADITIONAL_MARKS.intersection(marks) else "zh"
    return "en" if first == "en" else None


def message(key: str, /, **arguments: object) -> Message:
    return Message(key, arguments)


def text(key: str, lang: str, /, **arguments: object) -> str:
    return Message(key, arguments).render(lang)


def suggestion(word: str, known: Iterable[str]) -> Message | str:
    """Returns a "did you mean" sentence if one of `known` is close to `word`, or else an empty string."""
    near = get_close_matches(word[:QUOTED_LENGTH], list(known), n=1)
    return message("notation.did_you_mean", name=near[0]) if near else ""


_CARD_ARGUMENTS = ("card", "cards", "lead", "missing", "extra")
_CANONICAL = re.compile(r"(?:(?:[SHCD][2-9TJQKAx]|[BL]J)(?: |$))+")
_SYMBOLS = {"S": "♠", "H": "♥", "C": "♣", "D": "♦"}
_SEATS = ("auction.me", "auction.next", "auction.opposite", "auction.previous")


@dataclass
class _Filler(Formatter):
    """Fills a template as `str.format` does, with more formats.

    `{cards:suits}` counts each suit, `{calls:calls}` translates the passes, and `{seat:role}` names a seat
    relative to the argument `declarer`, or else relative to the user. A tuple becomes a list in words. In
    Chinese, the arguments that hold cards become 大王 and ♠A. `{play:pips}` shows cards as ♠A A ♥9 in any
    language, and `{rate:chance}` a percentage that is not rounded to 0 or 100.
    """

    lang: str
    arguments: Mapping[str, object]

    def say(self, key: str, /, **arguments: object) -> str:
        return text(key, self.lang, **arguments)

    def fill(self, template: str) -> str:
        return "".join(
            literal if label is None else literal + self._show(label, self.arguments[label], spec or "")
            for literal, label, spec, _ in self.parse(template)
        )

    def _show(self, label: str, value: object, spec: str) -> str:
        if isinstance(value, Message):
            value = value.render(self.lang)
        if spec == "suits":
            counts = Counter(card[0] for card in str(value).split())
            suits = {suit: counts[suit] for suit in _SYMBOLS}
            return self.say("cards.in_each_suit", jokers=counts["B"] + counts["L"], **suits)
        if spec == "pips":
            return self._pips(str(value).split())
        if spec == "chance":
            return _chance(float(str(value)))
        if spec == "calls":
            return str(value).replace("pass", self.say("auction.pass"))
        if spec == "role":
            return self._seat(int(str(value)))
        if isinstance(value, tuple):
            return self.say("answers.comma").join(self._show("", item, "") for item in value)
        if self.lang != "en" and label in _CARD_ARGUMENTS and _CANONICAL.fullmatch(str(value)):
            return " ".join(map(self._card, str(value).split()))
        return format(value, spec)

    def _card(self, card: str) -> str:
        if card[0] in _SYMBOLS:
            return _SYMBOLS[card[0]] + card[1].replace("T", "10")
        return self.say(f"cards.joker_{card}")

    def _pips(self, cards: list[str]) -> str:
        """Marks a suit once for a run of its cards, but on every 2, as the 2s are trumps."""
        shown = ""
        for before, card in pairwise(["--", *cards]):
            goes_on = card[0] == before[0] and card[0] in _SYMBOLS and "2" not in (card[1], before[1])
            shown += "\N{NO-BREAK SPACE}" + self._card(card)[1:] if goes_on else " " + self._card(card)
        return shown.lstrip()

    def _seat(self, seat: int) -> str:
        declarer = self.arguments.get("declarer")
        if not isinstance(declarer, int):
            return self.say(_SEATS[seat])
        if seat == declarer:
            return self.say("play.declarer")
        return self.say("play.from_declarer", seat=self.say(_SEATS[seat - declarer]))


def _chance(rate: float) -> str:
    if rate in (0, 1) or 0.1 <= rate <= 0.99:
        return f"{rate:.0%}"
    return f"{min(max(rate, 0.001), 0.999):.1%}".replace(".0%", "%")
