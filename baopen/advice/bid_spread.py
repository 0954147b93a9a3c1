"""How widely the declarer's score varies at each bid."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from baopen.advice.results import Spread
from baopen.simulation.tallies import Tally, Weighted

# Every score that the rules allow: from no points at the highest bid, to a slam.
SCORES = range(-750, 501, 5)
TAIL = 0.1  # the share of deals left out at each end


@dataclass(frozen=True)
class ScoreWeights(Tally):
    """[bid, each of SCORES]: the sums of the deals' weights, and of their squares."""

    w: NDArray[np.float64]
    ww: NDArray[np.float64]

    @classmethod
    def of(cls, scores: NDArray[np.int64], weights: NDArray[np.float64]) -> Self:
        """Both are [deal, bid]."""
        shape = scores.shape[1], len(SCORES)
        cells = ((scores - SCORES.start) // SCORES.step + len(SCORES) * np.arange(shape[0])).ravel()
        sums = (np.bincount(cells, part.ravel(), shape[0] * shape[1]) for part in (weights, weights**2))
        return cls(*(part.astype(np.float64).reshape(shape) for part in sums))


def spread_at(bid: int, index: int, choosing: ScoreWeights, shown: ScoreWeights) -> Spread | None:
    """The range comes from the choosing deals, and the share within it from the others."""
    running = choosing.w[index].cumsum()
    if not running[-1]:
        return None
    low, high = (SCORES[np.searchsorted(running, share * running[-1])] for share in (TAIL, 1 - TAIL))
    inside = np.array([low <= score <= high for score in SCORES])
    within = Weighted.of_hits(shown.w[index], shown.ww[index], inside).rate()
    return None if within.rough else Spread(bid, low, high, within)
