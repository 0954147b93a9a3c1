"""Runs each statement given on standard input, and prints the seconds that it took.

`interfaces` runs it on any release, and `in_browser` on the site, so it uses nothing that one of them lacks.
"""

import json
import sys
import time

import baopen
from baopen.cards import SEATS
from baopen.engine.dealing import deal_cards, deal_keys
from baopen.game.record_files import read_records
from baopen.simulation.playout import play_out
from baopen.simulation.runner import cut


class Subclass(baopen.Player):
    def play(self, view):
        return super().play(view)


def play_whole_deals(deals: int, seed: int = 1) -> None:
    """The shuffle, the trump and bury of the strongest hand, and the card play."""
    player = baopen.Player()
    for chunk in cut(deals):
        keys = deal_keys(seed, "speed", chunk.first, chunk.count)
        cards = deal_cards(keys)
        play_out(cards, keys, [player] * SEATS, None, player.bidder.worth(cards[:, :SEATS]).argmax(axis=1))


def first_record(file: str) -> baopen.DealRecord:
    return next(read_records(file)).record


def game_before(file: str, plays: int) -> baopen.Game:
    record = first_record(file)
    return baopen.Game.from_record(record, len(record.auction) + 1 + plays)


def seconds(statement: str, **names: object) -> float:
    start = time.perf_counter()
    exec(statement, globals() | names)
    return time.perf_counter() - start


if __name__ == "__main__":
    for line in sys.stdin:
        statement, names = json.loads(line)
        print(seconds(statement, **names), flush=True)
