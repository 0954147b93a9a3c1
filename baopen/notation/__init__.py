"""Cards, suits, calls, plays, seats and numbers, read as players type them."""

from baopen.notation.calls import PASS as PASS
from baopen.notation.calls import Call as Call
from baopen.notation.calls import SpokenCalls as SpokenCalls
from baopen.notation.calls import parse_bid as parse_bid
from baopen.notation.calls import parse_call as parse_call
from baopen.notation.calls import parse_calls as parse_calls
from baopen.notation.cards import card_warnings as card_warnings
from baopen.notation.cards import parse_bury as parse_bury
from baopen.notation.cards import parse_cards as parse_cards
from baopen.notation.cards import parse_exactly as parse_exactly
from baopen.notation.cards import parse_suit as parse_suit
from baopen.notation.plays import Play as Play
from baopen.notation.plays import parse_seat as parse_seat
from baopen.notation.typed import parse_count as parse_count
from baopen.notation.typed import parse_number as parse_number
