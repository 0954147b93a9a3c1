"""The three kinds of deal that a user keeps: played against the bots, followed at a table, and pasted.

Each is one line of JSON, with the name of its format and a checksum.
"""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Annotated, Any, ClassVar, Literal, Self

from baopen.advice.review.totals import Loss
from baopen.errors import BaopenError, InputError
from baopen.game.auction import USER
from baopen.game.progress import DealInProgress, Wanted
from baopen.game.record import DealRecord
from baopen.game.record_files import deal_numbered, parse_records
from baopen.game.replay import DealError, Replay
from baopen.messages import Message, message
from baopen.quoting import quoted
from baopen.rules import Rules
from baopen.store.fields import Key, from_stored, keys_of, to_stored
from baopen.store.formats import FOLLOWED_DEAL, PASTED_TEXT, PLAYED_DEAL, Format


@dataclass(frozen=True, kw_only=True)
class Kept:
    """Something with a file of its own in `FOLDER`."""

    FORMAT: ClassVar[Format]
    FOLDER: ClassVar[str]

    id: Annotated[str, Key("id")]
    started: Annotated[float, Key("started")]

    def to_json(self) -> str:
        deal = to_stored(self)
        return json.dumps({"format": self.FORMAT.name, "sha256": _digest(deal), "deal": deal})

    @classmethod
    def from_json(cls, content: bytes | str, file: Message | str) -> Self:
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            stored = json.loads(content)
            if stored["format"] not in cls.FORMAT.names:
                raise BaopenError("web.other_format", file=file, found=quoted(stored["format"]))
            deal = cls.FORMAT.upgraded(stored["format"], stored["deal"])
            for name in deal.keys() - keys_of(cls).keys():
                raise BaopenError("web.unknown_field", file=file, name=quoted(name))
            if stored["sha256"] == _digest(stored["deal"]):
                kept: Self = from_stored(cls, deal)
                return kept
        raise BaopenError("web.damaged", file=file)


@dataclass(frozen=True, kw_only=True)
class Ending:
    """`account` is the user's, and `bot_account` what the bot made of the same seat, if the deal counts."""

    declarer: Annotated[int | None, Key("declarer")]
    bid: Annotated[int | None, Key("bid")]
    trump: Annotated[str | None, Key("trump")]
    account: Annotated[int, Key("account")]
    bot_account: Annotated[int | None, Key("bot_account")]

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

    revision: Annotated[int, Key("revision")]
    ending: Annotated[Ending | None, Key("ending")] = None
    losses: Annotated[list[Loss] | None, Key("losses")] = None  # once reviewed
    gap: Annotated[float | None, Key("gap")] = (
        None  # the review's `gap_of`, which counts toward the user's level
    )

    @property
    def course(self) -> list[str]:
        """Its cards and then its moves. A later copy of the deal begins with the same."""
        raise NotImplementedError

    @property
    def lacks_gap(self) -> bool:
        """Whether it was played, and then reviewed by a version that named no levels."""
        return self.losses is not None and self.gap is None and bool(self.ending and self.ending.trump)


def _digest(deal: Any) -> str:
    return hashlib.sha256(json.dumps(deal, sort_keys=True).encode()).hexdigest()


Aid = Literal["hint", "undo", "replay"]


@dataclass(frozen=True, kw_only=True)
class PlayedDeal(OwnDeal):
    """The cards are kept beside their seed, which another version might deal differently.

    The cards, moves and rules are those of `DealInProgress.to_dict`.
    """

    FORMAT = PLAYED_DEAL
    FOLDER = "page"

    seed: Annotated[int, Key("seed")]
    hands: Annotated[list[str], Key("hands")]
    kitty: Annotated[str, Key("kitty")]
    first_bidder: Annotated[int, Key("first_bidder")]
    rules: Annotated[dict[str, bool | str], Key("rules")]
    strength: Annotated[str, Key("strength")]
    number: Annotated[int, Key("number")]  # in its game, from 1
    accounts_before: Annotated[list[int], Key("accounts_before")]
    moves: Annotated[list[str], Key("moves")]
    aids: Annotated[list[Aid], Key("aids")]

    @cached_property
    def progress(self) -> DealInProgress:
        """It is worked out only when needed, as the history lists deals by the hundred."""
        rules = Rules.from_dict(self.rules)
        return DealInProgress(self.hands, self.kitty, self.first_bidder, self.moves, rules)

    @property
    def course(self) -> list[str]:
        return [*self.hands, *self.moves]

    @property
    def accounts(self) -> list[int]:
        """Each seat's account in the whole game so far."""
        return [sum(both) for both in zip(self.accounts_before, self.progress.accounts, strict=True)]

    @property
    def is_in_totals(self) -> bool:
        """A replay repeats the decisions of its original."""
        return self.ending is not None and "replay" not in self.aids

    def aided(self, aid: Aid) -> Self:
        return replace(self, aids=sorted({*self.aids, aid}))

    def record(self) -> DealRecord:
        if self.ending is None:
            raise InputError("web.unfinished")
        return self.progress.record()


