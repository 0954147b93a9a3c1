"""Playing buries on the same deals: in a search that narrows them down, and afresh for the figures shown.

The search covers trump and bury together, in rounds that play fewer and fewer buries on more and more deals.
A bury's *shape* is its trump and the side suits that it voids. Each shape is a different *plan*.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from baopen.advice.bury.candidates import (
    ONCE,
    OWN_NOISE,
    SUIT_MASKS,
    TRUMP,
    BuryCandidates,
    Candidates,
    RaceResult,
    ScoreModel,
    count_in,
    points_in,
    without_repeats,
)
from baopen.advice.hidden_hands import HiddenHands, WeightedDeals
from baopen.advice.outlook import events_of, parts_of_score
from baopen.cards import KITTY_SIZE, SEATS, SUITS, Cards
from baopen.engine.planes import Floats, Ints
from baopen.game.auction import USER
from baopen.players.search.race import expected_gain
from baopen.players.seat import LineUp
from baopen.rules import is_made
from baopen.simulation.intervals import Estimate
from baopen.simulation.playout import Outcomes, begin, line_up_of
from baopen.simulation.runner import Chunk, Runner, cut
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
# A round picks buries by their expected gap to the leader plus this many standard deviations of that gap.
OPTIMISM = 2.0
# Without a budget and after FEWEST_ROUNDS, the search stops once no bury is expected to gain SETTLED_LOSS.
FEWEST_ROUNDS, SETTLED_LOSS = 3, 0.05


@dataclass(frozen=True)
class _Scores(Tally):
    scores: Weighted
    products: Floats  # Σ w score[i] score[j]


@dataclass(frozen=True)
class BuryFigures(Tally):
    """One column for each bury. A gap is one bury's figure less another's, deal by deal."""

    dealt: int
    score: Weighted
    make: Weighted
    gap: Weighted  # [bury, other bury]
    make_gap: Weighted  # [bury, other bury, CHOOSING or TESTING]
    parts: Weighted  # [bury, part of the score]
    events: Weighted  # [bury, field of Chances]

    def safer(self) -> tuple[int, Estimate] | tuple[None, None]:
        """The other column that makes the bid most often, and its gain on the first, if that is clear."""
        gaps = self.make_gap.means[0, 1:, CHOOSING]
        if not len(gaps):
            return None, None
        column = 1 + int(gaps.argmin())
        gain = self.make_gap.estimate((0, column, TESTING)).times(-1)
        return (column, gain) if gain.clearly_positive else (None, None)

    def of_columns(self, columns: Sequence[int]) -> "BuryFigures":
        def part(tally: Weighted, axes: int = 1) -> Weighted:
            return Weighted(*(sums[np.ix_(*[columns] * axes)] for sums in vars(tally).values()))

        return BuryFigures(
            dealt=self.dealt,
            score=part(self.score),
            make=part(self.make),
            gap=part(self.gap, axes=2),
            make_gap=part(self.make_gap, axes=2),
            parts=part(self.parts),
            events=part(self.events),
        )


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

    def race(self, runner: Runner, stream: str, candidates: Candidates, deals: int) -> RaceResult:
        """Play every candidate on the first `deals` deals of `stream`."""
        tally = runner.tally(partial(self._tally, stream, candidates), cut(deals, replays=len(candidates)))
        means = tally.scores.means
        covariance = tally.products / tally.scores.w[0] - np.outer(means, means)
        return RaceResult(candidates, means, covariance, tally.scores.effective_size(0))

    def figures(self, runner: Runner, stream: str, buries: Candidates, playouts: int) -> BuryFigures:
        chunks = figure_chunks(len(buries), playouts)
        return runner.tally(partial(measure, self, buries, stream=stream), chunks)

    def gains_by_style(self, runner: Runner, both: Candidates, playouts: int) -> Iterator[Estimate]:
        """What the first of two buries gains on the second against each style of the defenders."""
        declarers, styles, *_ = self.line_up
        for number, style in enumerate(styles):
            against = replace(self, line_up=[declarers, *[(style,)] * (SEATS - 1)])
            figures = against.figures(runner, f"bury style {number}", both, playouts // len(styles))
            yield figures.gap.estimate((0, 1))

    def _tally(self, stream: str, candidates: Candidates, chunk: Chunk) -> _Scores:
        deals = self.hidden.draw(stream, chunk)
        scores, weights = self.scores(deals, candidates).astype(np.float64), deals.weights[:, None]
        return _Scores(Weighted.of(scores, weights), np.einsum("di,dj->ij", weights * scores, scores))


def figure_chunks(buries: int, playouts: int) -> Iterator[Chunk]:
    """Chunks that total exactly `playouts`, but with at least one playout for each bury."""
    deals = max(1, playouts // buries)
    yield from cut(deals, replays=buries)
    if playouts > deals * buries:
        yield Chunk(deals, 1, replays=playouts - deals * buries)


def measure(evaluator: BuryEvaluator, buries: Candidates, chunk: Chunk, stream: str = STREAM) -> BuryFigures:
    """The buries' figures on one chunk. A last chunk too small for every bury adds only to `events`."""
    deals = evaluator.hidden.draw(stream, chunk)
    outcomes = evaluator.play(deals, buries[: chunk.replays])
    missing = len(buries) - chunk.replays
    parts, events = (
        np.pad(table.reshape(chunk.count, chunk.replays, -1), [(0, 0), (0, missing), (0, 0)])
        for table in (parts_of_score(outcomes, evaluator.bid), events_of(outcomes))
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


class BurySearch:
    """A search of at most `playouts`. Its `pool` holds the buries in contention, best first."""

    def __init__(
        self,
        evaluator: BuryEvaluator,
        runner: Runner,
        generator: BuryCandidates,
        trump: int | None,
        playouts: int,
    ) -> None:
        self.evaluator, self.runner, self._playouts = evaluator, runner, playouts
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
            self.model.learn(self.evaluator.race(self.runner, f"bury {number}", field, share // len(field)))
            self.pool = self.model.ranked(without_repeats(self.pool, field))

    def best_plans(self, count: int) -> Candidates:
        """`count` buries: the best of each real plan, then distinct ideas, then near variants."""
        played = self.model.played
        leader = self.model.ranked(played)[:1] if len(played) else self.pool[:1]
        generator, order = self.model.generator, without_repeats(leader, self.pool)
        # The rounds refine only the leaders, so the best of another shape may be a swap away from the pool.
        swaps = generator.swaps(order[self._real_plans(order, count)[1:]])
        order = without_repeats(leader, self.model.ranked(without_repeats(self.pool, swaps)))
        plans = order[with_other_ideas(generator.cards, order, self._real_plans(order, count), count)]
        return without_repeats(plans, order, generator.swaps(leader))[:count]

    def best_trump(self, bury: Cards, playouts: int) -> Candidates:
        """The one row for `bury` under the trump that suits it, from a race of at most `playouts`."""
        field = np.array([[trump, *bury.planes] for trump in range(len(SUITS))], np.int64)
        for width in (len(SUITS), 2):
            field = self.model.ranked(field)[:width]
            deals = playouts // 2 // width
            if deals and not self.runner.cancelled:
                self.model.learn(self.evaluator.race(self.runner, f"try {width} {bury}", field, deals))
        return self.model.ranked(field)[:1]

    def _is_settled(self) -> bool:
        if not self.evaluator.hidden.settings.may_stop_early:
            return False
        worth, errors = self.model.worth(self.pool), np.sqrt(np.maximum(0, self._gap_covariance().diagonal()))
        return round(max(map(expected_gain, worth - worth[0], errors)), 3) <= SETTLED_LOSS

    def _gap_covariance(self) -> Floats:
        """The covariance of the buries' gaps to the leader."""
        covariance = self.model.covariance(self.pool)
        return np.asarray(covariance - covariance[0] - covariance[:, :1] + covariance[0, 0])

    def _real_plans(self, ranked: Candidates, count: int) -> list[int]:
        """The real plans' places in `ranked`. If `count` is over two, one is left for another idea."""
        places = best_of_each_shape(self.model.generator.cards, ranked)[: count - (count > 2)]
        worth = self.model.worth(ranked[places])
        return [int(place) for place in places[worth >= worth[0] - REAL_PLAN_GAP]]

    def _widen(self) -> None:
        widening = max(1.0, self._widening)
        swaps = self.model.generator.swaps(self.pool[: round(LEADERS_SWAPPED * widening)])
        ranked = self.model.ranked(without_repeats(self.pool, swaps))
        shortlist = ranked[: round(SHORTLIST * widening)]
        self.pool = self.model.ranked(without_repeats(shortlist, self.model.played, self._seeds))

    def _field_for(self, number: int, playouts: int) -> Candidates:
        # The last rounds decide between a handful however large the budget.
        rounds_left = len(ROUND_WIDTHS) - 1 - number
        width = max(2, round(ROUND_WIDTHS[number] * min(self._widening, 1 + rounds_left / 2)))
        return self.best_plans(width) if number == PLANS_ROUND else self._contenders(width, playouts // width)

    def _contenders(self, width: int, deals: int) -> Candidates:
        """Picks the leader and the buries likeliest to beat it, allowing for what each pick will show."""
        pool = self.pool
        worth, gap_covariance = self.model.worth(pool), self._gap_covariance()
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


def best_of_each_shape(cards: Cards, ranked: Candidates) -> Ints:
    """The place in `ranked` of the first bury of each shape, in rising order."""
    _, firsts = np.unique(_shapes(cards, ranked), return_index=True)
    return np.sort(firsts)


def with_other_ideas(cards: Cards, ranked: Candidates, places: list[int], count: int) -> list[int]:
    """Fills `places` up to `count` with the best buries that are unlike every one already taken.

    Buries are unlike if their shapes differ, or if two cards differ along with the suit lengths or 10 points.
    """
    shapes, lengths, points = _shapes(cards, ranked), _lengths(ranked), points_in(ranked)

    def unlike(place: int) -> NDArray[np.bool_]:
        changed = KITTY_SIZE - np.bitwise_count(ranked[:, ONCE:] & ranked[place, ONCE:]).sum(axis=1)
        other_lengths = np.abs(lengths - lengths[place]).sum(axis=1) >= 4
        other_points = np.abs(points - points[place]) >= 10
        return np.asarray((shapes != shapes[place]) | ((changed >= 2) & (other_lengths | other_points)))

    taken, is_new = list(places), np.logical_and.reduce([unlike(place) for place in places])
    while len(taken) < count and is_new.any():
        taken.append(int(is_new.argmax()))
        is_new &= unlike(taken[-1])
    return sorted(taken)


def _lengths(buries: Candidates) -> Ints:
    return np.column_stack([count_in(buries, mask) for mask in SUIT_MASKS])


def _shapes(cards: Cards, buries: Candidates) -> Ints:
    """A number for each shape: the trump, above a bit for each void."""
    voids = _lengths(buries) == [len(Cards(cards.once & mask, cards.twice & mask)) for mask in SUIT_MASKS]
    return np.asarray((buries[:, TRUMP] << len(SUIT_MASKS)) + voids @ (1 << np.arange(len(SUIT_MASKS))))
