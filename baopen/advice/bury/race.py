"""Racing buries: playing several on the same deals."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from baopen.advice.bury.candidates import ONCE, TRUMP, Candidates
from baopen.advice.bury.model import RaceResult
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

    def play(self, deals: Deals, candidates: Candidates) -> Outcomes:
        """Every candidate on the first deal, then every candidate on the second, and so on."""
        settings = self.hidden.settings
        cards, keys = (np.repeat(part, len(candidates), axis=0) for part in (deals.cards, deals.keys))
        declared = np.tile(candidates, (len(deals.keys), 1))
        return play_out(
            cards, keys, settings.seats, settings.rules, USER, declared[:, TRUMP], declared[:, ONCE:]
        )

    def scores(self, deals: Deals, candidates: Candidates) -> NDArray[np.int64]:
        """[deals, candidates]"""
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
