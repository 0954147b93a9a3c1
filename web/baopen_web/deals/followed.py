"""A deal at a real table, as far as the user has entered it."""

import json
import time
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Self

from baopen.cards import KITTY_SIZE
from baopen.errors import InputError
from baopen.game.auction import USER
from baopen.game.progress import DealInProgress, Wanted
from baopen.game.record import Record
from baopen_web.deals.formats import Ending, OwnDeal


@dataclass(frozen=True, kw_only=True)
class FollowedDeal(OwnDeal):
    """`state` is `DealInProgress.to_dict`.

    Each of `undo_steps` holds the values of `state` that one entry replaced. If the entry only added moves,
    their former number stands for them.
    """

    FORMAT = "baopen-page-followed/1"
    FOLDER = "followed"

    state: dict[str, Any]
    changed: float
    picked: list[str] = field(default_factory=list)  # the cards tapped so far, of a play that is not whole
    undo_steps: list[dict[str, Any]] = field(default_factory=list)
    previous: str | None = None  # the id of the deal that the user left for this one
    last_request: str = ""  # so that a request whose answer was lost can be sent again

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
        """A kitty that was begun before the auction is finished first."""
        progress = self.progress
        return (
            "kitty" if progress.wanted != "hand" and 0 < len(progress.kitty) < KITTY_SIZE else progress.wanted
        )

    @property
    def is_blank(self) -> bool:
        return not (any(self.state["hands"]) or self.state["moves"])

    @property
    def is_in_totals(self) -> bool:
        """If all four passed, too little is known for a record."""
        return self.ending is not None and self.ending.declarer is not None

    def record(self) -> Record:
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
