"""Time the default `evaluate`, `bid` and `bury`, process start included, and show how precise they are.

The hands and auctions are those of simulated declarers. Run it on a quiet machine.
"""

import json
import subprocess
import sys
import time
from collections import defaultdict

import numpy as np

from benchmarks.advice_cases import Case, declarers, sizes


def commands(case: Case) -> dict[str, list[str]]:
    return {
        "evaluate": [str(case.hand)],
        "bid": [str(case.hand), "--auction", str(case.before_call(-1))],
        "bury": [str(case.hand), "--kitty", str(case.kitty), "--auction", str(case.auction)],
    }


def run(*arguments: str) -> tuple[float, dict]:
    start = time.perf_counter()
    command = [sys.executable, "-m", "baopen_cli", *arguments, "--format", "json"]
    output = subprocess.run(command, capture_output=True, check=True).stdout
    return time.perf_counter() - start, json.loads(output)


def main() -> None:
    size = sizes(__doc__, hands=15)
    cases = declarers(size.hands, size.seed)
    for name, arguments in commands(cases[0]).items():
        run(name, *arguments, "--deals", "1000")  # Warms the compile cache.
    seconds, margins = defaultdict(list), defaultdict(list)
    for case in cases:
        for name, arguments in commands(case).items():
            elapsed, answer = run(name, *arguments)
            estimate = (
                answer["choices"][0]["score"] if name == "bury" else answer.get("score") or answer["value"]
            )
            seconds[name].append(elapsed)
            margins[name].append((estimate["high"] - estimate["low"]) / 2)
    print(f"{len(cases)} hands: median / 90th percentile. The margin is of the score, or for bid the value.")
    for name in seconds:
        times, errors = (np.percentile(values[name], [50, 90]) for values in (seconds, margins))
        print(f"{name:9}{times[0]:.2f} / {times[1]:.2f} s   ±{errors[0]:.2f} / ±{errors[1]:.2f}")


if __name__ == "__main__":
    main()
