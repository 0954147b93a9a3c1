"""A deal record, whole or partial, and its line of JSON. `record_files` reads, checks and writes them."""

import json
from dataclasses import dataclass
from typing import TypeAlias

from baopen.cards import Cards
from baopen.notation import Call, Play
from baopen.rules import Rules

FORMAT = "baopen-deal/1"
PARTIAL_FORMAT = "baopen-deal/2"


@dataclass(frozen=True)
class DealRecord:
    """Everything that happened in a deal. If all four passed, `declarer` is None and the rest is unset.

    `plays` are in the order played, and a failed throw stands as it was attempted.
    """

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

    def to_dict(self) -> dict[str, object]:
        dealt: dict[str, object] = {
            "format": FORMAT,
            "rules": self.rules.changes(),
            "hands": [str(hand) for hand in self.hands],
            "kitty": str(self.kitty),
            "first_bidder": self.first_bidder,
            "auction": list(self.auction),
            "declarer": self.declarer,
        }
        if self.declarer is None:
            return dealt
        return dealt | {
            "bid": self.bid,
            "trump": self.trump,
            "bury": str(self.bury),
            "plays": [str(play) for play in self.plays],
            "score": self.score,
        }

    def to_json(self) -> str:
        """One line, without its line end."""
        return json.dumps(self.to_dict())


@dataclass(frozen=True)
class PartialRecord:
    """A deal that is unfinished, or of which some parts are not known: those are None.

    Without the `kitty`, the declarer's entry in `hands` is the 25 cards kept after the bury.
    """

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

    def to_dict(self) -> dict[str, object]:
        return {
            "format": PARTIAL_FORMAT,
            "rules": self.rules.changes(),
            "hands": [_text_of(hand) for hand in self.hands],
            "kitty": _text_of(self.kitty),
            "first_bidder": self.first_bidder,
            "auction": None if self.auction is None else list(self.auction),
            "declarer": self.declarer,
            "bid": self.bid,
            "trump": self.trump,
            "bury": _text_of(self.bury),
            "plays": [str(play) for play in self.plays],
            "score": self.score,
        }

    def to_json(self) -> str:
        """One line, without its line end."""
        return json.dumps(self.to_dict())


Record: TypeAlias = DealRecord | PartialRecord


def _text_of(cards: Cards | None) -> str | None:
    return None if cards is None else str(cards)
