"""Playing buries on the same deals: in a search that narrows them down, and afresh for the figures shown.

The search covers trump and bury together, in rounds that play fewer and fewer buries on more and more deals.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import sqrt

import numpy as np

from baopen.advice.bury.candidates import ONCE, TRUMP, BuryCandidates, Candidates, ScoreModel, without_repeats
from baopen.advice.figures import Figures, events_of, parts_of_score
from baopen.advice.hidden_hands import HiddenHands, WeightedDeals
from baopen.cards import SEATS, SUITS, Cards
from baopen.engine.planes import Floats, Ints
from baopen.game.auction import USER
from baopen.players.search.race import expected_gain
from baopen.players.seat import LineUp
from baopen.rules import is_made
from baopen.simulation.intervals import Estimate
from baopen.simulation.playout import Outcomes, begin, line_up_of
from baopen.simulation.runner import Chunk, Runner, cut_evenly
from baopen.simulation.tallies import Tally, Weighted

STREAM = "bury figures"
# Every third deal chooses which bury may be safer than the first, and the other two test it.
CHOOSING_STEP = 3
CHOOSING, TESTING = range(2)

# These are set by hand; benchmarks/bury_plans.py measures a change.
# The buries in each round, and the other sizes, for a search of USUAL_PLAYOUTS. Rounds cost the same.
# The sizes grow with the square root of the playouts, up to MOST_WIDENING times.
USUAL_PLAYOUTS = 140_000
ROUND_WIDTHS = (48, 32, 24, 16, 8, 10, 6, 4)
# This round plays the best different plans instead of the leader's rivals, to order the runners-up.
PLANS_ROUND = 4
# A shape that is expected to lose more points than this is not a real plan, and is not sure of a place.
REAL_PLAN_GAP = 8.0
RANDOM_STARTS = 12
SHORTLIST = 200
LEADERS_SWAPPED = 4
MOST_WIDENING = 4.0
FEWEST_PLAYOUTS = 400
# Without a budget and after FEWEST_ROUNDS, the search stops once no bury is expected to gain SETTLED_LOSS.
FEWEST_ROUNDS, SETTLED_LOSS = 3, 0.05


@dataclass(frozen=True)
class _Scores(Tally):
    scores: Weighted
    products: Floats  # Σ w score[i] score[j]


@dataclass(frozen=True)
class BuryFigures(Figures):
    make_gap: Weighted  # [bury, other bury, CHOOSING or TESTING]

    def safer(self, first: int, *others: int) -> tuple[int, Estimate] | tuple[None, None]:
        """The other column that makes the bid most often, and its gain on the `first`, if that is clear."""
        column = min(others, key=lambda other: self.make_gap.means[first, other, CHOOSING], default=first)
        gain = self.make_gap.estimate((first, column, TESTING)).times(-1)
        return (column, gain) if gain.clearly_positive else (None, None)


@dataclass(frozen=True)
class BuryEvaluator:
    """Plays buries on deals from `hidden` with the players of `line_up`, and scores them at `bid`."""

    hidden: HiddenHands
    bid: int
    line_up: LineUp

    @classmethod
    def of(cls, hidden: HiddenHands, bid: int) -> "BuryEvaluator":
        return cls(hidden, bid, line_up_of(hidden.settings.seats))

    def play(self, deals: WeightedDeals, candidates: Candidates) -> Outcomes:
        """Every candidate on the first deal, then every candidate on the second, and so on."""
        cards, keys = (np.repeat(part, len(candidates), axis=0) for part in (deals.cards, deals.keys))
        declared, rules = np.tile(candidates, (len(deals.keys), 1)), self.hidden.settings.rules
        batch, _ = begin(cards, keys, self.line_up, rules, USER, declared[:, TRUMP], declared[:, ONCE:])
        return Outcomes.of(batch.finish())

    def scores(self, deals: WeightedDeals, candidates: Candidates) -> Ints:
        """The scores, by deal and candidate."""
        return self.play(deals, candidates).score(self.bid).reshape(-1, len(candidates))

    def race(
        self, runner: Runner, stream: str, field: Candidates, deals: int
    ) -> tuple[Floats, Floats, float]:
        """The mean scores on `deals` deals, their covariance on one deal, and the deals' effective number."""
        tally = runner.tally(partial(self._tally, stream, field), cut_evenly(deals, replays=len(field)))
        means = tally.scores.means
        covariance = tally.products / tally.scores.w[0] - np.outer(means, means)
        return means, covariance, tally.scores.effective_size(0)

    def figures(self, runner: Runner, stream: str, buries: Candidates, playouts: int) -> BuryFigures:
        return runner.tally(partial(self.measure, stream, buries), figure_chunks(len(buries), playouts))

    def gains_by_style(self, runner: Runner, both: Candidates, playouts: int) -> Iterator[Estimate]:
        """What the first of two buries gains on the second against each style of the defenders."""
        declarers, styles, *_ = self.line_up
        for number, style in enumerate(styles):
            against = replace(self, line_up=[declarers, *[(style,)] * (SEATS - 1)])
            figures = against.figures(runner, f"bury style {number}", both, playouts // len(styles))
            yield figures.gain(0, 1)

    def measure(self, stream: str, buries: Candidates, chunk: Chunk) -> BuryFigures:
        """The buries' figures on one chunk. A last chunk too small for every bury adds only to `events`."""
        deals = self.hidden.draw(stream, chunk)
        outcomes = self.play(deals, buries[: chunk.replays])
        missing = len(buries) - chunk.replays
        parts, events = (
            np.pad(table.reshape(chunk.count, chunk.replays, -1), [(0, 0), (0, missing), (0, 0)])
            for table in (parts_of_score(outcomes, self.bid), events_of(outcomes))
        )
        event_weights = deals.weights[:, None] * (np.arange(len(buries)) < chunk.replays)
        weights = deals.weights[:, None] * (not missing)
        scores = parts.sum(axis=2)
        made = is_made(scores).astype(np.int64)
        chooses = np.arange(chunk.first, chunk.first + chunk.count) % CHOOSING_STEP == 0
        weights_by_use = (weights * np.column_stack([chooses, ~chooses]))[:, None, None]
        return BuryFigures(
            dealt=0 if missing else chunk.count,
            score=Weighted.of(scores, weights),
            make=Weighted.of(made, weights),
            gap=Weighted.of(scores[:, :, None] - scores[:, None, :], weights[:, :, None]),
            make_gap=Weighted.of((made[:, :, None] - made[:, None, :])[..., None], weights_by_use),
            parts=Weighted.of(parts, weights[:, :, None]),
            events=Weighted.of(events, event_weights[:, :, None]),
        )

    def _tally(self, stream: str, candidates: Candidates, chunk: Chunk) -> _Scores:
        deals = self.hidden.draw(stream, chunk)
        scores, weights = self.scores(deals, candidates).astype(np.float64), deals.weights[:, None]
        return _Scores(Weighted.of(scores, weights), np.einsum("di,dj->ij", weights * scores, scores))


def figure_chunks(buries: int, playouts: int) -> Iterator[Chunk]:
    """Chunks that total exactly `playouts`, but with at least one playout for each bury."""
    deals = max(1, playouts // buries)
    yield from cut_evenly(deals, replays=buries)
    if playouts > deals * buries:
        yield Chunk(deals, 1, replays=playouts - deals * buries)


class BurySearch:
    """A search of at most `playouts`. Its `pool` holds the buries in contention, best first."""

    def __init__(self, evaluator: BuryEvaluator, runner: Runner, trump: int | None, playouts: int) -> None:
        self.evaluator, self.runner, self._playouts = evaluator, runner, playouts
        settings = evaluator.hidden.settings
        self.generator = generator = BuryCandidates(settings.player, evaluator.hidden.known, settings.rules)
        self._widening = min(MOST_WIDENING, sqrt(playouts / USUAL_PLAYOUTS))
        self._seeds = generator.seeds(trump, round(RANDOM_STARTS * max(1.0, self._widening)))
        self.model = ScoreModel(generator, float(generator.rate(self._seeds).max()))
        self.pool = self.model.ranked(self._seeds)

    def run(self, before_round: Callable[[], object] = lambda: None) -> None:
        """Plays the rounds. With very few playouts there are none, and the ratings alone give the order."""
        share = self._playouts // len(ROUND_WIDTHS)
        for number in range(len(ROUND_WIDTHS) if self._playouts >= FEWEST_PLAYOUTS else 0):
            self._widen()
            if number >= FEWEST_ROUNDS and number != PLANS_ROUND and self._is_settled():
                continue
            before_round()
            field = self._field_for(number, share)
            if self.runner.cancelled:
                break
            self._race(f"bury {number}", field, share // len(field))
            self.pool = self.model.ranked(without_repeats(self.pool, field))

    def best_plans(self, count: int) -> Candidates:
        """`count` buries: the best of each real plan, then distinct ideas, then near variants."""
        played = self.model.played
        leader = self.model.ranked(played)[:1] if len(played) else self.pool[:1]
        generator, order = self.generator, without_repeats(leader, self.pool)
        # The rounds refine only the leaders, so the best of another shape may be a swap away from the pool.
        swaps = generator.swaps(order[self._real_plans(order, count)[1:]])
        order = without_repeats(leader, self.model.ranked(without_repeats(self.pool, swaps)))
        plans = order[generator.with_other_ideas(order, self._real_plans(order, count), count)]
        return without_repeats(plans, order, generator.swaps(leader))[:count]

    def best_trump(self, bury: Cards, playouts: int) -> Candidates:
        """The one row for `bury` under the trump that suits it, from a race of at most `playouts`."""
        field = np.array([[trump, *bury.planes] for trump in range(len(SUITS))], np.int64)
        for width in (len(SUITS), 2):
            field = self.model.ranked(field)[:width]
            deals = playouts // 2 // width
            if deals and not self.runner.cancelled:
                self._race(f"try {width} {bury}", field, deals)
        return self.model.ranked(field)[:1]

    def _race(self, stream: str, field: Candidates, deals: int) -> None:
        self.model.learn(field, *self.evaluator.race(self.runner, stream, field, deals))

    def _is_settled(self) -> bool:
        if not self.evaluator.hidden.settings.may_stop_early:
            return False
        worth, variances = self.model.worth(self.pool), self.model.gap_covariance(self.pool).diagonal()
        errors = np.sqrt(np.maximum(0, variances))
        return round(max(map(expected_gain, worth - worth[0], errors)), 3) <= SETTLED_LOSS

    def _real_plans(self, ranked: Candidates, count: int) -> list[int]:
        """The real plans' places in `ranked`. If `count` is over two, one is left for another idea."""
        places = self.generator.best_of_each_shape(ranked)[: count - (count > 2)]
        worth = self.model.worth(ranked[places])
        return [int(place) for place in places[worth >= worth[0] - REAL_PLAN_GAP]]

    def _widen(self) -> None:
        widening = max(1.0, self._widening)
        swaps = self.generator.swaps(self.pool[: round(LEADERS_SWAPPED * widening)])
        ranked = self.model.ranked(without_repeats(self.pool, swaps))
        shortlist = ranked[: round(SHORTLIST * widening)]
        self.pool = self.model.ranked(without_repeats(shortlist, self.model.played, self._seeds))

    def _field_for(self, number: int, playouts: int) -> Candidates:
        # The last rounds decide between a handful however large the budget.
        rounds_left = len(ROUND_WIDTHS) - 1 - number
        width = max(2, round(ROUND_WIDTHS[number] * min(self._widening, 1 + rounds_left / 2)))
        if number == PLANS_ROUND:
            return self.best_plans(width)
        return self.model.contenders(self.pool, width, playouts // width)
