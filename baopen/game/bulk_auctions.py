"""Many auctions at once, among seats that each bid the minimum raise up to a ceiling.

These are the array twins of `Auction.calls_up_to` and `Auction.next_first_bidder`; tests hold them equal.
"""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from baopen.cards import SEATS
from baopen.engine.planes import Ints
from baopen.rules import BID_STEP, BIDS, NO_BID, is_made

NOBODY = -1


class AuctionResults(NamedTuple):
    """Who won each auction, and at what bid: NOBODY and NO_BID where all four passed."""

    declarer: Ints
    bid: Ints


def level_of(bids: ArrayLike) -> Ints:
    """Numbers the bids: 0 below the lowest, 1 for the lowest, and so on to 34 for the highest."""
    return np.asarray(np.clip((np.asarray(bids) - NO_BID) // BID_STEP, 0, len(BIDS)), np.int64)


def finish_auctions(
    ceilings: Iterable[ArrayLike],
    turn: int = 0,
    high_bid: ArrayLike | None = None,
    high_bidder: ArrayLike | None = None,
    passed: Collection[int] = (),
) -> AuctionResults:
    """Run auctions to their end, from the start or from one under way, with seat `turn` to call.

    `ceilings` has one entry a seat (pass `array.T` for an array [n, 4]), and they are broadcast together:
    [34, 1] for one seat and [n] for the others tries 34 ceilings on n deals. The highest ceiling wins; only
    ties and the price depend on the order of calling. `high_bid` and `high_bidder` may be arrays too.
    """
    tops = [level_of(top).astype(np.int8) * np.int8(seat not in passed) for seat, top in enumerate(ceilings)]
    shape = np.broadcast_shapes(*(top.shape for top in tops))
    level = np.full(shape, level_of(NO_BID if high_bid is None else high_bid), np.int8)
    leader = np.full(shape, NOBODY if high_bidder is None else high_bidder, np.int8)
    # A seat that passed need not be remembered: the bid only rises, so it would pass again.
    while True:
        before = level.copy()
        for seat in ((turn + step) % SEATS for step in range(SEATS)):
            raises = ((level < tops[seat]) & (leader != seat)).view(np.int8)
            level += raises
            leader += raises * (seat - leader)
        if np.array_equal(level, before):
            return AuctionResults(leader.astype(np.int64), NO_BID + BID_STEP * level.astype(np.int64))


def hold_auctions(ceilings: Ints, first_bidder: Ints) -> AuctionResults:
    """Whole auctions from `ceilings` [..., 4], each with its own first bidder; the two are broadcast."""
    by_seat = np.moveaxis(ceilings, -1, 0)
    place, bid = finish_auctions(np.choose((first_bidder + step) % SEATS, by_seat) for step in range(SEATS))
    return AuctionResults(np.where(place == NOBODY, NOBODY, (first_bidder + place) % SEATS), bid)


def next_first_bidders(first_bidder: Ints, declarer: Ints, score: Ints) -> Ints:
    after_play = np.where(is_made(score), declarer, declarer + 1)
    return np.asarray(np.where(declarer == NOBODY, first_bidder + 1, after_play) % SEATS)
