"""Measure how time and memory scale with deals, rows and records, and time with threads. Needs Unix.

python benchmarks/scaling.py [--scale 1.0] [--only NAME]...

Each command runs at a trivial size, at a small one and at ten times that. The trivial run's time, which is
start-up, charts and the like, is taken off the other two before they are compared. No growth is given unless
what is left of the small run stands well clear of the spread of the trivial runs.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

from baopen.cards import DECK, HAND_SIZE

TRIVIAL_RUNS, SMALL_RUNS = 3, 2
CLEAR_OF_NOISE = 5
THREAD_ROUNDS, THREAD_DEALS = 5, 200_000
NOTE_COLUMNS = 160
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Case(NamedTuple):
    """`command` takes the size, and runs in the folder where `prepare` has put its input."""

    unit: str
    small: int
    command: str
    prepare: Callable[[int, Path], object] = lambda size, folder: None
    status: int = 0
    trivial: int = 1


def write_hands(rows: int, folder: Path) -> None:
    rng, deck = Random(1), list(DECK)
    with (folder / f"{rows}.csv").open("w") as file:
        file.write("name,hand\n")
        file.writelines(f"{row},{' '.join(rng.sample(deck, HAND_SIZE))}\n" for row in range(rows))


def write_wide_sheet(rows: int, folder: Path) -> None:
    """Each hand is too short, so that the time is all in reading and none in simulating."""
    with (folder / f"wide-{rows}.csv").open("w") as file:
        file.write("hand" + "".join(f",note {column}" for column in range(NOTE_COLUMNS)) + "\n")
        file.writelines("SA" + ",ab" * NOTE_COLUMNS + "\n" for _ in range(rows))


def write_records(deals: int, folder: Path) -> None:
    if not (folder / f"{deals}.jsonl").exists():
        run(CASES["records"].command.format(deals), folder)


CASES = {
    # A table of one deal would leave its charts and sheets empty, and so understate the fixed cost.
    "table": Case("deals", 200_000, "table --threads 2 --deals {0} --out table-{0}", trivial=4000),
    "simulate": Case("deals", 150_000, "simulate --threads 2 --deals {0}"),
    "records": Case("deals", 3000, "simulate --threads 2 --deals {0} --record {0}.jsonl"),
    "replay": Case("deals", 3000, "replay {0}.jsonl", write_records),
    "rows": Case("rows", 150, "evaluate --threads 2 --deals 100 --format json --file {0}.csv", write_hands),
    "rows-recorded": Case(
        "rows", 30, "evaluate --threads 2 --deals 100 --file {0}.csv --record rows.jsonl", write_hands
    ),
    "rows-reported": Case(
        "rows",
        100,
        "evaluate --threads 2 --deals 100 --file {0}.csv --report rows.html",
        write_hands,
        trivial=20,
    ),
    "wide-rows": Case("rows", 5000, "evaluate --file wide-{0}.csv", write_wide_sheet, status=2),
}


def run(command: str, folder: Path, expected_status: int = 0) -> Cost:
    start = time.perf_counter()
    arguments = [sys.executable, "-m", "baopen_cli", *command.split()]
    with tempfile.TemporaryFile("w+") as errors:
        with subprocess.Popen(arguments, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) != expected_status:
            errors.seek(0)
            raise SystemExit(f"baopen {command} failed:\n{errors.read(2000)}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss * MAXRSS_UNIT / 2**20)


def tenfold(name: str, case: Case, scale: float, folder: Path) -> None:
    def costs(size: int, runs: int) -> list[Cost]:
        case.prepare(size, folder)
        return sorted(run(case.command.format(size), folder, case.status) for _ in range(runs))

    size = max(2 * case.trivial, round(case.small * scale))
    costs(case.trivial, 1)  # fills the compile and font caches
    trivial = costs(case.trivial, TRIVIAL_RUNS)
    small, large = costs(size, SMALL_RUNS)[0], costs(10 * size, 1)[0]
    fixed, noise = trivial[0].seconds, trivial[-1].seconds - trivial[0].seconds
    if small.seconds - fixed > CLEAR_OF_NOISE * noise:
        growth = f"{(large.seconds - fixed) / (small.seconds - fixed):.1f} times the time"
    else:
        growth = "too near the noise to say; raise --scale"
    print(f"{name}: start-up {fixed:.1f} s, varying by {noise:.2f} s; ten times the {case.unit}: {growth}")
    for count, cost in ((size, small), (10 * size, large)):
        print(f"  {count:>11,} {case.unit}: {cost.seconds:5.1f} s, {cost.megabytes:.0f} MB", flush=True)


def thread_speed_up(deals: int) -> None:
    # Imported last: a child's peak memory starts from its parent's.
    from baopen.advice.table.build import bid_table
    from baopen.simulation.games import simulate

    def seconds(simulation: Callable[..., object], threads: int) -> float:
        start = time.perf_counter()
        simulation(deals=deals, threads=threads)
        return time.perf_counter() - start

    for simulation in (bid_table, simulate):
        simulation(deals=1)
        gains = sorted(seconds(simulation, 1) / seconds(simulation, 2) for _ in range(THREAD_ROUNDS))
        spread = f"{gains[0]:.2f} to {gains[-1]:.2f}"
        print(f"{simulation.__name__}: two threads are {statistics.median(gains):.2f} times one ({spread})")


def main() -> None:
    names = [*CASES, "threads"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies every size")
    parser.add_argument("--only", action="append", choices=names)
    arguments = parser.parse_args()
    chosen = arguments.only or names

    with tempfile.TemporaryDirectory() as folder:
        for name, case in CASES.items():
            if name in chosen:
                tenfold(name, case, arguments.scale, Path(folder))
    if "threads" in chosen:
        thread_speed_up(max(1, round(THREAD_DEALS * arguments.scale)))


if __name__ == "__main__":
    main()
