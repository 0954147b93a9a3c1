"""What any way of bidding is worth, from one set of playouts.

How an auction ends depends only on the user's plan and the rivals' ceilings, and the account is then linear
in four numbers from the playouts. So sums of those, kept apart by the rivals' ceilings, price every plan.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import NamedTuple, Self

import numpy as np

from baopen.engine.planes import Floats, Ints
from baopen.game.auction import USER, Auction
from baopen.game.bulk_auctions import finish_auctions, level_of
from baopen.players.rivals import RIVAL_SEATS
from baopen.rules import BID_STEP, BIDS, NO_BID
from baopen.settlement import account_of, score_at
from baopen.simulation.intervals import Estimate
from baopen.simulation.playout import Outcomes
from baopen.simulation.tallies import Grouped, Groups, Tally, Weighted

_LEVELS = (1 + len(BIDS),) * len(RIVAL_SEATS)
# The terms are the base and the bid factor of the user's score as declarer, then those of the rival's.
_TERMS = 4
_TERM_PAIRS = tuple(combinations_with_replacement(range(_TERMS), 2))


class BidPlan(NamedTuple):
    """Bid `call` now, and then make minimum raises up to `ceiling`."""

    call: int
    ceiling: int

    def opening_with(self, call: int) -> "BidPlan":
        """Another call now, and the same ceiling unless the call is past it."""
        return PASSING if call == NO_BID else BidPlan(call, max(call, self.ceiling))


PASSING = BidPlan(NO_BID, NO_BID)


@dataclass(frozen=True)
class PlanSums(Tally):
    """Sums over deals with weights w and terms x, by the rivals' ceilings."""

    weights: Grouped  # w and w²
    terms: Grouped  # wx, then w²x
    products: Grouped  # w² times each of _TERM_PAIRS

    @classmethod
    def of(cls, ceilings: Ints, terms: Ints, weights: Floats) -> Self:
        """`ceilings` are [rival, deal], and `terms` are as `terms_of` gives them."""
        groups = Groups(np.asarray(np.ravel_multi_index(tuple(level_of(ceilings)), _LEVELS), np.int64))
        weighted = weights * terms
        return cls(
            groups.real_sums(weights, weights * weights),
            groups.real_sums(*weighted, *(weights * weighted)),
            groups.real_sums(*(weighted[i] * weighted[j] for i, j in _TERM_PAIRS)),
        )


def terms_of(own: Outcomes, theirs: Outcomes) -> Ints:
    return np.array([own.base, own.bid_factor, theirs.base, theirs.bid_factor])


def _factors_of(declarer: Ints, bid: Ints) -> Ints:
    """What one unit of each term adds to the account, by term and by how the auction ends."""
    one, none = np.ones_like(bid), np.zeros_like(bid)
    unit_scores = np.array([score_at(one, none, bid), score_at(none, one, bid)])
    declaring = account_of(unit_scores, declares=True) * (declarer == USER)
    defending = account_of(unit_scores, declares=False) * (declarer >= RIVAL_SEATS[0])
    return np.vstack([declaring, defending])


class PlanValues:
    """The user's account under some plans, all on the same deals. Passing is always one of them."""

    def __init__(self, sums: PlanSums, auction: Auction, plans: Sequence[BidPlan]) -> None:
        self._w, self._ww = sums.weights.sums.T.copy()
        self._wx, self._wwx = np.split(sums.terms.sums.T.copy(), 2)
        self._wwxx = sums.products.sums.T.copy()
        rivals = NO_BID + BID_STEP * np.array(np.unravel_index(sums.weights.keys, _LEVELS))
        bidding = [plan for plan in dict.fromkeys(plans) if plan != PASSING]
        calls, ceilings = np.array(bidding, np.int64).reshape(-1, 2).T[:, :, None]
        after_bids = finish_auctions([ceilings, *rivals], RIVAL_SEATS[0], calls, USER, auction.passed)
        endings = dict(zip(bidding, zip(*after_bids, strict=True), strict=True))
        endings[PASSING] = finish_auctions(
            [NO_BID, *rivals], USER, auction.high, auction.high_bidder, auction.passed
        )
        self._wins = {plan: declarer == USER for plan, (declarer, _) in endings.items()}
        self._factors = {plan: _factors_of(*ending) for plan, ending in endings.items()}

    def value(self, plan: BidPlan) -> Weighted:
        return self._sums(self._factors[plan])

    def behind(self, best: BidPlan, other: BidPlan) -> Estimate:
        """The value of the one less that of the other, deal by deal."""
        if best == other:
            return Estimate(0.0, 0.0, 0.0)
        return self._sums(self._factors[best] - self._factors[other]).estimate()

    def declares(self, plan: BidPlan) -> Weighted:
        return Weighted.of_hits(self._w, self._ww, self._wins[plan])

    def _sums(self, factors: Ints) -> Weighted:
        squares = sum(
            (1 if i == j else 2) * (factors[i] * factors[j] * products).sum()
            for (i, j), products in zip(_TERM_PAIRS, self._wwxx, strict=True)
        )
        sums = self._w.sum(), (factors * self._wx).sum(), self._ww.sum(), (factors * self._wwx).sum(), squares
        return Weighted(*map(np.asarray, sums))
