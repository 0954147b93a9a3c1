"""Sums kept apart by a key, such as a bid or a kind of hand. Only keys that occur take room."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Grouped:
    """One row of `sums` for each of the rising `keys`."""

    keys: NDArray[np.int64]
    sums: NDArray[Any]  # whole numbers, unless from `real_sums`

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
    """Some deals, sorted by a key for each."""

    def __init__(self, keys: NDArray[np.int64]) -> None:
        self._keys, self._group = np.unique(keys, return_inverse=True)

    def sums(self, *columns: NDArray[Any]) -> Grouped:
        """Each row is the number of deals, then the sum of each column."""
        # A chunk's sums are far below 2**53, so bincount's floats are exact.
        sums = [np.bincount(self._group, column, len(self._keys)) for column in (None, *columns)]
        return Grouped(self._keys, np.stack(sums, axis=1).astype(np.int64))

    def real_sums(self, *columns: NDArray[np.float64]) -> Grouped:
        """Each row is the sum of each column."""
        sums = [np.bincount(self._group, column, len(self._keys)) for column in columns]
        return Grouped(self._keys, np.stack(sums, axis=1, dtype=np.float64))

    def histograms(self, values: NDArray[np.int64], bins: int) -> Grouped:
        """Each row counts the deals with each value from 0 to `bins` - 1."""
        counts = np.bincount(self._group * bins + values, minlength=len(self._keys) * bins)
        return Grouped(self._keys, counts.reshape(-1, bins).astype(np.int64, copy=False))
