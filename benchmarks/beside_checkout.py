"""Times and memory as ratios to those of another checkout, such as a release. Needs Unix.

    git worktree add ../release afd8aee
    python benchmarks/beside_checkout.py --checkout ../release

library   Whole deals, and each question at an equal budget, on one thread.
commands  `bid` and `bury` as a user waits for them, on all cores and with process start.
cold      `bid` and then `bury` from an empty compile cache.
page      The first answer that the page can show for a bid or a bury.

The two take turns, each in a process of its own, so a busy moment slows them alike. `--deals 0` leaves the
commands and the page their default budgets.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.common import Case, declarers, sizes
from benchmarks.scaling import MAXRSS_UNIT
from tests.web.serving import Client, serving_process

OURS = Path(__file__).parents[1]
ANSWERER = Path(__file__).with_name("timed_questions.py")
QUESTIONS = ("whole deals", "evaluate", "bid", "bury", "table", "simulate", "records")
TOKEN_DEALS = 100
# A process counts its parent's memory as its own, so a small one starts each command.
LAUNCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def environment(checkout: Path, **variables: str) -> dict[str, str]:
    """For a process to import the checkout's packages, and keep their bytecode as an install does."""
    folders = (str(checkout.resolve() / folder) for folder in ("", "cli", "reports", "web"))
    settings = {"PYTHONPATH": os.pathsep.join(folders), "PYTHONSAFEPATH": "1", "PYTHONDONTWRITEBYTECODE": ""}
    return os.environ | settings | variables


def print_ratio(name: str, pairs: Iterable[Iterable[float]], unit: str = "s") -> None:
    ours, theirs = np.transpose([*map(list, pairs)])
    low, high = np.percentile(ours / theirs, [25, 75])
    ratio = f"{ours.sum() / theirs.sum():.3f} of the other's; quartiles {low:.3f} to {high:.3f}"
    print(f"{name:22} takes {ratio}; {ours.mean():.3g} {unit} against {theirs.mean():.3g}", flush=True)


def library(checkouts: tuple[Path, Path], size) -> None:
    def seconds(process: subprocess.Popen[str], question: str) -> float:
        print(question, file=process.stdin, flush=True)
        return float(process.stdout.readline())

    command, pipe = [sys.executable, ANSWERER, str(size.library_deals)], subprocess.PIPE
    with ExitStack() as stack:
        both = [
            stack.enter_context(
                subprocess.Popen(command, env=environment(each), stdin=pipe, stdout=pipe, text=True)
            )
            for each in checkouts
        ]
        for question in QUESTIONS:
            pairs = [[seconds(process, question) for process in both] for _ in range(size.rounds + 1)]
            print_ratio(question, pairs[1:])  # The first round compiles.


def cost_of(arguments: tuple, checkout: Path, **variables: str) -> tuple[float, float]:
    """The seconds and the megabytes of a command."""
    command = [sys.executable, "-S", "-c", LAUNCHER, sys.executable, "-m", "baopen_cli", *map(str, arguments)]
    done = subprocess.run(command, env=environment(checkout, **variables), capture_output=True, check=True)
    seconds, memory = map(float, done.stdout.split())
    return seconds, memory * MAXRSS_UNIT / 2**20


def command_lines(case: Case, deals: int) -> dict[str, tuple]:
    bid, budget = ("bid", case.hand, "--auction", case.before_call(-1)), ("--deals", deals) * bool(deals)
    return {
        "baopen bid": (*bid, *budget),
        "baopen bury": ("bury", case.hand, "--kitty", case.kitty, "--auction", case.auction, *budget),
        f"bid --deals {TOKEN_DEALS}": (*bid, "--deals", TOKEN_DEALS),
    }


def commands(checkouts: tuple[Path, Path], size) -> None:
    lines = [command_lines(case, size.deals) for case in declarers(size.hands + 1, size.seed)]
    for name in lines[0]:
        costs = np.array([[cost_of(line[name], each) for each in checkouts] for line in lines])[1:]
        print_ratio(name, costs[..., 0])
        print_ratio("  its memory", costs[..., 1], "MB")


def cold(checkouts: tuple[Path, Path], size) -> None:
    bid, bury, _ = command_lines(declarers(1, size.seed)[0], size.deals).values()

    def seconds(checkout: Path) -> float:
        with TemporaryDirectory() as empty:
            return sum(cost_of(line, checkout, BAOPEN_CACHE_DIR=empty)[0] for line in (bid, bury))

    print_ratio("first bid and bury", [map(seconds, checkouts) for _ in range(size.cold_rounds)])


@contextmanager
def first_answers(checkout: Path, size) -> Iterator[Callable[[dict[str, str]], float]]:
    """Gives a function that times a question on the checkout's server, up to a draft or the result."""

    def seconds(question: dict[str, str]) -> float:
        began = time.perf_counter()
        with client.stream("POST", f"/api/{client.advice_on(question)}", json=question) as response:
            lines = map(json.loads, response.iter_lines())
            next(line for line in lines if "draft" in line or "result" in line)
            waited = time.perf_counter() - began
            list(lines)  # so that the next question finds the server idle
        return waited

    budget = ("--deals", str(size.deals)) * bool(size.deals)
    with (
        TemporaryDirectory() as folder,
        serving_process(*budget, env=environment(checkout, BAOPEN_DATA_DIR=folder)) as (_, address),
        Client(address) as client,
    ):
        yield seconds


def page(checkouts: tuple[Path, Path], size) -> None:
    cases = declarers(size.hands + 1, size.seed)
    with first_answers(checkouts[0], size) as ours, first_answers(checkouts[1], size) as theirs:
        for name, has_kitty in ("a bid on the page", False), ("a bury on the page", True):
            questions = ({"hand": str(case.hand), "kitty": str(case.kitty) * has_kitty} for case in cases)
            print_ratio(name, [(ours(question), theirs(question)) for question in questions][1:])


def main() -> None:
    parts = {"library": library, "commands": commands, "cold": cold, "page": page}
    defaults = {"rounds": 10, "library_deals": 12_000, "hands": 15, "deals": 0, "cold_rounds": 1}
    size = sizes(__doc__, list(parts), checkout="../release", **defaults)
    for name in size.only:
        parts[name]((OURS, Path(size.checkout)), size)


if __name__ == "__main__":
    main()
