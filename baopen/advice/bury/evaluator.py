"""Playing several buries on the same deals: in a race for the search, and afresh for the figures shown."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import partial

import numpy as np

from baopen.advice.bury.candidates import ONCE, TRUMP, Candidates
from baopen.advice.bury.model import RaceResult
from baopen.advice.hidden_hands import HiddenHands, WeightedDeals
from baopen.advice.outlook import events_of, parts_of_score
from baopen.engine.planes import Floats, Ints
from baopen.game.auction import USER
from baopen.settlement import is_made
from baopen.simulation.playout import Outcomes, play_out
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
    """Where buries are raced: the deals, and the bid that they are scored at."""

    hidden: HiddenHands
    bid: int

    def play(self, deals: WeightedDeals, candidates: Candidates) -> Outcomes:
        """Every candidate on the first deal, then every candidate on the second, and so on."""
        settings = self.hidden.settings
        cards, keys = (np.repeat(part, len(candidates), axis=0) for part in (deals.cards, deals.keys))
        declared = np.tile(candidates, (len(deals.keys), 1))
        return play_out(
            cards, keys, settings.seats, settings.rules, USER, declared[:, TRUMP], declared[:, ONCE:]
        )

    def scores(self, deals: WeightedDeals, candidates: Candidates) -> Ints:
        """The scores, by deal and candidate."""
        return self.play(deals, candidates).score(self.bid).reshape(-1, len(candidates))

    def race(self, runner: Runner, stream: str, candidates: Candidates, deals: int) -> RaceResult:
        """Play every candidate on the first `deals` deals of `stream`."""
        tally = runner.tally(partial(self._tally, stream, candidates), cut(deals, replays=len(candidates)))
        means = tally.scores.means
        covariance = tally.products / tally.scores.w[0] - np.outer(means, means)
        return RaceResult(candidates, means, covariance, tally.scores.effective_size(0))

    def _tally(self, stream: str, candidates: Candidates, chunk: Chunk) -> _Scores:
        deals = self.hidden.draw(stream, chunk)
        scores, weights = self.scores(deals, candidates).astype(np.float64), deals.weights[:, None]
        return _Scores(Weighted.of(scores, weights), np.einsum("di,dj->ij", weights * scores, scores))


@dataclass(frozen=True)
class BuryFigures(Tally):
    """One column for each bury. Gaps are paired: the first bury's figure less this one's, deal by deal."""

    dealt: int
    score: Weighted
    make: Weighted
    gap: Weighted
    make_gap: Weighted  # [bury, CHOOSING or TESTING]
    parts: Weighted  # [bury, part of the score]
    events: Weighted  # [bury, field of Chances]

    def reordered(self, columns: Ints) -> "BuryFigures":
        tallies = (getattr(self, part.name) for part in fields(self)[1:])
        return BuryFigures(
            self.dealt, *(Weighted(*(sums[columns] for sums in vars(tally).values())) for tally in tallies)
        )


def figure_chunks(buries: int, playouts: int) -> Iterator[Chunk]:
    """Chunks of exactly that many playouts, unless that is less than one for each bury."""
    deals = max(1, playouts // buries)
    yield from cut(deals, replays=buries)
    if playouts > deals * buries:
        yield Chunk(deals, 1, replays=playouts - deals * buries)


def measure(evaluator: BuryEvaluator, buries: Candidates, chunk: Chunk) -> BuryFigures:
    """A last chunk that cannot play every bury adds only to the events of those that it plays."""
    deals = evaluator.hidden.draw(STREAM, chunk)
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
    weights_by_use = (weights * np.column_stack([chooses, ~chooses]))[:, None]
    return BuryFigures(
        dealt=0 if missing else chunk.count,
        score=Weighted.of(scores, weights),
        make=Weighted.of(made, weights),
        gap=Weighted.of(scores[:, :1] - scores, weights),
        make_gap=Weighted.of((made[:, :1] - made)[:, :, None], weights_by_use),
        parts=Weighted.of(parts, weights[:, :, None]),
        events=Weighted.of(events, event_weights[:, :, None]),
    )
