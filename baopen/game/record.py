"""A deal record, whole or partial, and its line of JSON. `record_files` reads, checks and writes them."""

import json
from dataclasses import dataclass
from typing import TypeAlias

from baopen.cards import Cards
from baopen.notation import Call, Play
from baopen.rules import Rules

FORMAT = "baopen-deal/1"
PARTIAL_FORMAT = "baopen-deal/2"


class _Written:
    def to_dict(self) -> dict[str, object]:
        """The fields in their order. Those after `declarer` are left out if all four passed."""
        written: dict[str, object] = {"format": FORMAT if isinstance(self, DealRecord) else PARTIAL_FORMAT}
        for name, value in vars(self).items():
            if written.get("declarer", 0) is not None:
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
class PartialRecord(_Written):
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


Record: TypeAlias = DealRecord | PartialRecord


def _plain(value: object) -> object:
    if isinstance(value, Rules):
        return value.changes()
    if isinstance(value, Cards | Play):
        return str(value)
    return list(map(_plain, value)) if isinstance(value, tuple) else value
