"""One deal of a game against the bots, as it is stored."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from baopen.errors import InputError
from baopen.game.progress import DealInProgress
from baopen.game.record import Record
from baopen.rules import Rules
from baopen_web.deals.formats import OwnDeal

Aid = Literal["hint", "undo", "replay"]


@dataclass(frozen=True, kw_only=True)
class PlayedDeal(OwnDeal):
    """The cards are kept beside their seed, which another version might deal differently.

    The cards, moves and rules are those of `DealInProgress.to_dict`.
    """

    FORMAT = "baopen-page-deal/2"
    FORMER_FORMATS = ("baopen-page-deal/1",)
    FOLDER = "page"

    seed: int
    hands: list[str]
    kitty: str
    first_bidder: int
    rules: dict[str, bool | str]
    strength: str
    number: int  # in its game, from 1
    accounts_before: list[int]
    moves: list[str]
    aids: list[Aid]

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

    def record(self) -> Record:
        if self.ending is None:
            raise InputError("web.unfinished")
        return self.progress.record()
