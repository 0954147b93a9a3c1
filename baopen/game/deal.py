"""One deal, from the bury to the score."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from baopen.cards import HAND_SIZE, SEATS, SUITS, Cards
from baopen.engine.referee import final_outcome, price
from baopen.engine.scoring import (
    ALL_POINTS,
    ALL_TRUMP_POINTS_BONUS,
    HALF_SLAM_SCORE,
    NO_POINTS_SCORE,
    NO_TRUMP_POINTS_PENALTY,
    SLAM_SCORE,
    Outcome,
)
from baopen.engine.table import TABLE_LAYOUT, options_of
from baopen.errors import IllegalPlay, InputError
from baopen.game.auction import Auction, auction_won_by, checked_seat, declared_bid
from baopen.game.play import CardPlay, PlayedTrick, Turn, check_one_each
from baopen.game.view import View
from baopen.messages import message
from baopen.notation import parse_bid, parse_bury, parse_cards, parse_exactly, parse_kitty, parse_suit
from baopen.quoting import quoted
from baopen.rules import Rules, ScoreCase, checked_rules
from baopen.settlement import score_at


class Settlement(NamedTuple):
    case: ScoreCase
    points: int
    score: int


def settle(outcome: Outcome, bid: int, rules: Rules | None = None) -> Settlement:
    """Applies the first row of the score table that fits."""
    case, points, base, bid_factor = price(outcome, options_of(rules))
    return Settlement(ScoreCase(case), points, score_at(base, bid_factor, bid))


def check_score(score: int, bid: int, rules: Rules) -> int:
    """Refuses a score that no row of the table gives at this bid."""
    special = score + bid * rules.special_scores_subtract_bid in (
        SLAM_SCORE,
        HALF_SLAM_SCORE,
        NO_POINTS_SCORE,
    )
    ordinary = -NO_TRUMP_POINTS_PENALTY < score + bid <= ALL_POINTS + ALL_TRUMP_POINTS_BONUS
    if score % 5 or not (special or ordinary):
        raise InputError("notes.no_such_score", score=score, bid=bid)
    return score


def read_dealt(hands: Sequence[str | Cards], kitty: str | Cards) -> tuple[tuple[Cards, ...], Cards]:
    """Four hands and a kitty that make up the two decks."""
    check_one_each(hands, "play.four_hands")
    held = [parse_exactly(hand, HAND_SIZE, message("play.hand_of", seat=s)) for s, hand in enumerate(hands)]
    rest = parse_kitty(kitty)
    sum(held, rest)  # refuses a third copy
    return tuple(held), rest


class Deal:
    """`hands` are the four hands as dealt; the declarer takes the `kitty`, puts down the `bury` and leads.

    The `auction`, if given, is the one that the declarer won; its closing passes may be left out.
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
        self.declarer = int(declarer)
        self.auction = None if auction is None else auction_won_by(self.declarer, auction)
        self.bid = declared_bid(self.auction, parse_bid(bid))
        self.trump = parse_suit(trump)
        self.bury = parse_bury(bury)
        self.rules = checked_rules(rules)
        held = list(dealt)
        cards = held[self.declarer] + self.kitty
        if not self.bury <= cards:
            raise InputError("play.bury_not_held", missing=str(self.bury - cards))
        held[self.declarer] = cards - self.bury
        self._play = CardPlay(held, self.declarer, self.trump, self.rules)
        self._cards_left = SEATS * HAND_SIZE

    @property
    def turn(self) -> int:
        """The seat to play; once finished, the winner of the last trick."""
        return self._play.turn

    @property
    def finished(self) -> bool:
        return self._cards_left == 0

    @property
    def hands(self) -> tuple[Cards, ...]:
        """What each seat holds now."""
        return tuple(self._play.hand(seat) for seat in range(SEATS))

    @property
    def tricks(self) -> list[PlayedTrick]:
        return self._play.tricks

    @property
    def history(self) -> tuple[Turn, ...]:
        return tuple(self._play.history)

    def view(self, seat: int | None = None) -> View:
        """What a seat knows; by default the seat to play."""
        seat = self.turn if seat is None else checked_seat(seat)
        bury, kitty = (self.bury, self.kitty) if seat == self.declarer else (Cards(), Cards())
        # A read-only copy, and much faster than numpy's, which goes field by field.
        tables = np.frombuffer(self._play.tables.tobytes(), TABLE_LAYOUT)
        return View.trusted(
            seat=seat,
            hand=self._play.hand(seat),
            bury=bury,
            declarer=self.declarer,
            bid=self.bid,
            trump=self.trump,
            rules=self.rules,
            history=self.history,
            tables=tables,
            auction=self.auction,
            kitty=kitty,
        )

    def play(self, cards: str | Cards) -> Cards:
        """Plays for the seat whose turn it is, and returns what stood. An `IllegalPlay` changes nothing."""
        if self.finished:
            raise IllegalPlay("play.finished", self.turn)
        stood = self._play.play(parse_cards(cards))
        self._cards_left -= len(stood)
        return stood

    @property
    def outcome(self) -> Outcome:
        if not self.finished:
            raise InputError("play.unfinished")
        return final_outcome(self._play.tables, SUITS.index(self.trump), *self.bury.planes)

    @property
    def score(self) -> int:
        """The declarer's score, once the deal is finished."""
        return settle(self.outcome, self.bid, self.rules).score
