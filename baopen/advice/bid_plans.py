"""What any plan of bidding is worth, from one set of playouts, and which plan to advise.

Each deal is played twice: with the user declaring, and with the rival who would win the auction without the
user. A plan's auction is then finished against the rivals, and its winner and bid pick the outcome.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baopen.advice.chart import later_situations
from baopen.advice.figures import FEWEST_SOUND_DEALS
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
    Situation,
    Standing,
    after_call,
    calls_in,
    finish_auctions,
    is_over,
    situation_of,
    standings_of,
)
from baopen.game.record import DealRecord
from baopen.notation import PASS, Call
from baopen.players.bidding.reading import Rival
from baopen.players.bidding.strategy import STEADY
from baopen.players.styles import Level
from baopen.rules import BID_STEP, BIDS, HIGHEST_BID, NO_BID, account_of, is_made, score_at
from baopen.simulation.equilibrium import GAIN_A_STRENGTH
from baopen.simulation.intervals import Estimate
from baopen.simulation.playout import play_out
from baopen.simulation.runner import Chunk, Runner, cut, cut_evenly
from baopen.simulation.tallies import Tally, Weighted

CHOOSING_STREAM, FIGURES_STREAM = "bid choice", "bid"
# A bid that no simulated rival would pass over is priced on all the deals alike.
LEAST_CHANCE_TO_STAND = 1e-5
CHOOSING_SHARE, MOST_CHOOSING = 5 / 12, 200_000  # of a run's playouts; the rest give the figures
# The player's own opinion of the hand counts for this many auctions. See benchmarks/ceilings.py.
OPINION_DEALS = 100
_BIDDERS = np.array([max(1, situation.bidding) for situation in SITUATIONS])


class BidPlan(NamedTuple):
    """Bid `call` now, and then raise `up_to` a ceiling against one, two and three rivals (or NO_BID)."""

    call: int
    up_to: tuple[int, ...]

    @property
    def call_now(self) -> Call:
        return PASS if self.call == NO_BID else self.call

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
    yield from cut_evenly(playouts // replays, replays=replays)
    yield from cut(playouts % replays, first=playouts // replays)


class BidDeals(NamedTuple):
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
        base = np.column_stack([own.base, theirs.base])
        return cls(strengths, base, np.column_stack([own.bid_factor, theirs.bid_factor]), weights)

    @classmethod
    def to_choose_by(cls, hidden: HiddenHands, chunk: Chunk) -> Self:
        return cls.of(hidden, hidden.draw(CHOOSING_STREAM, chunk), chunk.replays)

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


@dataclass(frozen=True)
class BidChoice:
    """The strategy's own plan, at the strength that the played `deals` find for this hand.

    Neighbouring ceilings are worth nearly the same, so picking the best of them would hang on the seed.
    Instead all the deals correct one number. If the strategy is right, then the auctions that it takes a
    strength `s` to win are just worth winning to a hand of that strength, and gain GAIN_A_STRENGTH for each
    point above it. So the mean gain of winning tells the hand's strength.
    """

    hidden: HiddenHands
    deals: BidDeals

    @classmethod
    def of(cls, hidden: HiddenHands, budget: int, runner: Runner) -> Self:
        """Spends its share of the `budget`. Without playouts, the strength is the player's opinion."""
        play = partial(BidDeals.to_choose_by, hidden)
        parts = list(runner.map(play, price_chunks(hidden.auction, cls.share_of(budget))))
        columns = zip(*(parts or [play(Chunk(0, 0))]), strict=True)
        return cls(hidden, BidDeals(*map(np.concatenate, columns)))

    @staticmethod
    def share_of(budget: int) -> int:
        return 2 * int(min(budget * CHOOSING_SHARE, MOST_CHOOSING) / 2)

    @property
    def bids(self) -> Sequence[int]:
        return self.hidden.auction.open_bids

    @cached_property
    def strength(self) -> float:
        hand, lowest = np.array([self.hidden.known.planes], np.int64), self.bids[0]
        opinion = float(self.hidden.settings.player.bidder.strength(hand)[0])
        plans = [self.going_up_to(ceiling, lowest) for ceiling in self.bids]
        accounts, declares = (self._sums(part) for part in self.deals.following(plans, self.hidden))
        more_wins, it_takes = np.diff(declares), self._lines[0, BIDS.index(lowest) + 1 :]
        evidence = (more_wins * it_takes).sum() + (accounts[-1] - accounts[0]) / GAIN_A_STRENGTH
        return float((evidence + OPINION_DEALS * opinion) / (more_wins.sum() + OPINION_DEALS))

    @cached_property
    def bidding(self) -> BidPlan:
        """The best plan that bids now. It starts with the least raise, unless bidding 250 clearly gains.

        Any other jump gains only because simulated rivals read nothing into it, which people would.
        """
        least = self._plan_at(self.strength, self.bids[0])
        highest = least.opening_with(HIGHEST_BID)
        return highest if self._is_sound and self._gain_on(least, highest).clearly_positive else least

    @cached_property
    def best(self) -> BidPlan:
        """The strategy says whether to bid now, unless the deals clearly show otherwise."""
        gain = self._gain_on(PASSING, self.bidding)
        is_clear = self._is_sound and (gain.clearly_positive or gain.clearly_negative)
        return self.bidding if (gain.mean > 0 if is_clear else self.strength >= self._to_bid_now) else PASSING

    def for_level(self, level: Level) -> BidPlan:
        """The plan of a weaker player, without more playouts.

        By declaring, a level loses its own loss three times, and is spared its third of the defenders'.
        """
        handicap = account_of(1, declares=True) * level.as_declarer - level.as_defenders / RIVALS
        strength = self.strength - handicap / GAIN_A_STRENGTH
        is_in = self.best != PASSING and strength >= self._to_bid_now
        return self._plan_at(strength, self.bids[0]) if is_in else PASSING

    def going_up_to(self, ceiling: int, call: int) -> BidPlan:
        """The plan of a hand that goes just so high against one rival."""
        _, *against_more = self._plan_at(self._lines[0, BIDS.index(ceiling)], call).up_to
        return BidPlan(call, (ceiling, *(min(ceiling, other) for other in against_more)))

    def usual_scores(self, bid: int, tail: float) -> range:
        """The user's scores if this bid stands, without a `tail` of the deals at each end."""
        stands = chance_to_stand(self.hidden, self.deals.strengths[:, 1:])[:, self.bids.index(bid)]
        if not (weights := self.deals.weights * stands).sum():
            return range(0)
        scores = self.deals.declaring_at([bid])[:, 0]
        low, high = np.quantile(scores, [tail, 1 - tail], weights=weights, method="inverted_cdf").tolist()
        return range(low, high + 1)

    def records(self, chunks: Iterable[Chunk]) -> Iterator[DealRecord]:
        """The deals behind the figures, as they go when the user follows the best plan."""
        hidden, called = self.hidden, self.hidden.auction.after(self.best.call_now)
        for chunk in chunks:
            deals = hidden.draw(FIGURES_STREAM, chunk)
            (endings,) = endings_of([self.best], hidden, _strengths_of(hidden, deals)).calls
            for cards, key, calls in zip(deals.cards, deals.keys, endings.tolist(), strict=True):
                yield hidden.record((cards, key), called.after(*calls_in(calls, called.high)))

    def _plan_at(self, strength: float, call: int) -> BidPlan:
        reached = NO_BID + BID_STEP * (self._lines <= strength).sum(axis=1)
        up_to = []
        for rivals, ceiling in enumerate(np.minimum.accumulate(reached).tolist(), 1):
            may_come = rivals <= RIVALS - self._now.passed and ceiling >= call
            is_faced_now = rivals <= max(1, self._now.bidding)
            up_to.append(ceiling if may_come else call if is_faced_now else NO_BID)
        return BidPlan(call, tuple(up_to))

    @cached_property
    def _now(self) -> Situation:
        return SITUATIONS[situation_of(standings_of(self.hidden.auction)[-1])]

    @cached_property
    def _lines(self) -> Floats:
        return self._thresholds[later_situations(self._now)]

    @property
    def _to_bid_now(self) -> float:
        return float(self._thresholds[SITUATIONS.index(self._now), BIDS.index(self.bids[0])])

    @property
    def _thresholds(self) -> Floats:
        return self.hidden.settings.player.bidder.strategy.thresholds

    @cached_property
    def _effective_deals(self) -> float:
        return Weighted.of(self.deals.weights, self.deals.weights).effective_size()

    @property
    def _is_sound(self) -> bool:
        return self._effective_deals >= FEWEST_SOUND_DEALS

    def _sums(self, values: ArrayLike) -> Floats:
        """Sums over the deals, with weights that add up to their effective number."""
        return Weighted.of(values, self.deals.weights[:, None]).means * self._effective_deals

    def _gain_on(self, plan: BidPlan, other: BidPlan) -> Estimate:
        accounts, _ = self.deals.following([plan, other], self.hidden)
        return Weighted.of(accounts[:, 1] - accounts[:, 0], self.deals.weights).estimate()
