"""A deal record, whole or partial, and its line of JSON. `record_files` reads, checks and writes them."""

import json
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

from baopen.cards import HAND_SIZE, SEATS, Cards
from baopen.notation import Call, Play
from baopen.notation.noted_cards import NotedCards
from baopen.notation.noted_plays import NotedPlay
from baopen.rules import Rules

FORMAT = "baopen-deal/1"
PARTIAL_FORMAT = "baopen-deal/2"
NOTED_FORMAT = "baopen-deal/3"


class _Written:
    _format: ClassVar[str]

    def to_dict(self) -> dict[str, object]:
        """The fields in their order. Those after `declarer` are left out if all four passed."""
        written: dict[str, object] = {"format": self._format}
        for name, value in vars(self).items():
            if written.get("declarer", 0) is not None and name != "noted":
                written[name] = _plain(value)
        return written

    def to_json(self) -> str:
        """One line, without its line end."""
        return json.dumps(self.to_dict())


@dataclass(frozen=True)
class DealRecord(_Written):
    """Everything that happened in a deal. If all four passed, `declarer` is None and the rest is unset.

    `plays` are in the order played, and a failed throw stands as it was attempted.
    """

    _format = FORMAT

    rules: Rules
    hands: tuple[Cards, ...]
    kitty: Cards
    first_bidder: int
    auction: tuple[Call, ...]
    declarer: int | None = None
    bid: int | None = None
    trump: str | None = None
    bury: Cards | None = None
    plays: tuple[Cards, ...] = ()
    score: int | None = None


@dataclass(frozen=True)
class NotedDeal(_Written):
    """A deal as it was written down, which may have an x for a card, or the score of plays that stop early.

    The first of the `hands` is the user's, in any form that a typed deal allows.
    """

    _format = NOTED_FORMAT

    rules: Rules
    hands: tuple[NotedCards | None, ...]
    kitty: NotedCards | None
    first_bidder: int | None
    auction: tuple[Call, ...] | None
    declarer: int
    bid: int
    trump: str
    bury: NotedCards | None
    plays: tuple[NotedPlay, ...]
    score: int | None = None

    @property
    def has_small(self) -> bool:
        piles = *self.hands, self.kitty, self.bury
        return any(pile.small for pile in piles if pile) or any(play.has_small for play in self.plays)

    @property
    def is_finished(self) -> bool:
        return sum(len(play.stood) for play in self.plays) >= SEATS * HAND_SIZE


@dataclass(frozen=True)
class PartialRecord(_Written):
    """A deal that is unfinished, or of which some parts are not known: those are None.

    Without the `kitty`, the declarer's entry in `hands` is the 25 cards kept after the bury.
    A deal that says less than these cards do, or more, is written as it was `noted`.
    """

    _format = PARTIAL_FORMAT

    rules: Rules
    hands: tuple[Cards | None, ...]
    kitty: Cards | None
    first_bidder: int | None
    auction: tuple[Call, ...] | None
    declarer: int
    bid: int
    trump: str
    bury: Cards | None
    plays: tuple[Play, ...]
    score: int | None = None
    noted: NotedDeal | None = None

    def to_dict(self) -> dict[str, object]:
        return self.noted.to_dict() if self.noted else super().to_dict()


Record: TypeAlias = DealRecord | PartialRecord


def _plain(value: object) -> object:
    if isinstance(value, Rules):
        return value.changes()
    if isinstance(value, Cards | Play | NotedCards | NotedPlay):
        return str(value)
    return list(map(_plain, value)) if isinstance(value, tuple) else value
