"""Time what a user of the page waits for, from request to answer, on a warm server. Use a quiet machine.

The user's moves are the default player's. A hint is asked for at every third choice of a play; a hint on a
call or a bury is the `bid` or `bury` that is timed here for each game's hand and kitty. `--deals 0`
leaves each its default budget.
"""

import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import baopen
from baopen_web.replies import MAX_BUDGET
from benchmarks.common import sizes
from tests.web.serving import Client, next_move, positions, serving_new_folder

HINT_EVERY = 3
Times = defaultdict[str, list[float]]


def time_game(client: Client, folder: Path, seed: int) -> Times:
    times: Times = defaultdict(list)

    def timed(name: str, request: Callable[..., Any], *arguments: object, **values: object) -> Any:
        start = time.perf_counter()
        answer = request(*arguments, **values)
        times[name].append(time.perf_counter() - start)
        return answer

    game = baopen.Game(seed)
    timed("bid", client.answer, {"hand": str(game.dealt[0])})
    timed("bury", client.answer, {"hand": str(game.dealt[0]), "kitty": str(game.kitty)})
    deal, choices = client.start(seed=seed), 0
    while deal["turn"] is not None:
        if deal["turn"]:
            deal = timed("a bot's move", client.act, deal, "bot")
            continue
        if deal["stage"] == "play" and not deal["forced"]:
            if choices % HINT_EVERY == 0:
                timed("a hint in play", client.act, deal, "hint")
            choices += 1
        deal = timed("the user's move", client.act, deal, "move", move=next_move(folder, deal))
    return times


def time_moves_beside_long_work(client: Client, folder: Path, seed: int) -> Times:
    question = {"hand": str(baopen.Game(seed).dealt[0]), "deals": MAX_BUDGET}
    with client.stream("POST", f"/api/{client.advice_on(question)}", json=question):
        answered = [time.perf_counter() for _ in positions(client, folder, client.start(seed=seed))]
    return defaultdict(list, {"a move beside a bid": list(np.diff(answered))})


def main() -> None:
    size = sizes(__doc__, games=10, deals=0)
    budget = ("--deals", str(size.deals)) if size.deals else ()
    with serving_new_folder(*budget) as (_, address, folder), Client(address) as client:
        time_game(client, folder, size.seed)  # warms the server
        games = [time_game(client, folder, size.seed + number) for number in range(1, size.games + 1)]
        games.append(time_moves_beside_long_work(client, folder, size.seed))
    for name in sorted({name for times in games for name in times}):
        measured = 1000 * np.concatenate([times[name] for times in games])
        median, slowest = np.median(measured), measured.max()
        print(f"{name:21}median {median:5.0f} ms, slowest {slowest:5.0f} ms, n = {len(measured)}")


if __name__ == "__main__":
    main()
