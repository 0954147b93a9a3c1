"""Plays and seats from text: `SA SA, S4 S3; ♠9 ♠8`, a failed throw as `S9 S8 S7 S7 > S8`, and `对家`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral
from typing import NamedTuple, TypeAlias

from baopen.cards import SEATS, Cards
from baopen.errors import InputError
from baopen.notation.cards import parse_cards
from baopen.notation.typed import Typed, checked_text, fold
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


class Play(NamedTuple):
    """What a seat put down, and what stood of it. They differ only for a failed throw."""

    attempted: Cards
    stood: Cards

    def __str__(self) -> str:
        return str(self.stood) if self.stood == self.attempted else f"{self.attempted} > {self.stood}"


TypedPlays: TypeAlias = str | Iterable[str | Cards | Play]


def parse_plays(text: TypedPlays, first_trick: int = 1) -> tuple[Play, ...]:
    """Read plays in order, from one text or from an item for each. Errors count from `first_trick`."""
    if not isinstance(text, Iterable) or isinstance(text, bytes | Mapping):
        raise InputError("notation.not_text", found=quoted(text))
    plays = []
    for index, item in enumerate(_split(text) if isinstance(text, str) else text):
        try:
            plays.append(parse_play(item))
        except InputError as error:
            trick, place = divmod(index, SEATS)
            raise InputError(
                "notation.in_play", trick=first_trick + trick, place=place + 1, problem=error.message
            ) from None
    return tuple(plays)


def _split(text: str) -> Iterator[str]:
    """A line may end with a separator. Any other empty play is kept: without it the seats would shift."""
    for line in checked_text(text).splitlines():
        *ended, last = (piece.strip() for piece in END_OF_PLAY.split(line))
        yield from ended
        if fold(last).strip():
            yield last


def parse_play(item: str | Cards | Play) -> Play:
    text = str(item) if isinstance(item, Cards | Play) else checked_text(item)
    sides = [parse_cards(side) for side in THROW_FAILED.split(text)]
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
