"""Time the default `play` and `review`, process start included. Run it on a quiet machine.

`play` is timed at turns from the opening lead, the slowest, to the end. `review` takes a declarer, who has
the most to judge, and a defender by turns.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from baopen.cards import SEATS
from baopen.game.record_files import write_records
from benchmarks.advice_cases import games_played, sizes, view_at


def seconds(*arguments: object) -> float:
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "baopen_cli", *map(str, arguments)], capture_output=True, check=True
    )
    return time.perf_counter() - start


def main() -> None:
    size = sizes(__doc__, games=10)
    games, times = games_played(size.games, size.seed), {"opening lead": [], "later play": [], "review": []}
    with tempfile.TemporaryDirectory() as folder:
        write_records(file := Path(folder, "games.jsonl"), games)
        seconds("review", file, "--deal", 1, "--seat", games[0].declarer, "--deals", 1000)  # warms the cache
        for number, game in enumerate(games, 1):
            later = len(game.plays) * number // (len(games) + 1)
            for name, turn in ("opening lead", 0), ("later play", later):
                position = "--deal", number, "--trick", turn // SEATS + 1, "--seat", view_at(game, turn).seat
                times[name].append(seconds("play", "--from", file, *position))
            seat = (game.declarer + number % 2) % SEATS
            times["review"].append(seconds("review", file, "--deal", number, "--seat", seat))
    for name, measured in times.items():
        print(f"{name:14}median {np.median(measured):.1f} s, slowest {max(measured):.1f} s")


if __name__ == "__main__":
    main()
