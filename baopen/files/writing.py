"""Files written whole or not at all: to a hidden draft first, which then takes the real one's place.

On Windows a file cannot be replaced or removed while any program has it open, and virus scanners and OneDrive
open every new file for a moment. So each such step is tried again for a while.
"""

import errno
import io
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from baopen.errors import BaopenError, InputError
from baopen.files.reading import STDIN, Source, reason
from baopen.quoting import printable

LOCK_TIMEOUT = 10.0  # seconds
RETRY_INTERVAL = 0.05
CHECK_TIMEOUT = 2.0  # shorter, as before a run no work can be lost and the user is waiting
LONGEST_NAME = 255
_LOCKED = (errno.EACCES, errno.EPERM, errno.EBUSY)
_FAILING_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)

_unfinished: dict[Path, BinaryIO] = {}
_opening = threading.Lock()


def _retry_while_locked(step: Callable[[], object], timeout: float) -> object:
    """Calls `step` again, for up to `timeout` seconds, while another program seems to hold its file."""
    deadline = time.monotonic() + timeout
    while True:
        try:
            return step()
        except OSError as error:
            if error.errno not in _LOCKED or time.monotonic() >= deadline:
                raise
            time.sleep(RETRY_INTERVAL)


def _move(source: Path, target: Path) -> None:
    _retry_while_locked(lambda: source.replace(target), LOCK_TIMEOUT)


def discard(path: Path) -> None:
    """Removes a file that is no longer needed. A failure is ignored."""
    with suppress(OSError):
        _retry_while_locked(path.unlink, LOCK_TIMEOUT)


def _hidden_name(folder: Path) -> Path:
    return folder / f".baopen-{os.urandom(6).hex()}.part"


@contextmanager
def draft_in(folder: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """Opens a new hidden file. Unless the block moves the file away, it is removed."""
    draft = _hidden_name(folder)
    with _opening:
        stream = _unfinished[draft] = draft.open("xb")
    try:
        yield draft, stream
    finally:
        _abandon(draft, stream)


@contextmanager
def without_drafts() -> Iterator[None]:
    """Removes every thread's drafts and blocks new ones, so that the process can end inside the block."""
    with _opening:
        for draft, stream in _unfinished.copy().items():
            _abandon(draft, stream)
        yield


def _abandon(draft: Path, stream: BinaryIO) -> None:
    _close_quietly(stream)
    discard(draft)
    _unfinished.pop(draft, None)


def _close_quietly(stream: BinaryIO) -> None:
    with suppress(OSError):
        stream.close()


def check_destination(path: Source, inputs: Iterable[Source | None] = ()) -> Path:
    """Makes sure now that `path` can be written later, and that it is none of the `inputs`."""
    if os.fspath(path) == STDIN:
        raise InputError("files.dash_as_output")
    with _reporting(path):
        target = _target(path)
        if any(source is not None and _same_file(target, source) for source in inputs):
            raise InputError("files.is_input", file=printable(os.fspath(path)))
        if not _is_device(target):
            _probe(target.parent)
            _retry_while_locked(lambda: _check_replaceable(target), CHECK_TIMEOUT)
    return Path(path).expanduser()


def check_folder(path: Source) -> Path:
    """Makes the folder `path` if need be, and makes sure that files can be written in it."""
    with _reporting(path):
        folder = Path(path).expanduser()
        folder.mkdir(parents=True, exist_ok=True)
        _probe(folder)
    return folder


@contextmanager
def writing(path: Source) -> Iterator[BinaryIO]:
    """Opens a stream that becomes the file `path` when the block ends without an exception."""
    with ExitStack() as cleanup:
        with _drafting(path, cleanup) as (stream, draft, target):
            yield stream
        if draft:
            with _reporting(path):
                _move(draft, target)


def write_together(files: Iterable[tuple[Source, bytes]]) -> None:
    """Writes all of the files or, after any exception, leaves all of them as they were."""
    with ExitStack() as cleanup, ExitStack() as undo:
        moves = []
        for path, data in files:
            with _drafting(path, cleanup) as (stream, draft, target), _reporting(path):
                stream.write(data)
            if draft:
                moves.append((path, draft, target, _hidden_name(target.parent)))
        for path, draft, target, old in moves:
            with _reporting(path):
                if target.exists():
                    undo.callback(_restore, path, old, target)
                    _move(target, old)
                else:
                    undo.callback(discard, target)
                _move(draft, target)
        undo.pop_all()
        for *_, old in moves:
            cleanup.callback(discard, old)


@contextmanager
def writing_text(path: Source) -> Iterator[TextIO]:
    """Like `writing`, for text in UTF-8. Line ends are written as given."""
    with writing(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8", errors="backslashreplace", newline="", write_through=True)
        yield text
        text.detach()


def write_bytes(path: Source, data: bytes) -> None:
    with writing(path) as stream:
        stream.write(data)


def write_text(path: Source, text: str) -> None:
    with writing_text(path) as stream:
        stream.write(text)


@contextmanager
def _drafting(path: Source, cleanup: ExitStack) -> Iterator[tuple[BinaryIO, Path | None, Path]]:
    """Gives a stream, the draft that it fills, and the target of `path`. A device needs no draft.

    Once the block ends, the draft is whole on the disk. It stays there until the `cleanup`.
    """
    with _reporting(path):
        draft, target = None, _target(path)
        if _is_device(target):
            stream: BinaryIO = target.open("wb")
            cleanup.callback(_close_quietly, stream)
        else:
            draft, stream = cleanup.enter_context(draft_in(target.parent))
    try:
        yield stream, draft, target
    except OSError as error:
        if error.errno not in _FAILING_DISK:
            raise  # The error came from the caller's block, and is not about this file.
        raise _failure(path, error) from None
    with _reporting(path):
        stream.flush()
        if draft:
            os.fsync(stream.fileno())
            stream.close()
            with suppress(OSError):
                shutil.copymode(target, draft)


def _restore(path: Source, old: Path, target: Path) -> None:
    with _reporting(path), suppress(FileNotFoundError):
        _move(old, target)


def _target(path: Source) -> Path:
    """Returns the file that `path` leads to: writing through a link must not replace the link."""
    given = Path(path).expanduser()
    if given.is_dir() or os.fspath(path).endswith(("/", os.sep)):
        raise IsADirectoryError(errno.EISDIR, "")
    if given.exists() and not os.access(given, os.W_OK):
        raise PermissionError(errno.EACCES, "")
    return given if _is_device(given) else given.resolve()


def _is_device(path: Path) -> bool:
    """Pipes and devices take data as it comes, and cannot be replaced."""
    return path.exists() and not path.is_file()


def _probe(folder: Path) -> None:
    with draft_in(folder) as (_, stream):
        stream.write(b"\n")
        stream.flush()


def _check_replaceable(target: Path) -> None:
    """Fails, without changing the file, if its name is impossible or a program such as Excel holds it."""
    if len(target.name) > LONGEST_NAME:  # Windows may say only that there is no such file.
        raise OSError(errno.ENAMETOOLONG, "")
    with suppress(FileNotFoundError):
        target.stat()
        target.replace(target)
        target.open("r+b").close()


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
