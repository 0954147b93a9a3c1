"""Check the engine against the plain-Python oracle, and show how often each hard rule came up."""

from collections import Counter
from functools import partial
from itertools import product
from operator import call

from benchmarks.common import on_all_cores, sizes
from tests.agreement import TABLES, check_games, check_tricks
from tests.oracle.game import ALL_OPTIONS

TRICK_BATCHES = 50
SEEDS_PER_RUN = 1000


def shares(total: int, parts: int) -> list[int]:
    return [total // parts + (part < total % parts) for part in range(min(parts, total))]


def main() -> None:
    size = sizes(__doc__, tricks=1_000_000, games=20_000)
    first_seed, settings = size.seed * SEEDS_PER_RUN, list(product(ALL_OPTIONS, TABLES))
    tricks = [
        partial(check_tricks, first_seed + batch, count)
        for batch, count in enumerate(shares(size.tricks, TRICK_BATCHES))
    ]
    games = [
        partial(check_games, first_seed + batch, count, *settings[batch])
        for batch, count in enumerate(shares(size.games, len(settings)))
    ]
    counts = on_all_cores(call, tricks + games)
    for batches in counts[: len(tricks)], counts[len(tricks) :]:
        for name, times in sum(batches, Counter()).most_common():
            print(f"{times:>12,}  {name}")
        print()
    print(f"The engine and the oracle agree (seed {size.seed}).")


if __name__ == "__main__":
    main()
