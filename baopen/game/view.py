"""What one seat knows."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from baopen.cards import DECK, HAND_SIZE, KITTY_SIZE, SEATS, SUITS, Cards
from baopen.engine.referee import OUT_OF_TURN, replay_as_seen
from baopen.engine.table import TABLE_LAYOUT, Tables, options_of
from baopen.engine.tricks import LEGAL
from baopen.errors import InputError
from baopen.game.assumed import Assumption
from baopen.game.auction import Auction, checked_seat
from baopen.game.play import PlayedTrick, Turn, finished_tricks
from baopen.messages import message
from baopen.notation import parse_cards, parse_exactly, parse_suit
from baopen.rules import Rules, checked_rules

Stage = Literal["call", "bury", "play", "finished"]


def wrong_stage(stage: Stage) -> InputError:
    return InputError(f"game.stage_{stage}")


@dataclass(frozen=True)
class View:
    """All that a player may go by. What is not settled yet is None, and what the seat cannot see is empty.

    `history` shows failed throws. A view that no deal could give is refused, since kernels trust it.
    """

    seat: int
    hand: Cards
    bury: Cards
    declarer: int | None
    bid: int | None
    trump: str | None
    rules: Rules
    history: tuple[Turn, ...] = ()
    # The engine's digest of `history`. One that is given is worked out afresh.
    tables: Tables = field(default_factory=lambda: np.zeros(0, TABLE_LAYOUT), compare=False, repr=False)
    auction: Auction | None = None
    kitty: Cards = field(default_factory=Cards)
    assumed: tuple[Assumption, ...] = ()  # for the cards above that a note gave only as x

    def __post_init__(self) -> None:
        buried = KITTY_SIZE if self.declares and self.trump is not None else 0
        size = HAND_SIZE + (KITTY_SIZE if self.declares else 0) - buried
        size -= sum(len(turn.stood) for turn in self.history if turn.seat == self.seat)
        checked = {
            "seat": checked_seat(self.seat),
            "hand": parse_exactly(self.hand, size, message("game.hand_of_view")),
            "bury": parse_exactly(self.bury, buried, message("play.the_bury")),
            "trump": None if self.trump is None else parse_suit(self.trump),
            "rules": checked_rules(self.rules),
            "kitty": parse_cards(self.kitty),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        object.__setattr__(self, "tables", self._replayed())

    @classmethod
    def before_play(cls, seat: int, dealt: Cards, kitty: Cards, auction: Auction, rules: Rules) -> "View":
        """During the auction, or at the bury. Only the declarer takes the `kitty`."""
        kitty, bid = (
            kitty if seat == auction.declarer else Cards(),
            auction.high if auction.finished else None,
        )
        return cls(
            seat, dealt + kitty, Cards(), auction.declarer, bid, None, rules, auction=auction, kitty=kitty
        )

    @classmethod
    def trusted(cls, **known: object) -> "View":
        """Skips the checks for a `Deal`, which has checked every play and keeps the digest."""
        view = object.__new__(cls)
        vars(view).update(known)
        return view

    @property
    def stage(self) -> Stage:
        if self.trump is not None:
            return "play" if self.tables["cards_left"][0] else "finished"
        if self.declarer is not None:
            return "bury"
        return "finished" if self.auction and self.auction.finished else "call"

    @property
    def turn(self) -> int | None:
        """The seat to move, which need not be this one; None once finished."""
        if self.stage == "finished":
            return None
        if self.declarer is None:
            return self.auction.turn if self.auction else self.seat
        return (self.declarer + int(self.tables["turn"][0])) % SEATS

    @property
    def declares(self) -> bool:
        return self.seat == self.declarer

    @property
    def trick(self) -> int:
        """The number of the trick under way, from 1."""
        return len(self.history) // SEATS + 1

    @property
    def on_table(self) -> tuple[Turn, ...]:
        """The plays to the trick under way, the lead first."""
        return self.history[len(self.history) // SEATS * SEATS :]

    @property
    def tricks(self) -> list[PlayedTrick]:
        """The finished tricks."""
        return finished_tricks(self.history, ((self.declarer or 0) + int(self.tables["turn"][0])) % SEATS)

    @property
    def unseen(self) -> Cards:
        """The cards in the other hands and, for a defender, in the bury."""
        return DECK - sum((turn.stood for turn in self.history), self.hand + self.bury)

    def check_turn(self, stage: Stage) -> None:
        """Refuses unless it is this seat's turn, at this stage."""
        if self.stage != stage:
            raise InputError("play.finished") if self.stage == "finished" else wrong_stage(self.stage)
        if self.turn != self.seat:
            raise InputError("game.not_its_turn", seat=self.seat, turn=self.turn)

    def _replayed(self) -> Tables:
        tables = np.zeros(1, TABLE_LAYOUT)
        if self.trump is not None:
            declarer = checked_seat(self.declarer)
            known = np.array([self.hand.planes, self.bury.planes], np.int64)
            turns = [
                ((seat - declarer) % SEATS, *tried.planes, *stood.planes)
                for seat, tried, stood in self.history
            ]
            fault, index = replay_as_seen(
                tables,
                np.array(turns, np.int64).reshape(-1, 5),
                (self.seat - declarer) % SEATS,
                known,
                SUITS.index(self.trump),
                options_of(self.rules),
            )
            if fault != LEGAL:
                key = "game.out_of_turn" if fault == OUT_OF_TURN else "game.impossible_view"
                if index == len(turns):
                    raise InputError("game.cards_seen_thrice")
                raise InputError(key, trick=index // SEATS + 1, cards=str(self.history[index].attempted))
        tables.flags.writeable = False
        return tables
