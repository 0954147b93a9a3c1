"""What a line typed at the coach's prompt adds to a deal in progress."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from baopen.cards import HAND_SIZE, KITTY_SIZE, SEATS, Cards
from baopen.errors import InputError
from baopen.game.auction import USER, auction_for_bid
from baopen.game.position import check_play
from baopen.game.progress import DealInProgress, Declaration
from baopen.game.seen_plays import forcible_parts, trick_of
from baopen.game.view import View
from baopen.notation import (
    Call,
    check_first_caller,
    parse_bury,
    parse_calls,
    parse_cards,
    parse_seat,
    parse_suit,
)
from baopen.notation.names import SEAT_NAMES
from baopen.notation.noted_cards import count_noted, parse_held
from baopen.notation.noted_plays import NotedPlay, read_plays
from baopen.notation.plays import END_OF_PLAY, THROW_FAILED
from baopen.players.guessing.guesser import check_possible
from baopen.quoting import quoted

_AFTER_TRUMP = re.compile(r"[\s,;，；]+")


def with_cards(deal: DealInProgress, line: str) -> DealInProgress:
    """More of the hand or, once that is whole, of the kitty."""
    added, (hand, *others) = parse_cards(line), deal.hands
    room = HAND_SIZE - len(hand) or KITTY_SIZE - len(deal.kitty)
    if not added:
        raise InputError("coach.cards_wanted", count=room)
    if len(added) > room:
        raise InputError("coach.too_many", added=len(added), room=room)
    if deal.wanted == "hand":
        return replace(deal, hands=(hand + added, *others))
    return replace(deal, kitty=deal.kitty + added)


def with_opening(deal: DealInProgress, line: str) -> DealInProgress:
    """The seat that calls first, or else the calls that came before the user's first turn."""
    with suppress(InputError):
        return replace(deal, first_bidder=parse_seat(line or USER))
    try:
        auction = auction_for_bid(line)
    except InputError:
        raise InputError("coach.not_a_seat", found=quoted(line)) from None
    return replace(deal, first_bidder=auction.first_bidder, moves=auction.calls)


def with_calls(deal: DealInProgress, line: str, default: Call | None = None) -> DealInProgress:
    calls = parse_calls(line) or ([default] if default else [])
    if not calls:
        raise InputError("coach.call_wanted")
    check_first_caller(line, deal.turn or USER)
    return deal.after(*calls)


def with_trump(deal: DealInProgress, line: str) -> DealInProgress:
    if not line:
        raise InputError("coach.trump_wanted")
    return deal.after(Declaration(parse_suit(line)))


def with_declaration(deal: DealInProgress, line: str, advised: Declaration) -> DealInProgress:
    """The user's trump, bury, or one after the other. Once the trump is named, a line is the bury."""
    if not line:
        return deal.after(advised)
    trump, (first, *rest) = advised.trump, _AFTER_TRUMP.split(line, maxsplit=1)
    if deal.wanted == "declaration":
        if _is_suit(line):
            return with_trump(deal, line)
        # In "红桃 A K 梅花 5", the first word is the suit of some cards.
        if _is_suit(first) and count_noted(rest[0]):
            trump, line = parse_suit(first), rest[0]
        elif not count_noted(line) and not any(map(str.isdigit, line)) and not rest:
            raise InputError("coach.declaration_wanted", found=quoted(line))
    return deal.after(Declaration(trump, read_bury(parse_held(line, trump), deal.view().hand)))


def with_plays(deal: DealInProgress, line: str, default: Cards | None = None) -> DealInProgress:
    """One or more plays, all or none of which are taken. `> CARDS` says what stood of the last throw."""
    if THROW_FAILED.match(line) and throw_may_fail(deal):
        deal, line = deal.undo(), f"{deal.noted_plays[-1]} {line}"
    elif default and (not line or THROW_FAILED.match(line)):
        line = f"{default} {line}"
    earlier = deal.noted_plays
    for reading in read_plays(line, str(deal.view().trump), earlier):
        try:
            return _after_plays(deal, reading[len(earlier) :])
        except InputError as error:
            refusal = error
    raise refusal


def _after_plays(deal: DealInProgress, plays: Sequence[NotedPlay]) -> DealInProgress:
    if not plays:
        raise InputError("coach.play_wanted")
    try:
        after = deal.after(*plays)
    except InputError:
        # The user's own play is refused in words for its player.
        if deal.turn == USER and not plays[0].has_small and plays[0].name in ("", SEAT_NAMES[USER]):
            check_play(deal.view(), plays[0].attempted.known)
        raise
    if after.wanted:
        _check_possible(after.view())
    return after


def throw_may_fail(deal: DealInProgress) -> bool:
    """Whether the last play is a throw that nobody has followed yet, entered as if it stood."""
    if deal.declaration is None or len(deal.plays) % SEATS != 1 or (lead := deal.noted_plays[-1]).failed:
        return False
    if lead.has_small:
        return len(lead.stood) > 1
    return bool(forcible_parts(lead.stood.known, deal.declaration.trump, deal.rules))


def _check_possible(view: View) -> None:
    """Refuses plays that no deal of the unseen cards fits."""
    try:
        check_possible(view)
    except InputError as error:
        if (error.key, error.arguments.get("trick")) == (
            "guessing.no_throw",
            trick_of(len(view.history) - 1),
        ):
            raise InputError("coach.throw_must_fail", cards=error.arguments["cards"]) from None
        raise


def read_bury(text: str | Cards, held: Cards) -> Cards:
    bury = parse_bury(text)
    if not bury <= held:
        raise InputError("playing.illegal_not_held", missing=str(bury - held))
    return bury


def is_whole_hand(line: str) -> bool:
    """Whether a line is 25 cards that cannot be taken for several plays."""
    return not END_OF_PLAY.search(line) and _is_hand(line)


def _is_hand(text: str) -> bool:
    with suppress(InputError):
        return len(parse_cards(text)) == HAND_SIZE
    return False


def _is_suit(text: str) -> bool:
    with suppress(InputError):
        return bool(parse_suit(text))
    return False
