"""Sums that merge with `+`, so that a run needs the same memory however long it is.

Whole numbers are summed exactly. Weighted sums avoid BLAS, whose rounding differs between machines.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from baopen.simulation.intervals import Estimate, Z, mean_interval, rate_interval, ratio_interval
from baopen.store.fields import Key

Index = int | tuple[int, ...]


@dataclass(frozen=True)
class Tally:
    """A base for frozen dataclasses whose fields (numbers, arrays, other tallies) all add up."""

    def __add__(self, other: Self) -> Self:
        return type(self)(*(getattr(self, part.name) + getattr(other, part.name) for part in fields(self)))


@dataclass(frozen=True)
class Moments(Tally):
    """Sums over the first axis of some values; an index picks among the other axes."""

    count: Annotated[int, Key("count")]
    total: Annotated[NDArray[Any], Key("total")]
    squares: Annotated[NDArray[Any], Key("squares")]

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
        """The rate of values that are 0 or 1."""
        return rate_interval(float(self.total[index]), self.count)


@dataclass(frozen=True)
class Weighted(Tally):
    """Sums of values x with weights w. Each field's name is the product that it sums: `wwx` is Σw²x."""

    w: NDArray[np.float64]
    wx: NDArray[np.float64]
    ww: NDArray[np.float64]
    wwx: NDArray[np.float64]
    wwxx: NDArray[np.float64]

    @classmethod
    def of(cls, values: ArrayLike, weights: ArrayLike) -> Self:
        """Values and weights are broadcast: pass weights [n, 1] for values [n, k] that share them."""
        w = np.asarray(weights, np.float64)
        wx = w * np.asarray(values)
        sums = (part.sum(axis=0) for part in (w, wx, w * w, w * wx, wx * wx))
        return cls(*(np.broadcast_to(part, wx.shape[1:]) for part in sums))

    @property
    def means(self) -> NDArray[np.float64]:
        return np.asarray(self.wx / np.where(self.w > 0, self.w, 1))

    def effective_size(self, index: Index = ()) -> float:
        """How many unweighted deals these are worth."""
        return float(self.w[index] ** 2 / self.ww[index]) if self.ww[index] > 0 else 0.0

    def estimate(self, index: Index = ()) -> Estimate:
        return ratio_interval(*(float(getattr(self, part.name)[index]) for part in fields(self)))

    def rate(self, index: Index = ()) -> Estimate:
        """The rate of values from 0 to 1, with Wilson's interval at the effective size."""
        size = self.effective_size(index)
        return rate_interval(self.estimate(index).mean * size, size)

    def grouped_rate(self, index: Index, group: int) -> Estimate:
        """Like `rate`, where each value is the mean of a `group` of deals that may be correlated.

        The sample size is the number of independent deals that would give the same variance, limited to
        between 1 and `group` for each group.
        """
        found, size = self.estimate(index), self.effective_size(index)
        spread = found.mean * (1 - found.mean)
        worth = spread * (Z / found.margin) ** 2 if found.margin > 0 else size
        size = min(max(worth, size), group * size)
        return rate_interval(found.mean * size, size)


@dataclass(frozen=True)
class Grouped:
    """One row of `sums` for each of the rising `keys`."""

    keys: Annotated[NDArray[np.int64], Key("keys")]
    sums: Annotated[NDArray[Any], Key("sums")]

    def __add__(self, other: "Grouped") -> "Grouped":
        keys = np.union1d(self.keys, other.keys)
        sums = np.zeros((len(keys), self.sums.shape[1]), self.sums.dtype)
        for part in (self, other):
            sums[np.searchsorted(keys, part.keys)] += part.sums
        return Grouped(keys, sums)

    def __getitem__(self, key: int) -> list[int]:
        """A key's row; zeros if it never occurred."""
        place = np.searchsorted(self.keys, key)
        found = place < len(self.keys) and self.keys[place] == key
        return list(self.sums[place].tolist()) if found else [0] * self.sums.shape[1]

    def items(self) -> Iterator[tuple[int, list[int]]]:
        return zip(self.keys.tolist(), self.sums.tolist(), strict=True)

    def totals(self) -> list[int]:
        return list(self.sums.sum(axis=0).tolist())


class Groups:
    """Groups deals by a key, to sum columns within each group."""

    def __init__(self, keys: NDArray[np.int64]) -> None:
        self._keys, self._group = np.unique(keys, return_inverse=True)

    def sums(self, *columns: NDArray[Any]) -> Grouped:
        """Each row is the number of deals, then the sum of each column."""
        # A chunk's sums are far below 2**53, so bincount's floats are exact.
        sums = [np.bincount(self._group, column, len(self._keys)) for column in (None, *columns)]
        return Grouped(self._keys, np.stack(sums, axis=1).astype(np.int64))

    def histograms(self, values: NDArray[np.int64], bins: int) -> Grouped:
        """Each row counts the deals with each value from 0 to `bins` - 1."""
        counts = np.bincount(self._group * bins + values, minlength=len(self._keys) * bins)
        return Grouped(self._keys, counts.reshape(-1, bins).astype(np.int64, copy=False))
