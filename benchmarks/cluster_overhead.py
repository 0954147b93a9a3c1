"""Measure what Dask adds to each chunk of a table, and work out a billion-deal table from it.

Starts a scheduler and one worker on 127.0.0.1. The timed tasks do no simulation, but each returns a real
chunk's tally, which the client merges as it would in a table.
"""

import tempfile
import time
from pathlib import Path

import psutil

from baopen.advice.table.build import DEFAULT_FEATURES, TablePlan
from baopen.simulation.count import count_for
from baopen.simulation.runner import CHUNK_DEALS, Chunk, Runner, cut
from baopen.simulation.settings import Settings
from benchmarks.common import sizes
from tests.simulation.loopback_cluster import LoopbackCluster

BILLION = 10**9


def processor_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


def overheads(tally: object, tasks: int) -> dict[str, float]:
    """Processor seconds a task in each of the three processes."""
    job = {"tally": tally}.get  # A job that workers can unpickle without this script.
    with tempfile.TemporaryDirectory() as folder, LoopbackCluster(Path(folder)) as cluster:
        pids = {"client": None, "scheduler": cluster.scheduler.pid, "worker": cluster.add_worker().pid}
        processes = {name: psutil.Process(pid) for name, pid in pids.items()}
        with Runner(scheduler=cluster.address) as runner:
            runner.tally(job, ["tally"])
            before = {name: processor_seconds(process) for name, process in processes.items()}
            runner.tally(job, ["tally"] * tasks)
            return {name: (processor_seconds(processes[name]) - before[name]) / tasks for name in processes}


def main() -> None:
    size = sizes(__doc__, tasks=1000, chunks=25)

    settings = Settings.of({"seed": size.seed}, BILLION)
    sample = TablePlan(settings, DEFAULT_FEATURES, count_for(settings)).sample
    tally = sample(Chunk(0, CHUNK_DEALS))
    start = time.process_time()
    for chunk in cut(size.chunks * CHUNK_DEALS):
        sample(chunk)
    work = (time.process_time() - start) / size.chunks
    overhead = overheads(tally, size.tasks)

    print(f"simulating {CHUNK_DEALS:,} deals: {work * 1000:.1f} ms")
    for name, seconds in overhead.items():
        print(f"overhead a task in the {name}: {seconds * 1000:.2f} ms")
    tasks = BILLION // CHUNK_DEALS
    on_worker, serial = work + overhead["worker"], max(overhead["client"], overhead["scheduler"])
    print(f"a billion deals are {tasks:,} tasks and {tasks * on_worker / 3600:.1f} core-hours")
    print(f"more than {on_worker / serial:.0f} cores do not help")
    for cores in (4, 16, 64):
        print(f"on {cores} cores: {tasks * max(on_worker / cores, serial) / 60:.0f} minutes")


if __name__ == "__main__":
    main()
