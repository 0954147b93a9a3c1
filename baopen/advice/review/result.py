"""What `review` returns. Values and losses are in the seat's account: for a declarer, 3 times the score."""

from dataclasses import dataclass, field
from typing import Any, Literal

from baopen.advice.results import Answer
from baopen.advice.solve import OpenCards
from baopen.cards import Cards
from baopen.game.replay import Replay
from baopen.game.view import Assumption
from baopen.messages import Message
from baopen.notation import Call
from baopen.simulation.intervals import Estimate
from baopen.simulation.summaries import flat

DecisionStage = Literal["call", "bury", "play"]
Grade = Literal["forced", "best", "fine", "inaccuracy", "mistake", "blunder"]
# The least loss for each grade of error, worst first.
ERRORS: dict[Grade, int] = {"blunder": 30, "mistake": 10, "inaccuracy": 3}
NO_LOSS = Estimate(0.0, 0.0, 0.0)
NOTABLE_LUCK = 15  # points of account
CLEARLY_MORE = 2  # A verdict blames only the play, or only luck, if it cost this many times the other.


def grade_of(loss: Estimate) -> Grade:
    """Grades a choice other than the best. A loss whose interval reaches 0 is never an error."""
    if not loss.clearly_positive:
        return "fine"
    return next((grade for grade, least in ERRORS.items() if loss.mean >= least), "fine")


@dataclass(frozen=True, kw_only=True)
class Decision:
    """One call, bury or play. `value` is the account to expect from the best choice and then fast play."""

    stage: DecisionStage
    trick: int | None = None
    move: int  # Its place among the deal's calls, or among its plays, from 0.
    hand: Cards  # As held then.
    chosen: Call | Cards
    best: Call | Cards
    chosen_trump: str | None = None  # These two are for a bury.
    best_trump: str | None = None
    loss: Estimate
    grade: Grade
    value: Estimate
    kind: str | None = None  # Of an error: what the seat failed to do.
    reasons: tuple[Message, ...] = ()  # What the best choice does better, by how much, and any inference.
    only_choice: bool = False  # A forced play had no legal alternative, not even an equivalent one.
    gain: Estimate = NO_LOSS  # What the best choice gains on the fast player's.
    depends_on_x: bool = False  # An error with the cards assumed for the x's, but not with some others.
    habit: str | None = None  # A playbook habit that this error breaks and the best choice keeps.

    @property
    def is_error(self) -> bool:
        return self.grade in ERRORS


@dataclass(frozen=True, kw_only=True)
class ResultStanding:
    """The chances of a `lower`, the `same` or a `higher` score than was noted, and the mean `score`."""

    lower: Estimate
    same: Estimate
    higher: Estimate
    score: Estimate


@dataclass(frozen=True, kw_only=True)
class Review(Answer):
    """One seat's decisions in one deal. `par - loss + luck` is the `account` that the seat got.

    `par` is the first decision's value, plus what the later best choices gain on the fast player's; that gain
    would otherwise be counted as luck. An unfinished deal has no score, account or luck, and a seat with
    nothing to judge has no par either. If a note gives the score without all the tricks, the review has a
    `standing`, and the luck includes the play that was not noted.
    """

    deal: int
    seat: int
    declarer: int | None
    score: int | None
    account: int | None
    decisions: tuple[Decision, ...]
    par: Estimate | None
    loss: Estimate
    luck: float | None
    notes: tuple[Message, ...]  # What could not be judged.
    assumed: tuple[Assumption, ...] = ()
    standing: ResultStanding | None = None
    open_cards: OpenCards | None = None  # Of a finished deal. No grade depends on it.
    replay: Replay = field(repr=False, compare=False)

    @property
    def errors(self) -> list[Decision]:
        """The costliest first."""
        return sorted((made for made in self.decisions if made.is_error), key=lambda made: -made.loss.mean)

    @property
    def shown_luck(self) -> float | None:
        """The luck to display. A negative loss is displayed as 0, so it moves here to keep the sum."""
        return None if self.luck is None else self.luck - min(0, self.loss.mean)

    @property
    def verdict(self) -> str:
        """Whether the play was `clean` or `faulty`, and what luck had to do with the result."""
        if not self.decisions:
            return "nothing_to_judge"
        play = "faulty" if self.errors else "clean"
        loss, luck = max(0, self.loss.mean), self.shown_luck
        if self.standing and not self.replay.history:
            return f"{play}_before_play"
        if luck is None or self.standing:
            return f"{play}_so_far"
        if self.errors and loss >= CLEARLY_MORE * abs(luck):
            return "faulty"
        if luck >= NOTABLE_LUCK:
            return f"{play}_lucky"
        if -luck >= max(NOTABLE_LUCK, CLEARLY_MORE * loss):
            return f"{play}_unlucky"
        if not self.errors:
            return "clean"
        return "faulty_and_unlucky" if -luck >= NOTABLE_LUCK else "faulty_only"

    def to_rows(self) -> list[dict[str, Any]]:
        place = {"deal": self.deal, "seat": self.seat}
        return [place | flat(made, without=("reasons",)) for made in self.decisions]
