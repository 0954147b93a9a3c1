"""Text as it was typed: folded for matching, with errors that point at the place."""

import re
import unicodedata

from baopen.errors import InputError
from baopen.limits import MAX_TEXT_LENGTH
from baopen.messages import Message, message
from baopen.quoting import printable, quoted

CONTEXT_LENGTH = 20
# Emoji selectors, zero-width and direction marks, and byte-order marks come along with pasted text.
_INVISIBLE = re.compile("[\ufe0e\ufe0f\ufeff\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069]")
# A console that lacks a character prints its code, which may be pasted back.
_CHARACTER = re.compile(r"\\u([0-9a-f]{4})|\\x(a0)|.", re.DOTALL)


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

    def place(self, start: int, end: int) -> Message:
        """Where `folded[start:end]` stands, with its surroundings."""
        start, end = self.span(start, end)
        before = self.text[max(0, start - CONTEXT_LENGTH) : start]
        after = self.text[end : end + CONTEXT_LENGTH]
        excerpt = (
            ("..." if start > CONTEXT_LENGTH else "")
            + f"{printable(before)}>>{quoted(self.text[start:end])}<<{printable(after)}"
            + ("..." if end + CONTEXT_LENGTH < len(self.text) else "")
        )
        return message("notation.place", position=start + 1, excerpt=excerpt)

    def error(self, key: str, start: int, end: int, **arguments: object) -> InputError:
        found = quoted(self.text[slice(*self.span(start, end))])
        return InputError(key, found=found, place=self.place(start, end), **arguments)
