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

PATIENCE_SECONDS = 10.0
GLANCE_SECONDS = 2.0  # Before a run nothing is at stake, and someone is waiting to hear.
PAUSE_SECONDS = 0.05
_HELD = (errno.EACCES, errno.EPERM, errno.EBUSY)

_unfinished: dict[Path, BinaryIO] = {}
_opening = threading.Lock()


def patiently(step: Callable[[], object], *, briefly: bool = False) -> None:
    """Takes `step`, again and again for as long as another program seems to hold its file."""
    deadline = time.monotonic() + (GLANCE_SECONDS if briefly else PATIENCE_SECONDS)
    while True:
        try:
            step()
        except OSError as error:
            if error.errno not in _HELD or time.monotonic() >= deadline:
                raise
            time.sleep(PAUSE_SECONDS)
        else:
            return


def move(source: Path, target: Path) -> None:
    patiently(lambda: source.replace(target))


def discard(path: Path) -> None:
    """Removes a file that has served its purpose. If it has to stay, that is no reason to fail."""
    with suppress(OSError):
        patiently(path.unlink)


def hidden_name(folder: Path) -> Path:
    return folder / f".baopen-{os.urandom(6).hex()}.part"


@contextmanager
def draft_in(folder: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """A new hidden file and its stream. Unless the block moves the file away, it is removed."""
    draft = hidden_name(folder)
    with _opening:
        stream = _unfinished[draft] = draft.open("xb")
    try:
        yield draft, stream
    finally:
        _abandon(draft, stream)


@contextmanager
def without_drafts() -> Iterator[None]:
    """For ending the process at once: removes every thread's drafts, and lets none be begun in the block."""
    with _opening:
        for draft, stream in _unfinished.copy().items():
            _abandon(draft, stream)
        yield


def _abandon(draft: Path, stream: BinaryIO) -> None:
    with suppress(OSError):
        stream.close()
    discard(draft)
    _unfinished.pop(draft, None)
