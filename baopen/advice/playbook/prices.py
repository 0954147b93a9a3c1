"""What a habit is worth, from its tallies."""

from dataclasses import dataclass
from typing import Self

from baopen.advice.playbook.examples import Example
from baopen.advice.playbook.habits.habit import Habit, Measure, Moment, Role
from baopen.advice.playbook.pricing import HabitTally
from baopen.cards import SEATS
from baopen.messages import Message
from baopen.simulation.intervals import Estimate, mean_interval, rate_interval
from baopen.simulation.tallies import Grouped

ROLE_SHARES: dict[Role, float] = {"declarer": 1 / SEATS, "defender": 1 - 1 / SEATS}


@dataclass(frozen=True)
class TurningPoint:
    """The gain `below` some value of a `measure`, and `from_there` up. Other deals chose that value."""

    measure: Measure
    at: int
    below: Estimate
    from_there: Estimate

    def gain_at(self, value: int) -> Estimate:
        return self.below if value < self.at else self.from_there


@dataclass(frozen=True)
class HabitPrice:
    """The choice comes up in this `share` of the deals that a seat plays. Gains are in the seat's account.

    `gain` is for each time, over the opposite way. `worth` is for a deal, in which it counts once at most.
    """

    habit: str
    role: Role
    moment: Moment
    maxim: Message
    share: Estimate
    gain: Estimate
    worth: Estimate
    among_level2: Estimate
    among_basic: Estimate
    turning_point: TurningPoint | None
    example: Example | None

    @classmethod
    def of(cls, habit: Habit, tally: HabitTally, *checks: HabitTally) -> Self:
        times, total, squares = tally.sums.totals()
        turning_point = habit.measure and _turning_point(habit.measure, tally)
        seen = dict(tally.sums.items())
        paying = [value for value in seen if not turning_point or turning_point.gain_at(value).mean > 0]
        commonest = max(paying, key=seen.__getitem__, default=None)
        among_level2, among_basic = (mean_interval(*check.sums.totals()) for check in checks)
        return cls(
            habit=habit.name,
            role=habit.role,
            moment=habit.moment,
            maxim=habit.maxim,
            share=rate_interval(times, tally.deals).times(ROLE_SHARES[habit.role]),
            gain=mean_interval(times, total, squares),
            worth=mean_interval(tally.deals, total, squares).times(ROLE_SHARES[habit.role]),
            among_level2=among_level2,
            among_basic=among_basic,
            turning_point=turning_point,
            example=None if commonest is None else tally.examples[commonest],
        )

    @property
    def checks(self) -> dict[str, Estimate]:
        return {"level2": self.among_level2, "basic": self.among_basic}

    @property
    def turns_among(self) -> list[str]:
        """The players among whom its gain has the other sign."""
        return [others for others, gain in self.checks.items() if gain.mean * self.gain.mean < 0]

    def gain_at(self, value: int) -> Estimate:
        """At this value of its measure."""
        return self.turning_point.gain_at(value) if self.turning_point else self.gain


def _turning_point(measure: Measure, tally: HabitTally) -> TurningPoint | None:
    """Of the values at which the gain clearly changes its sign, the one that is worth most to heed."""

    def split(sums: Grouped, at: int) -> TurningPoint:
        return TurningPoint(measure, at, *(mean_interval(*side) for side in _sides(sums, at)))

    def worth_of_heeding(at: int) -> int:
        return max(total for _, total, _ in _sides(tally.choosing, at))

    clear = [at for at in tally.choosing.keys.tolist() if _changes_sign(split(tally.choosing, at))]
    found = split(tally.shown, max(clear, key=worth_of_heeding)) if clear else None
    return found if found and found.below.mean * found.from_there.mean < 0 else None


def _sides(sums: Grouped, at: int) -> list[list[int]]:
    return [sums.sums[side].sum(axis=0).tolist() for side in (sums.keys < at, sums.keys >= at)]


def _changes_sign(point: TurningPoint) -> bool:
    lower, higher = sorted((point.below, point.from_there), key=lambda gain: gain.mean)
    return lower.clearly_negative and higher.clearly_positive
