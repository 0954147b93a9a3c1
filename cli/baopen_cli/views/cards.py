"""Cards as players hold them, in a form that can be typed back in."""

from itertools import groupby

from baopen.cards import Cards
from baopen_cli.language import say
from baopen_cli.printable import GLUE, can_encode
from baopen_cli.screen import out

SYMBOLS = {"S": "♠", "H": "♥", "C": "♣", "D": "♦"}
JOKERS, TWOS = "jokers", "twos"


def suit_name(suit: str) -> str:
    return say(f"answers.suit_{suit}")


def show_cards(cards: Cards, trump: str | None = None, *, gap: str = "  ") -> str:
    """Such as `BJ  ♠2 ♥2  ♠A A K  ♥10 9`, with any trump suit first."""
    order = [JOKERS, TWOS, trump, *SYMBOLS]
    held = sorted(cards, key=lambda card: order.index(_group(card)))
    return gap.join(_show_group(group, list(names)) for group, names in groupby(held, _group))


def _group(card: str) -> str:
    return JOKERS if card in ("BJ", "LJ") else TWOS if card[1] == "2" else card[0]


def _show_group(group: str, cards: list[str]) -> str:
    if group == JOKERS:
        return " ".join(say(f"cli.joker_{card}") for card in cards)
    if group == TWOS:
        return " ".join(_suit_mark(card[0]) + "2" for card in cards)
    return _suit_mark(group) + GLUE.join(card[1].replace("T", "10") for card in cards)


def _suit_mark(suit: str) -> str:
    """The symbol, or the name on a console such as GBK, which has no symbols."""
    if can_encode(SYMBOLS[suit], out().encoding):
        return SYMBOLS[suit]
    name = suit_name(suit)
    return name + GLUE if name.isascii() else name
