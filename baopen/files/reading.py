"""Users' files, or standard input, read within the limits."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any, TextIO, TypeAlias

from baopen.errors import InputError
from baopen.files.decoding import CONTROLS, decode, guess_encoding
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


@contextmanager
def copy_of(source: Source) -> Iterator[IO[bytes]]:
    """A file's bytes, to be read any number of times even if they came by a pipe, and not held in memory."""
    with SpooledTemporaryFile(MEGABYTE) as copy:
        for piece in _pieces(source):
            copy.write(piece)
            if copy.tell() > MAX_FILE_BYTES:
                raise InputError(
                    "files.too_large", file=source_name(source), limit=MAX_FILE_BYTES // MEGABYTE
                )
        copy.seek(0)
        yield copy


@contextmanager
def streamed_text(source: Source) -> Iterator[tuple[TextIO, str]]:
    """A text file of any size, and how it begins. A byte that cannot be decoded spoils only its own place."""
    with _opened(source) as stream:
        beginning = stream.peek(_SNIFFED_BYTES)
        encoding = guess_encoding(beginning, whole=False)
        with io.TextIOWrapper(stream, encoding, errors="replace") as text:
            yield text, beginning.decode(encoding, "ignore")


def numbered_lines(text: TextIO, name: Message | str) -> Iterator[tuple[int, str]]:
    for number, ended in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), 1):
        line = ended.removesuffix("\n")
        if len(line) > MAX_LINE_LENGTH:
            raise InputError("files.long_line", file=name, line=number, limit=MAX_LINE_LENGTH)
        # Joined files have a byte-order mark at each joint, and DOS ended a file with Ctrl-Z.
        yield number, line.lstrip("\ufeff").removesuffix("\x1a")


def checked_lines(text: TextIO, name: Message | str) -> Iterator[tuple[int, str]]:
    """`numbered_lines` of a streamed text, refusing it where it turns out not to be one."""
    for number, line in numbered_lines(text, name):
        if CONTROLS.search(line):
            raise InputError("files.not_text", file=name)
        if "\N{REPLACEMENT CHARACTER}" in line.partition("#")[0]:
            raise InputError("files.bad_encoding", file=name, line=number)
        yield number, line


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


def _pieces(source: Source) -> Iterator[bytes]:
    with _opened(source) as stream:
        yield from iter(lambda: stream.read(_SNIFFED_BYTES), b"")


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
