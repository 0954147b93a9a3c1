"""A whole deal, from the shuffle to the score."""

from collections.abc import Sequence
from typing import Self

from baopen.cards import SEATS, Cards
from baopen.engine.dealing import DEFAULT_SEED, deal_cards, deal_keys, uniforms
from baopen.errors import InputError
from baopen.game.auction import Auction, checked_seat
from baopen.game.deal import Deal, read_dealt
from baopen.game.record import DealRecord
from baopen.game.view import Stage, View, wrong_stage
from baopen.limits import MAX_SEED
from baopen.notation import parse_count
from baopen.rules import Rules, checked_rules
from baopen.settlement import account_of

STREAM = "games"


def opening_seat(seed: int) -> int:
    """The first bidder of a seed's first deal."""
    return int(uniforms(deal_keys(seed, STREAM, 0, 1), "first bidder", 1).item() * SEATS)


class Game:
    """One deal, a move at a time: the calls, then the trump and bury, then the plays.

    The cards are those of the first deal of `simulate` with this `seed`, unless the `hands` and `kitty` are
    given. A move that is refused changes nothing.
    """

    def __init__(
        self,
        seed: int = DEFAULT_SEED,
        rules: Rules | None = None,
        *,
        first_bidder: int | None = None,
        hands: Sequence[str | Cards] | None = None,
        kitty: str | Cards | None = None,
        number: int = 0,
    ) -> None:
        self.seed = parse_count(seed, highest=MAX_SEED)
        self.number = parse_count(number, highest=MAX_SEED - 1)  # of deals before this one
        self.rules = checked_rules(rules)
        if hands is None and kitty is None:
            piles = deal_cards(deal_keys(self.seed, STREAM, self.number, 1))[0]
            *hands, kitty = map(Cards.from_planes, piles)
        if hands is None or kitty is None:
            raise InputError("game.hands_and_kitty")
        self.dealt, self.kitty = read_dealt(hands, kitty)
        self.auction = Auction(first_bidder=opening_seat(self.seed) if first_bidder is None else first_bidder)
        self.deal: Deal | None = None  # the play of the cards, once the declarer has buried

    @classmethod
    def from_record(cls, record: DealRecord, moves: int | None = None) -> Self:
        """The recorded deal after its first `moves` moves, or all. Trump and bury are one move."""
        game = cls(
            rules=record.rules, first_bidder=record.first_bidder, hands=record.hands, kitty=record.kitty
        )
        end = None if moves is None else parse_count(moves)
        for call in record.auction[:end]:
            game.call(call)
        left = len(record.plays) + 1 if end is None else end - len(record.auction)
        if left > 0 and record.trump is not None and record.bury is not None:
            game.declare(record.trump, record.bury)
            for play in record.plays[: left - 1]:
                game.play(play)
        return game

    @property
    def stage(self) -> Stage:
        """What the next move is: "call", "bury" or "play"; or else "finished"."""
        if self.deal:
            return "finished" if self.deal.finished else "play"
        if not self.auction.finished:
            return "call"
        return "finished" if self.declarer is None else "bury"

    @property
    def finished(self) -> bool:
        return self.stage == "finished"

    @property
    def declarer(self) -> int | None:
        return self.auction.declarer

    @property
    def turn(self) -> int | None:
        """The seat to move; None once finished."""
        if self.finished:
            return None
        if self.deal:
            return self.deal.turn
        return self.declarer if self.auction.finished else self.auction.turn

    @property
    def hands(self) -> tuple[Cards, ...]:
        """What each seat holds now. A declarer who has yet to bury holds the kitty too."""
        if self.deal:
            return self.deal.hands
        return tuple(
            hand + self.kitty if seat == self.declarer else hand for seat, hand in enumerate(self.dealt)
        )

    def view(self, seat: int | None = None) -> View:
        """What a seat knows; by default the seat to move, or seat 0 once there is none."""
        seat = (self.turn or 0) if seat is None else checked_seat(seat)
        if self.deal:
            return self.deal.view(seat)
        return View.before_play(seat, self.dealt[seat], self.kitty, self.auction, self.rules)

    def call(self, call: str | int) -> None:
        """Bids or passes for the seat whose turn it is."""
        if self.stage != "call":
            raise wrong_stage(self.stage)
        self.auction = self.auction.after(call)

    def declare(self, trump: str, bury: str | Cards) -> None:
        """Names the trump and buries 8 cards for the declarer."""
        if self.deal or self.declarer is None or self.auction.high is None:
            raise wrong_stage(self.stage)
        self.deal = Deal(
            self.dealt, self.kitty, self.declarer, self.auction.high, trump, bury, self.rules, self.auction
        )

    def play(self, cards: str | Cards) -> Cards:
        """Plays for the seat whose turn it is, and returns what stood."""
        if self.deal is None:
            raise wrong_stage(self.stage)
        return self.deal.play(cards)

    @property
    def score(self) -> int:
        """The declarer's score, once the game is finished; 0 if all four passed."""
        if not self.finished:
            raise InputError("play.unfinished")
        return self.deal.score if self.deal else 0

    @property
    def accounts(self) -> tuple[int, ...]:
        """What each seat gains by the finished game."""
        return tuple(account_of(self.score, seat == self.declarer) for seat in range(SEATS))

    def record(self) -> DealRecord:
        """The finished game, as `baopen replay` reads it."""
        score, deal = self.score, self.deal
        dealt = self.rules, self.dealt, self.kitty, self.auction.first_bidder, self.auction.calls
        if deal is None:
            return DealRecord(*dealt)
        plays = tuple(turn.attempted for turn in deal.history)
        return DealRecord(*dealt, deal.declarer, deal.bid, deal.trump, deal.bury, plays, score)

    def next(self) -> Self:
        """The seed's next deal, opened by the seat that this finished one makes first bidder."""
        first_bidder = self.auction.next_first_bidder(self.score)
        return type(self)(self.seed, self.rules, first_bidder=first_bidder, number=self.number + 1)
