"""The message catalogue: every text that a user reads, in each language.

The key `area.name` is the table `[name]` of `area.toml` in this folder, which holds one `str.format`
template for each language. An area is read when it is first needed. `showing.py` fills the templates.
"""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache, partial
from pathlib import Path
from typing import Any

from baopen.messages.showing import Filler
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
        arguments = {label: _rendered(value, lang) for label, value in self.arguments.items()}
        filler = Filler(lambda key, **given: text(key, lang, **given), arguments, chinese=lang != "en")
        return filler.fill(load_area(area)[name][lang])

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


def _rendered(value: object, lang: str) -> object:
    if isinstance(value, tuple):
        return tuple(_rendered(item, lang) for item in value)
    return value.render(lang) if isinstance(value, Message) else value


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
