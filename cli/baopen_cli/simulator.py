"""Running the library as the shared options ask, in a way that Ctrl-C can always end.

Compiling cannot be interrupted, so the work runs in a thread of its own and the main thread only watches it.
"""

import math
import signal
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import closing, contextmanager
from datetime import timedelta
from functools import cache, partial
from threading import Event
from typing import TYPE_CHECKING, TypeVar

import click

import baopen
from baopen.errors import InputError
from baopen.simulation.runner import Interrupted, Runner, deals_for_seconds
from baopen.simulation.workers import in_background
from baopen_cli.language import say
from baopen_cli.options import Options
from baopen_cli.process import Status, obeys_escape_codes
from baopen_cli.screen import Screen, for_console, note

if TYPE_CHECKING:
    from rich.progress import Progress

    from baopen.simulation.settings import RunInfo, RunOptions


T = TypeVar("T")

POLL_SECONDS = 0.2
# A run that has compiled may compile again at any stage, so after Ctrl-C it gets only this long to finish.
GRACE_SECONDS = 0.8

BAR_WIDTH = 24


def wait_for(work: Callable[[], T], runner: Runner | None = None) -> T:
    """Returns the result of `work`, showing the progress of the `runner` that it uses.

    Ctrl-C cancels the runner, which makes the result partial. If there is nothing to show yet, or at a
    second Ctrl-C, KeyboardInterrupt is raised.
    """
    from baopen.compiler.building import compiled_so_far, has_compiled  # It loads numpy; `--help` must not.

    future = in_background(work)
    with _noting_ctrl_c(runner) as pressed, closing(_ProgressBar()) as bar:
        while not wait([future], POLL_SECONDS).done and not pressed.is_set():
            if has_compiled.is_set():
                _announce_compiling()
            if has_compiled.is_set() and not (runner and runner.done):
                bar.show(*compiled_so_far(), compiling=True)
            elif runner:
                bar.show(runner.done, max(runner.done, runner.total))
    if pressed.is_set() and not (runner and runner.done and _ends_in_time(future, has_compiled)):
        raise KeyboardInterrupt
    return future.result()


@contextmanager
def _noting_ctrl_c(runner: Runner | None) -> Iterator[Event]:
    """The first Ctrl-C raises nothing: an exception inside `wait` could leave the future locked for ever."""
    pressed, usual = Event(), signal.getsignal(signal.SIGINT)

    def note_it(*_signal: object) -> None:
        signal.signal(signal.SIGINT, usual)
        pressed.set()
        if runner:
            runner.cancel()

    if usual is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, note_it)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, usual)


def _ends_in_time(future: Future[T], has_compiled: Event) -> bool:
    deadline = time.monotonic() + GRACE_SECONDS
    while not wait([future], POLL_SECONDS).done:
        if has_compiled.is_set() and time.monotonic() >= deadline:
            return False
    return True


@cache
def _announce_compiling() -> None:
    """Tells the user, only once in a process."""
    note(say("compiler.compiling"))


class _ProgressBar:
    """A progress bar on a terminal. It starts at the first report of progress, and times from there."""

    def __init__(self) -> None:
        self._screen = Screen(sys.stderr)
        self._bar: Progress | None = None
        self._compiling = False

    def close(self) -> None:
        if self._bar:
            self._bar.stop()

    def show(self, done: int, total: int, *, compiling: bool = False) -> None:
        under_way = done < total if compiling else done > 0
        if not (under_way and self._screen.is_terminal):
            return
        if self._bar is None or compiling != self._compiling:
            self.close()
            self._bar, self._compiling = _new_bar(), compiling
            self._bar.add_task("", completed=done, total=total)
            self._bar.start()
        (task,) = self._bar.tasks
        self._bar.update(task.id, completed=done, total=total)
        words = task.description
        if compiling:
            words = say("compiler.progress", done=done, total=total)
        elif task.speed:
            left = timedelta(seconds=math.ceil((total - done) / task.speed))
            words = say("cli.progress", rate=round(task.speed), left=left)
        self._bar.update(task.id, description=for_console(words, self._screen.encoding), refresh=True)


def _new_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = BarColumn(BAR_WIDTH), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
    # Left to itself, rich asks standard output, which may be a file, what the Windows console can do.
    console = Console(file=sys.stderr, legacy_windows=False if obeys_escape_codes(sys.stderr) else None)
    return Progress(*columns, console=console, auto_refresh=False, transient=True, redirect_stdout=False)


class Simulator:
    """Checks the shared options once, and then runs any number of simulations under them."""

    def __init__(self, options: Options) -> None:
        self._seconds = options.seconds
        if options.seconds and options.deals:
            raise InputError("cli.not_together", first="--deals", second="--seconds")
        rules = options.load_rules()
        # It is closed when the command ends.
        self.runner = click.get_current_context().with_resource(Runner(options.threads, options.scheduler))
        self.player = wait_for(lambda: baopen.Player(options.player or "varied"))
        opponents = options.opponents
        self.settings: RunOptions = {
            "deals": options.deals,
            "seed": options.seed,
            "player": self.player,
            "opponents": wait_for(lambda: baopen.Player(opponents)) if opponents else None,
            "boldness": options.boldness,
            "rules": rules,
            "runner": self.runner,
        }

    @property
    def status(self) -> Status:
        return Status.INTERRUPTED if self.runner.cancelled else Status.SUCCESS

    def run(self, work: Callable[..., T], pilot: Callable[..., object] | None = None) -> T:
        """Calls `work(**settings)`. For `--seconds`, the first call times `pilot`, or else `work`."""
        try:
            if self._seconds and self.settings["deals"] is None:
                trial = partial(pilot or work, **self.settings)
                deals = wait_for(partial(deals_for_seconds, lambda n: trial(deals=n), self._seconds))
                self.settings["deals"] = deals
                note(say("cli.deals_for_seconds", seconds=self._seconds, deals=deals))
            self.runner.expect(0)
            return wait_for(partial(work, **self.settings), self.runner)
        except Interrupted:
            raise KeyboardInterrupt from None

    def status_of_resumable(self, run: "RunInfo") -> Status:
        """Says how to resume a stopped run. An outdated checkpoint cannot be, as its warning says."""
        from baopen.store.checkpoints import OUTDATED

        if run.partial and any(warning.key == OUTDATED for warning in run.warnings):
            return Status.BAD_INPUT
        if run.partial:
            key = "cli.table_resumes_timed" if self._seconds else "cli.table_resumes"
            note(say(key, deals=self.settings["deals"]))
        return self.status
