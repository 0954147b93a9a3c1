"""What was assumed for the cards that a note writes as x."""

from collections.abc import Callable, Iterable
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


def assumed_in_words(
    assumed: Iterable[Assumption],
    spell: Callable[[Cards], str] = str,
    name: Callable[[int], Message | str] = seat_name,
) -> tuple[Message, ...]:
    """One sentence, or none if nothing was assumed."""
    places = tuple(
        message(f"notes.assumed_{one.part}", trick=one.trick, seat=name(one.seat), cards=spell(one.cards))
        for one in assumed
    )
    return (message("notes.assumed", places=places),) if places else ()
