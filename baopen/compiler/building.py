"""Compiling what the cache lacks, on several cores. A lock on each kernel's file shares out the work.

The process that waits for an answer compiles each kernel as it needs it. Helper processes take the others
that it will need, last first, and end when it does.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Protocol

from baopen.compiler import loader
from baopen.compiler.cache import prune_cache, read_kernel, write_kernel

MOST_PROCESSES = 6  # Each takes about 300 MB, and more would mostly repeat one another's helpers.
WAIT_SECONDS = 15  # about as long as the largest kernel takes
HELPER = "import pickle, sys; sys.path = pickle.load(sys.stdin.buffer); import {0}; {0}.help_to_compile()"


class Compilable(Protocol):
    @property
    def path(self) -> Path: ...

    def compile(self) -> bytes: ...


has_compiled = threading.Event()  # Some kernel was missing from the cache.
_expected: dict[Compilable, None] = {}  # in the order of need; each was missing when it was added


def object_code(kernel: Compilable) -> bytes:
    """From the cache, or else compiled. While another process compiles it, this one takes other kernels."""
    if code := read_kernel(kernel.path):
        return code
    if not has_compiled.is_set():
        prune_cache(kernel.path.parent.parent)
    has_compiled.set()
    for other in list(_expected):
        if code := _build(kernel, wait=False):
            return code
        _build(other, wait=False)
    if not (code := _build(kernel, wait=True)):
        write_kernel(kernel.path, code := kernel.compile())
    return code


def _build(kernel: Compilable, wait: bool) -> bytes | None:
    """Gives None if another process is at it, even after any `wait`: that process may be suspended."""
    from filelock import FileLock, Timeout

    with ExitStack() as held:
        try:
            held.enter_context(FileLock(kernel.path.with_suffix(".lock"), timeout=WAIT_SECONDS * wait))
        except Timeout:
            return None
        except OSError:
            pass  # Nothing can be stored there either.
        if not (code := read_kernel(kernel.path)):
            write_kernel(kernel.path, code := kernel.compile())
        return code


def is_missing(kernel: Compilable) -> bool:
    return not loader.has_library() and not kernel.path.exists()


def compile_ahead(kernels: Iterable[Compilable], processes: int) -> None:
    """Starts helpers for those that are missing. Give the kernels in the order in which they are needed."""
    missing = [kernel for kernel in dict.fromkeys(kernels) if kernel not in _expected and is_missing(kernel)]
    _expected.update(dict.fromkeys(missing))
    for _ in range(min(processes, MOST_PROCESSES, len(missing)) - 1):
        threading.Thread(target=_run_helper, args=(missing[::-1],), daemon=True).start()


def compiled_so_far() -> tuple[int, int]:
    """How many of the kernels that were missing are now stored, and how many they are."""
    expected = list(_expected)
    return sum(kernel.path.exists() for kernel in expected), len(expected)


def _run_helper(kernels: list[Compilable]) -> None:
    """If it fails, the kernels are still compiled when they are needed, and any fault shows then."""
    command, quiet = [sys.executable, "-P", "-c", HELPER.format(__name__)], subprocess.DEVNULL
    with (
        suppress(OSError),
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet) as helper,
    ):
        assert helper.stdin
        helper.stdin.write(pickle.dumps(sys.path) + pickle.dumps(kernels))
        helper.stdin.flush()
        helper.wait()


def help_to_compile() -> None:
    """The work of a helper process. Its standard input gives the kernels, and closes when its parent ends."""
    gc.disable()  # numba makes so many objects that looking for garbage takes a good part of its time.
    kernels = pickle.load(sys.stdin.buffer)

    def compile_all() -> None:
        try:
            for kernel in kernels:
                _build(kernel, wait=False)
        finally:
            os._exit(0)

    threading.Thread(target=compile_all, daemon=True).start()
    sys.stdin.buffer.read()
    os._exit(0)
