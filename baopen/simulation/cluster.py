"""Running the runner's chunks on a Dask cluster."""

import logging
import pickle
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager
from functools import partial
from typing import Any

from baopen.errors import BaopenError, InputError
from baopen.quoting import quoted
from baopen.simulation.workers import Submit, Workers, in_background
from baopen.sources import build_name

CONNECT_SECONDS = 5
GRACE_SECONDS = 2  # For Dask to finish connecting or closing.
WORKER_SECONDS = 20  # How long a cluster may be without any worker.
ANSWER_SECONDS = 20  # A frozen scheduler keeps its socket open, so only a timeout detects it.
RECOUNT_SECONDS = 2
POLL_SECONDS = 0.1
TASKS_A_THREAD = 4
ADDRESS = re.compile(r"((tcp|tls)://)?([a-z0-9_.-]+|\[[0-9a-f:]+\]):(?P<port>[0-9]{1,5})", re.IGNORECASE)


class ClusterError(BaopenError):
    """The cluster cannot run this job."""


class Cluster(Workers):
    """A connection to a scheduler whose workers all have this build of the library."""

    def __init__(self, address: str) -> None:
        match = ADDRESS.fullmatch(address)
        if not match or not 0 < int(match["port"]) < 2**16:
            raise InputError("cluster.address", address=quoted(address))
        self._address = address
        self._client = _connect(address)
        self.look_ahead = TASKS_A_THREAD
        self._recount_at = 0.0
        self._count: Future[Any] | None = None
        self._empty_since: float | None = None
        try:
            self._check_workers()
        except BaseException:
            self.close()
            raise

    def watch(self) -> None:
        """Count the workers' threads now and then: they come and go during a long run."""
        now = time.monotonic()
        if self._count is None and now >= self._recount_at:
            self._count, self._recount_at = in_background(self._client.nthreads), now + ANSWER_SECONDS
        # Never block here, or Ctrl-C would be ignored.
        if self._count is None or not (self._count.done() or now >= self._recount_at):
            return
        count, self._count, self._recount_at = self._count, None, now + RECOUNT_SECONDS
        threads = sum(self._answer(count, seconds=0).values())
        self.look_ahead = TASKS_A_THREAD * max(1, threads)
        self._empty_since = None if threads else self._empty_since or now
        if self._empty_since and now - self._empty_since > WORKER_SECONDS:
            raise ClusterError("cluster.no_workers", address=self._address)

    def submitter(self, job: Callable[[Any], Any]) -> Submit:
        # The job, which may hold a player's weights, is sent once. As a task's result it survives the loss
        # of a worker, unlike scattered data. Job and chunks are unpickled only after the build is checked.
        with self._as_cluster_errors():
            shared = self._client.submit(bytes, pickle.dumps(job), pure=False)

        def submit(chunk: object) -> Future[Any]:
            with self._as_cluster_errors():
                task = self._client.submit(_run_chunk, build_name(), shared, pickle.dumps(chunk), pure=False)
            result: Future[Any] = Future()
            task.add_done_callback(lambda _: in_background(partial(self._fetch, task), result))
            result.add_done_callback(lambda _: task.release())  # A cancelled chunk is then dropped too.
            return result

        return submit

    def close(self) -> None:
        # Closing while Dask tries to reconnect makes it log a traceback, for a loss already reported.
        log = logging.getLogger("distributed.client")
        was_disabled, log.disabled = log.disabled, True
        try:
            wait([in_background(lambda: self._client.close(timeout=None))], GRACE_SECONDS)
        finally:
            log.disabled = was_disabled

    def _ask(self, question: Callable[[], Any]) -> Any:
        return self._answer(in_background(question), ANSWER_SECONDS)

    def _answer(self, asked: Future[Any], seconds: float) -> Any:
        with self._as_cluster_errors():
            try:
                return asked.result(seconds)
            except OSError:  # The socket has closed, or the time is up.
                raise ClusterError("cluster.lost", address=self._address) from None

    def _fetch(self, task: Any) -> Any:
        with self._as_cluster_errors():
            return pickle.loads(task.result())

    def _check_workers(self) -> None:
        deadline = time.monotonic() + WORKER_SECONDS
        with self._as_cluster_errors():
            while not self._ask(self._client.nthreads):
                if time.monotonic() > deadline:
                    raise ClusterError("cluster.no_workers", address=self._address)
                time.sleep(POLL_SECONDS)
            try:
                builds = self._ask(lambda: self._client.run(build_name, on_error="return"))
            except ClusterError:
                self._ask(self._client.nthreads)  # If the scheduler answers, a worker timed out.
                raise ClusterError("cluster.silent_worker", address=self._address) from None
        for worker, build in builds.items():
            if not isinstance(build, str | OSError):  # An OSError is a worker that has just died.
                raise ClusterError("cluster.not_installed", worker=worker, ours=build_name())
            if isinstance(build, str) and build != build_name():
                raise ClusterError("cluster.other_version", worker=worker, theirs=build, ours=build_name())

    @contextmanager
    def _as_cluster_errors(self) -> Iterator[None]:
        try:
            yield
        except BaopenError:
            raise
        except Exception as error:
            if isinstance(error, CancelledError) or self._client.status != "running":
                raise ClusterError("cluster.lost", address=self._address) from error
            reason = f"{type(error).__name__}: {error}"
            raise ClusterError("cluster.failed", address=self._address, reason=reason) from error


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ClusterError("cluster.missing_extra") from None
    # Dask's timeout does not cover the greeting, which a frozen scheduler never returns.
    client: Future[Any] = in_background(
        partial(Client, address, timeout=CONNECT_SECONDS, set_as_default=False)
    )
    try:
        return client.result(CONNECT_SECONDS + GRACE_SECONDS)
    except OSError:
        client.add_done_callback(lambda late: late.exception() or late.result().close())
        raise ClusterError("cluster.unreachable", address=address) from None
    except Exception as error:  # The other end is not a scheduler, or TLS is not set up.
        raise ClusterError("cluster.failed", address=address, reason=str(error)) from error


def _run_chunk(build: str, job: bytes, chunk: bytes) -> bytes:
    if build != build_name():  # This worker joined after the run began.
        from distributed import get_worker

        raise ClusterError(
            "cluster.other_version", worker=get_worker().address, theirs=build_name(), ours=build
        )
    return pickle.dumps(pickle.loads(job)(pickle.loads(chunk)))
