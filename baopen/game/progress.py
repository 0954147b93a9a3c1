"""A deal in progress: a game that never changes, and whose cards may be entered a few at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from types import NoneType
from typing import Any, Literal, Self

from baopen.cards import HAND_SIZE, KITTY_SIZE, SEATS, Cards
from baopen.errors import InputError, check_type
from baopen.game.auction import USER, Auction, checked_seat
from baopen.game.card_play import NO_CARDS, check_one_each
from baopen.game.game import Declaration, Game, Move
from baopen.game.record import DealRecord, Note
from baopen.game.replay import Replay, replay_note, replay_seen
from baopen.game.small_cards import fill
from baopen.game.view import View, wrong_stage
from baopen.notation import Play, parse_cards
from baopen.notation.noted_plays import read_stored
from baopen.rules import Rules, checked_rules
from baopen.store.formats import DEAL_IN_PROGRESS

Wanted = Literal["hand", "first_bidder", "call", "kitty", "declaration", "bury", "play"]
_STORED_TYPES: dict[str, tuple[type, ...]] = {
    "hands": (list,),
    "kitty": (str, NoneType),
    "first_bidder": (int, NoneType),
    "moves": (list,),
    "rules": (dict,),
}


@dataclass(frozen=True, init=False)
class DealInProgress:
    """The cards as dealt, and the moves so far: the calls, a `Declaration`, and then the plays.

    A hand or kitty that is not known is empty, and one that is still being entered is short. The user is seat
    0. Cards and moves may be given as text. A deal that the rules forbid is refused.
    """

    hands: tuple[Cards, ...]
    kitty: Cards
    first_bidder: int | None
    moves: tuple[Move, ...]
    rules: Rules

    def __init__(
        self,
        hands: Sequence[str | Cards | None] = (None,) * SEATS,
        kitty: str | Cards | None = None,
        first_bidder: int | None = None,
        moves: Iterable[Move | Cards | str] = (),
        rules: Rules | None = None,
    ) -> None:
        check_one_each(hands, "play.four_hands")
        self._game: Game
        self._is_noted: bool  # Some play has an x or a name.
        vars(self).update(
            hands=tuple(_at_most(hand, HAND_SIZE) for hand in hands),
            kitty=_at_most(kitty, KITTY_SIZE),
            first_bidder=None if first_bidder is None else checked_seat(first_bidder),
            moves=(),
            rules=checked_rules(rules),
            _is_noted=False,
        )
        sum(self.hands, self.kitty)  # refuses a third copy
        vars(self)["_game"] = Game.as_known(self.hands, self.kitty, self.first_bidder or USER, self.rules)
        self._add(list(moves))

    @property
    def auction(self) -> Auction | None:
        """The calls so far, or None until the first bidder is known."""
        return None if self.first_bidder is None else self._game.auction

    @property
    def declarer(self) -> int | None:
        return self._game.declarer

    @property
    def declaration(self) -> Declaration | None:
        after_calls = self.moves[len(self._game.auction.calls) :][:1]
        return next((move for move in after_calls if isinstance(move, Declaration)), None)

    @property
    def plays(self) -> tuple[Play, ...]:
        """With a rank for every x."""
        history = self._game.deal.history if self._game.deal else ()
        return tuple(Play(attempted, stood) for _, attempted, stood in history)

    @property
    def noted_plays(self) -> tuple[Play, ...]:
        """With the x's and names that they were entered with."""
        return self.moves[len(self._game.auction.calls) + 1 :]  # type: ignore[return-value]

    @property
    def wanted(self) -> Wanted | None:
        """What comes next, or None once the deal is over. A "bury" completes a trump named without one."""
        if self._game.deal:
            return None if self._game.finished else "play"
        if not self.hands[USER] or any(0 < len(hand) < HAND_SIZE for hand in self.hands):
            return "hand"
        if 0 < len(self.kitty) < KITTY_SIZE:  # It may be begun before the auction ends.
            return "kitty"
        if self.first_bidder is None:
            return "first_bidder"
        if self.declarer is None:
            return None if self._game.finished else "call"
        if self.hands[self.declarer] and not self.kitty:
            return "kitty"
        if self.declaration is None:
            return "declaration"
        return "bury" if self.hands[self.declarer] and self.declaration.bury is None else "play"

    @property
    def turn(self) -> int | None:
        """The seat to move; None before the first bidder is known, and once the deal is over."""
        return None if self.first_bidder is None else self._game.turn

    def after(self, *moves: Move | Cards | str) -> Self:
        """This deal with more moves."""
        if moves and self.wanted == "bury":
            return self.undo().after(*moves)
        later = object.__new__(type(self))
        vars(later).update(vars(self), _game=self._game.copy())
        vars(later).pop("replay", None)
        later._add(list(moves))
        return later

    def undo(self) -> Self:
        """This deal without its last move."""
        if not self.moves:
            raise InputError("game.no_move_to_undo")
        return self.until(-1)

    def until(self, moves: int) -> Self:
        """This deal as it stood after so many moves."""
        return replace(self, moves=self.moves[:moves])

    def turns_of(self, seat: int) -> Iterator[tuple[int, View]]:
        """Each turn that the seat has had: how many moves came before it, and what the seat knew."""
        before_play = [*self._game.auction.callers, *([self.declarer] if self.declaration else [])]
        movers = [*before_play, *(turn.seat for turn in self.view(seat).history)]
        for moves in (moves for moves, mover in enumerate(movers) if mover == seat):
            if self._game.deal and moves >= len(before_play) and not self._is_noted:
                yield moves, self._game.deal.view(seat, moves - len(before_play))
            else:
                yield moves, self.until(moves).view(seat)

    def view(self, seat: int = USER) -> View:
        """What a seat knows, if its hand is known."""
        if self._is_noted and self.replay and self.hands[checked_seat(seat)]:
            return self.replay.view(seat, len(self.replay.history))
        return self._game.view(seat)

    @cached_property
    def replay(self) -> Replay | None:
        """The deal as a checked record, once the play can begin."""
        if self.declaration is None or self.wanted not in ("play", None):
            return None
        if not self._is_noted:
            return replay_seen(self._record_as_entered, line=1)
        return replay_note(self._note, filled=fill(self._note))  # Any seat may be next.

    def won_by(self, seat: int) -> Self:
        """This deal with such ranks for its x's that this seat won the last trick, if there are any."""
        twin, filled = self.after(), fill(self._note, turn=seat)
        replay = replay_note(self._note, filled=filled)
        if replay.deal:  # No later lead will show who won, so the note gets the score.
            replay = replay_note(replace(self._note, score=replay.deal.score), filled=filled)
        vars(twin)["replay"], twin._game.deal = replay, replay.played
        return twin

    @property
    def _record_as_entered(self) -> DealRecord:
        return replace(self._game.record_of_contract(self.declaration), plays=self.noted_plays)

    @property
    def _note(self) -> Note:
        """A note's 25 cards could be those dealt or those kept, so a user who declares lists all 33."""
        record = self._record_as_entered
        hand = self.hands[USER] + (self.kitty if self.declarer == USER else NO_CARDS)
        return Note(**vars(replace(record, hands=(hand, *record.hands[1:]))))

    def record(self) -> DealRecord:
        """The deal as `baopen replay` reads it. That needs the trump, unless all four known hands passed."""
        if self.replay:
            return self.replay.record
        if not (self._game.finished and self._is_all_known):
            raise InputError("game.too_early_for_record")
        return self._game.record()

    @property
    def accounts(self) -> tuple[int, ...]:
        """What each seat has gained, which is nothing until the deal is over."""
        return self._game.accounts if self._game.finished else (0,) * SEATS

    def to_dict(self) -> dict[str, Any]:
        """The deal as JSON. With all cards known, what stands of a throw follows from the rules."""
        is_refereed = self._is_all_known and not self._is_noted
        return {
            "format": DEAL_IN_PROGRESS.name,
            "hands": [str(hand) for hand in self.hands],
            "kitty": str(self.kitty),
            "first_bidder": self.first_bidder,
            "moves": [str(m.attempted if is_refereed and isinstance(m, Play) else m) for m in self.moves],
            "rules": self.rules.changes(),
        }

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        check_stored(stored)
        dealt = stored["hands"], stored["kitty"], stored["first_bidder"]
        return cls(*dealt, stored["moves"], Rules.from_dict(stored["rules"]))

    @property
    def _is_all_known(self) -> bool:
        return sum(map(len, self.hands)) + len(self.kitty) == SEATS * HAND_SIZE + KITTY_SIZE

    def _add(self, moves: list[Any]) -> None:
        """Reads each move as the kind that is due. It changes the deal, so only a new deal calls it."""
        game, known = self._game, vars(self)
        if moves and self.first_bidder is None:
            raise InputError("game.first_bidder_needed")
        while moves and not game.deal and (game.declarer is None or isinstance(moves[0], int)):
            game.auction = game.auction.after(moves.pop(0))
            known["moves"] = game.auction.calls
        if moves and not game.deal:
            known["moves"] += (declaration := Declaration.read(moves.pop(0)),)
            if self.wanted == "play":
                game.declare(*declaration)
            elif moves or self.wanted != "bury":
                raise wrong_stage("bury")
        if not game.deal:
            return
        earlier = len(game.deal.history)
        plays = read_stored(moves, game.deal.trump, self.noted_plays)[earlier:]
        known["_is_noted"] |= any(play.has_small or play.name for play in plays)
        if not self._is_noted:
            game.deal.push(*plays)
            plays = tuple(Play(attempted, stood) for _, attempted, stood in game.deal.history[earlier:])
        known["moves"] += plays
        # A new play can change what the x's stand for, or show that a stranger's kitty is wrong.
        if (self._is_noted or (self.kitty and not self.hands[game.deal.declarer])) and self.replay:
            game.deal = self.replay.played


def check_stored(stored: Any) -> None:
    """Refuses JSON that lacks the keys and types of `DealInProgress.to_dict`."""
    check_type("stored", stored, Mapping)
    DEAL_IN_PROGRESS.check(stored.get("format"))
    for key, kinds in _STORED_TYPES.items():
        if key not in stored:
            raise InputError("record.missing_key", name=key)
        check_type(key, stored[key], *kinds)
    for hand in stored["hands"]:
        check_type("hands", hand, str, NoneType)
    for move in stored["moves"]:
        check_type("moves", move, str, int)


def _at_most(cards: str | Cards | None, size: int) -> Cards:
    read = parse_cards(cards or NO_CARDS)
    if len(read) > size:
        raise InputError("game.too_many_cards", count=len(read), most=size)
    return read
