"""Users' files, or standard input, read within the limits."""

import io
import itertools
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from baopen.errors import InputError
from baopen.files.decoding import decode, guess_encoding
from baopen.files.reasons import reason
from baopen.limits import MAX_FILE_BYTES, MAX_LINE_LENGTH, MAX_NESTING, MEGABYTE
from baopen.messages import Message, message
from baopen.quoting import printable

Source: TypeAlias = str | os.PathLike[str]
STDIN = "-"
_SNIFFED_BYTES = 1 << 16
_STRING_OR_COMMENT = re.compile(r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|#.*""")


def source_name(source: Source) -> Message | str:
    """What messages call a file."""
    return message("files.stdin") if os.fspath(source) == STDIN else printable(os.fspath(source))


def read_bytes(source: Source, limit: int = MAX_FILE_BYTES) -> bytes:
    with _opened(source) as stream:
        data = stream.read(limit + 1)
    if len(data) > limit:
        raise InputError("files.too_large", file=source_name(source), limit=limit // MEGABYTE)
    return data


def read_text(source: Source, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(source, limit), source_name(source))


def read_lines(source: Source) -> Iterator[tuple[int, str]]:
    """The numbered lines of a text file of any size. A byte that cannot be decoded spoils only its line."""
    with _opened(source) as stream:
        encoding = guess_encoding(stream.peek(_SNIFFED_BYTES), whole=False)
        text = io.TextIOWrapper(stream, encoding, errors="replace")
        for number in itertools.count(1):
            line = text.readline(MAX_LINE_LENGTH + 1)
            if not line:
                return
            check_line_length(line, number, source_name(source))
            yield number, line.rstrip("\n").lstrip("\ufeff")  # joined files have a mark at each joint


def check_line_length(line: str, number: int, name: Message | str) -> None:
    if len(line.rstrip("\n")) > MAX_LINE_LENGTH:
        raise InputError("files.long_line", file=name, line=number, limit=MAX_LINE_LENGTH)


def check_nesting(text: str) -> None:
    """Refuse brackets or dotted keys so deep that a JSON or TOML parser would run out of stack or time."""
    structure = _STRING_OR_COMMENT.sub("", text)
    if any(key.count(".") > MAX_NESTING for key in re.split(r"[=,\n]", structure)):
        raise InputError("files.too_deep", limit=MAX_NESTING)
    depth = 0
    for bracket in re.finditer(r"[\[\]{}]", structure):
        depth = depth + 1 if bracket[0] in "[{" else max(0, depth - 1)
        if depth > MAX_NESTING:
            raise InputError("files.too_deep", limit=MAX_NESTING)


@contextmanager
def _opened(source: Source) -> Iterator["io.BufferedReader[Any]"]:
    try:
        try:
            raw = _StandardInput() if os.fspath(source) == STDIN else io.FileIO(Path(source).expanduser())
        except (ValueError, RuntimeError):  # a null character, or ~ of an unknown user
            raise FileNotFoundError from None
        with io.BufferedReader(raw, _SNIFFED_BYTES) as stream:
            yield stream
    except OSError as error:
        raise InputError("files.unreadable", file=source_name(source), reason=reason(error)) from None


class _StandardInput(io.RawIOBase):
    """Standard input as a stream that can be closed without closing the real one."""

    ended = False  # a terminal would wait for more if it were asked again

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = sys.stdin.buffer.read(len(buffer)) if sys.stdin and not self.ended else b""
        self.ended = len(data) < len(buffer)
        buffer[: len(data)] = data
        return len(data)
