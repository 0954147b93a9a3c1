"""The deals that a user keeps: played against the bots, followed at a table, pasted, or deleted.

Each is one line of JSON, with the name of its format and a checksum.
"""

import hashlib
import json
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from baopen.advice.review.totals import PHASES, Loss
from baopen.cards import SEATS, SUITS
from baopen.errors import BaopenError, InputError
from baopen.game.auction import USER
from baopen.game.progress import DealInProgress, Wanted, check_stored
from baopen.game.record import DealRecord
from baopen.game.record_files import deal_numbered, parse_records
from baopen.game.replay import DealError, Replay
from baopen.messages import Message, message
from baopen.notation.cards import noted_cards
from baopen.players.styles import LEVELS
from baopen.quoting import quoted
from baopen.rules import Rules, account_of
from baopen.store.fields import Key, from_stored, keys_of, to_stored
from baopen.store.formats import DELETED_DEAL, FOLLOWED_DEAL, PASTED_TEXT, PLAYED_DEAL, PRACTICE, Format

ID = re.compile("[0-9a-f]{16}")
LATEST_TIME = 1e11  # seconds; a browser cannot show a date much later
STRENGTHS = ("basic", *LEVELS, "default", "search")


@dataclass(frozen=True, kw_only=True)
class Kept:
    """One version of a deal, in a file of its own in `FOLDER`.

    The `id` names that file on this device. The `identity` is the same for every version on every device.
    The `history` has a random mark for each change, so a later version has all the marks of an earlier one.
    """

    FORMAT: ClassVar[Format]
    FOLDER: ClassVar[str]

    id: Annotated[str, Key("id")]
    identity: Annotated[str, Key("identity")] = field(default_factory=lambda: secrets.token_hex(8))
    history: Annotated[str, Key("history")] = ""
    started: Annotated[float, Key("started")] = field(default_factory=time.time)

    @property
    def marks(self) -> frozenset[str]:
        return frozenset(self.history.split())

    def after_a_change(self, *earlier: "Kept") -> Self:
        """A new version, which comes after this one and after any `earlier` ones."""
        marks = dict.fromkeys(" ".join([self.history, *(version.history for version in earlier)]).split())
        return replace(self, history=" ".join([*marks, secrets.token_hex(4)]))

    def is_sound(self) -> bool:
        """Whether values of the right types also make sense, as far as a list of deals relies on them."""
        return bool(ID.fullmatch(self.id)) and 0 <= self.started < LATEST_TIME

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
            kept: Self = from_stored(cls, deal)
            if stored["sha256"] == _digest(stored["deal"]) and kept.is_sound():
                return kept
        raise BaopenError("web.damaged", file=file)


@dataclass(frozen=True, kw_only=True)
class Ending:
    """`account` is the user's, and `bot_account` what the bot made of the same seat, if the deal counts."""

    declarer: Annotated[int | None, Key("declarer")]
    bid: Annotated[int | None, Key("bid")]
    trump: Annotated[str | None, Key("trump")]
    account: Annotated[int, Key("account")]
    bot_account: Annotated[int | None, Key("bot_account")] = None

    @classmethod
    def of(cls, progress: DealInProgress, bot_account: int | None = None) -> Self:
        bid = progress.auction.high if progress.auction else None
        trump = progress.declaration.trump if progress.declaration else None
        account = progress.accounts[USER]
        return cls(declarer=progress.declarer, bid=bid, trump=trump, account=account, bot_account=bot_account)

    @property
    def score(self) -> int:
        return self.account // account_of(1, self.declarer == USER)

    @property
    def accounts(self) -> list[int]:
        return [account_of(self.score, seat == self.declarer) for seat in range(SEATS)]


@dataclass(frozen=True, kw_only=True)
class OwnDeal(Kept):
    """A deal in which the user has seat 0.

    `revision` counts the changes, so that a request that was made for an earlier position can be refused.
    `touched` is when the user last went on with it on this device, or 0. The latest is the running deal.
    A review gives `losses` and `gap`.
    """

    revision: Annotated[int, Key("revision")] = 0
    touched: Annotated[float, Key("touched")] = 0.0
    ending: Annotated[Ending | None, Key("ending")] = None
    losses: Annotated[list[Loss] | None, Key("losses")] = None
    gap: Annotated[float | None, Key("gap")] = None

    @property
    def course(self) -> list[object]:
        """What was entered, in order. A version that only goes further begins with the same."""
        raise NotImplementedError

    @property
    def precedence(self) -> tuple[object, ...]:
        """Of the versions of a deal that went different ways, the greatest by this counts."""
        raise NotImplementedError

    @property
    def is_aside(self) -> bool:
        """Whether it is a replay or a guest, which never takes the running deal's place by itself."""
        raise NotImplementedError

    def is_sound(self) -> bool:
        ending, losses = self.ending, self.losses or ()
        if ending and not (ending.declarer in (None, *range(SEATS)) and ending.trump in (None, *SUITS)):
            return False
        figures = self.touched, self.gap or 0, *(part for loss in losses for part in astuple(loss.amount))
        are_known = all(loss.phase in PHASES for loss in losses)
        return super().is_sound() and are_known and all(abs(figure) < LATEST_TIME for figure in figures)

    @property
    def lacks_gap(self) -> bool:
        """Whether it was played, and then reviewed by a version that named no levels."""
        return self.losses is not None and self.gap is None and bool(self.ending and self.ending.trump)


