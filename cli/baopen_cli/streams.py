"""The standard streams, made to behave alike on every system."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

ENABLE_VIRTUAL_TERMINAL_PROCESSING = 0x4


def prepared(stream: TextIO | None) -> TextIO:
    """What to use in place of standard output or error: it takes any text, and is UTF-8 if redirected."""
    if stream is None:  # The shell has closed it.
        return io.StringIO()
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if stream.isatty():
        stream.reconfigure(errors="backslashreplace")
        return stream
    # Windows would use its ANSI code page, which lacks the suits and may lack Chinese.
    encoding = stream.encoding if os.environ.get("PYTHONIOENCODING", "").partition(":")[0] else "utf-8"
    by_line, at_once = stream.line_buffering, stream.write_through
    return _Redirected(stream.detach(), encoding, "backslashreplace", None, by_line, at_once)


def obeys_escape_codes(terminal: TextIO) -> bool:
    """The classic Windows console has to be asked to, and before Windows 10 it refuses."""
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


class _Redirected(io.TextIOWrapper):
    """Raises BrokenPipeError when its reader has gone, which Windows reports as EINVAL."""

    def write(self, text: str) -> int:
        with _naming_a_closed_pipe():
            return super().write(text)

    def flush(self) -> None:
        with _naming_a_closed_pipe():
            super().flush()


@contextmanager
def _naming_a_closed_pipe() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno == errno.EINVAL:
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
        raise
