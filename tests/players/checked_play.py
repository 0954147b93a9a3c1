"""Every player, and training, on hard deals. `test_compiling` runs this with bounds checking on."""

import sys
from pathlib import Path

import numpy as np

import baopen
from baopen.compiler.bits import trace
from baopen.compiler.jit import inlined, kernel
from baopen.players.learned.decide import new_decision_batch
from tests.agreement import TABLES, check_games
from tests.cli.running import HAND, KITTY
from tests.oracle.game import ALL_OPTIONS
from tests.positions import deal_under_way


@inlined
def read_lane(decisions, lane):
    return decisions.turns[lane]


@kernel
def read_past_a_buffer(lane: int) -> int:
    trace(lane)
    return read_lane(new_decision_batch(), lane)


def main(folder):
    for seed, table in enumerate(TABLES):
        for options in ALL_OPTIONS[0], ALL_OPTIONS[-1]:
            check_games(seed, 40, options, table)
    for name in "default", "basic", "random":
        baopen.simulate(deals=3000, player=name)
        game, player = baopen.Game(), baopen.Player(name)
        while not game.finished:
            player.take_turn(game)
    baopen.advise_bury(HAND, KITTY, deals=2000)
    for seed in range(60):
        baopen.advise_play(
            deal_under_way(seed, seed, "random", clumped=seed % 2).view(), deals=200, threads=1
        )
    baopen.train(Path(folder, "player.npz"), deals=10_000)
    baopen.train(Path(folder, "player.npz"), start="default", roles="guesses", deals=500)
    print("played")
    try:
        read_past_a_buffer(np.int64(8))
    except IndexError:
        print("checked")


if __name__ == "__main__":
    main(sys.argv[1])
