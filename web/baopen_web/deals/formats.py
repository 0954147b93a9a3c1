"""How anything that the page keeps is written: as JSON, with the name of its format and a checksum."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, ClassVar, Self

from baopen.advice.review.totals import Loss
from baopen.errors import BaopenError
from baopen.game.auction import USER
from baopen.game.progress import DealInProgress
from baopen.messages import Message
from baopen.quoting import quoted
from baopen.simulation.intervals import Estimate


@dataclass(frozen=True, kw_only=True)
class Kept:
    """Something with a file of its own in `FOLDER`."""

    FORMAT: ClassVar[str]
    FORMER_FORMATS: ClassVar[tuple[str, ...]] = ()  # which only lack fields that have defaults
    FOLDER: ClassVar[str]

    id: str
    started: float

    def to_json(self) -> str:
        deal = asdict(self)
        return json.dumps({"format": self.FORMAT, "sha256": _digest(deal), "deal": deal})

    @classmethod
    def reads(cls, format_name: object) -> bool:
        return format_name in (cls.FORMAT, *cls.FORMER_FORMATS)

    @classmethod
    def from_json(cls, content: bytes | str, file: Message | str) -> Self:
        try:
            stored = json.loads(content)
            if not cls.reads(stored["format"]):
                raise BaopenError("web.other_format", file=file, found=quoted(stored["format"]))
            deal = stored["deal"]
            for name in deal.keys() - {field.name for field in fields(cls)}:
                raise BaopenError("web.unknown_field", file=file, name=quoted(name))
            if stored["sha256"] == _digest(deal):
                return cls(**cls._revived(deal))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            pass
        raise BaopenError("web.damaged", file=file)

    @classmethod
    def _revived(cls, values: Mapping[str, Any]) -> Mapping[str, Any]:
        """The values of the fields, from their JSON."""
        return values


@dataclass(frozen=True, kw_only=True)
class Ending:
    """`account` is the user's, and `bot_account` what the bot made of the same seat, if the deal counts."""

    declarer: int | None
    bid: int | None
    trump: str | None
    account: int
    bot_account: int | None

    @classmethod
    def of(cls, progress: DealInProgress, bot_account: int | None = None) -> Self:
        bid = progress.auction.high if progress.auction else None
        trump = progress.declaration.trump if progress.declaration else None
        account = progress.accounts[USER]
        return cls(declarer=progress.declarer, bid=bid, trump=trump, account=account, bot_account=bot_account)


@dataclass(frozen=True, kw_only=True)
class OwnDeal(Kept):
    """A deal of the user's own, who is seat 0.

    `revision` counts the changes, so that a request that was made for an earlier position can be refused.
    """

    revision: int
    ending: Ending | None = None
    losses: list[Loss] | None = None  # once reviewed
    gap: float | None = None  # the review's `gap_of`, which counts toward the user's level

    @property
    def course(self) -> list[str]:
        """Its cards and then its moves. A later copy of the deal begins with the same."""
        raise NotImplementedError

    @property
    def lacks_gap(self) -> bool:
        """Whether it was played, and then reviewed by a version that named no levels."""
        return self.losses is not None and self.gap is None and bool(self.ending and self.ending.trump)

    @classmethod
    def _revived(cls, values: Mapping[str, Any]) -> Mapping[str, Any]:
        ending = values["ending"] and Ending(**values["ending"])
        losses = values["losses"] and [
            Loss(phase, kind, Estimate(**amount)) for phase, kind, amount in values["losses"]
        ]
        return {**values, "ending": ending, "losses": losses}


def _digest(deal: Any) -> str:
    return hashlib.sha256(json.dumps(deal, sort_keys=True).encode()).hexdigest()
