"""Running the command as a user would, in this process or in one of its own."""

import io
import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest.mock import patch

from rich.cells import cell_len

from baopen_cli.main import run

HAND = "BJ LJ S:AAK2 H:AKKQQ9952 C:A8542 D:K7332"
KITTY = "S5 HJ H7 CK C3 DT D6 D4"
BURY = "C8 C5 C4 C3 D7 D6 D4 DT"
FEW = ("--deals", "600")
COMMAND = (sys.executable, "-m", "baopen_cli")
# Long enough to compile on a slow machine; it only keeps a hang from lasting for ever.
PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Finished:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def lines(self):
        return self.out.splitlines()

    @property
    def width(self):
        return max(map(cell_len, self.lines))

    @property
    def prose(self):
        """The output without its line breaks."""
        return " ".join(self.out.split())


def baopen(*arguments, typed: Iterable[str] = (), encoding="utf-8") -> Finished:
    """Runs in this process, with the lines `typed` on standard input and a console in this `encoding`."""
    keyboard = io.TextIOWrapper(io.BytesIO("".join(f"{line}\n" for line in typed).encode(encoding)), encoding)
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding, newline="", write_through=True) for _ in range(2))
    with patch("sys.stdin", keyboard), redirect_stdout(out), redirect_stderr(err):
        status = run([str(argument) for argument in arguments])
    return Finished(status, *(stream.buffer.getvalue().decode(encoding) for stream in (out, err)))


def baopen_process(*arguments, stdout=subprocess.PIPE, **variables) -> Finished:
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        stdin=subprocess.DEVNULL,
        stdout=stdout,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | variables,
        encoding=variables.get("PYTHONIOENCODING") or "utf-8",
        timeout=PATIENCE_SECONDS,
    )
    return Finished(done.returncode, done.stdout or "", done.stderr)


def hear_signals():
    """Tests started in the background would hand a child their deafness to Ctrl-C and to a hang-up."""
    for number in signal.SIGINT, signal.SIGHUP:
        signal.signal(number, signal.SIG_DFL)
