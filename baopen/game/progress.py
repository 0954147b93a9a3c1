"""A deal in progress, as far as it is known. The coach and the page both keep their deals in this form."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from baopen.cards import HAND_SIZE, KITTY_SIZE, SEATS, Cards
from baopen.errors import InputError
from baopen.game.auction import USER, Auction, checked_seat
from baopen.game.game import Game
from baopen.game.noted_deals import replay_noted
from baopen.game.partial_records import replay_partial
from baopen.game.play import check_one_each
from baopen.game.record import NotedDeal, PartialRecord, Record
from baopen.game.replay import Replay
from baopen.game.seen_plays import seat_in_prose
from baopen.game.small_cards import fill
from baopen.game.view import View, wrong_stage
from baopen.notation import Call, Play, parse_bury, parse_cards, parse_suit
from baopen.notation.noted_cards import NotedCards
from baopen.notation.noted_plays import NotedPlay, read_stored
from baopen.quoting import quoted
from baopen.rules import Rules, checked_rules
from baopen.settlement import account_of

FORMAT = "baopen-deal-in-progress/1"


class Declaration(NamedTuple):
    """The trump, and the bury if it is known."""

    trump: str
    bury: Cards | None = None

    def __str__(self) -> str:
        return f"{self.trump} {self.bury}" if self.bury else self.trump


Move: TypeAlias = Call | Declaration | Play | NotedPlay
Wanted = Literal["hand", "first_bidder", "call", "kitty", "declaration", "bury", "play"]


@dataclass(frozen=True, init=False)
class DealInProgress:
    """The cards as dealt, and the moves so far: the calls, a `Declaration`, and then the plays.

    A hand or kitty that is not known is empty, and one that is still being entered is short. The user is seat
    0. Cards and moves may be given as text. A deal that the rules forbid is refused, and none ever changes.
    A play with an x or a name stays a `NotedPlay`, and each deal works out its own filling.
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
        known = vars(self)
        known["hands"] = tuple(_at_most(hand, HAND_SIZE) for hand in hands)
        known["kitty"] = _at_most(kitty, KITTY_SIZE)
        sum(self.hands, self.kitty)  # refuses a third copy
        known["first_bidder"] = None if first_bidder is None else checked_seat(first_bidder)
        known["rules"] = checked_rules(rules)
        known["moves"] = self._read(list(moves))
        known["moves"] = self._refereed()

    @cached_property
    def auction(self) -> Auction | None:
        """The calls so far, or None until the first bidder is known."""
        calls = tuple(move for move in self.moves if not isinstance(move, tuple))
        return None if self.first_bidder is None else Auction(calls, self.first_bidder)

    @property
    def declarer(self) -> int | None:
        return self.auction.declarer if self.auction else None

    @property
    def declaration(self) -> Declaration | None:
        return next((move for move in self.moves if isinstance(move, Declaration)), None)

    @property
    def plays(self) -> tuple[Play, ...]:
        """With a rank for every x."""
        if self._is_noted and self.replay:
            return tuple(Play(attempted, stood) for _, attempted, stood in self.replay.history)
        return tuple(move for move in self.moves if isinstance(move, Play))

    @property
    def noted_plays(self) -> tuple[NotedPlay, ...]:
        plays = (move for move in self.moves if isinstance(move, Play | NotedPlay))
        return tuple(NotedPlay.of(play) if isinstance(play, Play) else play for play in plays)

    @property
    def wanted(self) -> Wanted | None:
        """What comes next, or None once the deal is over. A "bury" completes a trump named without one."""
        if not self.hands[USER] or any(0 < len(hand) < HAND_SIZE for hand in self.hands):
            return "hand"
        if self.auction is None:
            return "first_bidder"
        if self.declarer is None:
            return None if self.auction.finished else "call"
        if self.hands[self.declarer] and len(self.kitty) < KITTY_SIZE:
            return "kitty"
        if self.declaration is None:
            return "declaration"
        if self.hands[self.declarer] and self.declaration.bury is None:
            return "bury"
        return "play" if sum(len(play.stood) for play in self.noted_plays) < SEATS * HAND_SIZE else None

    @property
    def turn(self) -> int | None:
        """The seat to move; None before the first bidder is known, and once the deal is over."""
        if self.wanted == "play":
            return self.view().turn
        if self.auction is None or self.wanted is None:
            return None
        return self.declarer if self.auction.finished else self.auction.turn

    def after(self, *moves: Move | Cards | str) -> Self:
        """This deal with more moves."""
        return self._with(self.moves[: -1 if self.wanted == "bury" and moves else None] + moves)

    def undo(self) -> Self:
        """This deal without its last move."""
        if not self.moves:
            raise InputError("game.no_move_to_undo")
        return self.until(-1)

    def until(self, moves: int) -> Self:
        """This deal as it stood after so many moves."""
        return self._with(self.moves[:moves])

    def turns_of(self, seat: int) -> Iterator[tuple[int, View]]:
        """Each turn that the seat has had: how many moves came before it, and what the seat knew."""
        movers = [
            *(self.auction.callers if self.auction else ()),
            *([self.declarer] if self.declaration else []),
        ]
        movers += [turn.seat for turn in self.view(seat).history]
        return ((moves, self.until(moves).view(seat)) for moves, mover in enumerate(movers) if mover == seat)

    def view(self, seat: int = USER) -> View:
        """What a seat knows, if its hand is known."""
        seat = checked_seat(seat)
        if self._game:
            return self._game.view(seat)
        if not self.hands[seat]:
            raise InputError("position.hand_unknown", seat=seat_in_prose(seat))
        if self.replay:
            return self.replay.view(seat, len(self.plays))
        return View.before_play(seat, self.hands[seat], self.kitty, self.auction or Auction(), self.rules)

    @cached_property
    def replay(self) -> Replay | None:
        """The deal as a checked record, once the play can begin."""
        auction, declaration = self.auction, self.declaration
        if not (auction and auction.high and declaration and self.wanted in ("play", None)):
            return None
        dealt = (
            tuple(hand or None for hand in self.hands),
            self.kitty or None,
            self.first_bidder,
            auction.calls,
        )
        contract = checked_seat(self.declarer), auction.high, *declaration
        if not self._is_noted:
            return replay_partial(PartialRecord(self.rules, *dealt, *contract, self.plays), line=1)
        # All 33 cards of a user who declares cannot be taken for those that were kept.
        hands = self.hands[USER] + (self.kitty if self.declarer == USER else Cards()), *self.hands[1:]
        *noted, kitty, bury = (
            NotedCards(pile) if pile else None for pile in (*hands, self.kitty, declaration.bury)
        )
        noted_deal = self.rules, tuple(noted), kitty, *dealt[2:], *contract[:3], bury
        note = NotedDeal(*noted_deal, self.noted_plays)
        return replay_noted(note, filling=fill(note))  # Any seat may be next.

    def record(self) -> Record:
        """The deal as `baopen replay` reads it. That needs the trump, unless all four known hands passed."""
        if self._game and self._game.finished:
            return self._game.record()
        if self.replay is None:
            raise InputError("game.too_early_for_record")
        return self.replay.record

    @property
    def accounts(self) -> tuple[int, ...]:
        """What each seat has gained, which is nothing until the deal is over."""
        score = 0 if self.wanted or self.declarer is None else self.record().score or 0
        return tuple(account_of(score, seat == self.declarer) for seat in range(SEATS))

    def to_dict(self) -> dict[str, Any]:
        """The deal as JSON. With all cards known, what stands of a throw follows from the rules."""
        return {
            "format": FORMAT,
            "hands": [str(hand) for hand in self.hands],
            "kitty": str(self.kitty),
            "first_bidder": self.first_bidder,
            "moves": [str(m.attempted if self._game and isinstance(m, Play) else m) for m in self.moves],
            "rules": self.rules.changes(),
        }

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        if stored.get("format") != FORMAT:
            raise InputError("files.unknown_format", found=quoted(stored.get("format")), known=FORMAT)
        for key in {"hands", "kitty", "first_bidder", "moves", "rules"} - stored.keys():
            raise InputError("record.missing_key", name=key)
        dealt = stored["hands"], stored["kitty"], stored["first_bidder"]
        return cls(*dealt, stored["moves"], Rules.from_dict(stored["rules"]))

    def _with(self, moves: Iterable[Move | Cards | str]) -> Self:
        return type(self)(self.hands, self.kitty, self.first_bidder, moves, self.rules)

    def _read(self, moves: list[Any]) -> tuple[Move, ...]:
        """Each move is read as the kind that is due."""
        if moves and self.first_bidder is None:
            raise InputError("game.first_bidder_needed")
        auction = Auction(first_bidder=self.first_bidder or USER)
        while moves and (auction.declarer is None or isinstance(moves[0], int)):
            auction = auction.after(moves.pop(0))
        if not moves:
            return auction.calls
        trump, _, bury = str(moves[0]).strip().partition(" ")
        declaration = Declaration(parse_suit(trump), parse_bury(bury) if bury else None)
        plays = (
            play if play.has_small or play.name else Play(play.attempted.known, play.stood.known)
            for play in read_stored(moves[1:], declaration.trump)
        )
        return *auction.calls, declaration, *plays

    @property
    def _is_noted(self) -> bool:
        return any(isinstance(move, NotedPlay) for move in self.moves)

    def _refereed(self) -> tuple[Move, ...]:
        """The moves, once they are known to be legal, with what stood of each throw."""
        if self._game and self._game.deal:
            made = [Play(attempted, stood) for _, attempted, stood in self._game.deal.history]
            for given, play in zip(self.plays, made, strict=True):
                if given.stood not in (play.attempted, play.stood):
                    raise InputError(
                        "game.other_part_stands", cards=str(play.attempted), lead=str(play.stood)
                    )
            return *self.moves[: len(self.moves) - len(made)], *made
        if self.declaration and not self.replay and (self.noted_plays or self.wanted != "bury"):
            raise wrong_stage("bury")
        return self.moves

    @cached_property
    def _game(self) -> Game | None:
        """The referee of a deal whose cards are all known."""
        if self.auction is None or sum(map(len, (*self.hands, self.kitty))) < SEATS * HAND_SIZE + KITTY_SIZE:
            return None
        if self._is_noted:
            return None
        game = Game(rules=self.rules, first_bidder=self.first_bidder, hands=self.hands, kitty=self.kitty)
        game.auction = self.auction
        if (declaration := self.declaration) and declaration.bury:
            game.declare(declaration.trump, declaration.bury)
        for play in self.plays:
            game.play(play.attempted)
        return game


def _at_most(cards: str | Cards | None, size: int) -> Cards:
    read = parse_cards(cards or Cards())
    if len(read) > size:
        raise InputError("game.too_many_cards", count=len(read), most=size)
    return read
