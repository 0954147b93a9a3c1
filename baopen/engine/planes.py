"""A multiset of cards as two bit planes, laid out relative to the trump suit.

    bit   0-11    14-25   28-39   42-53    54-56     57        58  59
          side 0  side 1  side 2  trump    side 2s   trump 2   LJ  BJ
          3...A   3...A   3...A   3...A

The side suits and the side 2s keep the order S, H, C, D. A suit is a mask, the pairs are the second plane,
and every trump is a higher bit than every side card.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baopen.cards import FIRST_TWO, RANKS, SUIT_STRIDE
from baopen.compiler.bits import keep_pair, lowest_index, pair_at, popcount, select
from baopen.compiler.jit import inlined, instead_of, kernel

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
# A kernel's own arguments must say how many dimensions they have, if more than one.
Ints2D = Annotated[Ints, 2]
Ints3D = Annotated[Ints, 3]
Floats2D = Annotated[Floats, 2]

TRUMP_SUIT = 3
FIRST_TRUMP = SUIT_STRIDE * TRUMP_SUIT
ONE_SUIT = (1 << len(RANKS)) - 1
SIDE_TWOS = 0b111 << FIRST_TWO
TRUMP_TWO = 1 << 57
LITTLE_JOKER = 1 << 58
BIG_JOKER = 1 << 59
TWOS = SIDE_TWOS | TRUMP_TWO
JOKERS = LITTLE_JOKER | BIG_JOKER


def ranks(names: str) -> int:
    """The mask of these ranks in all four suits."""
    return sum(1 << (SUIT_STRIDE * suit + RANKS.index(name)) for suit in range(4) for name in names)


DECK = ranks(RANKS) | TWOS | JOKERS
TRUMPS = (DECK >> FIRST_TRUMP) << FIRST_TRUMP
SIDES = DECK & ~TRUMPS
SUIT_MASKS = (*(ONE_SUIT << (SUIT_STRIDE * suit) for suit in range(TRUMP_SUIT)), TRUMPS)
ACES = ranks("A")
ABOVE_SIDE_ACES = (ACES & SIDES) << 1  # in the gaps, where sums carry to
FIVES = ranks("5")
TENS_AND_KINGS = ranks("TK")
POINT_CARDS = FIVES | TENS_AND_KINGS


class Planes(NamedTuple):
    once: int
    twice: int


NO_CARDS = Planes(0, 0)


@inlined
def one_card(card: int) -> Planes:
    return Planes(card, card & 0)  # If the card is in lanes, so are both planes.


@inlined
def add(cards: Planes, more: Planes) -> Planes:
    return Planes(cards.once | more.once, cards.twice | more.twice | (cards.once & more.once))


@inlined
def remove(cards: Planes, gone: Planes) -> Planes:
    return Planes((cards.once & ~gone.once) | (cards.twice & ~gone.twice), cards.twice & ~gone.once)


@inlined
def within(cards: Planes, mask: int) -> Planes:
    return Planes(cards.once & mask, cards.twice & mask)


@inlined
def count(cards: Planes) -> int:
    return popcount(cards.once) + popcount(cards.twice)


@inlined
def count_in(cards: Planes, mask: int) -> int:
    return popcount(cards.once & mask) + popcount(cards.twice & mask)


@inlined
def fives_in(cards: Planes, mask: int) -> int:
    """The points within a mask, in units of five.

    No two point cards are neighbours, so a second copy fits in the bit above the first.
    """
    copies = (cards.once & mask & POINT_CARDS) | ((cards.twice & mask & POINT_CARDS) << 1)
    return popcount(copies) + popcount(copies & (TENS_AND_KINGS | (TENS_AND_KINGS << 1)))


@inlined
def suit_mask(suit: int) -> int:
    first, second, third, trumps = SUIT_MASKS
    return select(suit & 2, select(suit & 1, trumps, third), select(suit & 1, second, first))


@inlined
def suit_of(cards: int) -> int:
    """The suit of the lowest card."""
    # 19 / 256 is near enough to 1 / SUIT_STRIDE for every card, and lanes cannot divide.
    return min((lowest_index(cards) * 19) >> 8, TRUMP_SUIT)


@inlined
def rank_of(card: int) -> int:
    """A number that orders the cards of a suit, and puts trumps above them: side 2s are equal."""
    return select(card & SIDE_TWOS, TRUMP_TWO >> 1, card)


@inlined
def above(card: int) -> int:
    """The mask of all that ranks above a card, to be cut to a suit; empty for no card.

    card         00000100
    card << 1    00001000
    negated      11111000
    """
    return -(rank_of(card) << 1)


@inlined
def _raise_field(bits: int, field: int, stride: int) -> int:
    """Moves one of four fields to the top and closes the gap: with field 1, D C H S becomes H D C S."""
    start, whole = stride * field, (1 << stride) - 1
    return (
        (bits & ((1 << start) - 1))
        | ((bits >> (start + stride)) << start)
        | (((bits >> start) & whole) << (3 * stride))
    )


@inlined
def _lower_field(bits: int, field: int, stride: int) -> int:
    """Undoes `_raise_field`."""
    start, sides = stride * field, bits & ((1 << (3 * stride)) - 1)
    return (
        (sides & ((1 << start) - 1))
        | ((sides >> start) << (start + stride))
        | ((bits >> (3 * stride)) << start)
    )


@inlined
def _plane_with_trump(bits: int, trump: int) -> int:
    twos = _raise_field((bits & TWOS) >> FIRST_TWO, trump, 1) << FIRST_TWO
    return _raise_field(bits & ~(TWOS | JOKERS), trump, SUIT_STRIDE) | twos | (bits & JOKERS)


@inlined
def _natural_plane(bits: int, trump: int) -> int:
    twos = _lower_field((bits & TWOS) >> FIRST_TWO, trump, 1) << FIRST_TWO
    return _lower_field(bits & ~(TWOS | JOKERS), trump, SUIT_STRIDE) | twos | (bits & JOKERS)


@inlined
def with_trump(cards: Planes, trump: int) -> Planes:
    """Converts from the natural layout of `baopen.cards` to that of a trump suit."""
    return Planes(_plane_with_trump(cards.once, trump), _plane_with_trump(cards.twice, trump))


@inlined
def natural(cards: Planes, trump: int) -> Planes:
    return Planes(_natural_plane(cards.once, trump), _natural_plane(cards.twice, trump))


@inlined
def load(rows: Ints, row: int) -> Planes:
    return Planes(rows[row, 0], rows[row, 1])


@inlined
def store(rows: Ints, row: int, cards: Planes) -> None:
    rows[row, 0], rows[row, 1] = cards


@instead_of(load)
def _load_lanes(addresses: int, row: int) -> Planes:
    once, twice = pair_at(addresses, row)
    return Planes(once, twice)


@instead_of(store)
def _store_lanes(addresses: int, row: int, cards: Planes) -> None:
    keep_pair(addresses, row, cards.once, cards.twice)


@inlined
def only_if(condition: int, cards: Planes) -> Planes:
    """The cards, or no cards."""
    return Planes(select(condition, cards.once, 0), select(condition, cards.twice, 0))


@kernel
def _change_layout(rows: Ints2D, trump: int, to_trump: bool) -> None:
    for row in range(len(rows)):
        store(rows, row, with_trump(load(rows, row), trump) if to_trump else natural(load(rows, row), trump))


def in_trump_layout(planes: ArrayLike, trump: int) -> Ints:
    """`with_trump` for an array [..., 2]."""
    changed = np.array(planes, np.int64, order="C")
    _change_layout(changed.reshape(-1, 2), trump, True)
    return changed


def in_natural_layout(planes: ArrayLike, trump: int) -> Ints:
    changed = np.array(planes, np.int64, order="C")
    _change_layout(changed.reshape(-1, 2), trump, False)
    return changed


def each_deal(values: ArrayLike, *shape: int) -> Ints:
    """Broadcasts a value for all deals, or for each, into a fresh array of the type that kernels take."""
    batch = np.empty(shape, np.int64)
    batch[...] = values
    return batch


def joined(cards: Ints, more: Ints) -> Ints:
    """`add` for two arrays of planes."""
    planes = cards | more
    planes[..., 1] |= cards[..., 0] & more[..., 0]
    return planes
