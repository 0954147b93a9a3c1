"""Which buries a player would call different plans.

A bury's *shape* is its trump and the side suits that it voids. Each function takes buries best first.
"""

import numpy as np
from numpy.typing import NDArray

from baopen.advice.bury.candidates import ONCE, SUIT_MASKS, TRUMP, Candidates, count_in, points_in
from baopen.cards import KITTY_SIZE, Cards


def best_of_each_shape(cards: Cards, ranked: Candidates) -> NDArray[np.int64]:
    """Their places in `ranked`, in its order."""
    _, firsts = np.unique(_shapes(cards, ranked), return_index=True)
    return np.sort(firsts)


def with_other_ideas(cards: Cards, ranked: Candidates, places: list[int], count: int) -> list[int]:
    """`places`, filled up to `count` from the top down with buries unlike each one taken before.

    That is another shape; or two cards changed, with other lengths or 10 points more or less.
    """
    shapes, lengths, points = _shapes(cards, ranked), _lengths(ranked), points_in(ranked)

    def unlike(place: int) -> NDArray[np.bool_]:
        changed = KITTY_SIZE - np.bitwise_count(ranked[:, ONCE:] & ranked[place, ONCE:]).sum(axis=1)
        other_lengths = np.abs(lengths - lengths[place]).sum(axis=1) >= 4
        other_points = np.abs(points - points[place]) >= 10
        return np.asarray((shapes != shapes[place]) | ((changed >= 2) & (other_lengths | other_points)))

    taken, is_new = list(places), np.logical_and.reduce([unlike(place) for place in places])
    while len(taken) < count and is_new.any():
        taken.append(int(is_new.argmax()))
        is_new &= unlike(taken[-1])
    return sorted(taken)


def _lengths(buries: Candidates) -> NDArray[np.int64]:
    return np.column_stack([count_in(buries, mask) for mask in SUIT_MASKS])


def _shapes(cards: Cards, buries: Candidates) -> NDArray[np.int64]:
    """A number for each shape: the trump, above a bit for each void."""
    voids = _lengths(buries) == [len(Cards(cards.once & mask, cards.twice & mask)) for mask in SUIT_MASKS]
    return np.asarray((buries[:, TRUMP] << len(SUIT_MASKS)) + voids @ (1 << np.arange(len(SUIT_MASKS))))
