"""Seats from text, as the user names them: `me`, `next`, `对家`, `3`."""

import re
from numbers import Integral

from baopen.errors import InputError
from baopen.notation.typed import Typed
from baopen.quoting import quoted

# Printed Chinese may wrap between any two characters, so the words that baopen prints allow a gap.
SEAT_WORDS = (
    r"me|i(?![a-z])|you|我|你|自己|本家",
    r"next(?:\s+seat)?|下\s*家",
    r"opposite(?:\s+seat)?|[对對]\s*[家门門]",
    r"previous(?:\s+seat)?|上\s*家",
)


def parse_seat(text: str | int) -> int:
    """Read a seat as its number. The user is 0, and the others follow in the order of play."""
    word = Typed(text).folded.strip().strip("'\"“”‘’.。") if isinstance(text, str) else ""
    is_number = isinstance(text, Integral) and not isinstance(text, bool)
    for seat, words in enumerate(SEAT_WORDS):
        if re.fullmatch(rf"{words}|(?:seat\s*)?{seat}", word) or (is_number and text == seat):
            return seat
    raise InputError("notation.not_seat", found=quoted(text))
