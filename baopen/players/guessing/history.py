"""The public story of a deal, in the form that kernels read."""

from typing import NamedTuple

import numpy as np

from baopen.cards import HAND_SIZE, SEATS
from baopen.compiler.jit import inlined
from baopen.engine.planes import NO_CARDS, Ints2D, Ints3D, add, load, store
from baopen.engine.table import TABLE_LAYOUT, Tables, new_hands, start_deal
from baopen.engine.tricks import make_follow, make_lead
from baopen.rules import BID_STEP, LOWEST_BID

BURY = SEATS
PILES = SEATS + 1
MOST_TURNS = SEATS * HAND_SIZE
NO_AUCTION, NO_SUCH_CALL, FIRST_LEVEL = range(3)
LEVEL = 2 * BID_STEP


class History(NamedTuple):
    """`tables` and `later` have a row for the start of each turn, and a last one for now."""

    attempted: Ints2D
    stood: Ints2D
    tables: Tables
    later: Ints3D  # [turn, seat]: all that the seat plays from that turn on
    calls: (
        Ints2D  # [seat]: the levels of the bid reached and of the one refused; only the declarer's are filled
    )


def empty_history(turns: int) -> History:
    plays = np.zeros((2, turns, 2), np.int64)
    later, calls = np.zeros((turns + 1, SEATS, 2), np.int64), np.zeros((SEATS, 2), np.int64)
    return History(plays[0], plays[1], np.zeros(turns + 1, TABLE_LAYOUT), later, calls)


def declarers_calls(bid: int | None, boldness: int = 0) -> tuple[int, int]:
    """The declarer's row of `History.calls`, for the `bid` that won an auction which was heard."""
    if bid is None:
        return NO_AUCTION, NO_AUCTION
    return FIRST_LEVEL + max(0, bid - boldness - LOWEST_BID) // LEVEL, NO_SUCH_CALL


@inlined
def retrace(history: History, options: int) -> None:
    """Fills `tables` and `later` from the plays."""
    attempted, stood, tables, later, _ = history
    no_hands = new_hands()
    for seat in range(SEATS):
        store(no_hands.cards, seat, NO_CARDS)
        store(later[len(stood)], seat, NO_CARDS)
    start_deal(tables[0], options, HAND_SIZE)
    for turn in range(len(stood)):
        tables[turn + 1] = tables[turn]
        if tables[turn].position:
            make_follow(tables[turn + 1], no_hands, load(stood, turn))
        else:
            make_lead(tables[turn + 1], no_hands, load(attempted, turn), load(stood, turn))
    for turn in range(len(stood) - 1, -1, -1):
        for seat in range(SEATS):
            played = load(stood, turn) if seat == tables[turn].turn else NO_CARDS
            store(later[turn], seat, add(load(later[turn + 1], seat), played))
