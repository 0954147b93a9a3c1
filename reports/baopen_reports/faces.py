"""What is printed on a card, for the pages and the charts alike."""

from dataclasses import dataclass
from itertools import groupby

from baopen.cards import Cards
from baopen_reports.wording.cards import PIPS
from baopen_reports.wording.phrases import Voice

JOKER_PIPS = {"BJ": "★", "LJ": "☆"}


@dataclass(frozen=True)
class Face:
    card: str
    rank: str
    pip: str
    red: bool


def fans(cards: Cards, say: Voice, trump: str | None = None) -> list[list[Face]]:
    """The cards as they are held: the jokers, the 2s and any trump suit together, and then each suit."""

    def side_suit(card: str) -> str:
        return "" if card in JOKER_PIPS or card[1] == "2" or card[0] == trump else card[0]

    def place(card: str) -> tuple[bool, ...]:
        return card not in JOKER_PIPS, card != f"{trump}2", bool(side_suit(card))

    groups = groupby(sorted(cards, key=place), key=side_suit)
    return [[_face(card, say) for card in group] for _, group in groups]


def _face(card: str, say: Voice) -> Face:
    if card in JOKER_PIPS:
        return Face(card, say(f"charts.face_{card}"), JOKER_PIPS[card], card == "BJ")
    suit, rank = card[0], card[1]
    return Face(card, "10" if rank == "T" else rank, PIPS[suit], suit in "HD")
