"""The count: small whole-number weights that stand in for the bidder, as high-card points do in bridge."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from baopen.advice.results import CountTerm, HandCount
from baopen.advice.table.result import Rung
from baopen.cards import Cards
from baopen.engine.planes import Floats, Ints
from baopen.engine.state import options_of
from baopen.players.bidding import usual_ceilings
from baopen.players.counts import count_features
from baopen.rules import NO_BID, Rules
from baopen.simulation.settings import Settings

Features = Mapping[str, Ints]

COUNTED = (
    *("trumps", "jokers", "big_jokers", "twos", "pairs", "trump_pairs", "tractors", "aces"),
    *("second_suit", "extra_length"),
)
# These are set by hand. A table measures the count that they give, as `error` and `loss`.
LARGEST_WEIGHT = 9
# The weights are fitted to the better hands: the rest seldom win an auction, however they are counted.
FITTED_SHARE = 0.6
# Smaller weights are easier to add up, and are preferred if their squared error is at most this much more.
TOLERANCE = 1.04
# For a count seen in fewer hands than this, the ceiling follows the fitted line more than those hands.
TRUSTED_HANDS = 20
STORED = Path(__file__).with_name("standard_count.json")  # the published count, from reports/publish.py
# The counts that old checkpoints' tallies were made with, by the fingerprint of their player.
FORMER = Path(__file__).with_name("former_counts.jsonl")


@dataclass(frozen=True)
class Count:
    weights: Mapping[str, int]
    ladder: tuple[Rung, ...]

    def of(self, features: Features) -> Ints:
        terms = (weight * features[name] for name, weight in self.weights.items())
        return sum(terms, np.zeros_like(features["trumps"]))

    def ceilings(self, features: Features) -> Ints:
        rung = np.searchsorted([rung.count for rung in self.ladder], self.of(features), side="right")
        return np.array([NO_BID, *(rung.ceiling for rung in self.ladder)], np.int64)[rung]

    def of_hand(self, hand: Cards, rules: Rules) -> HandCount:
        features = count_features(np.array([hand.planes], np.int64), options_of(rules))
        held = {name: int(features[name][0]) for name in self.weights}
        terms = (CountTerm(name, held[name], each, held[name] * each) for name, each in self.weights.items())
        ceiling = int(self.ceilings(features)[0])
        return HandCount(int(self.of(features)[0]), None if ceiling == NO_BID else ceiling, tuple(terms))


def fit_count(features: Features, limits: Floats, counted: Sequence[str] = COUNTED) -> Count:
    """The count that best gives these hands' bidding limits."""
    table = np.array([*(features[name] for name in counted), limits])
    # Hands are picked by their predicted limit, since picking by the true limit would flatten the fit.
    predicted = _slopes(np.cov(table)) @ table[:-1]
    better = predicted >= np.quantile(predicted, 1 - FITTED_SHARE)
    covariance = np.cov(table[:, better])
    fits = [_whole_weights(covariance, largest) for largest in range(1, LARGEST_WEIGHT + 1)]
    errors = np.array([_unexplained(covariance, fit) for fit in fits])
    weights = fits[int(np.argmax(errors <= errors.min() * TOLERANCE))]
    named = {name: weight for name, weight in zip(counted, weights.tolist(), strict=True) if weight}
    return Count(named, _ladder(Count(named, ()).of(features), limits))


def _slopes(covariance: Floats) -> Floats:
    """Least squares of the last variable on the others."""
    return np.asarray(np.linalg.lstsq(covariance[:-1, :-1], covariance[:-1, -1])[0], np.float64)


def _unexplained(covariance: Floats, weights: Ints) -> float:
    """The residual variance of the limit about the best rising line in this count."""
    spread = float(weights @ covariance[:-1, :-1] @ weights)
    shared = max(0.0, float(weights @ covariance[:-1, -1]))
    return max(0.0, float(covariance[-1, -1] - (shared * shared / spread if spread > 0 else 0)))


def _whole_weights(covariance: Floats, largest: int) -> Ints:
    """Round the least-squares weights, then move one or two of them by 1 for as long as that helps."""
    slopes = _slopes(covariance).clip(0)
    weights: Ints = np.rint(slopes * largest / max(slopes.max(), 1e-6)).astype(np.int64)
    unit = np.eye(len(weights), dtype=np.int64)
    single = np.vstack([0 * unit[:1], unit, -unit])
    moves = np.unique((single[:, None] + single).reshape(-1, len(weights)), axis=0)
    while True:
        best = min((weights + moves).clip(0, largest), key=lambda near: _unexplained(covariance, near))
        if _unexplained(covariance, best) >= _unexplained(covariance, weights):
            return weights
        weights = best


def _ladder(counts: Ints, limits: Floats) -> tuple[Rung, ...]:
    """The lowest count for each ceiling, from the mean limit of the hands with each count."""
    hands = np.bincount(counts)
    (slope,) = _slopes(np.cov(counts, limits))
    line = limits.mean() + slope * (np.arange(len(hands)) - counts.mean())
    smoothed = line + np.bincount(counts, limits - line[counts]) / (hands + TRUSTED_HANDS)
    ceilings, lowest = np.unique(usual_ceilings(np.maximum.accumulate(smoothed)), return_index=True)
    return tuple(Rung(int(n), int(top)) for n, top in zip(lowest, ceilings, strict=True) if top != NO_BID)


@cache
def _stored() -> dict[str, Any]:
    return dict(json.loads(STORED.read_bytes()))


def _count_in(stored: Mapping[str, Any]) -> Count:
    ladder = tuple(Rung(least, int(ceiling)) for ceiling, least in stored["least_counts"].items())
    return Count(stored["weights"], ladder)


def published_count() -> Count:
    return _count_in(_stored())


def former_count(fingerprint: str, rules: Rules) -> Count | None:
    for stored in map(json.loads, FORMER.read_bytes().splitlines()):
        if (stored["fingerprint"], stored["twos_in_tractors"]) == (fingerprint, rules.twos_in_tractors):
            return _count_in(stored)
    return None


def standard_count(hand: Cards, settings: Settings) -> tuple[HandCount, bool]:
    """The hand's count, and whether the card was made for this player and these rules."""
    applies = settings.player.is_standard and settings.rules == Rules()
    return published_count().of_hand(hand, settings.rules), applies
