"""Plays from text: `SA SA, S4 S3; ♠9 ♠8 / 黑桃对5`, and a failed throw as `S9 S8 S7 S7 > S8`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from baopen.cards import SEATS, Cards
from baopen.errors import InputError
from baopen.notation.cards import parse_cards
from baopen.notation.typed import checked_text, fold
from baopen.quoting import quoted

END_OF_PLAY = re.compile("[,;/，；／﹐﹔]")
THROW_FAILED = re.compile("[>＞﹥》→]")  # a Chinese keyboard types 》 for >


class Play(NamedTuple):
    """What a seat put down, and what stood of it. They differ only for a failed throw."""

    attempted: Cards
    stood: Cards

    def __str__(self) -> str:
        return str(self.stood) if self.stood == self.attempted else f"{self.attempted} > {self.stood}"


Plays: TypeAlias = str | Iterable[str | Cards | Play]


def parse_plays(text: Plays, first_trick: int = 1) -> tuple[Play, ...]:
    """Read plays in order, from one text or from an item for each. Errors count from `first_trick`."""
    if not isinstance(text, Iterable) or isinstance(text, bytes | Mapping):
        raise InputError("notation.not_text", found=quoted(text))
    plays = []
    for index, item in enumerate(_split(text) if isinstance(text, str) else text):
        try:
            plays.append(_parse_play(item))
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


def _parse_play(item: str | Cards | Play) -> Play:
    text = str(item) if isinstance(item, Cards | Play) else checked_text(item)
    sides = [parse_cards(side) for side in THROW_FAILED.split(text)]
    if len(sides) == 1 and not sides[0]:
        raise InputError("notation.empty_play")
    if len(sides) > 1 and (len(sides) > 2 or not all(sides) or sides[0] == sides[1]):
        raise InputError("notation.not_failed_throw", found=quoted(text))
    return Play(sides[0], sides[-1])
