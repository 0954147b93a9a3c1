"""Users' files, or standard input, read within the limits."""

import errno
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
from baopen.files.decoding import SAMPLE_BYTES, as_text, check_line, decode
from baopen.limits import MAX_FILE_BYTES, MAX_LINE_LENGTH, MAX_NESTING, MEGABYTE
from baopen.messages import Message, message
from baopen.quoting import printable

Source: TypeAlias = str | os.PathLike[str]
STDIN = "-"
_STRING_OR_COMMENT = re.compile(r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|#.*""")
_ERRNO_KEYS = {
    errno.ENOENT: "files.missing",
    errno.ENOTDIR: "files.not_folder",
    errno.EEXIST: "files.not_folder",
    errno.EISDIR: "files.is_folder",
    errno.EACCES: "files.denied",
    errno.EPERM: "files.denied",
    errno.EROFS: "files.denied",
    errno.ENOSPC: "files.disk_full",
    errno.EDQUOT: "files.disk_full",
    errno.EBUSY: "files.in_use",
    errno.ENAMETOOLONG: "files.bad_name",
}
# Python folds these into EACCES, EINVAL and ENOENT, which say less.
_WINDOWS_KEYS = {32: "files.in_use", 33: "files.in_use", 123: "files.bad_name", 206: "files.bad_name"}


def source_name(source: Source) -> Message | str:
    """Returns what messages call a file."""
    return message("files.stdin") if os.fspath(source) == STDIN else printable(os.fspath(source))


def read_bytes(source: Source, limit: int = MAX_FILE_BYTES) -> bytes:
    return b"".join(_pieces(source, limit))


def read_text(source: Source, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(source, limit), source_name(source))


@contextmanager
def copy_of(source: Source) -> Iterator[IO[bytes]]:
    """Copies a file to a temporary one, which can be read again even if the file was a pipe."""
    with SpooledTemporaryFile(MEGABYTE) as copy:
        for piece in _pieces(source, MAX_FILE_BYTES):
            copy.write(piece)
        copy.seek(0)
        yield copy


@contextmanager
def streamed_text(source: Source) -> Iterator[tuple[TextIO, str]]:
    """Opens a text file of any size, and also gives how it begins."""
    with _opened(source) as stream:
        sample = stream.peek(SAMPLE_BYTES)
        with as_text(stream, sample) as text:
            yield text, sample.decode(text.encoding, "ignore")


def checked_lines(text: TextIO, name: Message | str) -> Iterator[tuple[int, str]]:
    """Yields each line with its number, and refuses one that is too long or is not text."""
    for number, ended in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), 1):
        line = ended.removesuffix("\n")
        check_line(line, number, name)
        if len(line) > MAX_LINE_LENGTH:
            raise InputError("files.long_line", file=name, line=number, limit=MAX_LINE_LENGTH)
        # Joined files have a byte-order mark at each joint, and DOS ended a file with Ctrl-Z.
        yield number, line.lstrip("\ufeff").removesuffix("\x1a")


def check_nesting(text: str) -> None:
    """Refuses brackets or dotted keys so deep that a JSON or TOML parser would run out of stack or time."""
    structure = _STRING_OR_COMMENT.sub("", text)
    if any(key.count(".") > MAX_NESTING for key in re.split(r"[=,\n]", structure)):
        raise InputError("files.too_deep", limit=MAX_NESTING)
    depth = 0
    for bracket in re.finditer(r"[\[\]{}]", structure):
        depth = depth + 1 if bracket[0] in "[{" else max(0, depth - 1)
        if depth > MAX_NESTING:
            raise InputError("files.too_deep", limit=MAX_NESTING)


def _pieces(source: Source, limit: int) -> Iterator[bytes]:
    size = 0
    with _opened(source) as stream:
        while piece := stream.read(MEGABYTE):
            size += len(piece)
            if size > limit:
                raise InputError("files.too_large", file=source_name(source), limit=limit // MEGABYTE)
            yield piece


@contextmanager
def _opened(source: Source) -> Iterator["io.BufferedReader[Any]"]:
    try:
        try:
            raw = _StandardInput() if os.fspath(source) == STDIN else io.FileIO(Path(source).expanduser())
        except (ValueError, RuntimeError):  # a null character, or ~ of an unknown user
            raise FileNotFoundError from None
        with io.BufferedReader(raw, SAMPLE_BYTES) as stream:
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


def reason(error: OSError) -> Message | str:
    """Puts the operating system's refusal into the user's language."""
    number = errno.ENOENT if isinstance(error, FileNotFoundError) else error.errno
    key = _WINDOWS_KEYS.get(getattr(error, "winerror", 0)) or _ERRNO_KEYS.get(number or 0)
    return message(key) if key else error.strerror or printable(str(error)) or type(error).__name__
