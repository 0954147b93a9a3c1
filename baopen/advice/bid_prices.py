"""What any plan of bidding is worth, from one set of playouts.

Each deal is played twice: with the user declaring, and with the rival who would win the auction without the
user. A plan's auction is then finished against the rivals, and its winner and bid pick the outcome.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from baopen.advice.answering import record_deal
from baopen.advice.hidden_hands import HiddenHands, WeightedDeals
from baopen.cards import SEATS
from baopen.engine.dealing import uniforms
from baopen.engine.planes import Floats, Ints
from baopen.game.auction import USER, Auction
from baopen.game.bulk_auctions import (
    NOBODY,
    RIVALS,
    SITUATIONS,
    AuctionResults,
    Standing,
    after_call,
    calls_in,
    finish_auctions,
    is_over,
    situation_of,
    standings_of,
)
from baopen.game.record import DealRecord
from baopen.notation import PASS
from baopen.players.bidding.reading import Rival
from baopen.players.bidding.strategy import STEADY
from baopen.rules import BIDS, NO_BID, account_of, is_made, score_at
from baopen.simulation.playout import play_out
from baopen.simulation.runner import Chunk, cut
from baopen.simulation.tallies import Tally, Weighted

CHOOSING_STREAM, FIGURES_STREAM = "bid choice", "bid"
CHUNK_PLAYOUTS = 2000  # small, so that even a short run keeps several threads busy
# A bid that no simulated rival would pass over is priced on all the deals alike.
LEAST_CHANCE_TO_STAND = 1e-5
_BIDDERS = np.array([max(1, situation.bidding) for situation in SITUATIONS])


class BidPlan(NamedTuple):
    """Bid `call` now, and then raise `up_to` a ceiling against one, two and three rivals (or NO_BID)."""

    call: int
    up_to: tuple[int, ...]

    @property
    def ceilings(self) -> tuple[int | None, ...]:
        return tuple(None if ceiling == NO_BID else ceiling for ceiling in self.up_to)

    @property
    def thresholds(self) -> Floats:
        """The plan as a table of thresholds, for a strength of 0."""
        return np.where(np.array(BIDS) <= np.array(self.up_to)[_BIDDERS - 1, None], -np.inf, np.inf)

    def opening_with(self, call: int) -> "BidPlan":
        """Another call now, and the same ceilings unless the call is past them."""
        return BidPlan(call, (max(call, self.up_to[0]), *self.up_to[1:]))


PASSING = BidPlan(NO_BID, (NO_BID,) * RIVALS)


def is_contested(auction: Auction) -> bool:
    return len(auction.passed) < RIVALS


def price_chunks(auction: Auction, playouts: int) -> Iterator[Chunk]:
    """Chunks that total exactly `playouts`. An odd playout goes to a deal that only the user declares."""
    replays = 2 if is_contested(auction) else 1
    yield from cut(playouts // replays, replays=replays, size=CHUNK_PLAYOUTS)
    yield from cut(playouts % replays, first=playouts // replays)


@dataclass(frozen=True)
class BidDeals:
    """Played deals. `base` and `bid_factor` are [deal, 2]: with the user declaring, and with a rival."""

    strengths: Floats  # [deal, seat]
    base: Ints
    bid_factor: Ints
    weights: Floats

    @classmethod
    def of(cls, hidden: HiddenHands, deals: WeightedDeals, replays: int) -> Self:
        settings, strengths = hidden.settings, _strengths_of(hidden, deals)
        own = theirs = play_out(deals.cards, deals.keys, settings.seats, settings.rules, USER)
        if replays == 2:
            (winner,) = endings_of([PASSING], hidden, strengths).declarer
            rival = np.where(winner == NOBODY, 1 + strengths[:, 1:].argmax(axis=1), winner)
            theirs = play_out(deals.cards, deals.keys, settings.seats, settings.rules, rival)
        # Without a rival's playout, a deal counts only if no rival can declare.
        weights = deals.weights * (replays == 2 or not is_contested(hidden.auction))
        base, factor = (
            np.column_stack([own.base, theirs.base]),
            np.column_stack([own.bid_factor, theirs.bid_factor]),
        )
        return cls(strengths, base, factor, weights)

    @classmethod
    def to_choose_by(cls, hidden: HiddenHands, chunk: Chunk) -> Self:
        return cls.of(hidden, hidden.draw(CHOOSING_STREAM, chunk), chunk.replays)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def declaring_at(self, bids: Sequence[int]) -> Ints:
        """The user's score, as [deal, bid]."""
        return score_at(self.base[:, :1], self.bid_factor[:, :1], np.array(bids))

    def following(self, plans: Sequence[BidPlan], hidden: HiddenHands) -> tuple[Ints, NDArray[np.bool_]]:
        """The user's account under each plan, and whether the user declares. Both are [deal, plan]."""
        declarer, bid, _ = endings_of(plans, hidden, self.strengths)
        own, theirs = (score_at(self.base[:, side], self.bid_factor[:, side], bid) for side in range(2))
        declares = declarer == USER
        return account_of(np.where(declares, own, theirs * (declarer != NOBODY)), declares).T, declares.T


