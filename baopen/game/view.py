"""What one seat knows."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from baopen.cards import DECK, HAND_SIZE, KITTY_SIZE, SEATS, Cards
from baopen.engine.state import STATE_LAYOUT, States
from baopen.errors import InputError
from baopen.game.auction import Auction, checked_seat, seat_name
from baopen.game.card_play import NO_CARDS, CardPlay, PlayedTrick, Turn, finished_tricks, played_by, trick_of
from baopen.messages import Message, message
from baopen.notation import Play, parse_cards, parse_exactly, parse_suit
from baopen.rules import Rules, checked_rules

Stage = Literal["call", "bury", "play", "finished"]


def wrong_stage(stage: Stage) -> InputError:
    return InputError(f"game.stage_{stage}")


@dataclass(frozen=True, kw_only=True)
class Assumption:
    """A play, hand, kitty or bury as it was `noted`, and the `cards` that stand for its x's."""

    part: Literal["play", "hand", "kitty", "bury"]
    trick: int | None = None
    move: int | None = None  # A play's place among all the plays, from 0.
    seat: int
    noted: str
    cards: Cards


def assumed_in_words(
    assumed: Iterable[Assumption],
    spell: Callable[[Cards], str] = str,
    name: Callable[[int], Message | str] = seat_name,
) -> tuple[Message, ...]:
    """One sentence, or none if nothing was assumed."""
    places = tuple(
        message(f"notes.assumed_{one.part}", trick=one.trick, seat=name(one.seat), cards=spell(one.cards))
        for one in assumed
    )
    return (message("notes.assumed", places=places),) if places else ()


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
    # The engine's public state after `history`. It is always worked out afresh.
    states: States = field(default_factory=lambda: np.zeros(0, STATE_LAYOUT), compare=False, repr=False)
    auction: Auction | None = None
    kitty: Cards = field(default_factory=Cards)
    assumed: tuple[Assumption, ...] = ()  # for the cards above that a note gave only as x

    def __post_init__(self) -> None:
        buried = KITTY_SIZE if self.declares and self.trump is not None else 0
        size = HAND_SIZE + (KITTY_SIZE if self.declares else 0) - buried
        size -= sum(len(turn.stood) for turn in self.history if turn.seat == self.seat)
        vars(self).update(
            seat=checked_seat(self.seat),
            hand=parse_exactly(self.hand, size, message("game.hand_of_view")),
            bury=parse_exactly(self.bury, buried, message("play.the_bury")),
            trump=None if self.trump is None else parse_suit(self.trump),
            rules=checked_rules(self.rules),
            kitty=parse_cards(self.kitty),
        )
        vars(self).update(states=self._replayed())

    @classmethod
    def before_play(cls, seat: int, dealt: Cards, kitty: Cards, auction: Auction, rules: Rules) -> "View":
        """During the auction, or at the bury. Only the declarer takes the `kitty`."""
        declarer, bid = auction.declarer, auction.high if auction.finished else None
        kitty = kitty if seat == declarer else NO_CARDS
        return cls(seat, dealt + kitty, NO_CARDS, declarer, bid, None, rules, auction=auction, kitty=kitty)

    @classmethod
    def trusted(cls, **known: object) -> "View":
        """Skips the checks, for a `Deal` that has checked every play already."""
        view = object.__new__(cls)
        vars(view).update(known)
        return view

    @property
    def stage(self) -> Stage:
        if self.trump is not None:
            return "play" if self.states["cards_left"].item() else "finished"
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
        return (self.declarer + int(self.states["turn"].item())) % SEATS

    @property
    def declares(self) -> bool:
        return self.seat == self.declarer

    @property
    def trick(self) -> int:
        """The number of the trick under way, from 1."""
        return trick_of(len(self.history))

    @property
    def on_table(self) -> tuple[Turn, ...]:
        """The plays to the trick under way, the lead first."""
        return self.history[len(self.history) // SEATS * SEATS :]

    @property
    def tricks(self) -> list[PlayedTrick]:
        """The finished tricks."""
        return finished_tricks(self.history, ((self.declarer or 0) + int(self.states["turn"][0])) % SEATS)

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

    def _replayed(self) -> States:
        if self.trump is None:
            return np.frombuffer(bytes(STATE_LAYOUT.itemsize), STATE_LAYOUT)
        play = CardPlay(checked_seat(self.declarer), self.trump, self.rules)
        for index, (seat, attempted, stood) in enumerate(self.history):
            if seat != play.turn:
                raise InputError("game.out_of_turn", trick=trick_of(index), cards=str(attempted))
            play.add_seen(Play(attempted, stood))
        play.give_hands({self.seat: self.hand + played_by(self.seat, self.history)}, self.bury)
        play.check_in_hindsight()
        return play.states
