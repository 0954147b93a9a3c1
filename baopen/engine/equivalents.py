"""Equivalent cards: two of one hand, such that nothing can depend on which of them is played."""

from baopen.compiler.bits import highest_bit, lowest_bit, lowest_index, select
from baopen.compiler.jit import inlined
from baopen.engine.planes import (
    FIVES,
    POINT_CARDS,
    SIDE_TWOS,
    TENS_AND_KINGS,
    Ints,
    Planes,
    above,
    suit_mask,
    suit_of,
)
from baopen.engine.tractors import pairs_in_tractors


@inlined
def at_least(card: int) -> int:
    """The mask of all in a card's suit that rank as high or higher; empty for no card."""
    return -select(card & SIDE_TWOS, lowest_bit(SIDE_TWOS), card) & suit_mask(suit_of(card))


@inlined
def note_equivalents(lower_equal: Ints, hand: Planes, live: int, options: int) -> int:
    """Gives each card held the next one down that is equivalent, or 0. Returns the cards that have one.

    Equivalent cards are alike in points and copies, and in no tractor. No `live` card lies between them.
    """
    loose, cards, found = hand.once & ~pairs_in_tractors(hand.twice, options), hand.once, 0
    while cards:
        card = lowest_bit(cards)
        cards ^= card
        points = select(card & FIVES, FIVES, select(card & POINT_CARDS, TENS_AND_KINGS, ~POINT_CARDS))
        alike = loose & points & select(card & hand.twice, hand.twice, ~hand.twice) & suit_mask(suit_of(card))
        lower = highest_bit(alike & (card - 1)) if card & loose else 0
        if live & at_least(lower) & ~above(card) and not (lower & SIDE_TWOS and card & SIDE_TWOS):
            lower = 0
        lower_equal[lowest_index(card)] = lower
        found |= select(lower, card, 0)
    return found
