"""Cards as players hold them, in a form that can be typed back in."""

from itertools import groupby

from baopen.cards import Cards
from baopen_reports.wording.phrases import Voice

PIPS = {"S": "♠", "H": "♥", "C": "♣", "D": "♦"}
JOKERS, TWOS = "jokers", "twos"
NO_BREAK = "\N{NO-BREAK SPACE}"


def spell_cards(
    cards: Cards,
    say: Voice,
    trump: str | None = None,
    *,
    gap: str = "  ",
) -> str:
    """Such as `BJ  ♠2 ♥2  ♠A A K  ♥10 9`, with any trump suit first.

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


def _group(card: str) -> str:
    return JOKERS if card in ("BJ", "LJ") else TWOS if card[1] == "2" else card[0]
