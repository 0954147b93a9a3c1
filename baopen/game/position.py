"""One seat's position in the play of the cards, from what the user types or from a file of deals."""

from collections.abc import Iterable

import numpy as np

from baopen.cards import SEATS, SUITS, Cards
from baopen.engine.referee import try_play
from baopen.engine.tricks import FAULTS, LEGAL
from baopen.errors import InputError
from baopen.files.reading import Source, source_name
from baopen.game.auction import USER, auction_as_told, declared_bid
from baopen.game.hindsight import check_in_hindsight
from baopen.game.play import about_fault
from baopen.game.record_files import deal_numbered, read_records
from baopen.game.replay import Replay
from baopen.game.seen_plays import SeenPlays, seat_in_prose, trick_of
from baopen.game.shown_cards import cards_shown, hand_at_start, played_by
from baopen.game.view import View
from baopen.messages import message
from baopen.notation import (
    TypedPlays,
    parse_bury,
    parse_cards,
    parse_count,
    parse_plays,
    parse_seat,
    parse_suit,
)
from baopen.rules import Rules, checked_rules


def view_after(
    hand: str | Cards,
    trump: str,
    *,
    declarer: str | int = USER,
    bury: str | Cards | None = None,
    bid: str | int | None = None,
    auction: str | Iterable[str | int] | None = None,
    plays: TypedPlays = (),
    rules: Rules | None = None,
) -> View:
    """What the user, in seat 0, knows after every play so far. Any seat may be next to play.

    `hand` is the 25 cards that the user began play with, or those held now.
    """
    cards, trump, declarer = _hand(hand), parse_suit(trump), parse_seat(declarer)
    buried, rules = _bury(bury, declarer), checked_rules(rules)
    calls = None if auction is None else auction_as_told(declarer, auction)
    bid = declared_bid(calls, bid)
    seen = SeenPlays(parse_plays(plays), declarer, trump, rules)
    begun = hand_at_start(cards, seen)
    check_in_hindsight(seen, cards_shown(seen, {USER: begun}, buried))
    held = begun - played_by(USER, seen.history)
    return View(USER, held, buried, declarer, bid, trump, rules, tuple(seen.history), auction=calls)


def check_users_turn(view: View) -> None:
    """Refuses a position in the play unless the seat that sees it is next, and says who is."""
    if view.turn is None:
        raise InputError("play.finished")
    if view.turn != view.seat:
        turn = seat_in_prose((view.turn - view.seat) % SEATS)
        raise InputError("position.not_your_turn", seat=turn, trick=view.trick)


def check_play(view: View, cards: Cards) -> None:
    """Refuses a play that the seat of the view may not make now, in words for its player."""
    view.check_turn("play")
    held = np.tile(np.array(view.hand.planes, np.int64), (SEATS, 1))
    fault, _, _ = try_play(view.tables.copy(), held, SUITS.index(view.trump), *cards.planes)
    if fault != LEGAL:
        raise InputError(f"playing.illegal_{FAULTS[fault]}", **about_fault(cards, view.hand, view.history))


def view_from_file(
    source: Source,
    deal: str | int = 1,
    trick: str | int | None = None,
    seat: str | int = USER,
    rules: Rules | None = None,
) -> View:
    """What `seat` knew at its turn in a trick of the file's Kth deal; by default where that deal stops.

    `rules` are for a deal that names none.
    """
    number, seat = parse_count(deal, lowest=1), parse_seat(seat)
    trick = None if trick is None else parse_count(trick, lowest=1)
    replay = deal_numbered(number, read_records(source, rules), source_name(source))
    try:
        return _view_at_turn(replay, trick, seat)
    except InputError as error:
        place = {"file": source_name(source), "number": number}
        raise InputError("position.in_deal", problem=error.message, **place) from None


def _hand(text: str | Cards) -> Cards:
    try:
        return parse_cards(text)
    except InputError as error:
        raise InputError(
            "notation.within", what=message("position.the_hand"), problem=error.message
        ) from None


def _bury(text: str | Cards | None, declarer: int) -> Cards:
    if declarer != USER:
        if text:
            raise InputError("position.defender_with_bury", seat=seat_in_prose(declarer))
        return Cards()
    if text is None:
        raise InputError("position.bury_needed")
    return parse_bury(text)


def _view_at_turn(replay: Replay, trick: int | None, seat: int) -> View:
    if replay.record.declarer is None:
        raise InputError("position.passed_out")
    stop = replay.view(seat, len(replay.history))
    last = len(replay.tricks) + (stop.turn is not None)
    if trick is not None and trick > last:
        raise InputError("position.no_such_trick", trick=trick, last=last)
    for index, turn in enumerate(replay.history):
        if (trick_of(index), turn.seat) == (trick, seat):
            return replay.view(seat, index)
    if stop.turn is None:
        raise InputError("position.trick_needed", last=last)
    if stop.turn != seat:
        seats = {"turn": seat_in_prose(stop.turn), "seat": seat_in_prose(seat)}
        raise InputError("position.stops_at_other_seat", trick=last, **seats)
    return stop
