"""One seat's position in the play of the cards, from what the user types or from a file of deals."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from baopen.cards import HAND_SIZE, KITTY_SIZE, SEATS, Cards
from baopen.engine.tricks import FAULTS, LEGAL
from baopen.errors import InputError
from baopen.files.reading import Source, source_name
from baopen.game.auction import USER, auction_as_told, declared_bid, seat_in_prose
from baopen.game.card_play import NO_CARDS, CardPlay, trick_of
from baopen.game.game import Deal, hand_unknown
from baopen.game.record import Note
from baopen.game.record_files import deal_numbered, replays_and_errors
from baopen.game.refusals import about_fault
from baopen.game.repairs import fault_at, locate
from baopen.game.replay import PartError, Replay, replay_note
from baopen.game.view import View, assumed_in_words
from baopen.messages import Message, message
from baopen.notation import Play, parse_count, parse_seat, parse_suit
from baopen.notation.cards import parse_held, parse_pile
from baopen.notation.noted_plays import NotedPlays, PlayError, read_plays
from baopen.rules import Rules, checked_rules


def view_after(
    hand: str | Cards,
    trump: str,
    *,
    declarer: str | int = USER,
    bury: str | Cards | None = None,
    bid: str | int | None = None,
    auction: str | Iterable[str | int] | None = None,
    plays: NotedPlays = (),
    rules: Rules | None = None,
    own_turn: bool = False,
) -> View:
    """What the user, in seat 0, knows after every play so far. Any seat may be next to play.

    `hand` is the 25 cards that the user began play with, or those held now. Cards are read as in a typed
    deal, and the view says what it `assumed` for any x. Of plays that can be read in several ways,
    `own_turn` prefers one that leaves the user to play.
    """
    plays, auction = _kept(plays), _kept(auction)

    def meanings(trump: str = parse_suit(trump), declarer: int = parse_seat(declarer)) -> Iterator[Note]:
        held, buried = parse_pile(hand, trump, message("position.the_hand")), _bury(bury, declarer, trump)
        calls = None if auction is None else auction_as_told(declarer, auction)
        note = Note(
            rules=checked_rules(rules),
            hands=(held, None, None, None),
            kitty=None,
            first_bidder=calls.first_bidder if calls else None,
            auction=calls.calls if calls else None,
            declarer=declarer,
            bid=declared_bid(calls, bid),
            trump=trump,
            bury=buried,
        )
        return (replace(note, plays=reading) for reading in read_plays(plays, trump))

    views: list[View] = []
    for note in meanings():
        if len(held := note.hands[USER] or ()) > HAND_SIZE:
            raise InputError("history.hand_size", count=len(held), cards=str(held))
        try:
            views.append(replay_note(note).view(USER, len(note.plays)))
        except (PlayError, PartError) as error:
            fault = fault_at(error)
        if views and (views[-1].turn == USER or not own_turn):
            return views[-1]
    if views:
        return views[0]
    problem = locate(fault, [note], meanings).message
    raise InputError(problem.key, **problem.arguments)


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
    trump, lead = str(view.trump), view.on_table[0].stood if view.on_table else NO_CARDS
    # Only the lead of this trick bears on what may be played.
    trick = CardPlay(0, trump, view.rules)
    if lead:
        trick.add_seen(Play(lead, lead))
    if (fault := trick.judge(len(trick.history), cards, {trick.turn: view.hand}).fault) != LEGAL:
        about = about_fault(fault, cards, view.hand, lead, trump)
        raise InputError(f"playing.illegal_{FAULTS[fault]}", **about)


def read_own_play(view: View, text: str | Cards) -> Cards:
    """A legal play for the seat of the view, which may use 主, or leave out the suit led."""
    cards = parse_held(text, str(view.trump), view.on_table[0].stood if view.on_table else None)
    check_play(view, cards)
    return cards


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
    with _deal_in_file(source, deal, rules) as replay:
        return replay.view(seat := parse_seat(seat), _turn_in(replay, trick, seat))


def open_deal_from_file(
    source: Source,
    deal: str | int = 1,
    trick: str | int | None = None,
    seat: str | int | None = None,
    rules: Rules | None = None,
) -> tuple[Deal, tuple[Message, ...]]:
    """Like `view_from_file`, but the whole deal, and what was assumed for x's. By default a trick's lead."""
    with _deal_in_file(source, deal, rules) as replay:
        plays = _turn_in(replay, trick, None if seat is None else parse_seat(seat))
        assert replay.played
        return replay.played.before(plays), assumed_in_words(replay.assumed)


@contextmanager
def _deal_in_file(source: Source, deal: str | int, rules: Rules | None) -> Iterator[Replay]:
    """Gives the file's Kth deal, and names it in any error."""
    number = parse_count(deal, lowest=1)
    replay = deal_numbered(number, replays_and_errors(source, rules), source_name(source))
    try:
        yield replay
    except InputError as error:
        place = {"file": source_name(source), "number": number}
        raise InputError("position.in_deal", problem=error.message, **place) from None


def _kept(value: Any) -> Any:
    """An iterator as a list, so that it can be read again."""
    return list(value) if isinstance(value, Iterator) else value


def _bury(text: str | Cards | None, declarer: int, trump: str) -> Cards | None:
    if declarer != USER:
        if text:
            raise InputError("position.defender_with_bury", seat=seat_in_prose(declarer))
        return None
    if text is None:
        raise InputError("position.bury_needed")
    return parse_pile(text, trump, message("play.the_bury"), KITTY_SIZE)


def _turn_in(replay: Replay, trick: str | int | None, seat: int | None) -> int:
    """How many plays came before the turn of a seat, or of any, in a trick or else where the deal stops."""
    if replay.played is None:
        raise InputError("position.passed_out")
    if seat is not None and seat not in replay.played.given:
        raise hand_unknown(seat)
    trick = None if trick is None else parse_count(trick, lowest=1)
    last = len(replay.tricks) + (replay.turn is not None)
    if trick is not None and trick > last:
        raise InputError("position.no_such_trick", trick=trick, last=last)
    for index, turn in enumerate(replay.history):
        if trick_of(index) == trick and seat in (turn.seat, None):
            return index
    if replay.turn is None:
        raise InputError("position.trick_needed", last=last)
    if seat is not None and replay.turn != seat:
        seats = {"turn": seat_in_prose(replay.turn), "seat": seat_in_prose(seat)}
        raise InputError("position.stops_at_other_seat", trick=last, **seats)
    return len(replay.history)
