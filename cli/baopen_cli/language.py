"""The language of this run. It is chosen before the command line is parsed, so usage errors use it too."""

import os
import sys
from collections.abc import Sequence

from baopen.messages import language_of, text

LOCALE_VARIABLES = ("LC_ALL", "LC_MESSAGES", "LANG")

_current = "en"


def current() -> str:
    return _current


def use(lang: str) -> None:
    global _current
    _current = lang


def say(key: str, /, **arguments: object) -> str:
    """Returns a text of the catalogue in the language of this run."""
    return text(key, _current, **arguments)


def choose(arguments: Sequence[str]) -> str:
    """Returns the language of the last usable `--lang`, wherever it stands, or else of the locale."""
    words = [part for word in arguments for part in (word.split("=", 1) if word[:7] == "--lang=" else [word])]
    asked = [words[at + 1] for at, word in enumerate(words[:-1]) if word == "--lang"]
    return next(filter(None, map(language_of, [*reversed(asked), *_locale_names()])), "en")


def _locale_names() -> list[str]:
    name = next(filter(None, map(os.environ.get, LOCALE_VARIABLES)), "")
    if sys.platform == "win32" and not name:
        import ctypes
        import locale

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    # As in gettext, LANGUAGE lists preferences that come first, except under the C locale.
    preferred = [] if name in ("C", "POSIX") else os.environ.get("LANGUAGE", "").split(":")
    return [*preferred, name]
