"""The one runner of simulations: chunks of work go out to threads or a cluster, and come back in order."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol, Self, TypeVar

from baopen.errors import BaopenError, InputError
from baopen.limits import MAX_THREADS
from baopen.quoting import quoted

CHUNK_DEALS = 4000
POLL_SECONDS = 0.05
# How long after a cancellation a stage may still wait for its first chunk, so that it has something to show.
GRACE_SECONDS = 0.6


class Mergeable(Protocol):
    def __add__(self, other: Self, /) -> Self: ...


Work = TypeVar("Work")
Result = TypeVar("Result")
Merged = TypeVar("Merged", bound=Mergeable)


class Interrupted(BaopenError):
    """A run was cancelled before it had anything to show."""

    def __init__(self, key: str = "runs.nothing_finished", /) -> None:
        super().__init__(key)


@dataclass(frozen=True)
class Chunk:
    """`count` consecutive deal numbers from `first`, each played `replays` times."""

    first: int
    count: int
    replays: int = 1

    @property
    def deals(self) -> int:
        return self.count * self.replays


def cut(count: int, *, first: int = 0, replays: int = 1, size: int = CHUNK_DEALS) -> Iterator[Chunk]:
    """Cut `count` deal numbers into chunks of about `size` playouts, the same way on every machine."""
    step = max(1, size // replays)
    for start in range(0, count, step):
        yield Chunk(first + start, min(step, count - start), replays)


class Workers(Protocol):
    """Where chunks run."""

    look_ahead: int

    def watch(self) -> None:
        """Called often while waiting; raises if the chunks can never finish."""

    def submitter(self, job: Callable[[Any], Any]) -> Callable[[Any], Future[Any]]: ...

    def close(self) -> None: ...


class _Threads:
    def __init__(self, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="baopen")
        self.look_ahead = 2 * threads + 1

    def watch(self) -> None:
        """Threads neither come nor go."""

    def submitter(self, job: Callable[[Any], Any]) -> Callable[[Any], Future[Any]]:
        return lambda chunk: self._pool.submit(job, chunk)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Runner:
    """Runs jobs on `threads` threads (by default one a core) or on the Dask cluster at `scheduler`.

    `on_progress(done, total)` is called in the consuming thread, with both counted in deals played.
    """

    def __init__(
        self,
        threads: int | None = None,
        scheduler: str | None = None,
        on_progress: Callable[[int, int], None] | None = None,
    ) -> None:
        if threads is not None and not (isinstance(threads, int) and 1 <= threads <= MAX_THREADS):
            raise InputError(
                "runs.not_in_range", name="threads", value=quoted(threads), low=1, high=MAX_THREADS
            )
        self.threads = threads or min(usable_cores(), MAX_THREADS)
        self.scheduler = scheduler
        self.on_progress = on_progress
        self.done = self.total = 0
        self._cancelled_at: float | None = None
        self._workers: Workers | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._workers:
            self._workers.close()
            self._workers = None

    @property
    def cancelled(self) -> bool:
        return self._cancelled_at is not None

    def cancel(self) -> None:
        """End every `map` early. Safe in a signal handler and from any thread."""
        self._cancelled_at = self._cancelled_at or time.monotonic()

    def expect(self, total: int, done: int = 0) -> None:
        """Start counting progress towards `total` deals."""
        self._start_workers()  # A cluster that cannot be used is found before any work is done.
        self.done, self.total = 0, total
        self._advance(done)

    def map(self, job: Callable[[Work], Result], chunks: Iterable[Work]) -> Iterator[Result]:
        """`job(chunk)` for each chunk, in order; both must be picklable. A chunk's `deals` count as progress.

        Once cancelled, it gives an unbroken prefix: the first chunk at least, unless that takes too long.
        """
        workers = self._start_workers()
        submit = workers.submitter(job)
        waiting = iter(chunks)
        running: deque[tuple[Work, Future[Result]]] = deque()
        patience = GRACE_SECONDS
        try:
            while True:
                workers.watch()
                room = (1 if self.cancelled else workers.look_ahead) - len(running)
                running.extend((chunk, submit(chunk)) for chunk in islice(waiting, max(0, room)))
                if not running or not self._finishes(running[0][1], workers, patience):
                    return
                chunk, future = running.popleft()
                result = future.result()
                self._advance(getattr(chunk, "deals", 0))
                yield result
                if self.cancelled:
                    return
                patience = 0
        finally:
            for _, future in running:
                future.cancel()

    def tally(self, job: Callable[[Work], Merged], chunks: Iterable[Work]) -> Merged:
        """The sum of `map`'s results, added in order. Raises `Interrupted` if none came."""
        results = self.map(job, chunks)
        total = next(results, None)
        if total is None:
            raise Interrupted
        return sum(results, total)

    def _finishes(self, future: Future[Any], workers: Workers, patience: float) -> bool:
        while not wait([future], POLL_SECONDS).done:
            if self._cancelled_at is not None and time.monotonic() >= self._cancelled_at + patience:
                return False
            workers.watch()
        return True

    def _advance(self, deals: int) -> None:
        self.done += deals
        if self.on_progress:
            self.on_progress(self.done, max(self.done, self.total))

    def _start_workers(self) -> Workers:
        if self._workers is None:
            if self.scheduler is None:
                self._workers = _Threads(self.threads)
            else:
                from baopen.simulation.cluster import Cluster

                self._workers = Cluster(self.scheduler)
        return self._workers
