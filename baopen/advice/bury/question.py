"""Reading and checking what `advise_bury` is asked."""

from collections.abc import Iterable
from dataclasses import dataclass

from baopen.cards import HAND_SIZE, KITTY_SIZE, SUITS, Cards
from baopen.errors import InputError
from baopen.limits import MAX_TRIES
from baopen.messages import message
from baopen.notation import parse_exactly, parse_suit

TriedBury = str | Cards | tuple[str, str | Cards]


@dataclass(frozen=True)
class Try:
    """A bury of the user's own; without a trump, its best one is to be found."""

    trump: int | None
    bury: Cards


def read_trump(trump: str | None) -> int | None:
    return None if trump is None else SUITS.index(parse_suit(trump))


def read_cards_and_kitty(cards: str | Cards, kitty: str | Cards | None) -> tuple[Cards, Cards | None]:
    """All 33 cards, and those of them that came from the kitty if that is known."""
    if kitty is None:
        return parse_exactly(cards, HAND_SIZE + KITTY_SIZE, message("advice.the_hand_and_kitty")), None
    hand = parse_exactly(cards, HAND_SIZE, message("advice.the_hand_beside_kitty"))
    taken = parse_exactly(kitty, KITTY_SIZE, message("advice.the_kitty"))
    for card in taken:
        if hand.count(card) + taken.count(card) > 2:
            raise InputError("advice.third_copy", card=card, held=hand.count(card), taken=taken.count(card))
    return hand + taken, taken


def read_tries(tries: Iterable[TriedBury], cards: Cards, trump: int | None) -> list[Try]:
    given = [tries] if isinstance(tries, str | Cards) else list(tries)
    if len(given) > MAX_TRIES:
        raise InputError("advice.too_many_tries", count=len(given), most=MAX_TRIES)
    read = []
    for number, entry in enumerate(given, 1):
        suit, text = entry if isinstance(entry, tuple) else (None, entry)
        what = message("advice.the_try", number=number)
        bury = parse_exactly(text, KITTY_SIZE, what)
        if not bury <= cards:
            raise InputError("advice.not_held", what=what, cards=str(bury - cards))
        read.append(Try(trump if suit is None else read_trump(suit), bury))
    return read
