"""Measure how runs scale with threads and with deals. Needs a Unix system, for peak memory.

python benchmarks/scaling.py [--deals 1000000] [--records 5000]

Each command runs at a trivial size, at a tenth and at the full size. The trivial run's time, which is
start-up, charts and the like, is taken off the other two before they are compared.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import NamedTuple

SHORT_RUNS = 3
THREAD_ROUNDS = 5
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(command: str, folder: str) -> Cost:
    start = time.perf_counter()
    arguments = [sys.executable, "-m", "baopen_cli", *command.split()]
    with subprocess.Popen(arguments, cwd=folder, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"baopen {command} failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss * MAXRSS_UNIT / 2**20)


def tenfold(name: str, command: Callable[[int], str], deals: int, folder: str) -> None:
    # Short runs are noisy, and the first also fills the compile and font caches.
    fixed, small = (min(run(command(size), folder) for _ in range(SHORT_RUNS)) for size in (1, deals // 10))
    large = run(command(deals), folder)
    growth = (large.seconds - fixed.seconds) / (small.seconds - fixed.seconds)
    print(
        f"{name}: {fixed.seconds:.1f} s fixed, and then {growth:.1f} times the time for ten times the deals"
    )
    for size, cost in ((deals // 10, small), (deals, large)):
        print(f"  {size:>11,} deals: {cost.seconds:5.1f} s, {cost.megabytes:.0f} MB", flush=True)


def thread_speed_up(deals: int) -> None:
    # Imported last: a child's peak memory starts from its parent's.
    from baopen.advice.table.build import bid_table
    from baopen.simulation.games.simulate import simulate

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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1_000_000)
    parser.add_argument("--records", type=int, default=5000)
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        tenfold("table", "table --threads 2 --deals {0} --out table-{0}".format, arguments.deals, folder)
        tenfold("simulate", "simulate --threads 2 --deals {0}".format, arguments.deals, folder)
        record = "simulate --threads 2 --deals {0} --record {0}.jsonl"
        tenfold("simulate --record", record.format, arguments.records, folder)
        tenfold("replay", "replay {0}.jsonl".format, arguments.records, folder)
    thread_speed_up(arguments.deals // 3)


if __name__ == "__main__":
    main()
