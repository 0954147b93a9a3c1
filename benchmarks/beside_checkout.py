"""The time of each question on one thread, as a ratio to that of another checkout, such as a release.

    git worktree add ../release 851e7f6
    python benchmarks/beside_checkout.py ../release [--rounds 20]

The two take turns, each in a process of its own, so a busy moment slows them alike.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

HAND = "BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332"
KITTY = "S:A5 H:K10 C:K3 D:106"
QUESTIONS = ("evaluate", "bid", "bury", "table", "simulate", "records")


def serve(deals: int) -> None:
    """Answers each question named on standard input, and prints the seconds that it took."""
    import baopen

    questions = {
        "evaluate": partial(baopen.evaluate, HAND, deals=deals),
        "bid": partial(baopen.advise_bid, HAND, "85 pass 90", deals=deals),
        "bury": partial(baopen.advise_bury, HAND, KITTY, deals=4 * deals),
        "table": partial(baopen.bid_table, deals=deals),
        "simulate": partial(baopen.simulate, deals=deals),
        "records": partial(baopen.simulate, deals=deals // 20, on_record=baopen.DealRecord.to_json),
    }
    for line in sys.stdin:
        start = time.perf_counter()
        questions[line.strip()](threads=1)
        print(time.perf_counter() - start, flush=True)


def start_server(checkout: Path, deals: int) -> subprocess.Popen[str]:
    environment = os.environ | {"PYTHONPATH": str(checkout.resolve())}
    command = [sys.executable, __file__, "--serve", str(checkout), "--deals", str(deals)]
    return subprocess.Popen(
        command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )


def seconds(server: subprocess.Popen[str], question: str) -> float:
    print(question, file=server.stdin, flush=True)
    return float(server.stdout.readline())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--deals", type=int, default=12_000, help="the budget of most questions")
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.serve:
        return serve(arguments.deals)
    start = partial(start_server, deals=arguments.deals)
    with start(Path(__file__).parents[1]) as ours, start(arguments.checkout) as theirs:
        for question in QUESTIONS:
            pairs = [
                (seconds(ours, question), seconds(theirs, question)) for _ in range(arguments.rounds + 1)
            ]
            ratios = [our / their for our, their in pairs[1:]]  # The first round compiles.
            low, median, high = statistics.quantiles(ratios)
            print(f"{question:10} takes {median:.3f} of the other's time; quartiles {low:.3f} to {high:.3f}")


if __name__ == "__main__":
    main()
