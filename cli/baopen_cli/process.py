"""The exit statuses, and the standard streams made to behave alike on every system."""

import io
import os
import signal
import sys
from enum import IntEnum
from typing import NoReturn, TextIO

ENABLE_VIRTUAL_TERMINAL_PROCESSING = 0x4


class Status(IntEnum):
    SUCCESS = 0
    FAILURE = 1
    BAD_INPUT = 2
    INTERRUPTED = 130


def prepared(stream: TextIO | None) -> TextIO:
    """Sets standard output or error to accept any text, and to use UTF-8 if it is redirected."""
    if stream is None:  # The shell has closed it.
        return io.StringIO()
    if isinstance(stream, io.TextIOWrapper):
        # Windows would redirect in its ANSI code page, which lacks the suits and may lack Chinese.
        is_settled = stream.isatty() or os.environ.get("PYTHONIOENCODING", "").partition(":")[0]
        stream.reconfigure(encoding=None if is_settled else "utf-8", errors="backslashreplace")
    return stream


def obeys_escape_codes(terminal: TextIO) -> bool:
    """Says whether escape codes work. The classic Windows console is first asked to enable them."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt
        from ctypes import wintypes

        kernel, mode = ctypes.windll.kernel32, wintypes.DWORD()
        handle = wintypes.HANDLE(msvcrt.get_osfhandle(terminal.fileno()))
        return bool(
            kernel.GetConsoleMode(handle, ctypes.byref(mode))
            and kernel.SetConsoleMode(handle, mode.value | ENABLE_VIRTUAL_TERMINAL_PROCESSING)
        )
    return os.environ.get("TERM") != "dumb"


def leave_at_once(status: int, by_signal: int | None = None) -> NoReturn:
    """Ends the process without waiting for its threads, and leaves no half-written file."""
    from baopen.files.writing import without_drafts

    with without_drafts():
        if by_signal:
            signal.signal(by_signal, signal.SIG_DFL)
            signal.raise_signal(by_signal)
        os._exit(status)
