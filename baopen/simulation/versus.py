"""The same deals under other rules: what a house rule changes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import numpy as np

from baopen.engine.planes import Ints
from baopen.errors import InputError
from baopen.messages import Message, message
from baopen.rules import Rules, is_made
from baopen.rules_file import with_settings
from baopen.simulation.intervals import Estimate
from baopen.simulation.settings import Settings
from baopen.simulation.summaries import flat
from baopen.simulation.tallies import Moments, Tally

# `KEY=VALUE` settings that change the rules in force, or whole rules.
OtherRules: TypeAlias = str | Iterable[str] | Rules | None


@dataclass(frozen=True)
class Versus:
    """The declarer's figures under other `rules`. A change is this figure minus the answer's, by deal."""

    rules: Rules
    score: Estimate
    make: Estimate
    score_change: Estimate
    make_change: Estimate
    changed: Estimate  # The share of the deals whose score differs.

    def columns(self) -> dict[str, Any]:
        """The cells to add to a flat row."""
        return {f"versus_{name}": cell for name, cell in flat(self, without=("rules",)).items()}


@dataclass(frozen=True)
class VersusTally(Tally):
    score: Moments
    make: Moments
    score_change: Moments
    make_change: Moments
    changed: Moments

    @classmethod
    def of(cls, scores: Ints, other_scores: Ints) -> Self:
        made, other_made = (is_made(some).astype(np.int64) for some in (scores, other_scores))
        values = other_scores, other_made, other_scores - scores, other_made - made, other_scores != scores
        return cls(*map(Moments.of, values))

    def summary(self, rules: Rules) -> Versus:
        changes = self.score_change.estimate(), self.make_change.estimate()
        return Versus(rules, self.score.estimate(), self.make.rate(), *changes, self.changed.rate())


def other_settings(settings: Settings, versus: OtherRules) -> Settings | None:
    """The run's settings under the other rules; None if none were asked for."""
    if isinstance(versus, Rules):
        return replace(settings, rules=versus)
    if versus is None:
        return None
    changes = list(versus) if isinstance(versus, Iterable) and not isinstance(versus, str) else [versus]
    try:
        return replace(settings, rules=with_settings(settings.rules, changes)) if changes else None
    except InputError as error:
        raise InputError("versus.bad_setting", problem=error.message) from None


def versus_cautions(settings: Settings, other: Settings | None) -> Iterator[Message]:
    if other is None:
        return
    if other.rules == settings.rules:
        yield message("versus.same_rules")
    yield from filter(None, (player.rules_warning(other.rules) for player in other.seats))
