"""Searching trump and bury together, in rounds that play fewer and fewer buries on more and more deals."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from baopen.advice.bury.candidates import (
    ONCE,
    SUIT_MASKS,
    TRUMP,
    Burier,
    Candidates,
    count_in,
    points_in,
    without_repeats,
)
from baopen.advice.bury.model import OWN_NOISE, ScoreModel
from baopen.advice.bury.race import Track
from baopen.cards import KITTY_SIZE, SUITS, Cards
from baopen.simulation.runner import Runner

# These are set by hand; benchmarks/bury_regret.py measures a change.
# The buries in each round, and the other sizes, for a search of USUAL_PLAYOUTS. Rounds cost the same.
# They grow with the square root of the playouts, up to MOST_WIDENING times.
USUAL_PLAYOUTS = 140_000
ROUND_WIDTHS = (48, 32, 24, 16, 8, 10, 6, 4)
# This round plays the best different plans instead of the leader's rivals, to order the runners-up.
PLANS_ROUND = 4
RANDOM_STARTS = 12
SHORTLIST = 200
LEADERS_SWAPPED = 4
MOST_WIDENING = 4.0
FEWEST_PLAYOUTS = 400
# A bury is worth a place in a round by its expected gap to the leader plus this many deviations of that gap.
OPTIMISM = 2.0


@dataclass
class Search:
    track: Track
    runner: Runner
    model: ScoreModel
    pool: Candidates  # Best first.

    @classmethod
    def run(cls, track: Track, runner: Runner, burier: Burier, trump: int | None, playouts: int) -> "Search":
        """Play at most `playouts`; with very few, the ratings alone give the order."""
        widening = min(MOST_WIDENING, sqrt(playouts / USUAL_PLAYOUTS))
        seeds = burier.seeds(trump, round(RANDOM_STARTS * max(1.0, widening)))
        model = ScoreModel(burier, float(burier.rate(seeds).max()))
        search = cls(track, runner, model, model.ranked(seeds))
        for number in range(len(ROUND_WIDTHS) if playouts >= FEWEST_PLAYOUTS else 0):
            share = playouts // len(ROUND_WIDTHS)
            search._widen(seeds, max(1.0, widening))
            field = search._field_for(number, widening, share)
            if runner.cancelled:
                break
            model.learn(track.race(runner, f"bury {number}", field, share // len(field)))
            search.pool = model.ranked(search.pool)
        return search

    def best_plans(self, count: int) -> Candidates:
        """The best `count` that really differ; failing that, the best of the rest too."""
        played = self.model.played
        leader = self.model.ranked(played)[:1] if len(played) else self.pool[:1]
        order = without_repeats(leader, self.pool, self.model.burier.swaps(leader))
        plans = _different_plans(self.model.burier.cards, order[: len(self.pool)], count)
        return without_repeats(plans, order)[:count]

    def best_trump(self, bury: Cards, playouts: int) -> Candidates:
        """The one row for `bury` under the trump that suits it, from a race of at most `playouts`."""
        field = np.array([[trump, *bury.planes] for trump in range(len(SUITS))])
        for width in (len(SUITS), 2):
            field = self.model.ranked(field)[:width]
            deals = playouts // 2 // width
            if deals and not self.runner.cancelled:
                self.model.learn(self.track.race(self.runner, f"try {width} {bury}", field, deals))
        return self.model.ranked(field)[:1]

    def _widen(self, seeds: Candidates, widening: float) -> None:
        swaps = self.model.burier.swaps(self.pool[: round(LEADERS_SWAPPED * widening)])
        ranked = self.model.ranked(without_repeats(self.pool, swaps))
        shortlist = ranked[: round(SHORTLIST * widening)]
        self.pool = self.model.ranked(without_repeats(shortlist, self.model.played, seeds))

    def _field_for(self, number: int, widening: float, playouts: int) -> Candidates:
        # The last rounds decide between a handful however large the budget.
        rounds_left = len(ROUND_WIDTHS) - 1 - number
        width = max(2, round(ROUND_WIDTHS[number] * min(widening, 1 + rounds_left / 2)))
        return self.best_plans(width) if number == PLANS_ROUND else self._contenders(width, playouts // width)

    def _contenders(self, width: int, deals: int) -> Candidates:
        """The leader and its likeliest conquerors, each picked allowing for what the others will teach."""
        pool = self.pool
        worth, covariance = self.model.worth(pool), self.model.covariance(pool)
        gap_covariance = covariance - covariance[0] - covariance[:, :1] + covariance[0, 0]
        variances = gap_covariance.diagonal().copy()
        explained = np.zeros((width, len(pool)))
        picked: list[int] = []
        for turn in range(min(width, len(pool))):
            upper_bound = np.round(worth + OPTIMISM * np.sqrt(np.maximum(0, variances)), 3)
            upper_bound[picked] = -np.inf
            pick = int(upper_bound.argmax()) if turn else 0
            picked.append(pick)
            unexplained = gap_covariance[pick] - np.einsum("t,tc->c", explained[:, pick], explained)
            explained[turn] = unexplained / sqrt(variances[pick] + OWN_NOISE**2 / deals)
            variances -= explained[turn] ** 2
        return pool[picked]


def _different_plans(cards: Cards, ranked: Candidates, count: int) -> Candidates:
    """From the top down, those that a player would call another plan than each one taken before.

    That is another trump; or two cards changed, with other voids, other lengths or 10 points more or less.
    """
    lengths = np.column_stack([count_in(ranked, mask) for mask in SUIT_MASKS])
    voids = lengths == [len(Cards(cards.once & mask, cards.twice & mask)) for mask in SUIT_MASKS]
    points = points_in(ranked)
    is_new = np.ones(len(ranked), np.bool_)
    taken: list[int] = []
    while len(taken) < count and is_new.any():
        taken.append(best := int(is_new.argmax()))
        changed = KITTY_SIZE - np.bitwise_count(ranked[:, ONCE:] & ranked[best, ONCE:]).sum(axis=1)
        reshaped = (voids != voids[best]).any(axis=1) | (np.abs(lengths - lengths[best]).sum(axis=1) >= 4)
        other_idea = (changed >= 2) & (reshaped | (np.abs(points - points[best]) >= 10))
        is_new &= other_idea | (ranked[:, TRUMP] != ranked[best, TRUMP])
    return ranked[taken]