@dataclass(frozen=True, kw_only=True)
class FollowedDeal(OwnDeal):
    """`state` is `DealInProgress.to_dict`.

    Each of `undo_steps` holds the values of `state` that one entry replaced. If the entry only added moves,
    their former number stands for them.
    """

    FORMAT = FOLLOWED_DEAL
    FOLDER = "followed"

    state: Annotated[dict[str, Any], Key("state")]
    changed: Annotated[float, Key("changed")]
    picked: Annotated[list[str], Key("picked")] = field(
        default_factory=list
    )  # the cards tapped so far, of a play that is not whole
    undo_steps: Annotated[list[dict[str, Any]], Key("undo_steps")] = field(default_factory=list)
    previous: Annotated[str | None, Key("previous")] = (
        None  # the id of the deal that the user left for this one
    )
    last_request: Annotated[str, Key("last_request")] = (
        ""  # so that a request whose answer was lost can be sent again
    )

    @classmethod
    def beginning(cls, deal_id: str, progress: DealInProgress, previous: str | None = None) -> Self:
        now = time.time()
        blank = cls(id=deal_id, started=now, changed=now, revision=0, state={}, previous=previous)
        return blank._at(progress, [])

    @classmethod
    def entered_whole(cls, deal_id: str, progress: DealInProgress) -> Self:
        """A deal that came all at once, whose first bidder and moves can still be undone one by one."""
        steps: list[dict[str, Any]] = [] if progress.first_bidder is None else [{"first_bidder": None}]
        steps += [{"moves": count} for count in range(len(progress.moves))]
        return replace(cls.beginning(deal_id, progress), undo_steps=steps, revision=1)

    @property
    def progress(self) -> DealInProgress:
        return _progress_of(json.dumps(self.state))

    @property
    def course(self) -> list[str]:
        """The kitty is left out, since it may be entered at any time."""
        return [step for step in (self.state["hands"][USER], *self.state["moves"]) if step]

    @property
    def wanted(self) -> Wanted | None:
        return self.progress.wanted

    @property
    def is_blank(self) -> bool:
        return not (any(self.state["hands"]) or self.state["moves"])

    @property
    def is_in_totals(self) -> bool:
        """If all four passed, too little is known for a record."""
        return self.ending is not None and self.ending.declarer is not None

    def record(self) -> DealRecord:
        return self.progress.record()

    def after(self, progress: DealInProgress) -> Self:
        """This deal after an entry that can be undone."""
        state, moves = progress.to_dict(), self.state["moves"]
        step = {key: value for key, value in self.state.items() if state[key] != value}
        if "moves" in step and state["moves"][: len(moves)] == moves:
            step["moves"] = len(moves)
        return self._at(progress, [*self.undo_steps, step]) if step else self

    def undone(self) -> Self:
        if self.picked:
            # The user's own cards were all entered at once.
            return replace(self, picked=[] if self.progress.turn == USER else self.picked[:-1])
        if not self.undo_steps:
            raise InputError("coach.nothing_to_undo")
        *earlier, step = self.undo_steps
        state = self.state | step
        if isinstance(state["moves"], int):
            state["moves"] = self.state["moves"][: state["moves"]]
        return self._at(DealInProgress.from_dict(state), earlier)

    def _at(self, progress: DealInProgress, undo_steps: list[dict[str, Any]]) -> Self:
        ending = None if progress.wanted else Ending.of(progress)
        state = progress.to_dict()
        return replace(
            self, state=state, picked=[], undo_steps=undo_steps, ending=ending, losses=None, gap=None
        )


@lru_cache(maxsize=8)  # Each tap reads its deal again, and choosing ranks for the x's takes a search.
def _progress_of(state: str) -> DealInProgress:
    return DealInProgress.from_dict(json.loads(state))


@dataclass(frozen=True, kw_only=True)
class PastedText(Kept):
    """`name` is its file's, if it had one, and `rules` are for the deals that name none."""

    FORMAT = PASTED_TEXT
    FOLDER = "pasted"

    name: Annotated[str, Key("name")]
    text: Annotated[str, Key("text")]
    rules: Annotated[dict[str, bool | str], Key("rules")]
    count: Annotated[int, Key("count")] = 0  # of its deals

    def deals(self) -> Iterator[Replay | DealError]:
        return parse_records(self.text, self._source, Rules.from_dict(self.rules))

    def deal(self, number: int) -> Replay:
        """Counts from 1. A deal with a revoke ends before it."""
        return deal_numbered(number, self.deals(), self._source, forgive=True)

    @property
    def _source(self) -> Message | str:
        return self.name or message("review.the_text")
