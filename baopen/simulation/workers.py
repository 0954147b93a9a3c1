"""What runs chunks of work: the calling thread, a pool of threads, or (in `cluster`) other machines."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

_Result = TypeVar("_Result")
Submit = Callable[[Any], Future[Any]]


class Workers:
    """The base class runs each chunk at once in the calling thread, so strictly in order."""

    look_ahead = 1  # how many chunks a run should keep waiting

    def watch(self) -> None:
        """Called often during a wait. Raises if the chunks can never finish."""

    def submitter(self, job: Callable[[Any], Any]) -> Submit:
        return lambda chunk: _fulfil(Future(), partial(job, chunk))

    def close(self) -> None:
        """Releases any threads or connections."""


class Threads(Workers):
    def __init__(self, threads: int) -> None:
        self._executor = ThreadPoolExecutor(threads, thread_name_prefix="baopen")
        self.look_ahead = 2 * threads + 1

    def submitter(self, job: Callable[[Any], Any]) -> Submit:
        return lambda chunk: self._executor.submit(job, chunk)

    def close(self) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)


def in_background(call: Callable[[], _Result], future: Future[_Result] | None = None) -> Future[_Result]:
    """Makes a call that may never return, in a thread that cannot keep the process alive."""
    future = future or Future()
    threading.Thread(target=_fulfil, args=(future, call), daemon=True).start()
    return future


def _fulfil(future: Future[_Result], call: Callable[[], _Result]) -> Future[_Result]:
    if not future.set_running_or_notify_cancel():
        return future
    try:
        future.set_result(call())
    except BaseException as error:
        future.set_exception(error)
    return future
