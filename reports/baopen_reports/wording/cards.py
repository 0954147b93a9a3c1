"""Cards as players hold them: in groups, and as faces for pages and charts."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from baopen.cards import Cards

PIPS = {"S": "♠", "H": "♥", "C": "♣", "D": "♦"}
RED_SUITS = ("H", "D")
JOKERS, TWOS = "jokers", "twos"
NO_BREAK = "\N{NO-BREAK SPACE}"
JOKER_CARDS = ("BJ", "LJ")
WIDE_GAP = "  "  # between the suits of a whole hand


def group_of(card: str) -> str:
    """The group in which a card is spelled: the jokers, the 2s, or its suit."""
    return JOKERS if card in JOKER_CARDS else TWOS if card[1] == "2" else card[0]


@dataclass(frozen=True)
class Face:
    card: str
    rank: str
    pip: str
    red: bool


def fans(cards: Cards, say: Callable[[str], str], trump: str | None = None) -> list[list[Face]]:
    """Groups cards as they are held: the jokers, 2s and any trump suit together, and then each suit."""

    def side_suit(card: str) -> str:
        return "" if card in JOKER_CARDS or card[1] == "2" or card[0] == trump else card[0]

    def place(card: str) -> tuple[bool, ...]:
        return card not in JOKER_CARDS, card != f"{trump}2", bool(side_suit(card))

    groups = groupby(sorted(cards, key=place), key=side_suit)
    return [[_face(card, say) for card in group] for _, group in groups]


def _face(card: str, say: Callable[[str], str]) -> Face:
    if card in JOKER_CARDS:
        return Face(card, say(f"charts.face_{card}"), say(f"charts.pip_{card}"), card == "BJ")
    suit, rank = card[0], card[1]
    return Face(card, "10" if rank == "T" else rank, PIPS[suit], suit in RED_SUITS)
