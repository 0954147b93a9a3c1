"""How far a playbook has come: all that its checkpoint holds."""

from dataclasses import dataclass
from typing import Self

from baopen.advice.playbook.bidding import ChartTally
from baopen.advice.playbook.pricing import HabitTally
from baopen.engine.planes import Ints
from baopen.simulation.tallies import Tally

FORMAT = "baopen-playbook-checkpoint/1"


@dataclass(frozen=True)
class HabitTallies:
    by_name: dict[str, HabitTally]

    def __add__(self, other: Self) -> Self:
        return type(self)({name: tally + other.by_name[name] for name, tally in self.by_name.items()})


@dataclass(frozen=True)
class PlaybookTally(Tally):
    """The habits are priced among the run's own opponents, and then again among two weaker kinds."""

    chart: ChartTally
    habits: HabitTallies
    among_level2: HabitTallies
    among_basic: HabitTallies


@dataclass(frozen=True)
class PlaybookProgress:
    """The budget that is `spent` took so many `playouts`. The chart is fitted first, and then measured."""

    spent: int
    playouts: int
    chart: Ints
    advantages: Ints
    tally: PlaybookTally
