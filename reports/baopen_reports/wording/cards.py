"""Cards as players hold them: as text that can be typed back in, and as faces for pages and charts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby

from baopen.cards import Cards
from baopen.game.auction import seat_name
from baopen.game.view import Assumption, assumed_in_words
from baopen.messages import Message
from baopen_reports.wording.phrases import Voice

PIPS = {"S": "♠", "H": "♥", "C": "♣", "D": "♦"}
RED_SUITS = ("H", "D")
JOKERS, TWOS = "jokers", "twos"
NO_BREAK = "\N{NO-BREAK SPACE}"
JOKER_CARDS = ("BJ", "LJ")
WIDE_GAP = "  "  # between the suits of a whole hand


def spell_cards(cards: Cards, say: Voice, trump: str | None = None, *, gap: str = " ") -> str:
    """Spells cards as in `BJ ♠2 ♥2 ♠A A K ♥10 9`, with any trump suit first and `gap` between groups.

    A suit is named where its symbol cannot be shown, as on a GBK console.
    """

    def mark(suit: str) -> str:
        if say.can_show(PIPS[suit]):
            return PIPS[suit]
        name = say.suit(suit)
        return name + NO_BREAK if name.isascii() else name

    def spell(group: str, members: list[str]) -> str:
        if group == JOKERS:
            return " ".join(say(f"cli.joker_{card}") for card in members)
        if group == TWOS:
            return " ".join(mark(card[0]) + "2" for card in members)
        return mark(group) + NO_BREAK.join(card[1].replace("T", "10") for card in members)

    order = [JOKERS, TWOS, trump, *PIPS]
    held = sorted(cards, key=lambda card: order.index(_group(card)))
    return gap.join(spell(group, list(members)) for group, members in groupby(held, _group))


def assumed_lines(
    assumed: Iterable[Assumption],
    trump: str | None,
    say: Voice,
    name: Callable[[int], Message | str] = seat_name,
) -> tuple[str, ...]:
    """Says which cards were assumed for a note's x's: one sentence, or none if there are no x's."""
    sentences = assumed_in_words(assumed, lambda cards: spell_cards(cards, say, trump, gap=NO_BREAK), name)
    return tuple(sentence.render(say.lang) for sentence in sentences)


def _group(card: str) -> str:
    return JOKERS if card in JOKER_CARDS else TWOS if card[1] == "2" else card[0]


@dataclass(frozen=True)
class Face:
    card: str
    rank: str
    pip: str
    red: bool


def fans(cards: Cards, say: Voice, trump: str | None = None) -> list[list[Face]]:
    """Groups cards as they are held: the jokers, 2s and any trump suit together, and then each suit."""

    def side_suit(card: str) -> str:
        return "" if card in JOKER_CARDS or card[1] == "2" or card[0] == trump else card[0]

    def place(card: str) -> tuple[bool, ...]:
        return card not in JOKER_CARDS, card != f"{trump}2", bool(side_suit(card))

    groups = groupby(sorted(cards, key=place), key=side_suit)
    return [[_face(card, say) for card in group] for _, group in groups]


def _face(card: str, say: Voice) -> Face:
    if card in JOKER_CARDS:
        return Face(card, say(f"charts.face_{card}"), say(f"charts.pip_{card}"), card == "BJ")
    suit, rank = card[0], card[1]
    return Face(card, "10" if rank == "T" else rank, PIPS[suit], suit in RED_SUITS)
