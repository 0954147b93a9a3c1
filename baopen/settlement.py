"""From what a deal was worth to what each seat gains. Each function takes numbers, or arrays of them."""

from typing import TYPE_CHECKING, Any, TypeVar

from baopen.cards import SEATS

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Points = TypeVar("Points", int, "NDArray[np.int64]")


def score_at(base: Points, bid_factor: Points, bid: "int | Points") -> Points:
    """The declarer's score. `bid_factor` is 0 for the special scores that ignore the bid, and else 1."""
    return base - bid_factor * bid


def is_made(score: "int | NDArray[np.int64]") -> Any:
    return score >= 0


def account_of(score: Points, declares: "bool | NDArray[np.bool_]") -> Points:
    """What a seat gains. Each defender settles the score with the declarer, who so gains three times it."""
    shares: Any = SEATS * declares - 1
    gain: Points = score * shares
    return gain
