"""Users' files, or standard input, read within the limits and in the encodings that editors save."""

import codecs
import errno
import io
import os
import re
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any, TextIO, TypeAlias

from baopen.errors import InputError
from baopen.limits import (
    MAX_ARCHIVE_MEMBERS,
    MAX_FILE_BYTES,
    MAX_LINE_LENGTH,
    MAX_NESTING,
    MAX_UNPACKED_BYTES,
    MEGABYTE,
)
from baopen.messages import Message, message
from baopen.quoting import printable

SAMPLE_BYTES = 1 << 16  # at the start of a file, from which its encoding is judged
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le")
_OTHER_ENCODINGS = {"en": ("gb18030", "big5", "cp1252"), "zh": ("gb18030",), "zh-TW": ("big5",)}
_USUAL_NAMES = {"gb18": "GBK", "big5": "Big5", "cp12": "Windows-1252"}
_users_language = "en"
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")
_UNDECODED = "\uffff"  # Unlike U+FFFD, it is no character, so no sound text holds it.

codecs.register_error("baopen-mark", lambda error: (_UNDECODED, error.end))


def use_language(lang: str) -> None:
    """Sets the user's language, for the files that are read without naming one."""
    global _users_language
    _users_language = lang


def encoding_of(sample: bytes, lang: str | None = None) -> str:
    """A few Chinese characters fit both GBK and Big5, so the user's language rules one of them out."""
    import chardet

    possible = (*_UNICODE, *_OTHER_ENCODINGS[lang or _users_language])
    found = chardet.detect(sample, include_encodings=possible, no_match_encoding="utf-8", compat_names=False)
    return "utf-8" if found["encoding"] in (None, "ascii") else str(found["encoding"])


def name_as_read(name: Message | str, encoding: str) -> Message | str:
    """What errors call a file. Any encoding but UTF-8 is named too, since a wrong guess may be the cause."""
    if encoding.startswith("utf-8"):
        return name
    usual_name = _USUAL_NAMES.get(encoding[:4].lower(), encoding.upper())
    return message("files.read_as", file=name, encoding=usual_name)


def as_text(stream: IO[bytes], encoding: str) -> TextIO:
    """Bad bytes are marked for `check_line` to find."""
    return io.TextIOWrapper(stream, encoding, errors="baopen-mark")


def decode(data: bytes, name: Message | str, lang: str | None = None) -> tuple[str, Message | str]:
    """The text of a whole file, with its line ends made `\\n`, and its `name_as_read`."""
    encoding = encoding_of(data[:SAMPLE_BYTES], lang)
    text, name = as_text(io.BytesIO(data), encoding).read(), name_as_read(name, encoding)
    for number, line in enumerate(text.split("\n"), 1):
        check_line(line, number, name)
    return text.lstrip("\ufeff").removesuffix("\x1a"), name


def check_line(line: str, number: int, name: Message | str) -> None:
    """Refuses binary data, and bytes outside a comment that could not be decoded."""
    if _CONTROLS.search(line):
        raise InputError("files.not_text", file=name)
    if _UNDECODED in line.partition("#")[0]:
        raise InputError("files.bad_encoding", file=name, line=number)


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


@contextmanager
def copy_of(source: Source) -> Iterator[IO[bytes]]:
    """Copies a file to a temporary one, which can be read again even if the file was a pipe."""
    with SpooledTemporaryFile(MEGABYTE) as copy:
        for piece in _pieces(source, MAX_FILE_BYTES):
            copy.write(piece)
        copy.seek(0)
        yield copy


@contextmanager
def streamed_text(source: Source) -> Iterator[tuple[TextIO, str, Message | str]]:
    """Opens a text file of any size, and also gives how it begins, and its `name_as_read`."""
    with _opened(source) as stream:
        sample = stream.peek(SAMPLE_BYTES)
        with as_text(stream, encoding := encoding_of(sample)) as text:
            yield text, sample.decode(encoding, "ignore"), name_as_read(source_name(source), encoding)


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
    if sum(map(text.count, ".[{")) <= MAX_NESTING:
        return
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


def check_archive(data: bytes | IO[bytes], name: Message | str, limit: int = MAX_UNPACKED_BYTES) -> None:
    """Refuses `data` unless it is a sound zip file that unpacks to at most `limit` bytes."""
    stream = io.BytesIO(data) if isinstance(data, bytes) else data
    with reporting_damage(name), zipfile.ZipFile(stream) as archive:
        members = archive.infolist()
        if len(members) > MAX_ARCHIVE_MEMBERS or sum(member.file_size for member in members) > limit:
            raise InputError("files.unpacks_too_large", file=name, limit=limit // MEGABYTE)
        for member in members:
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile  # the other methods cannot be unpacked a bounded piece at a time
            with archive.open(member) as unpacked:
                while unpacked.read(MEGABYTE):  # One that understates its size fails its checksum cheaply.
                    pass


@contextmanager
def reporting_damage(name: Message | str) -> Iterator[None]:
    """Reports as damage any of the dozen errors that zipfile, zlib, struct, expat or a codec raise."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise  # the machine's trouble, as running out of memory is
        raise InputError("files.damaged", file=name) from None
