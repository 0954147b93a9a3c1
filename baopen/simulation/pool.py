"""Where chunks of work run: threads, or a cluster. A pool knows nothing of the runs that share it."""

import os
import threading
import weakref

from baopen.errors import BaopenError
from baopen.simulation.workers import Threads, Workers, can_start_threads


def usable_cores() -> int:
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
                self._workers = Threads(threads) if can_start_threads() else Workers()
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
