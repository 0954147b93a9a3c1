"""A game, one move at a time: the calls, the trump and bury, the plays, and then the score.

>>> game = Game(seed=7, first_bidder=0)
>>> game.push(85, "pass", "pass")
>>> game.pop(), game.turn
('pass', 2)
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, Self, TypeAlias

from baopen.cards import HAND_SIZE, KITTY_SIZE, SEATS, SUITS, Cards
from baopen.engine.dealing import DEFAULT_SEED, deal_cards, deal_keys, uniforms
from baopen.engine.referee import final_outcome, price
from baopen.engine.scoring import Outcome
from baopen.engine.state import options_of
from baopen.errors import InputError
from baopen.game.auction import Auction, auction_won_by, checked_seat, declared_bid, seat_in_prose
from baopen.game.card_play import NO_CARDS, CardPlay, check_one_each, played_by
from baopen.game.record import DealRecord
from baopen.game.view import Stage, View, wrong_stage
from baopen.limits import MAX_SEED
from baopen.messages import message
from baopen.notation import Call, Play, parse_bid, parse_bury, parse_count, parse_exactly, parse_suit
from baopen.notation.plays import parse_play
from baopen.quoting import quoted
from baopen.rules import Rules, ScoreCase, account_of, checked_rules, score_at

STREAM = "games"


class Settlement(NamedTuple):
    case: ScoreCase
    points: int
    score: int


def settle(outcome: Outcome, bid: int, rules: Rules | None = None) -> Settlement:
    """Applies the first row of the score table that fits."""
    case, points, base, bid_factor = price(outcome, options_of(rules))
    return Settlement(ScoreCase(case), points, score_at(base, bid_factor, bid))


class Declaration(NamedTuple):
    """The trump, and the bury if it is known."""

    trump: str
    bury: Cards | None = None

    @classmethod
    def read(cls, move: object) -> Self:
        trump, _, bury = str(move).strip().partition(" ")
        return cls(parse_suit(trump), parse_bury(bury) if bury else None)

    def __str__(self) -> str:
        return f"{self.trump} {self.bury}" if self.bury else self.trump


Move: TypeAlias = Call | Declaration | Play


class Deal(CardPlay):
    """The play of the cards for a bid. The declarer takes the `kitty`, puts down the `bury` and leads.

    `hands` are the four hands as dealt. The `auction`, if given, is the one that the declarer won, and its
    closing passes may be left out.
    """

    def __init__(
        self,
        hands: Sequence[str | Cards],
        kitty: str | Cards,
        declarer: int,
        bid: int,
        trump: str,
        bury: str | Cards,
        rules: Rules | None = None,
        auction: Auction | str | Iterable[str | int] | None = None,
    ) -> None:
        if declarer not in range(SEATS):
            raise InputError("play.no_such_seat", seat=quoted(declarer))
        dealt, self.kitty = read_dealt(hands, kitty)
        self.auction = None if auction is None else auction_won_by(int(declarer), auction)
        self.bid = declared_bid(self.auction, parse_bid(bid))
        super().__init__(int(declarer), parse_suit(trump), checked_rules(rules))
        self.bury = parse_bury(bury)
        self.deal_out(dealt)

    @classmethod
    def of_contract(cls, record: DealRecord) -> Self:
        """The deal before its first play, with no hand known yet. An unknown kitty or bury is empty."""
        deal = cls.__new__(cls)
        CardPlay.__init__(deal, checked_seat(record.declarer), str(record.trump), record.rules)
        deal.auction, deal.bid = record.bidding, declared_bid(None, record.bid)
        deal.kitty, deal.bury = record.kitty or NO_CARDS, record.bury or NO_CARDS
        return deal

    def deal_out(self, dealt: Sequence[Cards | None]) -> None:
        """Sets those hands that are known, from the cards as they were dealt."""
        hands = {seat: hand for seat, hand in enumerate(dealt) if hand}
        if self.declarer in hands:
            hands[self.declarer] = after_burying(hands[self.declarer] + self.kitty, self.bury)
        self.give_hands(hands, self.bury)

    def view(self, seat: int | None = None, plays: int | None = None) -> View:
        """What a seat knows, by default the seat to play; or what it knew after so many `plays`."""
        seat = self.turn if seat is None else checked_seat(seat)
        if seat not in self.given:
            raise hand_unknown(seat)
        history, declares = self.history[:plays], seat == self.declarer
        later = self.history[len(history) :]
        return View.trusted(
            seat=seat,
            hand=self.hands[seat] + played_by(seat, later) if later else self.hands[seat],
            bury=self.bury if declares else NO_CARDS,
            declarer=self.declarer,
            bid=self.bid,
            trump=self.trump,
            rules=self.rules,
            history=history,
            states=self.state_before(len(history)),
            auction=self.auction,
            kitty=self.kitty if declares else NO_CARDS,
        )

    def seen_from(self, seat: int) -> Self:
        """A deal whose hands are all known, with this seat as seat 0. The bury stands in for the kitty."""
        hands, declarer = self.begun[seat:] + self.begun[:seat], (self.declarer - seat) % SEATS
        start = type(self)(hands, self.buried, declarer, self.bid, self.trump, self.buried, self.rules)
        return start.after(*(turn.attempted for turn in self.history))

    @property
    def buried(self) -> Cards:
        """The bury. If it was not given, it is whatever no hand or play has shown."""
        return self.bury or self.unplaced

    @property
    def outcome(self) -> Outcome:
        if not self.finished:
            raise InputError("play.unfinished")
        return final_outcome(self.states, SUITS.index(self.trump), *self.buried.planes)

    @property
    def settlement(self) -> Settlement:
        return settle(self.outcome, self.bid, self.rules)

    @property
    def score(self) -> int:
        """The declarer's score, once the deal is finished."""
        return self.settlement.score


