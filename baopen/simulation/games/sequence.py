"""Any stretch of one endless sequence of games, played without waiting for the deals before it.

Who bids first depends on the deal before, and so on back. But it seldom changes who declares or whether
the bid is made, so a few deals back all four guesses at the first bidder lead to the same seat. A stretch
looks back only that far, which gives exactly the sequence that playing from the start would.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from baopen.cards import SEATS
from baopen.game.bulk_auctions import hold_auctions, next_first_bidders
from baopen.game.game import STREAM, opening_seat
from baopen.simulation.contracts import Dealt, Played
from baopen.simulation.runner import CHUNK_DEALS, Chunk
from baopen.simulation.settings import Settings

FIRST_LOOK_BACK = 8
EVERY_SEAT = np.arange(SEATS)[:, None]


@dataclass(frozen=True)
class GameSeries:
    """Consecutive deals, of which `first` came before."""

    first: int
    dealt: Dealt
    ceilings: NDArray[np.int64]
    first_bidder: NDArray[np.int64]
    played: Played


def play_games(settings: Settings, chunk: Chunk, record: bool = False) -> GameSeries:
    dealt = Dealt.of(settings.seed, STREAM, chunk.first, chunk.count)
    ceilings = dealt.ceilings(settings)
    played = Played.of(settings, dealt, hold_auctions(ceilings, EVERY_SEAT), record)
    seats = [_first_bidder(settings, chunk.first)]
    for successor in _successors(played)[:-1]:
        seats.append(successor[seats[-1]])
    first_bidder = np.array(seats, np.int64)
    return GameSeries(chunk.first, dealt, ceilings, first_bidder, played.endings(first_bidder))


def _successors(played: Played) -> list[list[int]]:
    """For each deal, and each seat that might open it, the first bidder of the next."""
    return list(next_first_bidders(EVERY_SEAT, played.declarer, played.score).T.tolist())


def _first_bidder(settings: Settings, deal: int) -> int:
    leads_to = list(range(SEATS))  # By the first bidder of the earliest deal looked at so far.
    step = FIRST_LOOK_BACK
    while deal > 0 and len(set(leads_to)) > 1:
        count = min(step, deal)
        deal -= count
        dealt = Dealt.of(settings.seed, STREAM, deal, count)
        played = Played.of(settings, dealt, hold_auctions(dealt.ceilings(settings), EVERY_SEAT))
        for successor in reversed(_successors(played)):
            leads_to = [leads_to[seat] for seat in successor]
        step = min(2 * step, CHUNK_DEALS)
    return leads_to[opening_seat(settings.seed)]
