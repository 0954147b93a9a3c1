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
    SIDES,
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
from baopen.engine.tractors import ladder, longest_tractor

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


# What `table --by`, the frames and facts can name, each with the most that a hand can have. To add one, put
# it here and last in `_further_counts`, and give it words in `messages/findings.toml` and `pages.toml`.
FURTHER_FEATURES = {
    "voids": 3,
    "singletons": 3,
    "shortest_suit": 6,
    "side_aces": 6,
    "side_pairs": 12,
    "longest_tractor": 12,
    "high_cards": 20,
}
MOST_OF_FEATURE = {
    **{"trumps": 25, "jokers": 4, "big_jokers": 2, "twos": 8, "pairs": 12, "trump_pairs": 12, "tractors": 6},
    **{"aces": 8, "points": 200, "second_suit": 12},
    **FURTHER_FEATURES,
    "count": 999,  # It depends on the player; see `simulation/count.py`.
}


@inlined
def _further_counts(hand: Planes, options: int) -> tuple[int, ...]:
    """The hand is laid out with its longest suit as trump."""
    first, second, third = (
        count_in(hand, suit_mask(0)),
        count_in(hand, suit_mask(1)),
        count_in(hand, suit_mask(2)),
    )
    return (
        (first == 0) + (second == 0) + (third == 0),
        (first == 1) + (second == 1) + (third == 1),
        min(first, second, third),
        count_in(hand, ACES & SIDES),
        popcount(hand.twice & SIDES),
        popcount(longest_tractor(hand.twice, options)),
        count_in(hand, JOKERS | ACES | ACES >> 1),  # A king is the bit below its ace.
    )


def count_features(hands: Ints, options: int = 0) -> dict[str, Ints]:
    """Each of COUNTS and FURTHER_FEATURES for each hand, with its longest `suit` as trump."""
    names = *COUNTS, *FURTHER_FEATURES
    rows = np.array(hands, np.int64, order="C").reshape(-1, 2)
    counts = np.empty((len(names), len(rows)), np.int64)
    _count_features(rows, options, counts)
    return {name: column.reshape(np.shape(hands)[:-1]) for name, column in zip(names, counts, strict=True)}


@inlined
def longest_suit(cards: Planes) -> int:
    """The longest suit in the natural layout. A tie goes to more pairs, and then to the first."""
    best = 0
    for suit in range(len(SUITS)):
        mask = ONE_SUIT << (SUIT_STRIDE * suit)
        size = SUIT_STRIDE * count_in(cards, mask) + popcount(cards.twice & mask)
        best = max(best, len(SUITS) * size + TRUMP_SUIT - suit)
    return TRUMP_SUIT - (best & 3)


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
        usual = counts_of(load(hands, i), options)
        for column, count in enumerate(
            usual + _further_counts(with_trump(load(hands, i), usual[0]), options)
        ):
            counts[column, i] = count
