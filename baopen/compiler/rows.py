"""Rows of a net's weights as vectors, and the lookup of a row from features.

A weight is a byte, but sums need 16 bits, and widening bytes is slow. So a row is read as 16-bit words,
each of two weights, and a sum is two vectors:

    word        256 * high + low + LOW_BIAS      `high` is from the row's second half, `low` from its first
    mixed       the sum of (word - LOW_BIAS), which wraps
    highs       the sum of (word >> 8)
    lows        mixed - 256 * highs, worked out once at the end

A net with quantized weights has small sums, and keeps those in bytes too. That takes a third of the work.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from baopen.compiler.callees import BuiltIn, built_in

WIDTH = 64
ROW_BYTES = WIDTH  # a weight takes a byte
SUM_BYTES = 2 * WIDTH  # a sum, and a head, take two for each unit
LOW_BIAS = 128

Sum = int  # to Python; in a kernel, a whole row in vector registers
Rows = tuple[int, ...]  # offsets in bytes from the start of a net
# Each feature's name, and how many values the table tells apart. Higher values count as the last.
FeatureTable = dict[str, int]
RowFinder = Callable[[tuple[tuple[int, ...], ...]], Rows]


def as_words(rows: NDArray[np.int16]) -> NDArray[np.int16]:
    """Packs rows of byte-sized weights into the words that `add_rows` reads."""
    lows, highs = np.split(rows, 2, axis=1)
    return (highs << 8) + lows + LOW_BIAS


def as_byte_pairs(rows: NDArray[np.int16]) -> NDArray[np.int16]:
    """Packs the rows of a quantized net, in which both bytes of a word are signed."""
    return as_words(rows) ^ LOW_BIAS


def from_byte_pairs(words: NDArray[np.int16]) -> NDArray[np.int16]:
    """Undoes `as_byte_pairs`."""
    return np.hstack([words.astype(np.int8), words >> 8])


@built_in
def no_rows() -> Sum:
    """The empty sum."""


@built_in
def add_rows(total: Sum, net: int, rows: Iterable[int]) -> Sum:
    """`net` is the address of a net's first row. The sum wraps, so the caller must know that it fits."""


@built_in
def value_of(total: Sum, net: int) -> int:
    """The dot product of the net's head, which comes first in it, with the positive part of a sum."""


@built_in
def value_of_bytes(total: Sum, net: int) -> int:
    """`value_of` for a sum in bytes."""


@built_in
def keep_sum(address: int, total: Sum) -> None:
    """Stores a sum at an address, which must begin a cache line."""


@built_in
def kept_sum(address: int) -> Sum:
    """What `keep_sum` stored."""


@built_in
def keep_rows(address: int, rows: Rows) -> None:
    """Stores rows that were found for all lanes at once, table after table, as 32-bit numbers."""


def lane_adder(tables: int, *, is_quantized: bool) -> Callable[[Sum, int, int, int], Sum]:
    """Makes a function like `add_rows`, which adds one lane's rows from where `keep_rows` stored them.

    It adds a row for each of the `tables`. A quantized net's sum is in bytes, which saturate.
    """
    return BuiltIn("lane_adder", (tables, is_quantized))


@built_in
def add_float_row(target: int, source: int) -> None:
    """Adds the row of floats at one address to that at another, many times faster than a loop."""


def row_finder(tables: Sequence[tuple[int, FeatureTable]]) -> RowFinder:
    """Makes a function for kernels that finds one row of each table, given named tuples of features.

    Each table comes with the number of its first row.
    """
    return BuiltIn("row_finder", (tuple((first, tuple(table.items())) for first, table in tables),))
