"""What a player can count in a hand."""

import numpy as np

from baopen.cards import SUIT_STRIDE, SUITS
from baopen.compiler.bits import popcount
from baopen.compiler.jit import inlined, kernel
from baopen.engine.planes import (
    ACES,
    BIG_JOKER,
    DECK,
    JOKERS,
    ONE_SUIT,
    TRUMP_SUIT,
    TRUMPS,
    TWOS,
    Ints,
    Ints2D,
    Planes,
    count_in,
    fives_in,
    load,
    suit_mask,
    with_trump,
)
from baopen.engine.tractors import ladder

COUNTS = (
    "suit",
    "trumps",
    "jokers",
    "big_jokers",
    "twos",
    "pairs",
    "trump_pairs",
    "tractors",
    "aces",
    "points",
    "second_suit",
    "extra_length",
)
# A longer second suit is soon all winners, so its further cards count again, as `extra_length`.
USUAL_SECOND_SUIT = 7


def count_features(hands: Ints, options: int = 0) -> dict[str, Ints]:
    """Each of COUNTS for each hand, with its longest `suit` as trump."""
    rows = np.array(hands, np.int64, order="C").reshape(-1, 2)
    counts = np.empty((len(COUNTS), len(rows)), np.int64)
    _count_features(rows, options, counts)
    return {name: column.reshape(np.shape(hands)[:-1]) for name, column in zip(COUNTS, counts, strict=True)}


@inlined
def longest_suit(cards: Planes) -> int:
    """The longest suit in the natural layout. A tie goes to more pairs, and then to the first."""
    best = best_size = 0
    for suit in range(len(SUITS)):
        mask = ONE_SUIT << (SUIT_STRIDE * suit)
        size = SUIT_STRIDE * count_in(cards, mask) + popcount(cards.twice & mask)
        if size > best_size:
            best, best_size = suit, size
    return best


@inlined
def counts_of(cards: Planes, options: int) -> tuple[int, ...]:
    """Each of COUNTS, for cards in the natural layout."""
    suit = longest_suit(cards)
    hand = with_trump(cards, suit)
    steps = ladder(hand.twice, options)
    second_suit = 0
    for side in range(TRUMP_SUIT):
        second_suit = max(second_suit, count_in(hand, suit_mask(side)))
    return (
        suit,
        count_in(hand, TRUMPS),
        count_in(hand, JOKERS),
        count_in(hand, BIG_JOKER),
        count_in(hand, TWOS),
        popcount(hand.twice),
        popcount(hand.twice & TRUMPS),
        popcount(steps & (steps << 1) & ~(steps >> 1)),
        count_in(hand, ACES),
        5 * fives_in(hand, DECK),
        second_suit,
        max(0, second_suit - USUAL_SECOND_SUIT),
    )


@kernel
def _count_features(hands: Ints2D, options: int, counts: Ints2D) -> None:
    for i in range(len(hands)):
        for column, count in enumerate(counts_of(load(hands, i), options)):
            counts[column, i] = count
