"""What was assumed for the cards that a note writes as x."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from baopen.cards import Cards
from baopen.game.auction import seat_name
from baopen.messages import Message, message


@dataclass(frozen=True, kw_only=True)
class Assumption:
    """A play, hand, kitty or bury as it was `noted`, and the `cards` that stand for its x's."""

    part: Literal["play", "hand", "kitty", "bury"]
    trick: int | None = None
    move: int | None = None  # A play's place among all the plays, from 0.
    seat: int
    noted: str
    cards: Cards

    @property
    def message(self) -> Message:
        return message(
            f"notes.assumed_{self.part}", trick=self.trick, seat=seat_name(self.seat), cards=str(self.cards)
        )


def assumed_in_words(assumed: Iterable[Assumption]) -> tuple[Message, ...]:
    """One sentence, or none if nothing was assumed."""
    places = tuple(assumption.message for assumption in assumed)
    return (message("notes.assumed", places=places),) if places else ()
