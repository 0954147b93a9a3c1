"""Many auctions at once, among simulated seats.

Each seat has a *strength*, and a table of *thresholds* by situation and bid. It makes the least raise if its
strength reaches the threshold, and otherwise passes. Tests hold these auctions to the rules of `Auction`.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from baopen.cards import SEATS
from baopen.compiler.bits import highest_index
from baopen.compiler.jit import inlined, kernel
from baopen.engine.planes import Floats, Floats2D, Ints, Ints2D, Ints3D
from baopen.game.auction import Auction
from baopen.notation import PASS, Call
from baopen.rules import BID_STEP, BIDS, NO_BID, is_made

NOBODY = -1
RIVALS = SEATS - 1
TOP_LEVEL = len(BIDS)
EVERY_SEAT = np.arange(SEATS)[:, None]
SeatThresholds = Annotated[Floats, 3]  # [seat, situation, bid]


class Situation(NamedTuple):
    """How many of a seat's rivals have passed, and how many others have bid. The rest have yet to call."""

    passed: int
    bidding: int
    after_dropout: bool = False  # A rival has bid and then passed, so a fairly good hand will defend.


SITUATIONS = (
    *(Situation(passed, bidding) for bidding in range(SEATS) for passed in range(SEATS - bidding)),
    Situation(passed=2, bidding=1, after_dropout=True),
    Situation(passed=1, bidding=2, after_dropout=True),
)
SITUATION_OF = np.zeros((SEATS, SEATS, 2), np.int64)  # the place in SITUATIONS, by the three fields
for _place, (_passed, _bidding, _after_dropout) in enumerate(SITUATIONS):
    SITUATION_OF[_passed, _bidding, int(_after_dropout) :] = _place


