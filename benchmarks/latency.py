"""Time the command as a user waits for it, process start included. Run it on a quiet machine.

start   The help, and a small query on a warm compile cache.
cold    The first-ever answer, which compiles.
advice  `evaluate`, `bid` and `bury` for simulated declarers, and how precise their answers are.
play    `play` at the opening lead, its slowest turn, and later; `review` of declarers and defenders by turns.

`--deals 0` leaves each command its default budget.
"""

import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import baopen
from baopen.cards import SEATS
from baopen.game.record_files import write_records
from benchmarks.common import Case, declarers, game_at, games_played, sizes

BAOPEN = ("-m", "baopen_cli")
QUESTION = (*BAOPEN, "bid", "BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332", "--auction", "85 pass 90")
STARTS = {
    "bare interpreter": ("-c", "pass"),
    "baopen --help": (*BAOPEN, "--help"),
    "baopen bid --help": (*BAOPEN, "bid", "--help"),
    "small warm query": (*QUESTION, "--deals", 2000),
}


def timed(*arguments: object, **variables: str) -> tuple[float, bytes]:
    """The seconds that Python takes with these arguments, and its output."""
    command, began = [sys.executable, *map(str, arguments)], time.perf_counter()
    output = subprocess.run(command, env=os.environ | variables, capture_output=True, check=True).stdout
    return time.perf_counter() - began, output


def budget(size) -> tuple:
    return ("--deals", size.deals) if size.deals else ()


def print_times(name: str, seconds: list[float], more: str = "") -> None:
    median, late, slowest = np.percentile(seconds, [50, 90, 100])
    print(f"{name:18} median {median:.2f} s, 90th percentile {late:.2f} s, slowest {slowest:.2f} s{more}")


def start(size) -> None:
    for name, arguments in STARTS.items():
        print_times(name, [timed(*arguments)[0] for _ in range(size.repeats)])


def cold(size) -> None:
    with TemporaryDirectory() as empty:
        print(f"first-ever answer  {timed(*QUESTION, *budget(size), BAOPEN_CACHE_DIR=empty)[0]:.2f} s")


def questions(case: Case) -> dict[str, tuple]:
    return {
        "evaluate": (case.hand,),
        "bid": (case.hand, "--auction", case.before_call(-1)),
        "bury": (case.hand, "--kitty", case.kitty, "--auction", case.auction),
    }


def advice(size) -> None:
    seconds, margins = defaultdict(list), defaultdict(list)
    for case in declarers(size.hands, size.seed):
        for name, arguments in questions(case).items():
            elapsed, output = timed(*BAOPEN, name, *arguments, *budget(size), "--format", "json")
            answer = json.loads(output)
            figure = (
                answer["choices"][0]["score"] if name == "bury" else answer.get("score") or answer["value"]
            )
            seconds[name].append(elapsed)
            margins[name].append((figure["high"] - figure["low"]) / 2)
    for name in seconds:
        median, wide = np.percentile(margins[name], [50, 90])
        print_times(name, seconds[name], f"; interval ±{median:.2f}, 90th percentile ±{wide:.2f}")


def play(size) -> None:
    games, seconds = games_played(size.games, size.seed), defaultdict(list)
    with TemporaryDirectory() as folder:
        write_records(file := Path(folder, "games.jsonl"), games)
        for number, game in enumerate(games, 1):
            deal = file, "--deal", number, *budget(size)
            later = len(game.plays) * number // (len(games) + 1)
            for name, plays in ("opening lead", 0), ("later play", later):
                position = "--trick", plays // SEATS + 1, "--seat", game_at(game, plays).turn
                seconds[name].append(timed(*BAOPEN, "play", "--from", *deal, *position)[0])
            seat = (game.declarer + number % 2) % SEATS
            seconds["review"].append(timed(*BAOPEN, "review", *deal, "--seat", seat)[0])
    for name, measured in seconds.items():
        print_times(name, measured)


def fill_compile_cache() -> None:
    (game,) = games_played(1, 0)
    baopen.evaluate(game.hands[0], deals=1000)
    baopen.advise_bury(game.hands[0], game.kitty, deals=10_000)
    baopen.advise_play(game_at(game, 0).view(), deals=1000)
    baopen.review(game, game.declarer, deals=100)


def main() -> None:
    parts = {"start": start, "cold": cold, "advice": advice, "play": play}
    size = sizes(__doc__, list(parts), repeats=9, hands=15, games=10, deals=0)
    fill_compile_cache()
    for name in size.only:
        parts[name](size)


if __name__ == "__main__":
    main()
