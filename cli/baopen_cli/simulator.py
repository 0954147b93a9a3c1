"""Running the library as the shared options ask, in a way that Ctrl-C can always end.

Compiling cannot be interrupted, so the work runs in a thread of its own and the main thread only watches it.
"""

import math
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import closing
from datetime import timedelta
from functools import cache, partial
from typing import TYPE_CHECKING, Self, TypeVar

from baopen.compiler.building import compiled_so_far, has_compiled
from baopen.errors import InputError
from baopen.rules_file import load_rules
from baopen.simulation.runner import Interrupted, Runner, deals_for_seconds
from baopen.simulation.workers import in_background
from baopen_cli.language import say
from baopen_cli.options import Options
from baopen_cli.process import Status, obeys_escape_codes
from baopen_cli.screen import err, for_console, note

if TYPE_CHECKING:
    from rich.progress import Progress, Task


T = TypeVar("T")

POLL_SECONDS = 0.2
# A run that has had to compile may do so again at any stage, so it gets only this long to finish.
GRACE_SECONDS = 0.8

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
                if has_compiled.is_set():
                    _announce_compiling()
                if has_compiled.is_set() and not (runner and runner.done):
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
        if has_compiled.is_set() and time.monotonic() >= deadline:
            return False
    return True


@cache
def _announce_compiling() -> None:
    """Says so once in a process."""
    note(say("compiler.compiling"))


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


if TYPE_CHECKING:
    from baopen.players.player import Player
    from baopen.simulation.settings import RunInfo, RunOptions


class Simulator:
    """Checks the shared options once, and then runs any number of simulations under them.

    with Simulator(options) as simulator:
        result = simulator.run(partial(baopen.evaluate, hand))
    return simulator.status
    """

    def __init__(self, options: Options) -> None:
        self._seconds = options.get("seconds")
        if self._seconds and options.get("deals"):
            raise InputError("cli.not_together", first="--deals", second="--seconds")
        rules = load_rules(options.get("rules"), options.get("rule", ()))
        self.runner = Runner(options.get("threads"), options.get("scheduler"))
        self.player = _load_player(options.get("player") or "varied")
        opponents = options.get("opponents")
        self.settings: RunOptions = {
            "deals": options.get("deals"),
            "seed": options.get("seed"),
            "player": self.player,
            "opponents": _load_player(opponents) if opponents else None,
            "boldness": options.get("boldness"),
            "rules": rules,
            "runner": self.runner,
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.runner.__exit__(*exception)

    @property
    def status(self) -> Status:
        return Status.INTERRUPTED if self.runner.cancelled else Status.SUCCESS

    def run(self, work: Callable[..., T], pilot: Callable[..., object] | None = None) -> T:
        """Calls `work(**RunOptions)`. For `--seconds`, the first run times it, or `pilot` if given."""
        try:
            if self._seconds and self.settings["deals"] is None:
                self._choose_deals(pilot or work, self._seconds)
            self.runner.expect(0)
            return wait_for(partial(work, **self.settings), self.runner)
        except Interrupted:
            raise KeyboardInterrupt from None

    def say_how_to_resume(self, stopped: "RunInfo") -> Status:
        """Gives the exit status. A run that an earlier release began has a warning that it cannot go on."""
        from baopen.store.checkpoints import OUTDATED

        if any(warning.key == OUTDATED for warning in stopped.warnings):
            return Status.BAD_INPUT
        note(
            say(
                "cli.table_resumes_timed" if self._seconds else "cli.table_resumes",
                deals=self.settings["deals"],
            )
        )
        return self.status

    def _choose_deals(self, pilot: Callable[..., object], seconds: float) -> None:
        deals = wait_for(lambda: deals_for_seconds(lambda n: pilot(**{**self.settings, "deals": n}), seconds))
        self.settings["deals"] = deals
        note(say("cli.deals_for_seconds", seconds=seconds, deals=deals))


def _load_player(name: str) -> "Player":
    def load() -> "Player":
        from baopen.players.player import Player

        return Player(name)

    return wait_for(load)
