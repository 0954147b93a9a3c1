"""Racing buries: playing several on the same deals."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from baopen.advice.bury_beliefs import Round
from baopen.advice.bury_candidates import ONCE, TRUMP, Candidates
from baopen.advice.hidden_hands import Deals, HiddenHands
from baopen.game.auction import USER
from baopen.simulation.playout import Outcomes, play_out
from baopen.simulation.runner import Chunk, Runner, cut
from baopen.simulation.tallies import Tally, Weighted


@dataclass(frozen=True)
class _Scores(Tally):
    scores: Weighted
    products: NDArray[np.float64]  # Σ w score[i] score[j]


@dataclass(frozen=True)
class Track:
    """Where buries are raced: the deals, and the bid that they are scored at."""

    hidden: HiddenHands
    bid: int

    def play(self, deals: Deals, candidates: Candidates) -> list[Outcomes]:
        seats, rules = self.hidden.settings.seats, self.hidden.settings.rules
        return [
            play_out(deals.cards, deals.keys, seats, rules, USER, int(candidate[TRUMP]), candidate[ONCE:])
            for candidate in candidates
        ]

    def race(self, runner: Runner, stream: str, candidates: Candidates, deals: int) -> Round:
        """Play every candidate on the first `deals` deals of `stream`."""
        tally = runner.tally(partial(self._score, stream, candidates), cut(deals, replays=len(candidates)))
        means = tally.scores.means
        covariance = tally.products / tally.scores.w[0] - np.outer(means, means)
        return Round(candidates, means, covariance, tally.scores.effective_size(0))

    def _score(self, stream: str, candidates: Candidates, chunk: Chunk) -> _Scores:
        deals = self.hidden.draw(stream, chunk)
        scores = np.array([outcomes.score(self.bid) for outcomes in self.play(deals, candidates)], np.float64)
        products = np.einsum("id,jd->ij", scores * deals.weights, scores)
        return _Scores(Weighted.of(scores.T, deals.weights[:, None]), products)
