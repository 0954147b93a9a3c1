"""The cards of one suit, moved to the lowest bits. They fit narrow lanes, which take half the time.

    bit   0-11    12-14     15        16  17
          3...A   side 2s   trump 2   LJ  BJ

The helpers of `planes` that name no cards, such as `count` and `remove`, serve here too.
"""

from baopen.cards import RANKS, SUIT_STRIDE
from baopen.compiler.bits import highest_bit, lowest_index, narrow, select
from baopen.compiler.jit import inlined
from baopen.engine import planes
from baopen.engine.planes import FIRST_TRUMP, ONE_SUIT, TRUMP_SUIT, Planes, count_in

ALL, POINT_CARDS = planes.TRUMPS >> FIRST_TRUMP, planes.POINT_CARDS >> FIRST_TRUMP
SIDE_TWOS, HIGH_TRUMPS = planes.SIDE_TWOS >> FIRST_TRUMP, ALL & ~ONE_SUIT
# The indices of some cards' bits.
FIVE, TEN, KING, ACE = (RANKS.index(rank) for rank in "5TKA")
TRUMP_TWO, LITTLE_JOKER, BIG_JOKER = range(ALL.bit_length())[-3:]


@inlined
def plane_in_suit(plane: int, suit: int) -> int:
    two_suits = narrow(select(suit & 2, plane >> (2 * SUIT_STRIDE), plane))
    cards = select(suit & 1, two_suits >> SUIT_STRIDE, two_suits)
    return cards & narrow(select(suit == TRUMP_SUIT, ALL, ONE_SUIT))


@inlined
def in_suit(cards: Planes, suit: int) -> Planes:
    return Planes(plane_in_suit(cards.once, suit), plane_in_suit(cards.twice, suit))


@inlined
def top_suit(cards: int) -> int:
    """The suit of the highest card of a plane in the layout of `planes`."""
    return (cards >= 1 << SUIT_STRIDE) + (cards >= 1 << (2 * SUIT_STRIDE)) + (cards >= 1 << FIRST_TRUMP)


@inlined
def copies_of(cards: Planes, index: int) -> int:
    return ((cards.once >> index) & 1) + ((cards.twice >> index) & 1)


@inlined
def fives_of(cards: Planes) -> int:
    """The points, in units of five. No two point cards are neighbours, so the planes can be added."""
    copies = (cards.once & POINT_CARDS) + (cards.twice & POINT_CARDS)
    return ((copies >> FIVE) & 3) + 2 * (((copies >> TEN) + (copies >> KING)) & 7)


@inlined
def _rank_of(card: int) -> int:
    return select(card & SIDE_TWOS, 1 << (TRUMP_TWO - 1), card)


@inlined
def over(card: int) -> int:
    """The mask of all that ranks above a card; empty for no card."""
    return -(_rank_of(card) << 1)


@inlined
def count_over(cards: Planes, held: int) -> int:
    """Counts the cards above the best of `held`, or all the cards if `held` is empty."""
    return count_in(cards, select(held, over(highest_bit(held)), ALL))


@inlined
def without_the_best(cards: Planes) -> int:
    """The ranks that are left once the highest card is gone."""
    return (cards.once ^ highest_bit(cards.once)) | cards.twice


@inlined
def number_of(card: int, suit: int) -> int:
    """Numbers side cards from 0 to 11, and trumps from 12 up."""
    return lowest_index(_rank_of(card)) + len(RANKS) * (suit == TRUMP_SUIT)
