"""What is settled before a table's first playout: the count, the kinds of hand, and which kinds are rare."""

from dataclasses import dataclass

import numpy as np

from baopen.advice.table.count import WEIGHED, Count, Features, fit_count
from baopen.advice.table.features import FEATURE_BOUNDS
from baopen.engine.planes import Floats, Ints
from baopen.engine.table import options_of
from baopen.errors import InputError
from baopen.limits import MAX_TABLE_KINDS
from baopen.players.counts import count_features
from baopen.rules import Rules
from baopen.simulation.contracts import Dealt
from baopen.simulation.settings import Settings

# The survey ignores the run's seed and size, so that a player has the same count in every table.
SURVEY_SEED = 0
SURVEY_HANDS = 2**16
# The share of the hands looked through for the top-up that is played.
TOP_UP_YIELD = 1 / 30


@dataclass(frozen=True)
class Kinds:
    """Numbers the kinds of hand, in the order of their features."""

    by: tuple[str, ...]
    count: Count
    rules: Rules

    def features(self, hands: Ints) -> Features:
        return count_features(hands, options_of(self.rules))

    def of(self, hands: Ints) -> Ints:
        features = self.features(hands)
        values = [self.count.of(features) if name == "count" else features[name] for name in self.by]
        return np.asarray(np.ravel_multi_index(values, self._bounds), np.int64)

    def describe(self, kind: int) -> dict[str, int]:
        return dict(zip(self.by, map(int, np.unravel_index(kind, self._bounds)), strict=True))

    @property
    def _bounds(self) -> tuple[int, ...]:
        return tuple(FEATURE_BOUNDS[name] for name in self.by)


@dataclass(frozen=True)
class TablePlan:
    """`keep` is the chance that the top-up plays a hand of each `surveyed` kind. Any other kind always is."""

    settings: Settings
    kinds: Kinds
    surveyed: Ints
    keep: Floats

    def top_up_chances(self, kinds: Ints) -> Floats:
        place = np.searchsorted(self.surveyed[:-1], kinds)
        return np.where(self.surveyed[place] == kinds, self.keep[place], 1.0)


def count_for(settings: Settings, weighed: tuple[str, ...] = WEIGHED) -> Count:
    hands = _survey()
    return fit_count(count_features(hands, options_of(settings.rules)), settings.player.limit(hands), weighed)


def _survey() -> Ints:
    return Dealt.of(SURVEY_SEED, "table survey", 0, SURVEY_HANDS).cards[:, 0]


def make_plan(settings: Settings, by: tuple[str, ...], count: Count) -> TablePlan:
    kinds = Kinds(by, count, settings.rules)
    surveyed, sizes = np.unique(kinds.of(_survey()), return_counts=True)
    if min(len(surveyed), settings.deals) > MAX_TABLE_KINDS:
        raise InputError("table.too_many_kinds", by=", ".join(by), kinds=len(surveyed), limit=MAX_TABLE_KINDS)
    return TablePlan(settings, kinds, surveyed, np.minimum(1.0, _even_share(sizes) / sizes))


def _even_share(sizes: Ints) -> float:
    """The surveyed hands a kind gets if the top-up is shared evenly, the rarest giving all they have."""
    rising = np.sort(sizes)
    rarer = rising.cumsum() - rising
    return float(np.max((SURVEY_HANDS * TOP_UP_YIELD - rarer) / np.arange(len(rising), 0, -1)))
