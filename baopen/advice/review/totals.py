"""What a seat loses over many deals, which errors it keeps making, and which level that comes to."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from baopen.advice.play.purposes import CATCH_ALL
from baopen.advice.review.level import LevelFit, gap_of
from baopen.advice.review.result import NO_LOSS, Decision, Review
from baopen.engine.planes import Floats
from baopen.simulation.intervals import Estimate, mean_interval, sum_of

PHASES = ("bidding", "burying", "declaring", "defending")


def phase_of(decision: Decision, review: Review) -> str:
    if decision.stage == "play":
        return "declaring" if review.seat == review.declarer else "defending"
    return "bidding" if decision.stage == "call" else "burying"


class Loss(NamedTuple):
    """All that the totals need of a decision. Only an error has a `kind`."""

    phase: str
    kind: str | None
    amount: Estimate


def losses_of(review: Review) -> list[Loss]:
    return [Loss(phase_of(made, review), made.kind, made.loss) for made in review.decisions]


class PhaseLoss(NamedTuple):
    """The mean loss over the `deals` in which the seat had such decisions."""

    deals: int
    mean: Estimate


class ErrorKind(NamedTuple):
    kind: str
    times: int
    loss: Estimate  # in all


@dataclass
class SeatTotals:
    """Takes the same memory however many reviews are added."""

    deals: int = 0
    _sums: dict[str, Floats] = field(default_factory=dict)
    _habits: dict[str, ErrorKind] = field(default_factory=dict)
    _gap_sums: Floats = field(default_factory=lambda: np.zeros(3))

    def add(self, review: Review) -> None:
        self.add_losses(losses_of(review), gap_of(review))

    def add_losses(self, of_one_deal: Iterable[Loss], gap: float | None = None) -> None:
        """Only a deal with its `gap_of` counts toward the level."""
        self.deals += 1
        if gap is not None:
            self._gap_sums += 1, gap, gap * gap
        losses: dict[str, float] = {}
        for phase, kind, amount in of_one_deal:
            losses[phase] = losses.get(phase, 0) + amount.mean
            if kind and kind != CATCH_ALL:
                _, times, loss = self._habits.get(kind, ErrorKind(kind, 0, NO_LOSS))
                self._habits[kind] = ErrorKind(kind, times + 1, sum_of([loss, amount]))
        for phase, lost in losses.items():
            self._sums[phase] = self._sums.get(phase, 0) + np.array([1, lost, lost * lost])

    @property
    def phases(self) -> dict[str, PhaseLoss]:
        sums = {phase: self._sums[phase].tolist() for phase in PHASES if phase in self._sums}
        return {phase: PhaseLoss(int(of[0]), mean_interval(*of)) for phase, of in sums.items()}

    @property
    def habits(self) -> list[ErrorKind]:
        """The kinds of error that came more than once, the costliest first."""
        return sorted(
            (habit for habit in self._habits.values() if habit.times > 1), key=lambda habit: -habit.loss.mean
        )

    @property
    def level(self) -> LevelFit | None:
        return LevelFit.of(*self._gap_sums.tolist())

    def to_dict(self) -> dict[str, Any]:
        fit = self.level
        return {
            "deals": self.deals,
            "level": fit and fit.player,
            "level_range": fit and [fit.weakest, fit.strongest],
            "gap": fit and fit.gap.to_dict(),
        }
