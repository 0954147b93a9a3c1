"""Judging a single trick."""

from collections.abc import Sequence
from typing import NamedTuple

from baopen.cards import Cards
from baopen.errors import InputError
from baopen.game.play import CardPlay, check_one_each
from baopen.notation import parse_cards, parse_suit
from baopen.rules import Rules


class Trick(NamedTuple):
    """`lead` is the lead that stood: after a failed throw, the part that it forced."""

    lead: Cards
    winner: int


def judge_trick(
    trump: str, hands: Sequence[str | Cards], plays: Sequence[str | Cards], rules: Rules | None = None
) -> Trick:
    """Plays one trick from four hands of any equal size, with seat 0 leading. Raises `IllegalPlay`."""
    check_one_each(hands, "play.four_hands")
    check_one_each(plays, "play.four_plays")
    held = [parse_cards(hand) for hand in hands]
    sizes = [len(hand) for hand in held]
    if min(sizes) != max(sizes):
        raise InputError("play.unequal_hands", sizes=", ".join(map(str, sizes)))
    sum(held, Cards())  # refuses a third copy
    table = CardPlay(held, 0, parse_suit(trump), rules)
    stood = [table.play(parse_cards(play)) for play in plays]
    return Trick(stood[0], table.turn)
