"""A progress bar with the rate and the time left, drawn on a terminal only."""

import math
import sys
from datetime import timedelta
from typing import TYPE_CHECKING, Self

from baopen_cli.language import say
from baopen_cli.printable import printable
from baopen_cli.screen import err
from baopen_cli.streams import obeys_escape_codes

if TYPE_CHECKING:
    from rich.progress import Progress

BAR_WIDTH = 24


class ProgressBar:
    """Appears with the first progress, which a resumed run does not count as speed, and leaves no trace."""

    def __init__(self) -> None:
        self._screen = err()
        self._bar: Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar:
            self._bar.stop()

    def show(self, done: int, total: int) -> None:
        if not done or not self._screen.is_terminal:
            return
        if self._bar is None:
            self._bar = _new_bar()
            self._bar.add_task("", completed=done, total=total)
            self._bar.start()
        (task,) = self._bar.tasks
        self._bar.update(task.id, completed=done, total=total)
        if task.speed:
            left = timedelta(seconds=math.ceil((total - done) / task.speed))
            pace = say("cli.progress", rate=round(task.speed), left=left)
            self._bar.update(task.id, description=printable(pace, self._screen.encoding))
        self._bar.refresh()


def _new_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = BarColumn(BAR_WIDTH), TaskProgressColumn(), TextColumn("{task.description}", markup=False)
    # Left to itself, rich asks standard output, which may be a file, what the Windows console can do.
    console = Console(file=sys.stderr, legacy_windows=False if obeys_escape_codes(sys.stderr) else None)
    return Progress(*columns, console=console, auto_refresh=False, transient=True, redirect_stdout=False)
