"""Dealing the cards that the user cannot see, as the auction makes them likely and any facts allow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from math import ceil, inf
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from baopen.cards import SEATS, Cards
from baopen.engine.dealing import deal_cards, deal_keys, uniforms
from baopen.engine.planes import Floats, Ints
from baopen.game.auction import Auction
from baopen.notation.facts import Fact
from baopen.players.bidding.reading import RIVAL_SEATS, Rival, read_rivals, survey_keys
from baopen.simulation.intervals import Estimate
from baopen.simulation.runner import Chunk
from baopen.simulation.settings import Settings

if TYPE_CHECKING:
    from baopen.simulation.shuffles import FittingShuffles

# These are set by hand; benchmarks/bid_calibration.py and advice_coverage.py check the result.
# Shuffling is cheaper than a playout, but not free: these bound the work on an unlikely auction.
SHUFFLES_PER_PLAYOUT = 8
MOST_SHUFFLES = 64
# No shuffle counts for more than this many average ones, or a handful would decide a wild auction.
HEAVIEST_SHUFFLE = 600
_SEATINGS = np.array(list(permutations(range(len(RIVAL_SEATS)))))


class WeightedDeals(NamedTuple):
    """Deals with their random keys, the rivals' strengths [n, 3], and their weights in any mean."""

    cards: Ints
    keys: Ints
    strengths: Floats
    weights: Floats


@dataclass(frozen=True)
class HiddenHands:
    """Deals around the user's `known` cards: the hand, or the hand and the kitty."""

    settings: Settings
    known: Cards
    auction: Auction
    rivals: tuple[Rival, ...]
    shuffles: int = 1  # for each deal kept, so that the kept deals have about equal weights
    heaviest: float = inf
    fitting: "FittingShuffles | None" = None  # where facts are given

    @classmethod
    def after(
        cls, auction: Auction, known: Cards, settings: Settings, facts: Sequence[Fact] = ()
    ) -> "HiddenHands":
        keys = survey_keys()
        strengths = settings.opponents.bidder.strength(
            deal_cards(keys, np.array(known.planes, np.int64))[:, 1:SEATS]
        )
        hidden = cls(
            settings,
            known,
            auction,
            read_rivals(auction, settings.opponents.bidder.strategy, settings.boldness, strengths.ravel()),
        )
        if facts:
            from baopen.simulation.shuffles import FittingShuffles  # It is slow to load, and seldom needed.

            # The rivals are read without the facts, which only rule deals out.
            hidden = replace(hidden, fitting=FittingShuffles.of(known, facts, settings))
            strengths = settings.opponents.bidder.strength(hidden._shuffle(keys)[:, 1:SEATS])
        weights = hidden._likelihood_of_seatings(strengths).mean(axis=0)
        # Capping lowers the average and so the cap, which settles within a few passes.
        for _ in range(10):
            weights = np.minimum(weights, heaviest := HEAVIEST_SHUFFLE * float(weights.mean()))
        unevenness = float((weights**2).mean() / weights.mean() ** 2)
        return replace(hidden, shuffles=ceil(2 * unevenness - 1.2), heaviest=heaviest)

    @property
    def occurs(self) -> Estimate | None:
        """How often the facts are true of a shuffle, if any were given."""
        return self.fitting.occurs if self.fitting else None

    def draw(self, stream: str, chunk: Chunk) -> WeightedDeals:
        """The chunk's deals. They depend on the seed, the stream and the chunk, and on nothing else."""
        shuffles = min(self.shuffles, SHUFFLES_PER_PLAYOUT * chunk.replays, MOST_SHUFFLES)
        keys = deal_keys(self.settings.seed, stream, chunk.first * MOST_SHUFFLES, chunk.count * shuffles)
        cards = self._shuffle(keys)
        strengths = self.settings.opponents.bidder.strength(cards[:, 1:SEATS])
        if not chunk.count or all(rival.silent for rival in self.rivals):
            return WeightedDeals(cards, keys, strengths, np.ones(chunk.count))

        # One shuffle gives a deal for each seating of its three hands; at most one is kept.
        cumulative = self._likelihood_of_seatings(strengths).cumsum(axis=0)
        draws = uniforms(keys, "keep", 2)
        likelihood = np.minimum(cumulative[-1] / len(cumulative), self.heaviest)
        kept, weights = _keep_likeliest(likelihood, draws[:, 0], chunk.count)
        seating = self._seatings[(cumulative[:, kept] < draws[kept, 1] * cumulative[-1, kept]).sum(axis=0)]
        seated = cards[kept]
        seated[:, 1:SEATS] = cards[kept[:, None], 1 + seating]
        return WeightedDeals(seated, keys[kept], strengths[kept[:, None], seating], weights / shuffles)

    @property
    def _seatings(self) -> Ints:
        """The orders in which a shuffle's three hands may be seated. Facts tie each hand to its seat."""
        return _SEATINGS[:1] if self.fitting else _SEATINGS

    def _shuffle(self, keys: Ints) -> Ints:
        if self.fitting:
            return self.fitting(keys)
        return deal_cards(keys, np.array(self.known.planes, np.int64))

    def _likelihood_of_seatings(self, strengths: Floats) -> Floats:
        by_hand = np.ascontiguousarray(strengths.T)
        likelihood = np.ones((len(self._seatings), len(strengths)))
        for rival, hands in zip(self.rivals, self._seatings.T, strict=True):
            if not rival.silent:
                likelihood *= rival.likelihood(by_hand)[hands]
        return likelihood


def _keep_likeliest(weights: Floats, draws: Floats, count: int) -> tuple[Ints, Floats]:
    """Priority sampling: exactly `count` different items, with new weights that leave every sum unbiased."""
    if count == len(weights):
        return np.arange(count), weights
    priority = weights / draws
    order = np.argpartition(-priority, count)
    kept = np.sort(order[:count])
    return kept, np.maximum(weights[kept], priority[order[count]])
