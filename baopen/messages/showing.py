"""Cards, seats and lists inside a message, shown as the readers of each language know them.

Callers pass canonical cards and seat numbers, which programs can rely on; only the rendered text differs.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import pairwise
from string import Formatter

_CARD_ARGUMENTS = ("card", "cards", "lead", "missing", "extra")
_CANONICAL = re.compile(r"(?:(?:[SHCD][2-9TJQKAx]|[BL]J)(?: |$))+")
_SYMBOLS = {"S": "♠", "H": "♥", "C": "♣", "D": "♦"}
_SEATS = ("auction.me", "auction.next", "auction.opposite", "auction.previous")


class Filler(Formatter):
    """Fills a template as `str.format` does, with more formats.

    `{cards:suits}` counts each suit, `{calls:calls}` translates the passes, and `{seat:role}` names a seat
    relative to the argument `declarer`, or else relative to the user. A tuple becomes a list in words. In
    Chinese, the arguments that hold cards become 大王 and ♠A. `{play:pips}` shows cards as ♠A A ♥9 in any
    language, and `{rate:chance}` a percentage that is not rounded to 0 or 100.
    """

    def __init__(self, say: Callable[..., str], arguments: Mapping[str, object], *, chinese: bool) -> None:
        self.say = say
        self.arguments = arguments
        self.chinese = chinese

    def fill(self, template: str) -> str:
        pieces = []
        for literal, label, spec, conversion in self.parse(template):
            pieces.append(literal)
            if label is not None:
                value = self.convert_field(self.get_field(label, (), self.arguments)[0], conversion)
                pieces.append(self._show(label, value, spec or ""))
        return "".join(pieces)

    def _show(self, label: str, value: object, spec: str) -> str:
        if spec == "suits":
            counts = Counter(card[0] for card in str(value).split())
            suits = {suit: counts[suit] for suit in _SYMBOLS}
            return self.say("cards.in_each_suit", jokers=counts["B"] + counts["L"], **suits)
        if spec == "pips":
            return self._pips(str(value).split())
        if spec == "chance":
            return _chance(float(str(value)))
        if spec == "calls":
            return str(value).replace("pass", self.say("auction.pass"))
        if spec == "role":
            return self._seat(int(str(value)))
        if isinstance(value, tuple):
            return self.say("answers.comma").join(map(str, value))
        if self.chinese and label in _CARD_ARGUMENTS and _CANONICAL.fullmatch(str(value)):
            return " ".join(map(self._card, str(value).split()))
        return format(value, spec)

    def _card(self, card: str) -> str:
        if card[0] in _SYMBOLS:
            return _SYMBOLS[card[0]] + card[1].replace("T", "10")
        return self.say(f"cards.joker_{card}")

    def _pips(self, cards: list[str]) -> str:
        """Marks a suit once for a run of its cards, but on every 2, as the 2s are trumps."""
        shown = ""
        for before, card in pairwise(["--", *cards]):
            goes_on = card[0] == before[0] and card[0] in _SYMBOLS and "2" not in (card[1], before[1])
            shown += "\N{NO-BREAK SPACE}" + self._card(card)[1:] if goes_on else " " + self._card(card)
        return shown.lstrip()

    def _seat(self, seat: int) -> str:
        declarer = self.arguments.get("declarer")
        if not isinstance(declarer, int):
            return self.say(_SEATS[seat])
        if seat == declarer:
            return self.say("play.declarer")
        return self.say("play.from_declarer", seat=self.say(_SEATS[seat - declarer]))


def _chance(rate: float) -> str:
    if rate in (0, 1) or 0.1 <= rate <= 0.99:
        return f"{rate:.0%}"
    return f"{min(max(rate, 0.001), 0.999):.1%}".replace(".0%", "%")
