"""Cards, suits, calls and numbers, read as players type them."""

from baopen.notation.calls import (
    PASS,
    Call,
    check_first_caller,
    check_own_bid,
    check_own_turn,
    parse_bid,
    parse_call,
    parse_calls,
)
from baopen.notation.cards import card_warnings, parse_cards, parse_exactly, parse_suit
from baopen.notation.numbers import parse_count, parse_number

__all__ = [
    "PASS",
    "Call",
    "card_warnings",
    "check_first_caller",
    "check_own_bid",
    "check_own_turn",
    "parse_bid",
    "parse_call",
    "parse_calls",
    "parse_cards",
    "parse_count",
    "parse_exactly",
    "parse_number",
    "parse_suit",
]
