"""Racing plays on shared deals, in rounds that drop those with little hope of being the best."""

from dataclasses import dataclass
from math import erfc, exp, pi, sqrt
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from baopen.engine.planes import Floats, Ints
from baopen.players.learned.network import POINTS_A_NAT
from baopen.players.search.plays import Plays

# These were fitted to long playouts of 1,300 positions; benchmarks/play_regret.py measures a change.
UNLISTED_NATS = 0.5  # held against a play that the net was not trained on
PRIOR_DEALS = 20  # what the net's opinion is worth
USUAL_SPREAD, SPREAD_DEALS = 30.0, 3  # of a gap on one deal, and what that guess is worth
ENTRANTS_SCALE, FEWEST_ENTRANTS, MOST_ENTRANTS = 0.28, 2, 40  # they grow with the root of the budget
FIRST_ROUND_SHARE, ROUND_SHARE = 0.1, 0.5  # of the budget, and then of what is left
# A play stays while the points that it may be expected to gain on the leader, times the root of the
# budget, are above this.
WORTH_RACING = 8.0
CLEARLY = 1.0  # standard errors


@dataclass(frozen=True)
class Gains:
    """Sums over deals of some plays' gains, and of their products."""

    deals: int
    totals: Floats
    products: Floats

    @classmethod
    def of(cls, gains: ArrayLike) -> Self:
        table = np.asarray(gains, np.float64)
        return cls(len(table), table.sum(axis=0), np.einsum("di,dj->ij", table, table))

    def __add__(self, other: Self) -> Self:
        return type(self)(
            self.deals + other.deals, self.totals + other.totals, self.products + other.products
        )

    def among(self, plays: list[int]) -> Self:
        return type(self)(self.deals, self.totals[plays], self.products[np.ix_(plays, plays)])

    def errors_against(self, play: int) -> Floats:
        """The standard error of each play's gap to this one."""
        squares = self.products.diagonal() - 2 * self.products[play] + self.products[play, play]
        scatter = np.maximum(0, squares - (self.totals - self.totals[play]) ** 2 / self.deals)
        variances = (scatter + SPREAD_DEALS * USUAL_SPREAD**2) / (self.deals + SPREAD_DEALS)
        errors: Floats = np.sqrt(variances / (self.deals + PRIOR_DEALS))
        return errors


class Round(NamedTuple):
    number: int
    plays: Ints
    deals: int


class Race:
    """Ask for the `next_round`, play it, and `learn` its gains, until there is none.

    It takes at most `playouts`, in whole groups of deals. The player's own play runs in every round, and
    all others are measured from it.
    """

    def __init__(self, plays: Plays, playouts: int, group: int) -> None:
        nats = np.minimum(0, plays.values - plays.values[0]) - UNLISTED_NATS * ~plays.shortlisted
        nats[0] = 0
        order = np.argsort(-nats, kind="stable")
        self._plays, self._priors = plays.cards[order], POINTS_A_NAT * nats[order]
        self._gaps = self._priors.copy()
        self._is_claim, self._playouts, self._left, self._group = plays.is_claim, playouts, playouts, group
        room = min(max(round(ENTRANTS_SCALE * sqrt(playouts)), FEWEST_ENTRANTS), MOST_ENTRANTS)
        self._running = list(range(min(room, len(order))))
        self._gains: Gains | None = None
        self._rounds = self._best = self.entrants = 0

    def next_round(self) -> Round | None:
        if self._gains is None:
            wanted = max(self._group, int(FIRST_ROUND_SHARE * self._playouts) // len(self._running))
        else:
            wanted = self._gains.deals
        deals = min(wanted, self._left // len(self._running)) // self._group * self._group
        return (
            Round(self._rounds, self._plays[self._running], deals)
            if deals and len(self._running) > 1
            else None
        )

    def learn(self, gains: Gains) -> None:
        self._rounds += 1
        self._left -= gains.deals * len(self._running)
        self.entrants = self.entrants or len(self._running)
        gains = gains if self._gains is None else self._gains + gains
        gaps = (gains.totals - gains.totals[0] + PRIOR_DEALS * self._priors[self._running]) / (
            gains.deals + PRIOR_DEALS
        )
        self._gaps[self._running] = gaps
        leader = int(gaps.argmax())
        is_clear = gaps > CLEARLY * gains.errors_against(0)
        self._best = self._running[int(np.where(is_clear, gaps, 0).argmax())] * (not self._is_claim)

        hopes = list(map(expected_gain, gaps - gaps[leader], gains.errors_against(leader)))
        rivals = [
            at
            for at in np.argsort(hopes)[::-1].tolist()
            if hopes[at] * sqrt(self._playouts) > WORTH_RACING and at != leader
        ]
        room = max(1, int(ROUND_SHARE * self._left / gains.deals) - 1)
        staying = sorted({0, leader, *rivals[:room]}) if rivals else [0]
        self._running, self._gains = [self._running[at] for at in staying], gains.among(staying)

    def ranking(self) -> Ints:
        """The best first, then the others that were raced, then those that were not."""
        places = np.arange(len(self._plays))
        return self._plays[np.lexsort((-self._gaps, places >= self.entrants, places != self._best))]


def expected_gain(gap: float, error: float) -> float:
    """The mean of the positive part of a normal gap: what knowing it exactly would be worth."""
    if error <= 0:
        return max(gap, 0.0)
    z = gap / error
    return gap * erfc(-z / sqrt(2)) / 2 + error * exp(-z * z / 2) / sqrt(2 * pi)
