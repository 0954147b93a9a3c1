"""The hidden files that output is written to, and their swap for the real ones.

On Windows a file cannot be replaced or removed while any program has it open, and virus scanners and OneDrive
open every new file for a moment. So each such step is tried again for a while.
"""

import errno
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

LOCK_TIMEOUT = 10.0  # seconds
RETRY_INTERVAL = 0.05
_LOCKED = (errno.EACCES, errno.EPERM, errno.EBUSY)

_unfinished: dict[Path, BinaryIO] = {}
_opening = threading.Lock()


def retry_while_locked(step: Callable[[], object], timeout: float) -> object:
    """Calls `step` again, for up to `timeout` seconds, while another program seems to hold its file."""
    deadline = time.monotonic() + timeout
    while True:
        try:
            return step()
        except OSError as error:
            if error.errno not in _LOCKED or time.monotonic() >= deadline:
                raise
            time.sleep(RETRY_INTERVAL)


def move(source: Path, target: Path) -> None:
    retry_while_locked(lambda: source.replace(target), LOCK_TIMEOUT)


def discard(path: Path) -> None:
    """Removes a file that has served its purpose. If it has to stay, that is no reason to fail."""
    with suppress(OSError):
        retry_while_locked(path.unlink, LOCK_TIMEOUT)


def hidden_name(folder: Path) -> Path:
    return folder / f".baopen-{os.urandom(6).hex()}.part"


@contextmanager
def draft_in(folder: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """Opens a new hidden file. Unless the block moves the file away, it is removed."""
    draft = hidden_name(folder)
    with _opening:
        stream = _unfinished[draft] = draft.open("xb")
    try:
        yield draft, stream
    finally:
        _abandon(draft, stream)


@contextmanager
def without_drafts() -> Iterator[None]:
    """Removes every thread's drafts and lets none begin in the block, so that the process can end."""
    with _opening:
        for draft, stream in _unfinished.copy().items():
            _abandon(draft, stream)
        yield


def _abandon(draft: Path, stream: BinaryIO) -> None:
    with suppress(OSError):
        stream.close()
    discard(draft)
    _unfinished.pop(draft, None)
