"""Play many games at once on one server, without pauses, and watch for errors and for growing memory.

Each game goes on from deal to deal, with the default player's moves for the user. A few deals also get a
hint or a review.
"""

import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from http import HTTPStatus
from pathlib import Path

import psutil

from baopen.limits import MEGABYTE
from benchmarks.common import sizes
from tests.web.serving import Client, positions, serving_new_folder

HINT_CHANCE = 0.01  # at each of the user's turns
REVIEW_CHANCE = 0.02
READINGS = 10


def play_until(deadline: float, address: str, folder: Path, seed: int) -> Counter[str]:
    """What was done. Any answer but success, or the stated refusal of too much work, raises."""
    done: Counter[str] = Counter()
    chance = random.Random(seed)

    def ask_for(job: str) -> None:
        response = client.post(f"/api/deals/{deal['id']}/{job}", json={"revision": deal["revision"]})
        busy = response.status_code == HTTPStatus.TOO_MANY_REQUESTS
        assert busy or response.text.splitlines()[-1].startswith('{"result"'), response.text
        done["refused as busy" if busy else f"{job}s"] += 1

    with Client(address) as client:
        first = client.start(seed=seed)
        while True:
            for deal in positions(client, folder, first):
                if time.monotonic() > deadline:
                    return done
                done["positions"] += 1
                if deal["turn"] == 0 and chance.random() < HINT_CHANCE:
                    ask_for("hint")
            done["deals"] += 1
            if chance.random() < REVIEW_CHANCE:
                ask_for("review")
            first = client.opened(client.act(deal, "next"))


def main() -> None:
    size = sizes(__doc__, games=10, seconds=300)
    with serving_new_folder() as (process, address, folder), ThreadPoolExecutor(size.games) as threads:
        server, start = psutil.Process(process.pid), time.monotonic()
        games = [
            threads.submit(play_until, start + size.seconds, address, folder, size.seed + number)
            for number in range(size.games)
        ]
        for _ in range(READINGS):
            wait(games, size.seconds / READINGS)
            print(
                f"{time.monotonic() - start:4.0f} s  {server.memory_info().rss / MEGABYTE:4.0f} MB",
                flush=True,
            )
    errors = [error for game in games if (error := game.exception())]
    done = sum((game.result() for game in games if not game.exception()), Counter())
    print(
        *(f"{name}: {count:,}" for name, count in done.items()), f"errors: {len(errors)}", *errors, sep="\n"
    )
    if errors:
        sys.exit(1)


if __name__ == "__main__":
    main()
