"""What the defenders' calls say about a guess.

A pass between two bids confines a hand's worth to a narrow band, which no sum of terms can express. But a
guess shows each defender's hand as it was dealt, so the chance of its calls is worked out exactly, by the
model that advice on the bid and the bury uses.
"""

from typing import NamedTuple

import numpy as np

from baopen.cards import SEATS, SUITS
from baopen.compiler.bits import unsigned
from baopen.compiler.jit import inlined
from baopen.engine.planes import Ints3D, Planes, natural
from baopen.engine.table import DECLARER, options_of
from baopen.game.auction import checked_seat
from baopen.game.view import View
from baopen.players.bidding import Bidder, whole_worth
from baopen.players.learned.network import VALUE_UNIT
from baopen.players.rivals import BLUFF, RIVAL_SEATS, rivals_of
from baopen.players.seat import RANDOM, Policy

WORTHS = range(-100, 500)
LOWEST_WORTH, LAST_WORTH_PLACE = WORTHS.start, len(WORTHS) - 1
# Where calls may be a bluff, all hands far from the band are alike, and a chain would not find its way there.
WITHOUT_BLUFFS, WITH_BLUFFS = range(2)
_TINY = 1e-30


class HeardCalls(NamedTuple):
    """The log likelihood of each seat's calls, in the nets' units. Seats count from the declarer."""

    odds: Ints3D  # [WITHOUT_BLUFFS or WITH_BLUFFS, seat, each of WORTHS]
    seats: int  # a bit for each hidden defender who has called
    policy: int  # whose idea of a hand's worth the seats bid by
    options: int
    trump: int


def no_calls() -> HeardCalls:
    return HeardCalls(np.zeros((2, SEATS, len(WORTHS)), np.int64), 0, RANDOM, 0, 0)


def heard_calls(view: View, others: Policy, boldness: int) -> HeardCalls:
    """Reads the auction as advice on the bury does. A bid without its auction says nothing."""
    if view.auction is None or others.number == RANDOM:
        return no_calls()
    known = sum((stood for seat, _, stood in view.history if seat == view.seat), view.hand + view.bury)
    bidder, worths = Bidder(others.weights), np.array(WORTHS, np.float64)
    rivals = rivals_of(view.auction.seen_from(view.seat), known, bidder, boldness)
    odds, seats = no_calls().odds, 0
    for step, rival in zip(RIVAL_SEATS, rivals, strict=True):
        seat = (view.seat + step - checked_seat(view.declarer)) % SEATS
        if seat != DECLARER and not rival.silent:
            likelihood = rival.likelihood(worths + bidder.margin(worths))
            odds[:, seat] = np.rint(VALUE_UNIT * np.log([likelihood - BLUFF + _TINY, likelihood]))
            seats |= 1 << seat
    rules = others.weights.rules if others.weights else None
    return HeardCalls(odds, seats, others.number, options_of(rules), SUITS.index(view.trump))


@inlined
def odds_of_calls(calls: HeardCalls, reading: int, seat: int, dealt: Planes) -> int:
    """The log likelihood of a seat's calls, had it been dealt these cards."""
    worth = whole_worth(natural(dealt, calls.trump), calls.options, calls.policy)
    odds: int = calls.odds[reading, seat, unsigned(min(max(worth - LOWEST_WORTH, 0), LAST_WORTH_PLACE))]
    return odds
