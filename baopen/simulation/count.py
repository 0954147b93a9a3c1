"""The count: small whole numbers that stand in for a hand's strength, as high-card points do in bridge."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np

from baopen.cards import Cards
from baopen.engine.planes import Floats, Ints
from baopen.engine.state import options_of
from baopen.players.counts import count_features
from baopen.rules import Rules
from baopen.simulation.contracts import Dealt
from baopen.simulation.settings import Settings
from baopen.store.formats import FORMER_MARGINS_AT, Stored

Features = Mapping[str, Ints]

COUNTABLE = (
    *("trumps", "jokers", "big_jokers", "twos", "pairs", "trump_pairs", "tractors", "aces"),
    *("second_suit", "extra_length", "high_cards"),
)
# These are set by hand; benchmarks/playbook.py measures the count that they give.
MOST_TERMS = 6
LARGEST_WEIGHT = 9
# The weights are fitted to the hands between two quantiles. The rest pass, or win, on any count.
FITTED, FORMERLY_FITTED = (0.35, 0.98), (0.4, 1.0)
# Smaller weights are easier to add up, and are preferred if their squared error is at most this much more.
TOLERANCE = 1.04
# The survey ignores the run's seed and size, so that a player has the same count in every run.
SURVEY_SEED, SURVEY_HANDS = 0, 2**16
FORMER = Path(__file__).with_name("former_counts.jsonl")  # those of the players that earlier releases shipped


@dataclass(frozen=True)
class CountTerm:
    """A term of the count: the hand has `held` of the feature, which at `weight` each add `adds`."""

    feature: str
    held: int
    weight: int
    adds: int


@dataclass(frozen=True)
class Count:
    weights: Mapping[str, int]

    def of(self, hands: Ints, rules: Rules) -> Ints:
        return self.with_features(hands, rules)["count"]

    def with_features(self, hands: Ints, rules: Rules) -> dict[str, Ints]:
        """Every feature of the hands, this "count" among them."""
        features = count_features(hands, options_of(rules))
        terms = (weight * features[name] for name, weight in self.weights.items())
        return features | {"count": sum(terms, np.zeros_like(features["trumps"]))}

    def terms_of(self, hand: Cards, rules: Rules) -> tuple[CountTerm, ...]:
        features = count_features(np.array([hand.planes], np.int64), options_of(rules))
        held = {name: int(features[name][0]) for name in self.weights}
        return tuple(
            CountTerm(name, held[name], each, held[name] * each) for name, each in self.weights.items()
        )


def surveyed_hands() -> Ints:
    return Dealt.of(SURVEY_SEED, "table survey", 0, SURVEY_HANDS).cards[:, 0]


def count_for(settings: Settings) -> Count:
    """The count that best gives the strength of the player's hands."""
    hands = surveyed_hands()
    features = count_features(hands, options_of(settings.rules))
    return fit_count(features, settings.player.bidder.strength(hands), COUNTABLE, MOST_TERMS, FITTED)


def count_in(checkpoint: Stored, settings: Settings) -> Count:
    """The count with which a checkpoint's run began. The first formats only name its features."""
    weights, player = checkpoint["count"], settings.player
    if None not in weights.values():
        return Count(weights)
    for stored in map(json.loads, FORMER.read_bytes().splitlines()):
        is_its_player = stored["fingerprint"] == checkpoint["player"]
        if is_its_player and stored["twos_in_tractors"] == checkpoint["twos_in_tractors"]:
            return Count(stored["weights"])
    hands, margins = surveyed_hands(), player.weights and player.weights.former_margins
    worth = player.bidder.worth(hands)
    limits = worth + np.interp(worth, FORMER_MARGINS_AT, margins) if margins else worth
    features = count_features(hands, options_of(settings.rules))
    return fit_count(features, limits, list(weights), len(weights), FORMERLY_FITTED)


def fit_count(
    features: Features, strengths: Floats, countable: Sequence[str], terms: int, fitted: tuple[float, float]
) -> Count:
    """Picks so many `terms` among the `countable` features, and finds their weights."""
    table = np.array([*(features[name] for name in countable), strengths])
    # Hands are picked by their predicted strength, since picking by the true one would flatten the fit.
    predicted = _slopes(np.cov(table)) @ table[:-1]
    lowest, highest = np.quantile(predicted, fitted)
    of_all = np.cov(table[:, (predicted >= lowest) & (predicted <= highest)])
    subsets = {
        some: of_all[np.ix_([*some, -1], [*some, -1])] for some in combinations(range(len(countable)), terms)
    }
    chosen = min(subsets, key=lambda some: _unexplained(subsets[some], _slopes(subsets[some]).clip(0)))
    fits = [_whole_weights(subsets[chosen], largest) for largest in range(1, LARGEST_WEIGHT + 1)]
    errors = np.array([_unexplained(subsets[chosen], fit) for fit in fits])
    weights = fits[int(np.argmax(errors <= errors.min() * TOLERANCE))].tolist()
    return Count({countable[place]: weight for place, weight in zip(chosen, weights, strict=True) if weight})


def _slopes(covariance: Floats) -> Floats:
    """Least squares of the last variable on the others."""
    return np.asarray(np.linalg.lstsq(covariance[:-1, :-1], covariance[:-1, -1])[0], np.float64)


def _unexplained(covariance: Floats, weights: Ints | Floats) -> float:
    """The residual variance of the strength about the best rising line in this count."""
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
