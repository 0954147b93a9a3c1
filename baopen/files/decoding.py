"""Bytes as text, in the encodings that Notepad, Excel and editors save."""

import codecs
import io
import re
from typing import IO, TextIO

from baopen.errors import InputError
from baopen.messages import Message

SAMPLE_BYTES = 1 << 16  # at the start of a file, from which its encoding is judged
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5", "cp1252")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")
_UNDECODED = "\uffff"  # Unlike U+FFFD, it is no character, so no sound text holds it.

codecs.register_error("baopen-mark", lambda error: (_UNDECODED, error.end))


def as_text(stream: IO[bytes], sample: bytes) -> TextIO:
    """Decodes a stream that begins with `sample`. Bad bytes are marked for `check_line` to find."""
    import chardet

    found = chardet.detect(
        sample, include_encodings=_ENCODINGS, no_match_encoding="utf-8", compat_names=False
    )
    encoding = "utf-8" if found["encoding"] in (None, "ascii") else found["encoding"]
    if encoding in ("utf-16-le", "utf-16-be"):  # chardet takes a list of cards for byte-swapped Chinese.
        encoding = "utf-16-be" if sample[::2].count(0) > sample[1::2].count(0) else "utf-16-le"
    return io.TextIOWrapper(stream, encoding, errors="baopen-mark")


def decode(data: bytes, name: Message | str) -> str:
    """Returns the text of a whole file, with its line ends made `\\n`."""
    text = as_text(io.BytesIO(data), data[:SAMPLE_BYTES]).read()
    for number, line in enumerate(text.split("\n"), 1):
        check_line(line, number, name)
    return text.lstrip("\ufeff").removesuffix("\x1a")


def check_line(line: str, number: int, name: Message | str) -> None:
    """Refuses binary data, and bytes outside a comment that could not be decoded."""
    if _CONTROLS.search(line):
        raise InputError("files.not_text", file=name)
    if _UNDECODED in line.partition("#")[0]:
        raise InputError("files.bad_encoding", file=name, line=number)
