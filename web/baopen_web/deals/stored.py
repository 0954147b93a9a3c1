"""One deal of a game against the bots, as it is stored. The user is seat 0."""

import hashlib
import json
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self

from baopen.advice.review.totals import Loss
from baopen.errors import BaopenError
from baopen.game.game import Game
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

    A move is a call, the trump followed by the bury, or a play. `revision` counts every change to the moves,
    so that a request which was made for an earlier position can be told and refused.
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

    def game(self, moves: int | None = None) -> Game:
        """The position after that many moves, or all."""
        rules = Rules.from_dict(self.rules)
        game = Game(rules=rules, first_bidder=self.first_bidder, hands=self.hands, kitty=self.kitty)
        for move in self.moves[:moves]:
            make_move(game, move)
        return game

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


def make_move(game: Game, move: str) -> None:
    if game.stage == "call":
        game.call(move)
    elif game.stage == "bury":
        trump, _, bury = move.partition(" ")
        game.declare(trump, bury)
    else:
        game.play(move)


def moves_of(game: Game) -> list[str]:
    moves = [str(call) for call in game.auction.calls]
    if deal := game.deal:
        moves += [f"{deal.trump} {deal.bury}", *(str(turn.attempted) for turn in deal.history)]
    return moves


def _digest(deal: Any) -> str:
    return hashlib.sha256(json.dumps(deal, sort_keys=True).encode()).hexdigest()
