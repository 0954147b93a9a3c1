"""Check the engine against the plain-Python oracle, and show how often each hard rule came up.

python benchmarks/oracle_agreement.py [--tricks 1000000] [--games 20000] [--seed 1] [--processes 2]
"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context

from tests.agreement import TABLES, check_games, check_tricks
from tests.oracle.game import ALL_OPTIONS

TRICK_BATCHES = 50
SEEDS_PER_RUN = 1000


def shares(total: int, parts: int) -> list[int]:
    return [total // parts + (part < total % parts) for part in range(min(parts, total))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tricks", type=int, default=1_000_000)
    parser.add_argument("--games", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--processes", type=int, default=2)
    arguments = parser.parse_args()

    first_seed = arguments.seed * SEEDS_PER_RUN
    settings = list(product(ALL_OPTIONS, TABLES))
    with ProcessPoolExecutor(arguments.processes, get_context("spawn")) as pool:
        tricks = [
            pool.submit(check_tricks, first_seed + batch, count)
            for batch, count in enumerate(shares(arguments.tricks, TRICK_BATCHES))
        ]
        games = [
            pool.submit(check_games, first_seed + batch, count, *settings[batch])
            for batch, count in enumerate(shares(arguments.games, len(settings)))
        ]
        for batches in (tricks, games):
            for name, times in sum((batch.result() for batch in batches), Counter()).most_common():
                print(f"{times:>12,}  {name}")
            print()
    print(f"The engine and the oracle agree (seed {arguments.seed}).")


if __name__ == "__main__":
    main()
