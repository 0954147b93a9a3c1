"""Files written whole or not at all, to destinations checked before the work begins."""

import errno
import io
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from baopen.errors import BaopenError, InputError
from baopen.files.reading import STDIN, Source
from baopen.files.reasons import reason
from baopen.quoting import printable

_FAILING_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


def check_destination(path: Source, inputs: Iterable[Source | None] = ()) -> Path:
    """Make sure now that `path` can be written later, and that it is none of the `inputs`."""
    if os.fspath(path) == STDIN:
        raise InputError("files.dash_as_output")
    with _reporting(path):
        target = _target(path)
        if any(source is not None and _same_file(target, source) for source in inputs):
            raise InputError("files.is_input", file=printable(os.fspath(path)))
        if not _is_device(target):
            _probe(target.parent)
    return Path(path).expanduser()


def check_folder(path: Source) -> Path:
    """Make the folder `path` if need be, and make sure that files can be written in it."""
    with _reporting(path):
        folder = Path(path).expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        _probe(folder)
    return folder


@contextmanager
def writing(path: Source) -> Iterator[BinaryIO]:
    """A stream that becomes the file `path` when the block ends. After an exception `path` is as it was."""
    with _reporting(path):
        target = _target(path)
        draft = None if _is_device(target) else _draft_in(target.parent)
        stream = draft.open("xb") if draft else target.open("wb")
    try:
        try:
            yield stream
        except OSError as error:
            if error.errno not in _FAILING_DISK:
                raise  # the block's own trouble, not this file's
            raise _failure(path, error) from None
        with _reporting(path):
            stream.flush()
            if draft:
                os.fsync(stream.fileno())
                stream.close()
                with suppress(OSError):
                    shutil.copymode(target, draft)
                draft.replace(target)
    finally:
        with suppress(OSError):
            stream.close()
        if draft:
            draft.unlink(missing_ok=True)


@contextmanager
def writing_text(path: Source, encoding: str = "utf-8") -> Iterator[TextIO]:
    """`writing` for text. Line ends are written as given; Excel needs the encoding `utf-8-sig`."""
    with writing(path) as stream:
        text = io.TextIOWrapper(stream, encoding, errors="backslashreplace", newline="", write_through=True)
        yield text
        text.detach()


def write_bytes(path: Source, data: bytes) -> None:
    with writing(path) as stream:
        stream.write(data)


def write_text(path: Source, text: str, encoding: str = "utf-8") -> None:
    with writing_text(path, encoding) as stream:
        stream.write(text)


def _target(path: Source) -> Path:
    """The file that `path` leads to: writing through a link must not replace the link."""
    given = Path(path).expanduser()
    if given.is_dir() or os.fspath(path).endswith(("/", os.sep)):
        raise IsADirectoryError(errno.EISDIR, "")
    if given.exists() and not os.access(given, os.W_OK):
        raise PermissionError(errno.EACCES, "")
    return given if _is_device(given) else given.resolve()


def _is_device(path: Path) -> bool:
    """Pipes and devices take data as it comes, and cannot be replaced."""
    return path.exists() and not path.is_file()


def _draft_in(folder: Path) -> Path:
    return folder / f".baopen-{os.urandom(6).hex()}.part"


def _probe(folder: Path) -> None:
    draft = _draft_in(folder)
    try:
        draft.write_bytes(b"\n")
    finally:
        with suppress(OSError):
            draft.unlink()


def _same_file(target: Path, source: Source) -> bool:
    try:
        if os.fspath(source) == STDIN:
            return target.is_file() and os.path.samestat(target.stat(), os.fstat(sys.stdin.fileno()))
        return target.samefile(Path(source).expanduser())
    except (OSError, ValueError):
        return False


@contextmanager
def _reporting(path: Source) -> Iterator[None]:
    try:
        yield
    except (BaopenError, BrokenPipeError):
        raise
    except OSError as error:
        raise _failure(path, error) from None
    except (ValueError, RuntimeError):  # a null character, a loop of links, or ~ of an unknown user
        raise _failure(path, FileNotFoundError()) from None


def _failure(path: Source, error: OSError) -> BaopenError:
    kind = BaopenError if error.errno in _FAILING_DISK else InputError
    return kind("files.unwritable", file=printable(os.fspath(path)), reason=reason(error))