def _digest(deal: Any) -> str:
    return hashlib.sha256(json.dumps(deal, sort_keys=True).encode()).hexdigest()


Aid = Literal["hint", "undo", "replay", "export"]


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
    # Once the user has left it unfinished: the account if the bot plays the rest, less the bot's own.
    left: Annotated[int | None, Key("left")] = None

    @cached_property
    def progress(self) -> DealInProgress:
        """It is worked out only when needed, as the history lists deals by the hundred."""
        rules = Rules.from_dict(self.rules)
        return DealInProgress(self.hands, self.kitty, self.first_bidder, self.moves, rules)

    @property
    def course(self) -> list[object]:
        return list(self.moves)

    @property
    def precedence(self) -> tuple[object, ...]:
        return self.ending is not None, -len(self.aids), len(self.moves), self.history

    @property
    def is_aside(self) -> bool:
        return "replay" in self.aids

    @property
    def versus(self) -> int | None:
        """The user's account less the bot's with the same cards, if the deal counts in that comparison."""
        if self.ending and self.ending.bot_account is not None:
            return self.ending.account - self.ending.bot_account
        return self.left

    def is_sound(self) -> bool:
        is_whole = len(self.hands) == len(self.accounts_before) == SEATS
        return super().is_sound() and is_whole and self.strength in STRENGTHS

    @property
    def accounts(self) -> list[int]:
        """Each seat's account in the whole game so far."""
        return [sum(both) for both in zip(self.accounts_before, self.progress.accounts, strict=True)]

    @property
    def is_in_totals(self) -> bool:
        """A replay repeats the decisions of its original."""
        return self.ending is not None and not self.is_aside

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
    their former number stands for them. `picked` has the cards tapped so far, of a play that is not whole.
    Each of `redo_steps` is a `state` and its `picked`. `last_request` lets a request whose answer was lost be
    sent again. A deal from a link `is_guest`: it may be anybody's, and so does not count.
    """

    FORMAT = FOLLOWED_DEAL
    FOLDER = "followed"

    state: Annotated[dict[str, Any], Key("state")]
    changed: Annotated[float, Key("changed")] = field(default_factory=time.time)
    picked: Annotated[list[str], Key("picked")] = field(default_factory=list)
    undo_steps: Annotated[list[dict[str, Any]], Key("undo_steps")] = field(default_factory=list)
    last_request: Annotated[str, Key("last_request")] = ""
    previous: Annotated[str | None, Key("previous")] = None  # the id of the deal that was left for this one
    is_guest: Annotated[bool, Key("is_guest")] = False
    redo_steps: Annotated[list[dict[str, Any]], Key("redo_steps")] = field(default_factory=list)
    winner: Annotated[int | None, Key("winner")] = None  # of the last trick, as told where an x decided it
    is_closed: Annotated[bool, Key("is_closed")] = False  # Its ending was given, and not played to.
    evening: Annotated[str, Key("evening")] = field(default_factory=lambda: secrets.token_hex(8))
    names: Annotated[list[str], Key("names")] = field(default_factory=lambda: [""] * SEATS)

    @classmethod
    def beginning(cls, deal_id: str, progress: DealInProgress, previous: str | None = None) -> Self:
        return cls(id=deal_id, state={}, previous=previous)._at(progress, [])

    @classmethod
    def from_a_link(cls, deal_id: str, progress: DealInProgress) -> Self:
        """A deal that came all at once, whose first bidder and moves can still be undone one by one."""
        steps: list[dict[str, Any]] = [] if progress.first_bidder is None else [{"first_bidder": None}]
        steps += [{"moves": count} for count in range(len(progress.moves))]
        return replace(cls.beginning(deal_id, progress), undo_steps=steps, revision=1, is_guest=True)

    @property
    def progress(self) -> DealInProgress:
        return _progress_of(json.dumps(self.state), self.winner)

    @property
    def course(self) -> list[object]:
        dealt = [self.state[key] for key in ("hands", "kitty", "first_bidder", "rules")]
        return [] if self.is_blank else [dealt, self.is_guest, *self.state["moves"]]

    @property
    def precedence(self) -> tuple[object, ...]:
        """The last correction is likeliest to be right."""
        return self.is_in_totals, self.changed, self.history

    @property
    def is_aside(self) -> bool:
        return self.is_guest

    def is_sound(self) -> bool:
        noted_cards(self.picked)
        for state in self.state, *(self.state | step | {"moves": []} for step in self.undo_steps):
            check_stored(state)
        for step in self.redo_steps:
            check_stored(step["state"])
            noted_cards(step["picked"])
        can_undo = all(type(step.get("moves", 0)) in (int, list) for step in self.undo_steps)
        fits_seats = len(self.names) == SEATS and self.winner in (None, *range(SEATS))
        return super().is_sound() and can_undo and fits_seats

    @property
    def wanted(self) -> Wanted | None:
        return None if self.is_closed else self.progress.wanted

    @property
    def is_blank(self) -> bool:
        return not (any(self.state["hands"]) or self.state["moves"] or self.is_closed)

    @property
    def is_in_totals(self) -> bool:
        """If all four passed, or only the result was given, too little is known for a record."""
        is_played = self.ending is not None and self.ending.declarer is not None and not self.is_closed
        return is_played and not self.is_guest

    def record(self) -> DealRecord:
        return self.progress.record()

    def after(self, progress: DealInProgress) -> Self:
        """This deal after an entry that can be undone."""
        state, moves = progress.to_dict(), self.state["moves"]
        step = {key: value for key, value in self.state.items() if state[key] != value}
        if "moves" in step and state["moves"][: len(moves)] == moves:
            step["moves"] = len(moves)
        if not step:
            return self
        # Whoever goes on with an unfinished deal is at its table.
        is_guest = self.is_guest and bool(self.ending)
        return replace(self._at(progress, [*self.undo_steps, step]), is_guest=is_guest)

    def closed(self, ending: Ending) -> Self:
        return replace(self, ending=ending, is_closed=True, picked=[], losses=None, gap=None)

    def won_by(self, seat: int | None) -> Self:
        progress = replace(self, winner=seat).progress
        return replace(self._at(progress, self.undo_steps), winner=seat)

    @property
    def can_undo(self) -> bool:
        return bool(self.undo_steps or self.picked or self.is_closed)

    def redone(self) -> Self:
        if not self.redo_steps:
            raise InputError("web.nothing_to_redo")
        *earlier, step = self.redo_steps
        redone = self.after(DealInProgress.from_dict(step["state"]))
        return replace(redone, picked=step["picked"], redo_steps=earlier)

    def undone(self) -> Self:
        if self.is_closed or (self.winner is not None and not self.picked):
            return self.won_by(self.winner if self.is_closed else None)
        redo_steps = [*self.redo_steps, {"state": self.state, "picked": self.picked}]
        return replace(self._without_last_entry(), redo_steps=redo_steps)

    def _without_last_entry(self) -> Self:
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
        cleared = replace(self, picked=[], winner=None, is_closed=False, losses=None, gap=None)
        return replace(cleared, state=progress.to_dict(), undo_steps=undo_steps, ending=ending)


@lru_cache(maxsize=8)  # Each tap reads its deal again, and choosing ranks for the x's takes a search.
def _progress_of(state: str, winner: int | None) -> DealInProgress:
    progress = DealInProgress.from_dict(json.loads(state))
    return progress if winner is None else progress.won_by(winner)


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


@dataclass(frozen=True, kw_only=True)
class Deletion(Kept):
    """The last version of a deal that was deleted at `started`. It keeps older copies from coming back.

    For a while, and on this device alone, it has the `lines` of what was deleted, for an undo.
    """

    FORMAT = DELETED_DEAL
    FOLDER = "deleted"

    lines: Annotated[list[str], Key("lines")] = field(default_factory=list)


class Answered(NamedTuple):
    topic: str
    seed: int
    is_right: bool
    asking: str


@dataclass(frozen=True, kw_only=True)
class Practice(Kept):
    """The user's answers in the quiz, the oldest first. It is not merged or deleted with the deals."""

    FORMAT = PRACTICE
    FOLDER = "practice"

    answers: Annotated[list[Answered], Key("answers")] = field(default_factory=list)


KINDS: tuple[type[Kept], ...] = (PlayedDeal, FollowedDeal, PastedText, Deletion)


def format_of(line: str) -> str:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        return str(json.loads(line)["format"])
    return ""


def read_line(line: str, place: Message | str) -> Kept:
    """A deal of any kind. A line of no known kind is refused as the first kind would refuse it."""
    name = format_of(line)
    return next((kind for kind in KINDS if name in kind.FORMAT.names), KINDS[0]).from_json(line, place)
