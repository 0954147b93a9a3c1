"""Buries or plays measured on the same deals: which to put first, and where one gains on another."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from baopen.engine.planes import Ints
from baopen.messages import Message, message
from baopen.rules import ScoreCase
from baopen.simulation.intervals import Estimate
from baopen.simulation.playout import Outcomes
from baopen.simulation.summaries import Chances
from baopen.simulation.tallies import Tally, Weighted

SPECIAL_CASES = tuple(case.name.lower() for case in ScoreCase if case != ScoreCase.ORDINARY)
PARTS = ("tricks", "kitty", *SPECIAL_CASES)
EVENTS = tuple(event.name for event in fields(Chances))
LEAST_POINTS_SHOWN = 1.5  # Closer figures could be rounded to the same.
NO_GAP = Estimate(0.0, 0.0, 0.0)

# With fewer deals a slam may well never come up, and an interval cannot allow for what it has not seen.
FEWEST_SOUND_DEALS = 300
FEWEST_CHECKED_DEALS = 200
# A check uses this fraction of a gap's margin, as the final figures have more deals and a smaller margin.
BEHIND_AT_CHECK = 0.7
ROUNDING = 1e-9
LEAST_SHARE_OF_GAIN = 1 / 3


@dataclass(frozen=True)
class Figures(Tally):
    """One column for each choice. A gap is what the chooser's side gains by one on another, deal by deal."""

    dealt: int
    score: Weighted
    make: Weighted
    gap: Weighted  # [choice, other choice]
    parts: Weighted  # [choice, each of PARTS]
    events: Weighted  # [choice, each of EVENTS]

    def gain(self, column: int, other: int) -> Estimate:
        return NO_GAP if column == other else self.gap.estimate((column, other))

    def first_not_behind(self, columns: Sequence[int], *, is_check: bool = False) -> int:
        """The first of `columns` that no other beats by more than the gap's margin."""
        margins = BEHIND_AT_CHECK if is_check else 1

        def is_behind(column: int) -> bool:
            gains = (self.gain(other, column) for other in columns)
            return any(gain.mean > margins * gain.margin + ROUNDING and not gain.rough for gain in gains)

        return int(next(column for column in columns if not is_behind(column)))

    def main_part(self, better: int, other: int, declares: bool = True) -> str:
        """The part of the score in which the better column gains most for the chooser's side."""
        gains = (self.parts.means[better] - self.parts.means[other]) * (1 if declares else -1)
        return PARTS[int(gains.argmax())]

    def evidence(self, both: list[int], part: str, bid: int, buried: Sequence[int]) -> Message:
        """The figures of two columns in a `part` of the score. `buried` are the points known to be buried."""
        parts, is_buried_alike = self.parts.means[both], buried[0] == buried[1]
        if part in SPECIAL_CASES or (part == "kitty" and is_buried_alike):
            event = EVENTS.index("lost_kitty" if part == "kitty" else part)
            chance, instead = self.events.means[both, event].tolist()
            if abs(chance - instead) >= (0.002 if max(chance, instead) < 0.1 else 0.015):
                if part != "kitty" or not buried[0]:
                    return message(f"reasons.by_{part}", chance=chance, instead=instead)
                return message("reasons.by_saving", points=buried[0], chance=1 - chance, instead=1 - instead)
        else:
            # Points that one bury puts away are missing from its tricks, so the two are taken together.
            key, counted = ("by_tricks", 1) if is_buried_alike else ("by_all_points", 2)
            points, instead = (parts[:, :counted].sum(axis=1) + bid).tolist()
            if abs(points - instead) >= LEAST_POINTS_SHOWN:
                return message(f"reasons.{key}", points=points, instead=instead)
        return message("reasons.by_score", score=float(parts[0].sum()), instead=float(parts[1].sum()))


def holds_in_general(gains_by_style: Iterable[Estimate]) -> bool:
    """Whether all styles but one show a fair share of the mean gain, so that it is no quirk of a few."""
    gains = sorted(gain.mean for gain in gains_by_style)
    return gains[min(1, len(gains) - 1)] > max(0, LEAST_SHARE_OF_GAIN * fmean(gains))


def parts_of_score(outcomes: Outcomes, bid: int) -> Ints:
    """Splits each deal's score into its PARTS."""
    bonus = outcomes.score(bid) - (outcomes.points - bid)
    bonuses = bonus[:, None] * (outcomes.case[:, None] == np.arange(len(SPECIAL_CASES)))
    return np.column_stack([outcomes.trick_points - bid, outcomes.points - outcomes.trick_points, bonuses])


def events_of(outcomes: Outcomes) -> NDArray[np.bool_]:
    """Whether each of EVENTS came about in each deal."""
    return np.column_stack([outcomes.case[:, None] == np.arange(len(SPECIAL_CASES)), ~outcomes.last_trick])


def prospects(chances: Chances, least: float) -> Iterator[Message]:
    """Messages for the declarer's bonuses and penalties whose chance is at least `least`."""
    for case in SPECIAL_CASES:
        if (chance := getattr(chances, case).mean) >= least:
            yield message(f"advice.{case}", chance=chance)
