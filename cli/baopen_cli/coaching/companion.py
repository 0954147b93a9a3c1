"""Following a real deal: the hand, each call as it comes, and then the kitty."""

from dataclasses import dataclass, field
from functools import partial

import baopen
from baopen.cards import HAND_SIZE, KITTY_SIZE, SEATS, Cards
from baopen.errors import InputError
from baopen.game.auction import RELATIVE_SEATS, USER, Auction, auction_for_bid, call_name, seat_name
from baopen.messages import LANGUAGES
from baopen.notation import Call, card_warnings, parse_calls, parse_cards
from baopen.notation.typed import fold
from baopen.quoting import quoted
from baopen_cli.coaching.advising import advise
from baopen_cli.coaching.prompting import Undo, ask
from baopen_cli.language import say
from baopen_cli.screen import out, warn
from baopen_cli.simulator import Simulator
from baopen_cli.views.cards import show_cards
from baopen_cli.views.summary import show_result

SEAT_OF_WORD = {
    word: seat
    for seat in range(SEATS)
    for word in (str(seat + 1), RELATIVE_SEATS[seat], *(seat_name(seat).render(lang) for lang in LANGUAGES))
}


@dataclass(frozen=True)
class Entered:
    """What the user has typed of one deal."""

    hand: Cards = field(default_factory=Cards)
    auction: Auction | None = None
    kitty: Cards = field(default_factory=Cards)


class Companion:
    def __init__(self, simulator: Simulator) -> None:
        self.simulator = simulator

    def run(self) -> None:
        """Deal after deal. Each entry makes a new state, so that any number of them can be undone."""
        out().paragraph(say("coach.welcome"))
        history = [Entered()]
        while True:
            try:
                history.append(self._next(history[-1]))
            except Undo:
                out().paragraph(say("coach.undone" if history[1:] else "coach.nothing_to_undo"))
                history = history[:-1] or history

    def _next(self, entered: Entered) -> Entered:
        hand, auction = entered.hand, entered.auction
        if len(hand) < HAND_SIZE:
            return Entered(_more_cards("answers.hand", hand, HAND_SIZE))
        if auction is None:
            return Entered(hand, ask(say("coach.who_first"), _read_opening))
        if auction.turn is not None:
            return _after_calls(hand, self._next_calls(hand, auction, auction.turn))
        kitty = _more_cards("answers.kitty", entered.kitty, KITTY_SIZE, beside=hand)
        if len(kitty) < KITTY_SIZE:
            return Entered(hand, auction, kitty)
        out().line()
        show_result(advise(self.simulator, partial(baopen.advise_bury, hand, kitty, auction=auction.calls)))
        return _next_deal()

    def _next_calls(self, hand: Cards, auction: Auction, turn: int) -> Auction:
        if turn != USER:
            return ask(say("coach.their_call", seat=seat_name(turn)), partial(_read_calls, auction, None))
        advice = advise(self.simulator, partial(baopen.advise_bid, hand, auction.calls))
        out().line()
        show_result(advice, brief=True)
        out().line()
        question = say("coach.your_call", call=call_name(advice.call))
        return ask(question, partial(_read_calls, auction, advice.call))


def _more_cards(name_key: str, so_far: Cards, size: int, beside: Cards | None = None) -> Cards:
    """`so_far` with one more line of cards, which must be able to lie `beside` those others."""

    def read(line: str) -> Cards:
        added = parse_cards(line)
        if not added:
            raise InputError("coach.cards_wanted", count=size - len(so_far))
        if len(so_far) + len(added) > size:
            raise InputError("coach.too_many", added=len(added), room=size - len(so_far))
        Cards.of([*so_far, *added, *(beside or ())])  # Refuses a third copy.
        warn(card_warnings(line))
        return so_far + added

    cards = ask(f"{say(name_key)} {len(so_far)}/{size}", read)
    out().fields([(f"{len(cards)}/{size}", show_cards(cards))], indent=2)
    return cards


def _read_opening(line: str) -> Auction:
    """The seat that calls first, or else the calls that came before the user's first turn."""
    if (seat := SEAT_OF_WORD.get(fold(line) or "me")) is not None:
        return Auction(first_bidder=seat)
    try:
        return auction_for_bid(line)
    except InputError:
        raise InputError("coach.not_a_seat", found=quoted(line)) from None


def _read_calls(auction: Auction, default: Call | None, line: str) -> Auction:
    calls = parse_calls(line) or ([default] if default else [])
    if not calls:
        raise InputError("coach.call_wanted")
    for call in calls:
        auction = auction.after(call)
    return auction


def _after_calls(hand: Cards, auction: Auction) -> Entered:
    if not auction.finished:
        return Entered(hand, auction)
    if auction.declarer == USER:
        out().paragraph(say("coach.you_declare", bid=auction.high), bold=True)
        return Entered(hand, auction)
    if auction.declarer is None:
        out().paragraph(say("coach.passed_out"), bold=True)
    else:
        out().paragraph(
            say("coach.you_defend", seat=seat_name(auction.declarer), bid=auction.high), bold=True
        )
    return _next_deal()


def _next_deal() -> Entered:
    out().heading(say("coach.next_deal"))
    return Entered()
