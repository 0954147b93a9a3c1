"""A real Dask scheduler and workers, as processes that can reach nothing but 127.0.0.1.

Run as a module, this is the `dask` command with that restriction: `DIARY VERSION ARGUMENTS...`.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

LOOPBACK = "127.0.0.1"
NOT_INSTALLED = "none"
ROOT = Path(__file__).parents[2]
LOCAL_PORTS = ("--host", LOOPBACK, "--no-dashboard", "--dashboard-address", f"{LOOPBACK}:0")


def host_of(event: str, arguments: tuple) -> str | None:
    """The host that an audit event is about to bind, contact or look up."""
    if event in ("socket.bind", "socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        return str(arguments[1][0])
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        return str(arguments[0])
    return None


def confine(note: Callable[[str], object]) -> Callable[[str, tuple], None]:
    """An audit hook that notes every host, and stops the call unless it is the loopback address."""

    def hook(event: str, arguments: tuple) -> None:
        if (host := host_of(event, arguments)) is not None:
            note(host)
            if host != LOOPBACK:
                raise PermissionError(f"{event} for {host!r} is not allowed")

    return hook


class LoopbackCluster:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._diary = folder / "hosts.txt"
        self.processes: list[subprocess.Popen] = []

    def __enter__(self) -> Self:
        card = self._folder / "scheduler.json"
        try:
            self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", str(card))
            self._await(self.scheduler, card, "}")
        except BaseException:
            self.__exit__()
            raise
        self.address = json.loads(card.read_text())["address"]
        return self

    def __exit__(self, *exception: object) -> None:
        for process in self.processes:
            process.kill()
            process.wait()

    def add_worker(self, version: str = "") -> subprocess.Popen:
        """A one-thread worker that has joined, claiming another `version` of baopen if one is given."""
        log = self._next_log
        options = ("--no-nanny", "--nthreads", "1", "--local-directory", str(self._folder))
        worker = self._start("worker", self.address, *options, version=version)
        self._await(worker, log, "Registered to")
        return worker

    def hosts(self) -> set[str]:
        """Every host that the scheduler and the workers tried to bind, contact or look up."""
        return set(self._diary.read_text().splitlines())

    @property
    def _next_log(self) -> Path:
        return self._folder / f"process-{len(self.processes)}.log"

    def _start(self, *arguments: str, version: str = "") -> subprocess.Popen:
        command = [sys.executable, "-m", __name__, str(self._diary), version, *arguments, *LOCAL_PORTS]
        with self._next_log.open("w") as log:
            self.processes.append(subprocess.Popen(command, cwd=ROOT, stdout=log, stderr=log))
        return self.processes[-1]

    def _await(self, process: subprocess.Popen, file: Path, text: str) -> None:
        deadline = time.monotonic() + 120
        while not (file.exists() and text in file.read_text()):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{process.args} did not start: see the logs in {self._folder}")
            time.sleep(0.05)


def main(diary: str, version: str, *arguments: str) -> None:
    with Path(diary).open("a", buffering=1) as hosts:
        sys.addaudithook(confine(lambda host: hosts.write(host + "\n")))
        if version == NOT_INSTALLED:
            sys.modules["baopen"] = None
        elif version:
            import baopen.version

            baopen.version.__version__ = version
        from dask.cli import run_cli

        sys.argv = ["dask", *arguments]
        run_cli()


if __name__ == "__main__":
    main(*sys.argv[1:])
