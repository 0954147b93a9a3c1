"""How a deal is likely to end after a bury or a play, and where one such outlook gains on another."""

from collections.abc import Iterator
from dataclasses import fields
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baopen.engine.planes import Floats, Ints
from baopen.messages import Message, message
from baopen.rules import ScoreCase
from baopen.simulation.playout import Outcomes
from baopen.simulation.summaries import Chances

SPECIAL_CASES = tuple(case.name.lower() for case in ScoreCase if case != ScoreCase.ORDINARY)
PARTS = ("tricks", "kitty", *SPECIAL_CASES)
EVENTS = tuple(event.name for event in fields(Chances))
LEAST_POINTS_SHOWN = 1.5  # Closer figures could be rounded to the same.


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


class Outlook(NamedTuple):
    """The means of the PARTS and of the EVENTS after one choice. `buried` points are None to a defender."""

    parts: Floats
    events: Floats
    bid: int
    buried: int | None

    def gains_on(self, other: "Outlook") -> dict[str, float]:
        """What the chooser's side gains in each part of the score, largest first."""
        gains = (self.parts - other.parts) * (-1 if self.buried is None else 1)
        return {PARTS[part]: float(gains[part]) for part in np.argsort(-gains, kind="stable")}

    def evidence_against(self, other: "Outlook") -> Message:
        """The two figures behind the part of the score in which this choice gains most."""
        part = next(iter(self.gains_on(other)))
        if part in SPECIAL_CASES or (part == "kitty" and self.buried == other.buried):
            event = EVENTS.index("lost_kitty" if part == "kitty" else part)
            chance, instead = float(self.events[event]), float(other.events[event])
            if abs(chance - instead) >= (0.002 if max(chance, instead) < 0.1 else 0.015):
                if part == "kitty" and self.buried:
                    return message(
                        "reasons.by_saving", points=self.buried, chance=1 - chance, instead=1 - instead
                    )
                return message(f"reasons.by_{part}", chance=chance, instead=instead)
        else:
            # Points that one bury puts away are missing from its tricks, so the two are taken together.
            key, counted = ("by_tricks", 1) if self.buried == other.buried else ("by_all_points", 2)
            points, instead = (float(outlook.parts[:counted].sum()) + self.bid for outlook in (self, other))
            if abs(points - instead) >= LEAST_POINTS_SHOWN:
                return message(f"reasons.{key}", points=points, instead=instead)
        return message("reasons.by_score", score=float(self.parts.sum()), instead=float(other.parts.sum()))
