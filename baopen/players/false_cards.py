"""False cards: giving up a higher plain card and keeping a lower one, which misleads those who read signs.

The *natural* choice is the opposite: of cards with equal points, it gives up the lowest. `ranks` is a mask of
the cards that count as alike. No function here breaks a pair that was to be kept.
"""

from baopen.compiler.bits import draw, highest_bit, lowest_bit, popcount
from baopen.compiler.jit import inlined, outlined
from baopen.engine.dealing import random_bit, random_cards
from baopen.engine.planes import (
    POINT_CARDS,
    TENS_AND_KINGS,
    TRUMP_SUIT,
    Planes,
    above,
    add,
    one_card,
    remove,
    suit_mask,
    suit_of,
    within,
)
from baopen.engine.table import Table
from baopen.engine.tricks import rank_without_tractors


@outlined
def natural_choice(cards: Planes, given_up: Planes, ranks: int) -> Planes:
    """Takes back each card that was given up, if a lower single with the same points can go in its place."""
    for suit in range(TRUMP_SUIT + 1):
        for equal_points in ~POINT_CARDS, TENS_AND_KINGS:
            alike = ranks & equal_points & suit_mask(suit)
            while True:
                kept = remove(cards, given_up)
                lower = lowest_bit(kept.once & ~kept.twice & alike)
                higher = highest_bit(given_up.once & alike & above(lower))
                if not higher:
                    break
                given_up = add(remove(given_up, one_card(higher)), one_card(lower))
    return given_up


@inlined
def false_follow(table: Table, hand: Planes, play: Planes, ranks: int, key: int) -> Planes:
    """Any card that is like the one which a seat meant to follow with, unless either would take the trick."""
    alike = hand.once & ~hand.twice & ranks & suit_mask(suit_of(play.once))
    if table.position == 0 or table.lead_size > 1 or not play.once & alike:
        return play
    other = one_card(random_bit(alike, key))
    best_rank = max(rank_without_tractors(table, play), rank_without_tractors(table, other))
    return play if best_rank > table.winning_rank else other


@outlined
def false_bury(cards: Planes, buried: Planes, ranks: int, key: int) -> Planes:
    """The same bury, but with a random choice among the cards that are alike in each side suit."""
    for suit in range(TRUMP_SUIT):
        alike = cards.once & ~cards.twice & ranks & suit_mask(suit)
        chosen = random_cards(one_card(alike), popcount(buried.once & alike), draw(key, suit))
        buried = add(within(buried, ~alike), chosen)
    return buried
