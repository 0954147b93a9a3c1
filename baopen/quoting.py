"""Users' values, made fit to stand in a message."""

import reprlib

QUOTED_LENGTH = 60


def printable(text: str) -> str:
    """`text` on one line, with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def quoted(value: object) -> str:
    """Any value, short and safe enough to stand in a message."""
    if isinstance(value, int) and value.bit_length() > 4 * QUOTED_LENGTH:
        return "..."
    text = value if isinstance(value, str) else reprlib.repr(value)
    return printable(text[:QUOTED_LENGTH]) + ("..." if len(text) > QUOTED_LENGTH else "")
