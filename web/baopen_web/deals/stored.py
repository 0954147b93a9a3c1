"""One deal of a game against the bots, as it is stored. The user is seat 0."""

import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal, Self

from baopen.advice.review.totals import Loss
from baopen.errors import BaopenError, InputError
from baopen.game.progress import DealInProgress
from baopen.game.record import Record
from baopen.quoting import quoted
from baopen.rules import Rules
from baopen.simulation.intervals import Estimate

FORMAT = "baopen-page-deal/1"
Aid = Literal["hint", "undo", "replay"]


@dataclass(frozen=True, kw_only=True)
class Ending:
    """`account` is the user's, and `bot_account` what the bot made of the same seat, if the deal counts."""

    declarer: int | None
    bid: int | None
    trump: str | None
    account: int
    bot_account: int | None


@dataclass(frozen=True, kw_only=True)
class StoredDeal:
    """The cards are kept beside their seed, which another version might deal differently.

    The cards, moves and rules are those of `DealInProgress.to_dict`. `revision` counts every change to the
    moves, so that a request which was made for an earlier position can be told and refused.
    """

    id: str
    started: float
    seed: int
    hands: list[str]
    kitty: str
    first_bidder: int
    rules: dict[str, bool | str]
    strength: str
    number: int  # in its game, from 1
    accounts_before: list[int]
    moves: list[str]
    revision: int
    aids: list[Aid]
    ending: Ending | None = None
    losses: list[Loss] | None = None  # once reviewed

    @cached_property
    def progress(self) -> DealInProgress:
        """It is worked out only when needed, as the history lists deals by the hundred."""
        rules = Rules.from_dict(self.rules)
        return DealInProgress(self.hands, self.kitty, self.first_bidder, self.moves, rules)

    @property
    def accounts(self) -> list[int]:
        """Each seat's account in the whole game so far."""
        return [sum(both) for both in zip(self.accounts_before, self.progress.accounts, strict=True)]

    def record(self) -> Record:
        if self.ending is None:
            raise InputError("web.unfinished")
        return self.progress.record()

    def to_json(self) -> str:
        deal = asdict(self)
        return json.dumps({"format": FORMAT, "sha256": _digest(deal), "deal": deal})

    @classmethod
    def from_json(cls, content: bytes, file: str) -> Self:
        try:
            stored = json.loads(content)
            if stored["format"] != FORMAT:
                raise BaopenError("web.other_format", file=file, found=quoted(stored["format"]))
            deal, whole = stored["deal"], stored["sha256"] == _digest(stored["deal"])
        except (ValueError, LookupError, TypeError, RecursionError):
            whole = False
        if not whole:
            raise BaopenError("web.damaged", file=file)
        ending = deal["ending"] and Ending(**deal["ending"])
        losses = deal["losses"] and [
            Loss(phase, kind, Estimate(**amount)) for phase, kind, amount in deal["losses"]
        ]
        return cls(**deal | {"ending": ending, "losses": losses})


def _digest(deal: Any) -> str:
    return hashlib.sha256(json.dumps(deal, sort_keys=True).encode()).hexdigest()
