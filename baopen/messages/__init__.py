"""The message catalogue: every text that a user reads, in each language.

The key `area.name` is the table `[name]` of `area.toml` in this folder, which holds one `str.format`
template for each language. An area is read when it is first needed. `showing` fills the templates.
"""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from baopen.messages.showing import Showing

LANGUAGES = ("en", "zh", "zh-TW")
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
        showing = Showing(lambda key, **given: text(key, lang, **given), arguments, chinese=lang != "en")
        return showing.fill(load_area(area)[name][lang])

    def __str__(self) -> str:
        return self.render()


def _rendered(value: object, lang: str) -> object:
    if isinstance(value, tuple):
        return tuple(_rendered(item, lang) for item in value)
    return value.render(lang) if isinstance(value, Message) else value


def check_language(lang: object) -> None:
    if not isinstance(lang, str) or lang not in LANGUAGES:
        # Both are built on messages.
        from baopen.errors import InputError
        from baopen.quoting import quoted

        raise InputError("values.unknown_language", found=quoted(lang), known=", ".join(LANGUAGES))


def message(key: str, /, **arguments: object) -> Message:
    return Message(key, arguments)


def text(key: str, lang: str, /, **arguments: object) -> str:
    return Message(key, arguments).render(lang)
