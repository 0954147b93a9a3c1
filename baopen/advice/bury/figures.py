"""The figures shown for buries, from fresh deals that the search never saw."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from baopen.advice.bury.candidates import Candidates
from baopen.advice.bury.race import Track
from baopen.rules import ScoreCase
from baopen.settlement import is_made
from baopen.simulation.playout import Outcomes
from baopen.simulation.runner import Chunk, cut
from baopen.simulation.tallies import Tally, Weighted

STREAM = "bury figures"
# The parts of a score, which add up to it.
SOURCES = ("tricks", "kitty", "trump_points", "slams")


@dataclass(frozen=True)
class Figures(Tally):
    """One column for each bury. Gaps are paired: the first bury's figure less this one's, deal by deal."""

    dealt: int
    score: Weighted
    make: Weighted
    gap: Weighted
    make_gap: Weighted
    gap_by_source: Weighted  # [bury, source]
    events: Weighted  # [bury, field of Chances]

    def reordered(self, columns: NDArray[np.int64]) -> "Figures":
        tallies = (getattr(self, part.name) for part in fields(self)[1:])
        return Figures(
            self.dealt, *(Weighted(*(sums[columns] for sums in vars(tally).values())) for tally in tallies)
        )


def figure_chunks(buries: int, playouts: int) -> Iterator[Chunk]:
    """Chunks of exactly that many playouts, unless that is less than one for each bury."""
    deals = max(1, playouts // buries)
    yield from cut(deals, replays=buries)
    if playouts > deals * buries:
        yield Chunk(deals, 1, replays=playouts - deals * buries)


def measure(track: Track, buries: Candidates, chunk: Chunk) -> Figures:
    """A last chunk that cannot play every bury adds only to the events of those that it plays."""
    deals = track.hidden.draw(STREAM, chunk)
    outcomes = track.play(deals, buries[: chunk.replays])
    missing = len(buries) - chunk.replays
    sources, events = (
        np.pad(table.reshape(chunk.count, chunk.replays, -1), [(0, 0), (0, missing), (0, 0)])
        for table in (_sources(outcomes, track.bid), _events(outcomes))
    )
    event_weights = deals.weights[:, None] * (np.arange(len(buries)) < chunk.replays)
    weights = deals.weights[:, None] * (not missing)
    scores = sources.sum(axis=2)
    made = is_made(scores).astype(np.int64)
    return Figures(
        dealt=0 if missing else chunk.count,
        score=Weighted.of(scores, weights),
        make=Weighted.of(made, weights),
        gap=Weighted.of(scores[:, :1] - scores, weights),
        make_gap=Weighted.of(made[:, :1] - made, weights),
        gap_by_source=Weighted.of(np.subtract(sources[:, :1], sources), weights[:, :, None]),
        events=Weighted.of(events, event_weights[:, :, None]),
    )


def _events(outcomes: Outcomes) -> NDArray[np.bool_]:
    return np.column_stack([outcomes.case[:, None] == np.arange(ScoreCase.ORDINARY), ~outcomes.last_trick])


def _sources(outcomes: Outcomes, bid: int) -> NDArray[np.int64]:
    bonus = outcomes.score(bid) - (outcomes.points - bid)
    for_trump_points = bonus * np.isin(outcomes.case, (ScoreCase.ALL_TRUMP_POINTS, ScoreCase.NO_TRUMP_POINTS))
    saved = outcomes.points - outcomes.trick_points
    return np.column_stack([outcomes.trick_points - bid, saved, for_trump_points, bonus - for_trump_points])
