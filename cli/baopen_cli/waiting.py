"""Waiting for the library in a way that Ctrl-C can always end.

Compiling cannot be interrupted, so the work runs in a thread of its own and the main thread only watches it.
"""

import math
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import closing
from datetime import timedelta
from typing import TYPE_CHECKING, TypeVar

from baopen.compiler.building import compiled_so_far
from baopen.compiler.cache import on_compile
from baopen.messages import Message
from baopen.simulation.runner import Runner
from baopen.simulation.workers import in_background
from baopen_cli.language import say
from baopen_cli.printable import for_console
from baopen_cli.process import obeys_escape_codes
from baopen_cli.screen import err, note

if TYPE_CHECKING:
    from rich.progress import Progress, Task


T = TypeVar("T")

POLL_SECONDS = 0.2
# A run that has had to compile may do so again at any stage, so it gets only this long to finish.
GRACE_SECONDS = 0.8

_has_compiled = threading.Event()
_announced: list[Message] = []
BAR_WIDTH = 24


def wait_for(work: Callable[[], T], runner: Runner | None = None) -> T:
    """Returns the result of `work`, showing the progress of the `runner` that it uses.

    Ctrl-C cancels the runner, which makes the result partial. If there is nothing to show yet, or at a
    second Ctrl-C, KeyboardInterrupt is raised.
    """
    future = in_background(work)
    try:
        with closing(ProgressBar()) as bar:
            while not wait([future], POLL_SECONDS).done:
                if _has_compiled.is_set() and not (runner and runner.done):
                    bar.show_compiling(*compiled_so_far())
                elif runner:
                    bar.show(runner.done, max(runner.done, runner.total))
    except KeyboardInterrupt:
        if runner:
            runner.cancel()
        if not (runner and runner.done and _ends_in_time(future)):
            raise
    return future.result()


def _ends_in_time(future: Future[T]) -> bool:
    deadline = time.monotonic() + GRACE_SECONDS
    while not wait([future], POLL_SECONDS).done:
        if _has_compiled.is_set() and time.monotonic() >= deadline:
            return False
    return True


def _announce_compiling(part: Message | None) -> None:
    _has_compiled.set()
    if part and part not in _announced:
        _announced.append(part)
        note(say("compiler.compiling", part=part))


on_compile(_announce_compiling)


class ProgressBar:
    """A progress bar on a terminal. It starts at the first progress, which is not counted as speed."""

    def __init__(self) -> None:
        self._screen = err()
        self._bar: Progress | None = None
        self._stage = ""

    def close(self) -> None:
        if self._bar:
            self._bar.stop()

    def show_compiling(self, done: int, total: int) -> None:
        if done < total and (shown := self._moved("compiling", done, total)):
            bar, task = shown
            bar.update(task.id, description=self._printable(say("compiler.progress", done=done, total=total)))
            bar.refresh()

    def show(self, done: int, total: int) -> None:
        if done and (shown := self._moved("playing", done, total)):
            bar, task = shown
            if task.speed:
                left = timedelta(seconds=math.ceil((total - done) / task.speed))
                pace = say("cli.progress", rate=round(task.speed), left=left)
                bar.update(task.id, description=self._printable(pace))
            bar.refresh()

    def _moved(self, stage: str, done: int, total: int) -> "tuple[Progress, Task] | None":
        if not self._screen.is_terminal:
            return None
        if self._bar is None or stage != self._stage:
            self.close()
            self._bar, self._stage = _new_bar(), stage
            self._bar.add_task("", completed=done, total=total)
            self._bar.start()
        (task,) = self._bar.tasks
        self._bar.update(task.id, completed=done, total=total)
        return self._bar, task

    def _printable(self, words: str) -> str:
        return for_console(words, self._screen.encoding)


def _new_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = BarColumn(BAR_WIDTH), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
    # Left to itself, rich asks standard output, which may be a file, what the Windows console can do.
    console = Console(file=sys.stderr, legacy_windows=False if obeys_escape_codes(sys.stderr) else None)
    return Progress(*columns, console=console, auto_refresh=False, transient=True, redirect_stdout=False)
