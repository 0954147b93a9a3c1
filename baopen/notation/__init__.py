"""Cards, suits, calls, plays, seats and numbers, read as players type them."""

from baopen.notation.calls import (
    PASS,
    Call,
    check_first_caller,
    check_last_bidder,
    check_own_bid,
    check_own_turn,
    parse_bid,
    parse_call,
    parse_calls,
)
from baopen.notation.cards import (
    card_warnings,
    parse_bury,
    parse_cards,
    parse_exactly,
    parse_kitty,
    parse_suit,
)
from baopen.notation.plays import Play, parse_seat
from baopen.notation.typed import parse_count, parse_number

__all__ = [
    "PASS",
    "Call",
    "Play",
    "card_warnings",
    "check_first_caller",
    "check_last_bidder",
    "check_own_bid",
    "check_own_turn",
    "parse_bid",
    "parse_bury",
    "parse_call",
    "parse_calls",
    "parse_cards",
    "parse_count",
    "parse_exactly",
    "parse_kitty",
    "parse_number",
    "parse_seat",
    "parse_suit",
]