def level_of(bids: ArrayLike) -> Ints:
    """Numbers the bids: 0 below the lowest, 1 for the lowest, and so on to 34 for the highest."""
    return np.asarray(np.clip((np.asarray(bids) - NO_BID) // BID_STEP, 0, TOP_LEVEL), np.int64)


class Standing(NamedTuple):
    """Where an auction stands. `level` is that of the high bid, and so the next bid's place in BIDS."""

    turn: int
    level: int
    leader: int
    passed: int  # a bit for each seat
    bidders: int  # likewise, for the seats that have bid at all
    calls: int  # a 1, followed by a bit for each later call: 1 for a bid, and 0 for a pass


@inlined
def opening(first_bidder: int) -> Standing:
    return Standing(first_bidder, 0, NOBODY, 0, 0, 1)


@inlined
def is_over(standing: Standing) -> bool:
    return standing.turn == standing.leader or standing.passed == 15 or standing.level == TOP_LEVEL


@inlined
def after_call(standing: Standing, steps: int) -> Standing:
    """The seat on turn raises the bid by this many steps, or passes if they are 0."""
    turn, level, leader, passed, bidders, calls = standing
    if steps:
        leader, bidders = turn, bidders | 1 << turn
    else:
        passed |= 1 << turn
    turn = (turn + 1) & 3
    while passed >> turn & 1 and passed != 15:
        turn = (turn + 1) & 3
    return Standing(turn, level + steps, leader, passed, bidders, 2 * calls + (steps > 0))


@inlined
def _seats_in(bits: int) -> int:
    return (bits & 1) + (bits >> 1 & 1) + (bits >> 2 & 1) + (bits >> 3)


@inlined
def situation_of(standing: Standing) -> int:
    """The place in SITUATIONS of the seat on turn."""
    passed, bidders = standing.passed, standing.bidders & ~(1 << standing.turn)
    place: int = SITUATION_OF[_seats_in(passed), _seats_in(bidders & ~passed), min(1, passed & bidders)]
    return place


@inlined
def margin_of(standing: Standing, strengths: Floats, thresholds: SeatThresholds) -> float:
    """How far the seat on turn is above its threshold. It raises unless this is negative."""
    turn = standing.turn
    margin: float = strengths[turn] - thresholds[turn, situation_of(standing), standing.level]
    return margin


@inlined
def finished(standing: Standing, strengths: Floats, thresholds: SeatThresholds) -> Standing:
    while not is_over(standing):
        standing = after_call(standing, int(margin_of(standing, strengths, thresholds) >= 0))
    return standing


def standings_of(auction: Auction) -> list[Standing]:
    """The standing before each call of the auction, and then after the last."""
    standings = [opening(auction.first_bidder)]
    for call in auction.calls:
        steps = 0 if call == PASS else BIDS.index(call) + 1 - standings[-1].level
        standings.append(after_call(standings[-1], steps))
    return standings


def next_call(auction: Auction, strength: float, thresholds: Floats) -> Call:
    """The call of the seat on turn, if it has this strength and these thresholds."""
    standing = standings_of(auction)[-1]
    return BIDS[standing.level] if strength >= thresholds[situation_of(standing), standing.level] else PASS


class AuctionResults(NamedTuple):
    """Who won each auction, and at what bid: NOBODY and NO_BID where all four passed."""

    declarer: Ints
    bid: Ints
    calls: Ints  # from the start that was given, for `calls_in`


@lru_cache(4096)  # Few auctions are common.
def calls_in(bits: int, high: int | None = None) -> tuple[Call, ...]:
    """The calls that `AuctionResults.calls` stands for, after this `high` bid."""
    bids = count((high or NO_BID) + BID_STEP, BID_STEP)
    return tuple(next(bids) if bit == "1" else PASS for bit in f"{bits:b}"[1:])


def finish_auctions(starts: Sequence[Standing], strengths: Floats, thresholds: Floats) -> AuctionResults:
    """Runs the auction of each deal to its end from each start. The results are [start, deal].

    `strengths` are [deal, seat]. `thresholds` are broadcast to [start, seat, situation, bid].
    """
    tables = np.broadcast_to(thresholds, (len(starts), SEATS, len(SITUATIONS), len(BIDS))).copy()
    results = np.empty((len(AuctionResults._fields), len(starts), len(strengths)), np.int64)
    _finish_auctions(np.array(starts, np.int64), np.ascontiguousarray(strengths), tables, results)
    return AuctionResults(*results)


@kernel
def _finish_auctions(
    starts: Ints2D, strengths: Floats2D, thresholds: Annotated[Floats, 4], results: Ints3D
) -> None:
    for place in range(len(starts)):
        turn, level, leader, passed, bidders, _ = starts[place]
        for deal in range(len(strengths)):
            start = Standing(turn, level, leader, passed, bidders, 1)
            end = finished(start, strengths[deal], thresholds[place])
            results[0, place, deal] = end.leader
            results[1, place, deal] = NO_BID + BID_STEP * end.level
            results[2, place, deal] = end.calls


def hold_auctions(strengths: Floats, thresholds: Floats, first_bidder: ArrayLike) -> AuctionResults:
    """Whole auctions. `first_bidder` is a seat for each deal, or EVERY_SEAT for four auctions a deal."""
    results = finish_auctions([opening(seat) for seat in range(SEATS)], strengths, thresholds)
    return AuctionResults._make(part[np.asarray(first_bidder), np.arange(len(strengths))] for part in results)


@kernel
def find_highest_bids(first_bidders: Ints, calls: Ints, highest: Ints2D) -> None:
    """Writes each seat's highest bid in each auction. The cell of a seat that never bid stays as it is."""
    for deal in range(len(calls)):
        standing = opening(first_bidders[deal])
        for bit in range(highest_index(calls[deal]) - 1, -1, -1):
            seat, standing = standing.turn, after_call(standing, calls[deal] >> bit & 1)
            if calls[deal] >> bit & 1:
                highest[deal, seat] = NO_BID + BID_STEP * standing.level


def next_first_bidders(first_bidder: Ints, declarer: Ints, score: Ints) -> Ints:
    after_play = np.where(is_made(score), declarer, declarer + 1)
    return np.asarray(np.where(declarer == NOBODY, first_bidder + 1, after_play) % SEATS)
