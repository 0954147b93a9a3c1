"""The figures shown for buries, from fresh deals that the search never saw."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from baopen.advice.bury.candidates import Candidates
from baopen.advice.bury.race import Track
from baopen.advice.score_parts import events_of, parts_of_score
from baopen.settlement import is_made
from baopen.simulation.runner import Chunk, cut
from baopen.simulation.tallies import Tally, Weighted

STREAM = "bury figures"
# Every third deal chooses which bury may be safer than the first, and the other two test it.
CHOOSING_STEP = 3
CHOOSING, TESTING = range(2)


@dataclass(frozen=True)
class Figures(Tally):
    """One column for each bury. Gaps are paired: the first bury's figure less this one's, deal by deal."""

    dealt: int
    score: Weighted
    make: Weighted
    gap: Weighted
    make_gap: Weighted  # [bury, CHOOSING or TESTING]
    gap_by_part: Weighted  # [bury, part of the score]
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
    parts, events = (
        np.pad(table.reshape(chunk.count, chunk.replays, -1), [(0, 0), (0, missing), (0, 0)])
        for table in (parts_of_score(outcomes, track.bid), events_of(outcomes))
    )
    event_weights = deals.weights[:, None] * (np.arange(len(buries)) < chunk.replays)
    weights = deals.weights[:, None] * (not missing)
    scores = parts.sum(axis=2)
    made = is_made(scores).astype(np.int64)
    chooses = np.arange(chunk.first, chunk.first + chunk.count) % CHOOSING_STEP == 0
    weights_by_use = (weights * np.column_stack([chooses, ~chooses]))[:, None]
    return Figures(
        dealt=0 if missing else chunk.count,
        score=Weighted.of(scores, weights),
        make=Weighted.of(made, weights),
        gap=Weighted.of(scores[:, :1] - scores, weights),
        make_gap=Weighted.of((made[:, :1] - made)[:, :, None], weights_by_use),
        gap_by_part=Weighted.of(np.subtract(parts[:, :1], parts), weights[:, :, None]),
        events=Weighted.of(events, event_weights[:, :, None]),
    )
