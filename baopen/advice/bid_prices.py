"""Pricing every ceiling of the user's, passing among them, on one chunk of deals.

A deal is played twice: with the user declaring, and with the rival who would win the auction without the
user. For each ceiling the auction is finished in minimum raises; its winner and price pick the outcome.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baopen.advice.hidden_hands import Deals, HiddenHands
from baopen.advice.rivals import RIVAL_SEATS
from baopen.advice.sample_records import record_deal
from baopen.engine.dealing import uniforms
from baopen.game.auction import USER, Auction
from baopen.game.bulk_auctions import NOBODY, AuctionResults, finish_auctions
from baopen.game.record import DealRecord
from baopen.rules import BID_STEP, NO_BID
from baopen.settlement import account_of, is_made
from baopen.simulation.intervals import Estimate, ratio_interval
from baopen.simulation.playout import play_out
from baopen.simulation.runner import Chunk, cut
from baopen.simulation.tallies import Tally, Weighted

STREAM = "bid"
# Every third deal chooses the ceiling. The figures come from the other two.
CHOOSING_STEP = 3
# A bid that no simulated rival would pass over is priced on all the deals alike.
LEAST_CHANCE_TO_STAND = 1e-5


@dataclass(frozen=True)
class Prices(Tally):
    """`make`, `score` and `stands` have a column for each open bid; the rest have passing in front."""

    dealt: int
    choosing: Weighted
    value: Weighted
    products: NDArray[np.float64]  # Σ w² value[i] value[j], so that any two ceilings can be paired.
    declares: Weighted
    make: Weighted
    score: Weighted
    stands: Weighted

    def gap(self, ahead: int, behind: int) -> Estimate:
        """The value of one ceiling less that of another, on the same deals."""
        value, products = self.value, self.products
        if ahead == behind:
            return Estimate(0.0, 0.0, 0.0)
        return ratio_interval(
            float(value.w[ahead]),
            float(value.wx[ahead] - value.wx[behind]),
            float(value.ww[ahead]),
            float(value.wwx[ahead] - value.wwx[behind]),
            float(products[ahead, ahead] - 2 * products[ahead, behind] + products[behind, behind]),
        )


class _Rivalry(NamedTuple):
    ceilings: list[NDArray[np.int64]]  # by rival, then deal
    stands: NDArray[np.float64]  # [deals, open bids]: the chance that every rival passes over the bid


def is_contested(auction: Auction) -> bool:
    return len(auction.passed) < len(RIVAL_SEATS)


def price_chunks(auction: Auction, playouts: int) -> Iterator[Chunk]:
    """Chunks of exactly that many playouts. An odd one goes to a deal that only the user declares."""
    replays = 2 if is_contested(auction) else 1
    yield from cut(playouts // replays, replays=replays)
    yield from cut(playouts % replays, first=playouts // replays)


def price_ceilings(hidden: HiddenHands, chunk: Chunk, jump: int | None = None) -> Prices:
    """A `jump` adds a column to the values for each ceiling from it up: that bid now, then minimum raises."""
    settings, auction = hidden.settings, hidden.auction
    deals = hidden.draw(STREAM, chunk)
    rivalry = _rivalry(hidden, deals)
    results = _finish(auction, np.array([NO_BID, *auction.open_bids])[:, None], rivalry)
    if jump:
        ceilings = np.array([bid for bid in auction.open_bids if bid >= jump])[:, None]
        after = finish_auctions([ceilings, *rivalry.ceilings], RIVAL_SEATS[0], jump, USER, auction.passed)
        results = AuctionResults._make(map(np.vstack, zip(results, after, strict=True)))

    own = play_out(deals.cards, deals.keys, settings.seats, settings.rules, USER)
    value = np.where(results.declarer == USER, account_of(own.score(results.bid), declares=True), 0)
    value_weights = deals.weights[:, None]
    if chunk.replays > 1:
        # Where nobody would bid, any rival will do: that playout is never picked.
        boldest = np.maximum(results.declarer[0], RIVAL_SEATS[0])
        theirs = play_out(deals.cards, deals.keys, settings.seats, settings.rules, boldest)
        defending = account_of(theirs.score(results.bid), declares=False)
        value += np.where(np.isin(results.declarer, (USER, NOBODY)), 0, defending)
    elif is_contested(auction):
        value_weights = np.zeros_like(value_weights)

    chooses = _chooses(chunk)
    shown = ~chooses
    scores = own.score(np.array(auction.open_bids)[:, None]).T[shown]
    weights = deals.weights[shown, None]
    weights_if_standing = weights * (rivalry.stands[shown] + LEAST_CHANCE_TO_STAND)
    weighted_value = value_weights[shown] * value.T[shown]
    return Prices(
        dealt=len(scores),
        choosing=Weighted.of(value.T[chooses], value_weights[chooses]),
        value=Weighted.of(value.T[shown], value_weights[shown]),
        products=np.einsum("di,dj->ij", weighted_value, weighted_value),
        declares=Weighted.of(results.declarer.T[shown] == USER, weights),
        make=Weighted.of(is_made(scores), weights_if_standing),
        score=Weighted.of(scores, weights_if_standing),
        stands=Weighted.of(rivalry.stands[shown], weights),
    )


def advised_records(hidden: HiddenHands, ceiling: int | None, chunk: Chunk) -> Iterator[DealRecord]:
    """The chunk's reported deals as they go when the user bids up to `ceiling`."""
    deals = hidden.draw(STREAM, chunk)
    rivalry = _rivalry(hidden, deals)
    for index in np.flatnonzero(~_chooses(chunk)).tolist():
        ceilings = [ceiling or NO_BID, *(of_rival[index] for of_rival in rivalry.ceilings)]
        yield record_deal(hidden.settings, deals, index, hidden.auction.finished_up_to(ceilings))


def _chooses(chunk: Chunk) -> NDArray[np.bool_]:
    return np.asarray(np.arange(1, chunk.count + 1) % CHOOSING_STEP == 0)


def _rivalry(hidden: HiddenHands, deals: Deals) -> _Rivalry:
    bids = hidden.auction.open_bids
    draws_by_deal = uniforms(deals.keys, "ceilings", len(hidden.rivals))
    ceilings = []
    stands = np.ones((len(bids), len(draws_by_deal)))
    for rival, limits, draws in zip(hidden.rivals, deals.limits.T, draws_by_deal.T, strict=True):
        going_to = rival.chance_of_going_to(limits, bids)
        ceilings.append(bids[0] + BID_STEP * ((going_to > draws).sum(axis=0) - 1))
        stands[:-1] *= 1 - going_to[1:]
    return _Rivalry(ceilings, stands.T)


def _finish(auction: Auction, own_ceilings: ArrayLike, rivalry: _Rivalry) -> AuctionResults:
    ceilings = [own_ceilings, *rivalry.ceilings]
    return finish_auctions(ceilings, USER, auction.high, auction.high_bidder, auction.passed)