def read_dealt(hands: Sequence[str | Cards], kitty: str | Cards) -> tuple[tuple[Cards, ...], Cards]:
    """Four hands and a kitty that make up the two decks."""
    check_one_each(hands, "play.four_hands")
    held = [parse_exactly(hand, HAND_SIZE, message("play.hand_of", seat=s)) for s, hand in enumerate(hands)]
    rest = parse_exactly(kitty, KITTY_SIZE, message("play.the_kitty"))
    sum(held, rest)  # refuses a third copy
    return tuple(held), rest


def after_burying(cards: Cards, bury: Cards) -> Cards:
    if not bury <= cards:
        raise InputError("play.bury_not_held", missing=str(bury - cards))
    return cards - bury


def hand_unknown(seat: int) -> InputError:
    return InputError("position.hand_unknown", seat=seat_in_prose(seat))


def opening_seat(seed: int) -> int:
    """The first bidder of a seed's first deal."""
    return int(uniforms(deal_keys(seed, STREAM, 0, 1), "first bidder", 1).item() * SEATS)


class Game:
    """One deal from the shuffle to the score. A move that is refused changes nothing.

    The cards are those of the first deal of `simulate` with this `seed`, unless the `hands` and `kitty` are
    given.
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
    def as_known(cls, dealt: tuple[Cards, ...], kitty: Cards, first_bidder: int, rules: Rules) -> Self:
        """A game in which any hand, or the kitty, may be unknown. Those are empty."""
        game = cls.__new__(cls)
        game.seed, game.number, game.rules, game.deal = DEFAULT_SEED, 0, rules, None
        game.dealt, game.kitty, game.auction = dealt, kitty, Auction(first_bidder=first_bidder)
        return game

    @classmethod
    def from_record(cls, record: DealRecord, moves: int | None = None) -> Self:
        """The recorded deal after its first `moves` moves, or all. Trump and bury are one move."""
        hands = [hand or NO_CARDS for hand in record.hands]
        game = cls(rules=record.rules, first_bidder=record.first_bidder, hands=hands, kitty=record.kitty)
        declared = [Declaration(record.trump, record.bury)] if record.trump else []
        end = None if moves is None else parse_count(moves)
        game.push(*(*(record.auction or ()), *declared, *record.plays)[:end])
        return game

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), deal=self.deal and self.deal.copy())
        return twin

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
        if self.deal:
            return None if self.deal.finished else self.deal.turn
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
        if not self.dealt[seat]:
            raise hand_unknown(seat)
        return View.before_play(seat, self.dealt[seat], self.kitty, self.auction, self.rules)

    def call(self, call: str | int) -> None:
        """Bids or passes for the seat whose turn it is."""
        if self.stage != "call":
            raise wrong_stage(self.stage)
        self.auction = self.auction.after(call)

    def declare(self, trump: str, bury: str | Cards | None) -> None:
        """Names the trump and buries 8 cards. Only a declarer whose hand is unknown may have no `bury`."""
        if self.deal or self.declarer is None:
            raise wrong_stage(self.stage)
        trump = parse_suit(trump)
        buried = parse_bury(bury or "") if bury or self.dealt[self.declarer] else None
        deal = Deal.of_contract(self.record_of_contract(Declaration(trump, buried)))
        deal.deal_out(self.dealt)
        self.deal = deal

    def play(self, cards: str | Cards) -> Cards:
        """Plays for the seat whose turn it is, and returns what stood."""
        if self.deal is None:
            raise wrong_stage(self.stage)
        return self.deal.play(cards)

    def push(self, *moves: Move | Cards | str) -> None:
        """Makes moves of any kind, each read as the kind that is due. Trump and bury are one: "H C8 C5 …"."""
        for move in moves:
            if self.deal:
                self.deal.push(move if isinstance(move, Play) else parse_play(str(move)))
            elif self.stage == "bury":
                self.declare(*Declaration.read(move))
            else:
                self.call(move if isinstance(move, int) else str(move))

    def pop(self) -> Move:
        """Takes back the last move, and returns it."""
        deal, calls = self.deal, self.auction.calls
        if deal and deal.history:
            return Play(*deal.pop()[1:])
        if deal:
            self.deal = None
            return Declaration(deal.trump, deal.bury or None)
        if not calls:
            raise InputError("game.no_move_to_undo")
        self.auction = Auction(calls[:-1], self.auction.first_bidder)
        return calls[-1]

    @property
    def score(self) -> int:
        """The declarer's score, once the game is finished; 0 if all four passed."""
        if not self.finished:
            raise InputError("play.unfinished")
        return self.deal.score if self.deal else 0

    @property
    def accounts(self) -> tuple[int, ...]:
        """What each seat gains by the finished game."""
        score = self.score
        return tuple(account_of(score, seat == self.declarer) for seat in range(SEATS))

    def record(self) -> DealRecord:
        """The game as `baopen replay` reads it. That needs the trump, unless all four passed."""
        if (deal := self.deal) is None:
            if not self.finished:
                raise InputError("play.unfinished")
            return self.record_of_contract(None)
        is_whole = deal.finished and all(self.dealt)
        return replace(
            self.record_of_contract(Declaration(deal.trump, deal.bury or None)),
            plays=tuple(tried if is_whole else Play(tried, stood) for _, tried, stood in deal.history),
            score=deal.score if deal.finished else None,
        )

    def record_of_contract(self, declaration: Declaration | None) -> DealRecord:
        """The record of the finished auction, and of the `declaration` that follows it."""
        return DealRecord(
            rules=self.rules,
            hands=tuple(hand or None for hand in self.dealt),
            kitty=self.kitty or None,
            first_bidder=self.auction.first_bidder,
            auction=self.auction.calls,
            declarer=self.declarer,
            bid=self.auction.high,
            trump=declaration and declaration.trump,
            bury=declaration and declaration.bury,
        )

    def next(self) -> Self:
        """The seed's next deal, opened by the seat that this finished one makes first bidder."""
        first_bidder = self.auction.next_first_bidder(self.score)
        return type(self)(self.seed, self.rules, first_bidder=first_bidder, number=self.number + 1)
