"""What a habit is, and the decorators that declare one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from baopen.advice.playbook.habits.sights import BurySight, TurnSight
from baopen.advice.playbook.habits.ways import BuryWay, Fork, PlayWay
from baopen.messages import LANGUAGES, Message, check_language

Role = Literal["declarer", "defender"]
Moment = Literal["bury", "lead", "follow"]  # A follow is to a single card.
Measure = Literal[
    "trumps", "suit_length", "more_pairs", "trick_points", "cards_left", "buried_points", "side_points"
]
BuryFork = Fork[BuryWay]
PlayFork = Fork[PlayWay]


@dataclass(frozen=True)
class Maxim(Message):
    """A sentence that stands beside its habit, and not in the catalogue."""

    texts: tuple[str, ...] = field(default=(), repr=False)  # in each of LANGUAGES

    def render(self, lang: str = "en") -> str:
        check_language(lang)
        return self.texts[LANGUAGES.index(lang)]


class Habit(NamedTuple):
    """`fork` takes the sight of its `moment`. `measure` names the number that the fork's `by` gives."""

    name: str
    role: Role
    moment: Moment
    maxim: Maxim
    measure: Measure | None
    fork: Callable[[Any], Fork[Any]]


declared: dict[str, Habit] = {}


def bury_habit(*texts: str, by: Measure | None = None) -> Callable[[Callable[[BurySight], BuryFork]], Habit]:
    return _declaring("declarer", "bury", texts, by)


def play_habit(
    role: Role, moment: Moment, *texts: str, by: Measure | None = None
) -> Callable[[Callable[[TurnSight], PlayFork]], Habit]:
    return _declaring(role, moment, texts, by)


def _declaring(
    role: Role, moment: Moment, texts: tuple[str, ...], by: Measure | None
) -> Callable[[Any], Habit]:
    def declare(fork: Any) -> Habit:
        name = fork.__name__
        declared[name] = Habit(name, role, moment, Maxim(f"habit.{name}", texts=texts), by, fork)
        return declared[name]

    return declare
