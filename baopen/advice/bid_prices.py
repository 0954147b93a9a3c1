"""What any way of bidding is worth, from one set of playouts.

How an auction ends depends only on the user's plan and the rivals' ceilings, and the account is then linear
in four numbers from the playouts. So sums of those, kept apart by the rivals' ceilings, price every plan.

Each deal is played twice: with the user declaring, and with the rival who would win the auction without the
user. `PlanValues` finishes the auctions, whose winner and bid pick the outcome.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import combinations_with_replacement
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from baopen.advice.answering import record_deal
from baopen.advice.hidden_hands import HiddenHands, WeightedDeals
from baopen.advice.results import Spread
from baopen.engine.dealing import uniforms
from baopen.engine.planes import Floats, Ints
from baopen.game.auction import USER, Auction
from baopen.game.bulk_auctions import finish_auctions, level_of
from baopen.game.record import DealRecord
from baopen.notation import PASS
from baopen.players.bidding import RIVAL_SEATS
from baopen.rules import BID_STEP, BIDS, NO_BID, account_of, is_made, score_at
from baopen.simulation.intervals import Estimate
from baopen.simulation.playout import Outcomes, play_out
from baopen.simulation.runner import Chunk, cut
from baopen.simulation.tallies import Grouped, Groups, Tally, Weighted

_LEVELS = (1 + len(BIDS),) * len(RIVAL_SEATS)
# The terms are the base and the bid factor of the user's score as declarer, then those of the rival's.
_TERMS = 4
_TERM_PAIRS = tuple(combinations_with_replacement(range(_TERMS), 2))

STREAM = "bid"
# Every third deal chooses the call and the ceiling. The figures come from the other two.
CHOOSING_STEP = 3
# A bid that no simulated rival would pass over is priced on all the deals alike.
LEAST_CHANCE_TO_STAND = 1e-5
# Every score that the rules allow: from no points at the highest bid, to a slam.
SCORES = range(-750, 501, 5)
TAIL = 0.1  # the share of deals left out at each end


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
        """The value of `best` minus that of `other`, deal by deal."""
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


@dataclass(frozen=True)
class ScoreWeights(Tally):
    """The sums of the deals' weights and of their squares, by bid and by each of SCORES."""

    w: Floats
    ww: Floats

    @classmethod
    def of(cls, scores: Ints, weights: Floats) -> Self:
        """Both are [deal, bid]."""
        shape = scores.shape[1], len(SCORES)
        cells = ((scores - SCORES.start) // SCORES.step + len(SCORES) * np.arange(shape[0])).ravel()
        sums = (np.bincount(cells, part.ravel(), shape[0] * shape[1]) for part in (weights, weights**2))
        return cls(*(part.astype(np.float64).reshape(shape) for part in sums))


def spread_at(bid: int, index: int, choosing: ScoreWeights, shown: ScoreWeights) -> Spread | None:
    """The range of scores comes from the choosing deals, and the share within it from the shown deals."""
    running = choosing.w[index].cumsum()
    if not running[-1]:
        return None
    low, high = (SCORES[np.searchsorted(running, share * running[-1])] for share in (TAIL, 1 - TAIL))
    inside = np.array([low <= score <= high for score in SCORES])
    within = Weighted.of_hits(shown.w[index], shown.ww[index], inside).rate()
    return None if within.rough else Spread(bid, low, high, within)


@dataclass(frozen=True)
class Prices(Tally):
    """`make`, `score` and `stands` have a column for each open bid."""

    dealt: int
    choosing: PlanSums
    shown: PlanSums
    choosing_scores: ScoreWeights
    shown_scores: ScoreWeights
    make: Weighted
    score: Weighted
    stands: Weighted


class _Rivalry(NamedTuple):
    ceilings: Ints  # [rivals, deals]
    stands: Floats  # [deals, open bids]: the chance that every rival passes over the bid


def is_contested(auction: Auction) -> bool:
    return len(auction.passed) < len(RIVAL_SEATS)


def price_chunks(auction: Auction, playouts: int) -> Iterator[Chunk]:
    """Chunks that total exactly `playouts`. An odd playout goes to a deal that only the user declares."""
    replays = 2 if is_contested(auction) else 1
    yield from cut(playouts // replays, replays=replays)
    yield from cut(playouts % replays, first=playouts // replays)


def price_bids(hidden: HiddenHands, chunk: Chunk) -> Prices:
    deals = hidden.draw(STREAM, chunk)
    rivalry = _rivalry(hidden, deals)
    own, terms, value_weights = _play(hidden, deals, rivalry, chunk.replays)
    scores = own.score(np.array(hidden.auction.open_bids)[:, None]).T
    weights_if_standing = deals.weights[:, None] * (rivalry.stands + LEAST_CHANCE_TO_STAND)

    chooses = _chooses(chunk)
    shown = ~chooses
    shown_scores, shown_weights = scores[shown], weights_if_standing[shown]
    return Prices(
        dealt=len(shown_scores),
        choosing=PlanSums.of(rivalry.ceilings[:, chooses], terms[:, chooses], value_weights[chooses]),
        shown=PlanSums.of(rivalry.ceilings[:, shown], terms[:, shown], value_weights[shown]),
        choosing_scores=ScoreWeights.of(scores[chooses], weights_if_standing[chooses]),
        shown_scores=ScoreWeights.of(shown_scores, shown_weights),
        make=Weighted.of(is_made(shown_scores), shown_weights),
        score=Weighted.of(shown_scores, shown_weights),
        stands=Weighted.of(rivalry.stands[shown], deals.weights[shown, None]),
    )


def choosing_sums(hidden: HiddenHands, deals: WeightedDeals, own: Outcomes, count: int) -> PlanSums:
    """The `choosing` of `price_bids` for the first `count` deals of a chunk, given the user's playouts."""
    chosen = np.flatnonzero(_chooses(Chunk(0, count)))
    deals = WeightedDeals._make(part[chosen] for part in deals)
    rivalry = _rivalry(hidden, deals)
    own = Outcomes(*(getattr(own, part.name)[chosen] for part in fields(Outcomes)))
    return PlanSums.of(
        rivalry.ceilings, terms_of(own, _as_rivals_declare(hidden, deals, rivalry)), deals.weights
    )


def advised_records(hidden: HiddenHands, plan: BidPlan, chunk: Chunk) -> Iterator[DealRecord]:
    """The chunk's reported deals as they go when the user follows the plan."""
    deals = hidden.draw(STREAM, chunk)
    rivalry = _rivalry(hidden, deals)
    called = hidden.auction.after(PASS if plan == PASSING else plan.call)
    for index in np.flatnonzero(~_chooses(chunk)).tolist():
        ceilings = [plan.ceiling, *rivalry.ceilings[:, index].tolist()]
        yield record_deal(hidden.settings, deals, index, called.finished_up_to(ceilings))


def _play(
    hidden: HiddenHands, deals: WeightedDeals, rivalry: _Rivalry, replays: int
) -> tuple[Outcomes, Ints, Floats]:
    """The user's outcomes as declarer, then the terms and the weights for `PlanSums`."""
    settings, auction = hidden.settings, hidden.auction
    own = play_out(deals.cards, deals.keys, settings.seats, settings.rules, USER)
    if replays == 1:
        # Without a rival's playout, a deal counts only if no rival can declare.
        return own, terms_of(own, own), deals.weights * (not is_contested(auction))
    return own, terms_of(own, _as_rivals_declare(hidden, deals, rivalry)), deals.weights


def _as_rivals_declare(hidden: HiddenHands, deals: WeightedDeals, rivalry: _Rivalry) -> Outcomes:
    settings, auction, ceilings = hidden.settings, hidden.auction, [NO_BID, *rivalry.ceilings]
    winner, _ = finish_auctions(ceilings, USER, auction.high, auction.high_bidder, auction.passed)
    # Where nobody would bid, any rival will do: that playout is never picked.
    return play_out(
        deals.cards, deals.keys, settings.seats, settings.rules, np.maximum(winner, RIVAL_SEATS[0])
    )


def _chooses(chunk: Chunk) -> NDArray[np.bool_]:
    return np.asarray(np.arange(1, chunk.count + 1) % CHOOSING_STEP == 0)


def _rivalry(hidden: HiddenHands, deals: WeightedDeals) -> _Rivalry:
    bids = hidden.auction.open_bids
    draws_by_deal = uniforms(deals.keys, "ceilings", len(hidden.rivals))
    ceilings = []
    stands = np.ones((len(bids), len(draws_by_deal)))
    for rival, limits, draws in zip(hidden.rivals, deals.limits.T, draws_by_deal.T, strict=True):
        going_to = rival.chance_of_going_to(limits, bids)
        ceilings.append(bids[0] + BID_STEP * ((going_to > draws).sum(axis=0) - 1))
        stands[:-1] *= 1 - going_to[1:]
    return _Rivalry(np.array(ceilings), stands.T)
