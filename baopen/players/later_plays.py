"""A table of plays that replace the fast player's in the last tricks. `search/later_plays.py` fills it.

A row is a *situation* and the two planes of a play, and the rows are sorted. A situation is a hash of the
fast player's choice and of some things that its seat knows, so no play here can depend on a hidden card.
"""

import numpy as np

from baopen.compiler.bits import draw, select, unsigned
from baopen.compiler.jit import inlined
from baopen.engine.planes import TRUMPS, Ints2D, Planes, count_in, suit_mask
from baopen.engine.state import DECLARER, PublicState, unseen_cards
from baopen.players.picks import master_ranks

NO_LATER_PLAYS = np.empty((0, 3), np.int64)
MANY_TRUMPS = 3


@inlined
def situation_of(state: PublicState, hand: Planes, buried: Planes, fast: Planes) -> int:
    """It settles which plays are legal. It is coarse, so that many deals come to each situation."""
    unseen = unseen_cards(state, hand, buried)
    key = draw(draw(draw(draw(hand.once, hand.twice), fast.once), fast.twice), state.position)
    key = draw(draw(key, hand.once & master_ranks(unseen.once)), min(count_in(unseen, TRUMPS), MANY_TRUMPS))
    key = draw(key, (state.defender_fives > 0) + 2 * (state.defender_trump_fives > 0))
    if not state.position:
        return key
    winners = hand.once & -(state.winning_rank << 1) & (suit_mask(state.lead_suit) | TRUMPS)
    key = draw(draw(draw(key, state.lead_suit + 4 * state.lead_size), state.lead_pairs), state.lead_tractors)
    return draw(draw(key, winners), (state.winner == DECLARER) + 2 * (state.trick_fives > 0))


@inlined
def later_play(table: Ints2D, state: PublicState, hand: Planes, buried: Planes, fast: Planes) -> Planes:
    """The table's play for this situation, or else the `fast` player's."""
    situation, low, high = situation_of(state, hand, buried, fast), 0, len(table) - 1
    while low < high:
        middle = (low + high) >> 1
        is_later = table[unsigned(middle), 0] < situation
        low, high = select(is_later, middle + 1, low), select(is_later, high, middle)
    return Planes(table[low, 1], table[low, 2]) if table[low, 0] == situation else fast
