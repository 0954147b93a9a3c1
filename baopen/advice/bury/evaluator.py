"""Playing several buries on the same deals: in a race for the search, and afresh for the figures shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from baopen.advice.bury.candidates import ONCE, TRUMP, Candidates
from baopen.advice.bury.model import RaceResult
from baopen.advice.hidden_hands import HiddenHands, WeightedDeals
from baopen.advice.outlook import events_of, parts_of_score
from baopen.cards import SEATS
from baopen.engine.planes import Floats, Ints
from baopen.game.auction import USER
from baopen.players.seat import LineUp
from baopen.settlement import is_made
from baopen.simulation.intervals import Estimate
from baopen.simulation.playout import Outcomes, begin, line_up_of
from baopen.simulation.runner import Chunk, Runner, cut
from baopen.simulation.tallies import Tally, Weighted

STREAM = "bury figures"
# Every third deal chooses which bury may be safer than the first, and the other two test it.
CHOOSING_STEP = 3
CHOOSING, TESTING = range(2)


@dataclass(frozen=True)
class _Scores(Tally):
    scores: Weighted
    products: Floats  # Σ w score[i] score[j]


@dataclass(frozen=True)
class BuryEvaluator:
    """Where buries are raced: the deals, the bid that they are scored at, and who plays them."""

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

    def figures(self, runner: Runner, stream: str, buries: Candidates, playouts: int) -> "BuryFigures":
        return runner.tally(
            partial(measure, self, buries, stream=stream), figure_chunks(len(buries), playouts)
        )

    def gains_by_style(self, runner: Runner, both: Candidates, playouts: int) -> Iterator[Estimate]:
        """What the first of two buries gains on the second against each style of the defenders."""
        declarers, styles, *_ = self.line_up
        for number, style in enumerate(styles):
            against = replace(self, line_up=[declarers, *[(style,)] * (SEATS - 1)])
            yield against.figures(runner, f"bury style {number}", both, playouts // len(styles)).gap.estimate(
                (0, 1)
            )

    def _tally(self, stream: str, candidates: Candidates, chunk: Chunk) -> _Scores:
        deals = self.hidden.draw(stream, chunk)
        scores, weights = self.scores(deals, candidates).astype(np.float64), deals.weights[:, None]
        return _Scores(Weighted.of(scores, weights), np.einsum("di,dj->ij", weights * scores, scores))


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


def figure_chunks(buries: int, playouts: int) -> Iterator[Chunk]:
    """Chunks of exactly that many playouts, unless that is less than one for each bury."""
    deals = max(1, playouts // buries)
    yield from cut(deals, replays=buries)
    if playouts > deals * buries:
        yield Chunk(deals, 1, replays=playouts - deals * buries)


def measure(evaluator: BuryEvaluator, buries: Candidates, chunk: Chunk, stream: str = STREAM) -> BuryFigures:
    """A last chunk that cannot play every bury adds only to the events of those that it plays."""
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
