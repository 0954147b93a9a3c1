"""How far the opening ceiling of `bid` moves with other players, or bolder ones, at the table."""

from functools import partial

import numpy as np

import baopen
from baopen.rules import NO_BID
from benchmarks.advice_cases import Case, declarers, on_all_cores, sizes

TABLES = {
    "--seed (noise alone)": {},
    "--opponents basic": {"opponents": "basic"},
    "--player basic": {"player": "basic"},
    "--boldness 20": {"boldness": 20},
    "--boldness -20": {"boldness": -20},
}


def shifts(size, case: Case) -> list[int]:
    def ceiling(**options) -> int:
        return baopen.advise_bid(case.hand, deals=size.deals, threads=1, **options).ceiling or NO_BID

    usual = ceiling(seed=size.seed)
    return [ceiling(seed=size.seed + 1, **options) - usual for options in TABLES.values()]


def main() -> None:
    size = sizes(__doc__, hands=20, deals=20_000)
    moves = np.transpose(on_all_cores(partial(shifts, size), declarers(size.hands, size.seed)))
    print(f"{size.hands} declarers' hands; a pass counts as {NO_BID}.")
    for table, move in zip(TABLES, moves, strict=True):
        print(f"{table:22} mean {move.mean():+5.1f}, from {move.min():+} to {move.max():+}")


if __name__ == "__main__":
    main()
