"""The record of one deal, and its form as a line of JSON. `record_files` reads, checks and writes them."""

import json
from dataclasses import dataclass

from baopen.cards import Cards
from baopen.notation import Call
from baopen.rules import Rules

FORMAT = "baopen-deal/1"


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
