"""Plays and seats from text: `SA SA, S4 S3; ♠9 ♠8`, a failed throw as `S9 S8 S7 S7 > S8`, and `对家`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral

from baopen.cards import Cards
from baopen.errors import InputError
from baopen.notation.cards import parse_cards
from baopen.notation.typed import Typed, checked_text
from baopen.quoting import quoted

END_OF_PLAY = re.compile("[,;/，；／﹐﹔]")
THROW_FAILED = re.compile("[>＞﹥》→]")  # a Chinese keyboard types 》 for >
# Printed Chinese may wrap between any two characters, so the words that baopen prints allow a gap.
SEAT_WORDS = (
    r"me|i(?![a-z])|you|我|你|自己|本家",
    r"next(?:\s+seat)?|下\s*家",
    r"opposite(?:\s+seat)?|[对對]\s*[家门門]",
    r"previous(?:\s+seat)?|上\s*家",
)


@dataclass(frozen=True, slots=True)
class Play:
    """The pair of what a seat put down and what stood of it. They differ only for a failed throw.

    A note may give a play the `name` of its player.
    """

    attempted: Cards
    stood: Cards
    name: str = ""

    @property
    def has_small(self) -> bool:
        return bool(self.attempted.small or self.stood.small)

    @property
    def failed(self) -> bool:
        return self.attempted != self.stood

    def __iter__(self) -> Iterator[Cards]:
        return iter((self.attempted, self.stood))

    def __getitem__(self, index: int) -> Cards:
        return (self.attempted, self.stood)[index]

    def __str__(self) -> str:
        cards = f"{self.attempted} > {self.stood}" if self.failed else str(self.stood)
        return f"{self.name}: {cards}" if self.name else cards


def parse_play(text: str) -> Play:
    """Read one play that has no name and no x."""
    sides = [parse_cards(side) for side in THROW_FAILED.split(checked_text(text))]
    if len(sides) == 1 and not sides[0]:
        raise InputError("notation.empty_play")
    if len(sides) > 1 and (len(sides) > 2 or not all(sides) or sides[0] == sides[1]):
        raise InputError("notation.not_failed_throw", found=quoted(text))
    return Play(sides[0], sides[-1])


def parse_seat(text: str | int) -> int:
    """Read a seat as its number. The user is 0, and the others follow in the order of play."""
    word = Typed(text).folded.strip().strip("'\"“”‘’.。") if isinstance(text, str) else ""
    is_number = isinstance(text, Integral) and not isinstance(text, bool)
    for seat, words in enumerate(SEAT_WORDS):
        if re.fullmatch(rf"{words}|(?:seat\s*)?{seat}", word) or (is_number and text == seat):
            return seat
    raise InputError("notation.not_seat", found=quoted(text))
