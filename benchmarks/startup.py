"""Time the command's start: its help, a small warm query, and the first-ever answer, which compiles.

python benchmarks/startup.py [--repeats 9] [--warm-only]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time

BAOPEN = (sys.executable, "-m", "baopen_cli")
QUESTION = (*BAOPEN, "bid", "BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332", "--auction", "85 pass 90")
WARM_RUNS = {
    "bare interpreter": (sys.executable, "-c", "pass"),
    "baopen --help": (*BAOPEN, "--help"),
    "baopen bid --help": (*BAOPEN, "bid", "--help"),
    "small warm query": (*QUESTION, "--deals", "2000"),
}


def seconds_for(command: tuple[str, ...], **variables: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, env=os.environ | variables, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=9)
    parser.add_argument("--warm-only", action="store_true", help="leave out the first-ever answer")
    arguments = parser.parse_args()

    for name, command in WARM_RUNS.items():
        seconds_for(command)  # Fills the caches.
        times = [seconds_for(command) for _ in range(arguments.repeats)]
        print(
            f"{name:18} {statistics.median(times):6.2f} s (median; {min(times):.2f} to {max(times):.2f})",
            flush=True,
        )
    if not arguments.warm_only:
        with tempfile.TemporaryDirectory() as empty:
            print(f"{'first-ever answer':18} {seconds_for(QUESTION, BAOPEN_CACHE_DIR=empty):6.2f} s")


if __name__ == "__main__":
    main()
