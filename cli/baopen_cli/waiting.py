"""Waiting for the library in a way that Ctrl-C can always end.

Compiling cannot be interrupted, so the work runs in a thread of its own and the main thread only watches it.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from baopen.compiler.cache import on_compile
from baopen.messages import Message
from baopen.simulation.runner import Runner
from baopen_cli.language import say
from baopen_cli.progress import ProgressBar
from baopen_cli.screen import note

Result = TypeVar("Result")

GLANCE_SECONDS = 0.2
# A run that has had to compile may do so again at any stage, so it gets only this long to wind up.
WIND_UP_SECONDS = 0.8

_has_compiled = threading.Event()


def wait_for(work: Callable[[], Result], runner: Runner | None = None) -> Result:
    """The result of `work`, showing the progress of the `runner` that it uses.

    Ctrl-C cancels the runner, which makes the result partial. If there is nothing to show yet, or at a
    second Ctrl-C, KeyboardInterrupt is raised.
    """
    future: Future[Result] = Future()
    threading.Thread(target=_fulfil, args=(future, work), daemon=True).start()
    try:
        with ProgressBar() as bar:
            while not wait([future], GLANCE_SECONDS).done:
                if runner:
                    bar.show(runner.done, max(runner.done, runner.total))
    except KeyboardInterrupt:
        if runner:
            runner.cancel()
        if not (runner and runner.done and _winds_up(future)):
            raise
    return future.result()


def _fulfil(future: Future[Result], work: Callable[[], Result]) -> None:
    try:
        future.set_result(work())
    except BaseException as error:
        future.set_exception(error)


def _winds_up(future: Future[Result]) -> bool:
    deadline = time.monotonic() + WIND_UP_SECONDS
    while not wait([future], GLANCE_SECONDS).done:
        if _has_compiled.is_set() and time.monotonic() >= deadline:
            return False
    return True


def _announce_compiling(part: Message | None) -> None:
    _has_compiled.set()
    if part:
        note(say("compiler.compiling", part=part))


on_compile(_announce_compiling)
