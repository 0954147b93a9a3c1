"""Answers each question named on standard input, and prints the seconds that it took.

`beside_checkout` runs it on any release, so it uses nothing that one of them lacks.
"""

import sys
import time
from collections.abc import Callable
from functools import partial

import baopen
from baopen.cards import SEATS
from baopen.engine.dealing import deal_cards, deal_keys
from baopen.simulation.playout import play_out
from baopen.simulation.runner import cut

HAND = "BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332"
KITTY = "S:A5 H:K10 C:K3 D:106"


def play_whole_deals(deals: int) -> None:
    """The shuffle, the trump and bury of the strongest hand, and the card play."""
    player = baopen.Player()
    for chunk in cut(deals):
        keys = deal_keys(1, "speed", chunk.first, chunk.count)
        cards = deal_cards(keys)
        play_out(cards, keys, [player] * SEATS, None, player.bidder.worth(cards[:, :SEATS]).argmax(axis=1))


def timer(deals: int) -> Callable[[str], float]:
    """Gives a function that times a question by its name."""
    run = {"deals": deals, "threads": 1}
    questions = {
        "whole deals": partial(play_whole_deals, deals),
        "evaluate": partial(baopen.evaluate, HAND, **run),
        "bid": partial(baopen.advise_bid, HAND, "85 pass 90", **run),
        "bury": partial(baopen.advise_bury, HAND, KITTY, deals=4 * deals, threads=1),
        "table": partial(baopen.bid_table, **run),
        "simulate": partial(baopen.simulate, **run),
        "records": partial(
            baopen.simulate, deals=deals // 20, threads=1, on_record=baopen.DealRecord.to_json
        ),
    }

    def seconds(question: str) -> float:
        start = time.perf_counter()
        questions[question]()
        return time.perf_counter() - start

    return seconds


def main(deals: int) -> None:
    seconds = timer(deals)
    for line in sys.stdin:
        print(seconds(line.strip()), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]))
