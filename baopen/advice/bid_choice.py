"""Choosing a plan of bidding: the strategy's own, at the strength that the playouts find for this hand.

Neighbouring ceilings are worth nearly the same, so picking the best of them would hang on the seed. Instead
all the deals correct one number. If the strategy is right, then the auctions that it takes a strength `s` to
win are just worth winning to a hand of that strength, and gain GAIN_A_STRENGTH for each point above it. So
the mean gain of winning tells the hand's strength.
"""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from baopen.advice.answering import FEWEST_SOUND_DEALS
from baopen.advice.bid_prices import PASSING, BidDeals, BidPlan, chance_to_stand, price_chunks
from baopen.advice.hidden_hands import HiddenHands
from baopen.cards import SEATS
from baopen.engine.planes import Floats
from baopen.game.bulk_auctions import RIVALS, SITUATION_OF, SITUATIONS, Situation, situation_of, standings_of
from baopen.players.styles import Level
from baopen.rules import BID_STEP, BIDS, HIGHEST_BID, NO_BID, account_of
from baopen.simulation.equilibrium import GAIN_A_STRENGTH
from baopen.simulation.intervals import Estimate
from baopen.simulation.runner import Chunk, Runner
from baopen.simulation.tallies import Weighted

BID_DEALS = 12_000
CHOOSING_SHARE, MOST_CHOOSING = 5 / 12, 200_000  # of a run's playouts; the rest give the figures
# The player's own opinion of the hand counts for this many auctions. See benchmarks/ceilings.py.
OPINION_DEALS = 100


@dataclass(frozen=True)
class BidChoice:
    """The user's choice at one turn, from the played `deals`. With none, it is the strategy's."""

    hidden: HiddenHands
    deals: BidDeals

    @classmethod
    def by_strategy(cls, hidden: HiddenHands) -> Self:
        return cls(hidden, BidDeals.to_choose_by(hidden, Chunk(0, 0)))

    @classmethod
    def by_playouts(cls, hidden: HiddenHands, budget: int, runner: Runner) -> Self:
        """Spends the choosing share of the `budget`."""
        chunks = price_chunks(hidden.auction, choosing_playouts(budget))
        parts = list(runner.map(partial(BidDeals.to_choose_by, hidden), chunks))
        return cls(hidden, BidDeals.joined(parts)) if parts else cls.by_strategy(hidden)

    @cached_property
    def strength(self) -> float:
        hand, lowest = np.array([self.hidden.known.planes], np.int64), self.hidden.auction.open_bids[0]
        opinion = float(self.hidden.settings.player.bidder.strength(hand)[0])
        plans = [self.going_up_to(ceiling, lowest) for ceiling in self.hidden.auction.open_bids]
        accounts, declares = (self._sums(part) for part in self.deals.following(plans, self.hidden))
        more_wins, it_takes = np.diff(declares), self._lines[0, BIDS.index(lowest) + 1 :]
        evidence = (more_wins * it_takes).sum() + (accounts[-1] - accounts[0]) / GAIN_A_STRENGTH
        return float((evidence + OPINION_DEALS * opinion) / (more_wins.sum() + OPINION_DEALS))

    @cached_property
    def bidding(self) -> BidPlan:
        """The best plan that bids now. It starts with the least raise, unless bidding 250 clearly gains.

        Any other jump gains only because simulated rivals read nothing into it, which people would.
        """
        least = self._plan_at(self.strength, self.hidden.auction.open_bids[0])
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
        return self._plan_at(strength, self.hidden.auction.open_bids[0]) if is_in else PASSING

    def going_up_to(self, ceiling: int, call: int) -> BidPlan:
        """The plan of a hand that goes just so high against one rival."""
        _, *against_more = self._plan_at(self._lines[0, BIDS.index(ceiling)], call).up_to
        return BidPlan(call, (ceiling, *(min(ceiling, other) for other in against_more)))

    def usual_scores(self, bid: int, tail: float) -> range:
        """The user's scores if this bid stands, without a `tail` of the deals at each end."""
        stands = chance_to_stand(self.hidden, self.deals.strengths[:, 1:])[
            :, self.hidden.auction.open_bids.index(bid)
        ]
        if not (weights := self.deals.weights * stands).sum():
            return range(0)
        scores = self.deals.declaring_at([bid])[:, 0]
        low, high = np.quantile(scores, [tail, 1 - tail], weights=weights, method="inverted_cdf").tolist()
        return range(low, high + 1)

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
        """The thresholds at the user's later turns, against one, two and three rivals."""
        rivals = np.arange(1, SEATS)
        after_dropout = self._now.after_dropout | (rivals < self._now.bidding)
        lines: Floats = self._thresholds[SITUATION_OF[RIVALS - rivals, rivals, after_dropout.astype(int)]]
        return lines

    @property
    def _to_bid_now(self) -> float:
        return float(
            self._thresholds[SITUATIONS.index(self._now), BIDS.index(self.hidden.auction.open_bids[0])]
        )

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


def choosing_playouts(budget: int) -> int:
    return 2 * int(min(budget * CHOOSING_SHARE, MOST_CHOOSING) / 2)
