"""The kernels that deal and play a batch of deals."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baopen.cards import HAND_SIZE, SEATS
from baopen.engine.bits import select
from baopen.engine.chance import draw, uniform
from baopen.engine.jit import inlined, kernel
from baopen.engine.planes import DECK, Ints, Planes, add, load, natural, remove, store, with_trump, within
from baopen.engine.scoring import outcome_of, price_of
from baopen.engine.shuffle import KITTY, deal_around
from baopen.engine.table import DECLARER, Hands, Table, new_hands, new_table, start_deal
from baopen.engine.tricks import make_play
from baopen.players.learned.candidates import new_candidates
from baopen.players.seat import choose_play

PLAY_DRAW = -1  # keeps the random player's numbers apart from the shuffle's


class Contracts(NamedTuple):
    declarers: Ints
    trumps: Ints
    buries: Ints


@kernel
def fill_keys(stream_key: int, first: int, keys: Ints) -> None:
    for i in range(len(keys)):
        keys[i] = draw(stream_key, first + i)


@kernel
def fill_uniforms(keys: Ints, purpose: int, numbers: NDArray[np.float64]) -> None:
    for i in range(len(keys)):
        for j in range(numbers.shape[1]):
            numbers[i, j] = uniform(draw(keys[i] ^ purpose, j))


@kernel
def fill_deals(keys: Ints, known: Ints, deals: Ints) -> None:
    for i in range(len(keys)):
        deal_around(load(known, i), keys[i], deals[i])


@inlined
def take_seats(hands: Hands, deal: Ints, declarer: int, trump: int, buried: Planes) -> None:
    """Seats count from the declarer, who swaps the bury for the kitty. Cards come in the natural layout."""
    for seat in range(SEATS):
        hand = load(deal, declarer + seat & 3)
        if seat == DECLARER:
            hand = remove(add(hand, load(deal, KITTY)), buried)
        store(hands.cards, seat, with_trump(hand, trump))


@inlined
def known_bury(table: Table, buried: Planes) -> Planes:
    return within(buried, select(table.turn == DECLARER, DECK, 0))


@kernel
def play_deals(
    deals: Ints, keys: Ints, contracts: Contracts, minds: Ints, options: int, results: Ints, plays: Ints
) -> None:
    """Fills a column of `results` with each deal's Outcome and Price, and `plays` unless it is empty."""
    table, hands, candidates = new_table(), new_hands(), new_candidates()
    for i in range(len(deals)):
        declarer, trump = contracts.declarers[i], contracts.trumps[i]
        take_seats(hands, deals[i], declarer, trump, load(contracts.buries, i))
        buried = with_trump(load(contracts.buries, i), trump)
        start_deal(table, options, HAND_SIZE)
        key, made = draw(keys[i], PLAY_DRAW), 0
        while table.cards_left:
            hand, mind = load(hands.cards, table.turn & 3), minds[declarer + table.turn & 3]
            play = choose_play(table, hand, known_bury(table, buried), mind, key, candidates)
            if len(plays):
                store(plays[i], made, natural(play, trump))
                made += 1
            make_play(table, hands, play)
        outcome = outcome_of(table, buried)
        results[0, i], results[1, i], results[2, i], results[3, i], results[4, i] = outcome
        results[5, i], results[6, i], results[7, i], results[8, i] = price_of(outcome, options)
