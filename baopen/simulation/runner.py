"""Runs: chunks of work go out to a pool and come back in order, with progress and cancellation."""

import os
import sys
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import closing
from dataclasses import dataclass
from itertools import accumulate, islice
from types import NoneType
from typing import Any, Self, TypeVar

from baopen.errors import BaopenError, InputError, check_type
from baopen.limits import MAX_DEALS, MAX_SECONDS, MAX_THREADS
from baopen.quoting import quoted
from baopen.simulation.workers import Threads, Workers

CHUNK_DEALS = 4000  # enough to outweigh the cost of dispatch, and few enough for Ctrl-C to act quickly
FEWEST_SHARED_DEALS = 1500  # Smaller halves would leave too many lanes empty.
POLL_SECONDS = 0.05
# How long after a cancellation a stage may still wait for its first chunk, so that it has something to show.
GRACE_SECONDS = 0.6
FEWEST_PILOT_DEALS = 2000
PILOT_GROWTH = 4

Work = TypeVar("Work")
Result = TypeVar("Result")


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


def cut_evenly(count: int, *, replays: int = 1, group: int = 1) -> Iterator[Chunk]:
    """`cut` for a short stage, in which two cores should finish together. Chunks hold whole `group`s."""
    chunks = 2 * -(-count * replays // (2 * CHUNK_DEALS)) if count * replays > FEWEST_SHARED_DEALS else 1
    return cut(count, replays=replays, size=replays * group * -(-count // (group * chunks)))


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Workers that start when they are first needed, and again after `close` or in a forked child."""

    def __init__(self, workers: Workers | None = None) -> None:
        self._workers = workers
        self._starting = threading.Lock()
        self._forked_from_use = False
        _POOLS.add(self)

    def workers(self, threads: int, scheduler: str | None) -> Workers:
        with self._starting:
            if self._workers is None and scheduler is not None:
                self._workers = self._connect(scheduler)
            elif self._workers is None:
                # Python in a browser has no threads.
                self._workers = Workers() if sys.platform == "emscripten" else Threads(threads)
            return self._workers

    def close(self) -> None:
        with self._starting:
            workers, self._workers = self._workers, None
        if workers:
            workers.close()

    def forget_parent(self) -> None:
        """A forked child has none of its parent's threads, so work given to them would wait for ever."""
        self._forked_from_use |= self._workers is not None
        self._workers, self._starting = None, threading.Lock()

    def _connect(self, scheduler: str) -> Workers:
        if self._forked_from_use:  # Dask keeps state for the whole process, which a fork leaves broken.
            raise BaopenError("runs.forked_cluster")
        from baopen.simulation.cluster import Cluster

        return Cluster(scheduler)


_POOLS: weakref.WeakSet[Pool] = weakref.WeakSet()


def _after_fork() -> None:
    for pool in _POOLS:
        pool.forget_parent()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


class Runner:
    """Runs jobs on `threads` threads (by default one a core) or on the Dask cluster at `scheduler`.

    Any number of questions may share it at once, each from its own thread. For each question,
    `on_progress(done, total)` is called in that thread, with both counted in deals played.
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
        check_type("scheduler", scheduler, str, NoneType)
        self.threads = threads or min(_usable_cores(), MAX_THREADS)
        self.scheduler = scheduler
        self.on_progress = on_progress
        self.done = self.total = 0  # as last reported, by this runner or a branch of it
        self._cancelled_at: float | None = None
        self._pool = Pool()
        self._parent: Runner | None = None
        self._report_to_parent: Callable[[int, int], None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._parent is None:
            self._pool.close()

    def branch(self, on_progress: Callable[[int, int], None] | None = None) -> "Runner":
        """A runner for one run: it shares these workers, but has its own progress and cancellation.

        Its progress is reported here too, and cancelling this runner cancels it.
        """
        branch = Runner(self.threads, self.scheduler, on_progress)
        branch._pool, branch._parent, branch._report_to_parent = self._pool, self, self._report
        return branch

    def in_this_thread(self) -> "Runner":
        """A branch that runs its chunks one after another, in the thread that asks."""
        branch = self.branch()
        branch._pool = Pool(Workers())
        return branch

    def stage(self, before: int, total: int) -> "Runner":
        """A branch for one stage of a run. This runner reports its progress plus `before`, of `total`."""
        stage = self.branch()
        stage._report_to_parent = lambda done, _: self._report(before + done, total)
        return stage

    def aside(self) -> "Runner":
        """A branch for work outside the budget, which does not count as progress."""
        branch = self.branch()
        branch._report_to_parent = None
        return branch

    @property
    def cancelled(self) -> bool:
        return self._cancel_time() is not None

    def cancel(self) -> None:
        """End every `map` early. Safe in a signal handler and from any thread."""
        self._cancelled_at = self._cancelled_at or time.monotonic()

    def expect(self, total: int, done: int = 0) -> None:
        """Start counting progress towards `total` deals."""
        self._workers()  # A cluster that cannot be used is found before any work is done.
        self._report(done, total)

    def map(self, job: Callable[[Work], Result], chunks: Iterable[Work]) -> Generator[Result, None, None]:
        """Yields `job(chunk)` for each chunk, in order. Job and chunks must be picklable.

        A chunk's `deals` count as progress. After a cancellation the results are an unbroken prefix, which
        includes the first chunk unless that takes too long.
        """
        workers = self._workers()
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
                self._report(self.done + getattr(chunk, "deals", 0), self.total)
                yield result
                if self.cancelled:
                    return
                patience = 0
        finally:
            for _, future in running:
                future.cancel()

    def tally(
        self,
        job: Callable[[Work], Result],
        chunks: Iterable[Work],
        until: Callable[[Result], bool | None] | None = None,
    ) -> Result:
        """Sums `map`'s results, stopping once `until(sum)` is true. Raises `Interrupted` if none came."""
        total = None
        with closing(self.map(job, chunks)) as results:
            for total in accumulate(results):
                if until and until(total):
                    break
        if total is None:
            raise Interrupted
        return total

    def _finishes(self, future: Future[Any], workers: Workers, patience: float) -> bool:
        while not wait([future], POLL_SECONDS).done:
            cancelled_at = self._cancel_time()
            if cancelled_at is not None and time.monotonic() >= cancelled_at + patience:
                return False
            workers.watch()
        return True

    def _cancel_time(self) -> float | None:
        return self._cancelled_at or (self._parent._cancel_time() if self._parent else None)

    def _report(self, done: int, total: int) -> None:
        self.done, self.total = done, total
        if self.on_progress:
            self.on_progress(done, max(done, total))
        if self._report_to_parent:
            self._report_to_parent(done, total)

    def _workers(self) -> Workers:
        return self._pool.workers(self.threads, self.scheduler)


def deals_for_seconds(
    run: Callable[[int], object], seconds: float, clock: Callable[[], float] = time.perf_counter
) -> int:
    """The number of deals, to two significant figures, for which `run(deals)` takes about `seconds`."""
    if not 0 < seconds <= MAX_SECONDS:
        raise InputError("runs.seconds", value=seconds, high=MAX_SECONDS)

    def timed(deals: int) -> float:
        start = clock()
        run(deals)
        return clock() - start

    run(FEWEST_PILOT_DEALS)  # Compiling and loading happen here, off the clock.
    smallest = elapsed = timed(FEWEST_PILOT_DEALS)
    deals = FEWEST_PILOT_DEALS
    # The smallest run stands for the fixed costs; the pilot grows until the rest is long enough to measure.
    enough = min(1.0, max(0.1, seconds / 20))
    while elapsed - smallest < enough and deals < MAX_DEALS:
        deals *= PILOT_GROWTH
        elapsed = timed(deals)
    rate = (deals - FEWEST_PILOT_DEALS) / max(enough, elapsed - smallest)
    wanted = FEWEST_PILOT_DEALS + int(rate * max(0.0, seconds - smallest))
    return min(MAX_DEALS, round(wanted, 2 - len(str(wanted))))
