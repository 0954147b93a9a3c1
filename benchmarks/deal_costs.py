"""Splits the cost of a deal, by replaying recorded deals with one more stage of the player each time."""

import statistics
import time
from collections.abc import Callable

import numpy as np

from baopen.cards import HAND_SIZE, SEATS
from baopen.compiler.jit import kernel
from baopen.compiler.lanes import LANES
from baopen.engine.dealing import KITTY, deal_cards, deal_keys
from baopen.engine.planes import Ints, joined, load, with_trump
from baopen.engine.tricks import make_play
from baopen.players.learned.batch import new_decision_batch
from baopen.players.learned.decide import find_rows, weigh_candidates
from baopen.players.player import Player
from baopen.players.seat import choose_or_enqueue
from baopen.simulation.playout import begin, play_out
from baopen.simulation.runner import CHUNK_DEALS
from baopen.simulation.side_by_side import SIDE_BY_SIDE, GameArrays, seat_to_play

STAGES = ("tricks", "candidates", "features", "network")
TRICKS, CANDIDATES, FEATURES, NETWORK = range(len(STAGES))


@kernel
def _replay(games: GameArrays, recorded: Ints, trumps: Ints, last_stage: int) -> None:
    decisions = new_decision_batch()
    for first in range(0, len(trumps), SIDE_BY_SIDE):
        end = min(first + SIDE_BY_SIDE, len(trumps))
        for step in range(SEATS * HAND_SIZE):
            position = step % SEATS
            decisions.size = 0
            for game in range(first, end):
                table = games.tables[game]
                if table.cards_left:
                    if last_stage >= CANDIDATES:
                        choose_or_enqueue(table, seat_to_play(games, game), decisions, 0)
                    play = load(recorded[game], SEATS * (HAND_SIZE - table.cards_left) + position)
                    make_play(table, games.hands[game], with_trump(play, trumps[game]))
                if decisions.size == LANES or (decisions.size and game == end - 1):
                    if last_stage >= FEATURES:
                        find_rows(decisions, position)
                    if last_stage >= NETWORK:
                        weigh_candidates(decisions, position)
                    decisions.size = 0


def _microseconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - start) / CHUNK_DEALS * 1e6


def cost_of_stages(player: Player, rounds: int) -> dict[str, float]:
    seats, keys = [player] * SEATS, deal_keys(1, "stages", 0, CHUNK_DEALS)
    deals = deal_cards(keys)
    declarers = player.worth(deals[:, :SEATS]).argmax(axis=1)
    cards = joined(deals[np.arange(CHUNK_DEALS), declarers], deals[:, KITTY])
    played = play_out(deals, keys, seats, None, declarers, record=True)

    def one_round() -> list[float]:
        totals = [0.0]
        for stage in range(len(STAGES)):
            batch, _ = begin(deals, keys, seats, None, declarers, played.trump, played.bury)
            totals.append(_microseconds(_replay, batch.games, played.recorded, played.trump, stage))
        dealing, burying = (
            _microseconds(deal_cards, keys),
            _microseconds(player.choose_buries, cards, None, None),
        )
        return [dealing, burying, *np.diff(totals)]

    one_round()  # Compiles.
    columns = zip(*(one_round() for _ in range(rounds)), strict=True)
    return dict(zip(("dealing", "burying", *STAGES), map(statistics.median, columns), strict=True))