def _strengths_of(hidden: HiddenHands, deals: WeightedDeals) -> Floats:
    draws = uniforms(deals.keys, "noise", RIVALS)
    rivals = map(Rival.with_noise, hidden.rivals, deals.strengths.T, draws.T)
    return np.column_stack([np.zeros(len(draws)), *rivals])


def _after(now: Standing, call: int) -> Standing:
    return after_call(now, 0 if call == NO_BID else BIDS.index(call) + 1 - now.level)


def endings_of(plans: Sequence[BidPlan], hidden: HiddenHands, strengths: Floats) -> AuctionResults:
    now, rivals = standings_of(hidden.auction)[-1], hidden.settings.opponents.bidder.strategy.thresholds
    thresholds = np.array([[plan.thresholds, *[rivals] * RIVALS] for plan in plans])
    return finish_auctions([_after(now, plan.call) for plan in plans], strengths, thresholds)


def chance_to_stand(hidden: HiddenHands, strengths: Floats) -> Floats:
    """The chance that every rival passes over each open bid, as [deal, bid]. `strengths` are the rivals'."""
    now, bids = standings_of(hidden.auction)[-1], hidden.auction.open_bids
    thresholds = hidden.settings.opponents.bidder.strategy.thresholds
    by_strategy, if_steady = np.full((2, SEATS, len(bids)), np.inf)  # what it takes each seat to go on
    for place, bid in enumerate(bids):
        standing = _after(now, bid)
        while not is_over(standing):
            by_strategy[standing.turn, place] = thresholds[situation_of(standing), standing.level]
            if_steady[standing.turn, place] = STEADY[standing.level]
            standing = after_call(standing, 0)
    stands = np.ones((len(bids), len(strengths)))
    for seat, rival in enumerate(hidden.rivals, 1):
        stands *= 1 - rival.chance_of_going_on(strengths[:, seat - 1], by_strategy[seat], if_steady[seat])
    return stands.T


@dataclass(frozen=True)
class Prices(Tally):
    """`value`, `behind` and `declares` have a column for each plan, and the rest one for each open bid."""

    dealt: int
    value: Weighted
    behind: Weighted  # the first plan's value, minus this one's
    declares: Weighted
    make: Weighted
    score: Weighted
    within: Weighted  # the share of scores in the range that was asked for
    stands: Weighted


def price_plans(hidden: HiddenHands, plans: Sequence[BidPlan], scores: range, chunk: Chunk) -> Prices:
    drawn = hidden.draw(FIGURES_STREAM, chunk)
    deals, stands = BidDeals.of(hidden, drawn, chunk.replays), chance_to_stand(hidden, drawn.strengths)
    (accounts, declares), weights = deals.following(plans, hidden), deals.weights[:, None]
    declaring = deals.declaring_at(hidden.auction.open_bids)
    weights_if_standing = drawn.weights[:, None] * (stands + LEAST_CHANCE_TO_STAND)
    return Prices(
        dealt=chunk.count,
        value=Weighted.of(accounts, weights),
        behind=Weighted.of(accounts[:, :1] - accounts, weights),
        declares=Weighted.of(declares, weights),
        make=Weighted.of(is_made(declaring), weights_if_standing),
        score=Weighted.of(declaring, weights_if_standing),
        within=Weighted.of((declaring >= scores.start) & (declaring < scores.stop), weights_if_standing),
        stands=Weighted.of(stands, drawn.weights[:, None]),
    )


def advised_records(hidden: HiddenHands, plan: BidPlan, chunk: Chunk) -> Iterator[DealRecord]:
    """The chunk's deals as they go when the user follows the plan."""
    deals, called = (
        hidden.draw(FIGURES_STREAM, chunk),
        hidden.auction.after(PASS if plan == PASSING else plan.call),
    )
    (endings,) = endings_of([plan], hidden, _strengths_of(hidden, deals)).calls
    for index, calls in enumerate(endings.tolist()):
        yield record_deal(hidden.settings, deals, index, called.after(*calls_in(calls, called.high)))
