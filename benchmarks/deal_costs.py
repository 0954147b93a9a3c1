"""Splits the cost of a deal, by replaying recorded deals with one more stage of the player each time."""

import statistics
import time
from collections.abc import Callable

import numpy as np

from baopen.cards import SEATS
from baopen.compiler.jit import kernel
from baopen.engine.dealing import KITTY, deal_cards, deal_keys
from baopen.engine.planes import Ints, Ints3D, joined, load, with_trump
from baopen.players.game_arrays import GameArrays
from baopen.players.learned.decide import code_of, new_decision_batch, run_stage
from baopen.players.player import Player
from baopen.players.queues import game_at, new_turns, next_turns, start_turns, turn_number
from baopen.players.side_by_side import make_plays, next_batch, offer_plays, recorded_row, start_each_turn
from baopen.players.turn import set_play
from baopen.simulation.playout import begin, line_up_of, play_out
from baopen.simulation.runner import CHUNK_DEALS

STAGES = ("tricks", "candidates", "features", "network")
TRICKS, CANDIDATES, FEATURES, NETWORK = range(len(STAGES))


@kernel
def _replay(games: GameArrays, recorded: Ints3D, trumps: Ints, last_stage: int) -> None:
    decisions, turns = new_decision_batch(), new_turns()
    start_turns(turns, 0)
    while next_turns(games, turns):
        if last_stage >= CANDIDATES:
            offer_plays(games, turns)
        else:
            start_each_turn(games, turns)
        while last_stage >= FEATURES and next_batch(turns, decisions):
            run_stage(code_of(decisions.net).find_rows, decisions)
            if last_stage >= NETWORK:
                run_stage(code_of(decisions.net).evaluate, decisions)
        for number in range(turns.size):
            game = game_at(turns, number)
            play = load(recorded[game], recorded_row(games.states[game]))
            set_play(turn_number(turns, number), with_trump(play, trumps[game]))
        make_plays(games, turns, True)


def _microseconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.thread_time()
    work(*arguments)
    return (time.thread_time() - start) / CHUNK_DEALS * 1e6


def cost_of_stages(player: Player, rounds: int) -> dict[str, float]:
    seats, keys = [player] * SEATS, deal_keys(1, "stages", 0, CHUNK_DEALS)
    deals = deal_cards(keys)
    declarers = player.bidder.worth(deals[:, :SEATS]).argmax(axis=1)
    cards = joined(deals[np.arange(CHUNK_DEALS), declarers], deals[:, KITTY])
    played = play_out(deals, keys, seats, None, declarers, record=True)

    def one_round() -> list[float]:
        totals = [0.0]
        for stage in range(len(STAGES)):
            batch, _ = begin(deals, keys, line_up_of(seats), None, declarers, played.trump, played.bury)
            totals.append(_microseconds(_replay, batch.games, played.recorded, played.trump, stage))
        dealing, burying = (
            _microseconds(deal_cards, keys),
            _microseconds(player.declarer.choose_buries, cards, None, None),
        )
        return [dealing, burying, *np.diff(totals)]

    one_round()  # Compiles.
    columns = zip(*(one_round() for _ in range(rounds)), strict=True)
    return dict(zip(("dealing", "burying", *STAGES), map(statistics.median, columns), strict=True))
