"""What a coach knows: a deal as far as the user has entered it, and a quiz's hands and marks."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

from baopen.advice.results import BidAdvice, BuryAdvice
from baopen.cards import HAND_SIZE, KITTY_SIZE, SEATS, Cards
from baopen.engine.dealing import KITTY, deal_cards, deal_keys
from baopen.errors import InputError
from baopen.game.auction import RELATIVE_SEATS, USER, Auction, auction_for_bid, seat_name
from baopen.messages import LANGUAGES
from baopen.notation import PASS, Call, check_first_caller, parse_calls, parse_cards
from baopen.notation.typed import fold
from baopen.players.player import Player
from baopen.quoting import quoted
from baopen.simulation.intervals import Estimate

Entry = Literal["hand", "opening", "call", "kitty"]

SEAT_OF_WORD = {
    word: seat
    for seat in range(SEATS)
    for word in (str(seat + 1), RELATIVE_SEATS[seat], *(seat_name(seat).render(lang) for lang in LANGUAGES))
}


@dataclass(frozen=True)
class Entered:
    """What the user has told of one deal. Each entry makes a new one, so that any number can be undone."""

    hand: Cards = field(default_factory=Cards)
    auction: Auction | None = None
    kitty: Cards = field(default_factory=Cards)

    @property
    def wanted(self) -> Entry | None:
        """The next entry; None once the user has all 33 cards, or is not the declarer."""
        if len(self.hand) < HAND_SIZE:
            return "hand"
        if self.auction is None:
            return "opening"
        if not self.auction.finished:
            return "call"
        return "kitty" if self.auction.declarer == USER and len(self.kitty) < KITTY_SIZE else None

    def with_hand(self, line: str) -> Self:
        return replace(self, hand=self._more(self.hand, line, HAND_SIZE))

    def with_kitty(self, line: str) -> Self:
        return replace(self, kitty=self._more(self.kitty, line, KITTY_SIZE))

    def with_opening(self, line: str) -> Self:
        """The seat that calls first, or else the calls that came before the user's first turn."""
        if (seat := SEAT_OF_WORD.get(fold(line) or "me")) is not None:
            return replace(self, auction=Auction(first_bidder=seat))
        try:
            return replace(self, auction=auction_for_bid(line))
        except InputError:
            raise InputError("coach.not_a_seat", found=quoted(line)) from None

    def with_calls(self, line: str, default: Call | None = None) -> Self:
        calls = parse_calls(line) or ([default] if default else [])
        if not calls:
            raise InputError("coach.call_wanted")
        auction = self.auction or Auction()
        check_first_caller(line, auction.turn or USER)
        for call in calls:
            auction = auction.after(call)
        return replace(self, auction=auction)

    def _more(self, so_far: Cards, line: str, size: int) -> Cards:
        added = parse_cards(line)
        if not added:
            raise InputError("coach.cards_wanted", count=size - len(so_far))
        if len(so_far) + len(added) > size:
            raise InputError("coach.too_many", added=len(added), room=size - len(so_far))
        Cards.of([*self.kitty, *added, *self.hand])  # Refuses a third copy.
        return so_far + added


def quiz_hand(player: Player, seed: int, number: int) -> tuple[Cards, Cards]:
    """A hand and its kitty: the best of a deal and the second best by turns, as most others simply pass."""
    dealt = deal_cards(deal_keys(seed, "quiz", number, 1))[0]
    strongest_first = player.worth(dealt[:SEATS]).argsort()[::-1]
    return Cards.from_planes(dealt[strongest_first[(number - 1) % 2]]), Cards.from_planes(dealt[KITTY])


class Mark(NamedTuple):
    """What an answer in a quiz costs against the advice."""

    kind: Literal["ceiling", "bury"]
    cost: Estimate
    best: bool
    tied: bool


def mark_ceiling(advice: BidAdvice, call: Call) -> Mark:
    ceiling = None if call == PASS else call
    return Mark(
        "ceiling", advice.cost_of(ceiling), ceiling == advice.ceiling, ceiling in advice.tied_ceilings
    )


def mark_bury(advice: BuryAdvice) -> Mark:
    """The answer is the one bury that was tried."""
    (yours,), best = advice.tried, advice.best
    return Mark("bury", yours.behind, (yours.trump, yours.bury) == (best.trump, best.bury), yours.tied)
