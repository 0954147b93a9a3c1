"""Sums that merge with `+`, so that a run needs the same memory however long it is.

Whole numbers are summed exactly. Weighted sums avoid BLAS, whose rounding differs between machines.
"""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baopen.simulation.intervals import Estimate, Z, mean_interval, rate_interval, ratio_interval

Index = int | tuple[int, ...]


@dataclass(frozen=True)
class Tally:
    """A base for frozen dataclasses whose fields (numbers, arrays, other tallies) all add up."""

    def __add__(self, other: Self) -> Self:
        return type(self)(*(getattr(self, part.name) + getattr(other, part.name) for part in fields(self)))


@dataclass(frozen=True)
class Moments(Tally):
    """Sums over the first axis of some values; an index picks among the other axes."""

    count: int
    total: NDArray[Any]
    squares: NDArray[Any]

    @classmethod
    def of(cls, values: ArrayLike) -> Self:
        array = np.asarray(values)
        array = array.astype(np.float64 if array.dtype.kind == "f" else np.int64, copy=False)
        return cls(len(array), array.sum(axis=0), (array * array).sum(axis=0))

    @property
    def means(self) -> NDArray[np.float64]:
        return np.asarray(self.total / max(1, self.count))

    def estimate(self, index: Index = ()) -> Estimate:
        return mean_interval(self.count, float(self.total[index]), float(self.squares[index]))

    def rate(self, index: Index = ()) -> Estimate:
        """For values that are 0 or 1."""
        return rate_interval(float(self.total[index]), self.count)


@dataclass(frozen=True)
class Weighted(Tally):
    """Like `Moments`, for values x with weights w: each field is the sum of the product that names it."""

    w: NDArray[np.float64]
    wx: NDArray[np.float64]
    ww: NDArray[np.float64]
    wwx: NDArray[np.float64]
    wwxx: NDArray[np.float64]

    @classmethod
    def of(cls, values: ArrayLike, weights: ArrayLike) -> Self:
        """The two are broadcast together: give weights [n, 1] for values [n, k] that share them."""
        w = np.asarray(weights, np.float64)
        wx = w * np.asarray(values)
        sums = (part.sum(axis=0) for part in (w, wx, w * w, w * wx, wx * wx))
        return cls(*(np.broadcast_to(part, wx.shape[1:]) for part in sums))

    @classmethod
    def of_hits(cls, w: NDArray[np.float64], ww: NDArray[np.float64], hits: NDArray[np.bool_]) -> Self:
        """From the sums of w and w² over some groups of deals, whose values are 1 in the `hits` or else 0."""
        sums = w.sum(), w[hits].sum(), ww.sum(), ww[hits].sum(), ww[hits].sum()
        return cls(*map(np.asarray, sums))

    @property
    def means(self) -> NDArray[np.float64]:
        return np.asarray(self.wx / np.where(self.w > 0, self.w, 1))

    def effective_size(self, index: Index = ()) -> float:
        """How many unweighted deals these are worth."""
        return float(self.w[index] ** 2 / self.ww[index]) if self.ww[index] > 0 else 0.0

    def estimate(self, index: Index = ()) -> Estimate:
        return ratio_interval(*(float(getattr(self, part.name)[index]) for part in fields(self)))

    def rate(self, index: Index = ()) -> Estimate:
        """For values from 0 to 1: Wilson's interval at the effective size."""
        size = self.effective_size(index)
        return rate_interval(self.estimate(index).mean * size, size)

    def grouped_rate(self, index: Index, group: int) -> Estimate:
        """`rate`, where each value is the mean of a `group` of deals that may be alike.

        A group counts as one deal at least, and as so many independent ones as would vary as little.
        """
        found, size = self.estimate(index), self.effective_size(index)
        spread = found.mean * (1 - found.mean)
        worth = spread * (Z / found.margin) ** 2 if found.margin > 0 else size
        size = min(max(worth, size), group * size)
        return rate_interval(found.mean * size, size)
