"""A network of one hidden layer, in integers so that every CPU computes the same.

A net is a block of rows of WIDTH weights. It begins with the head; the other rows form tables, each with a
row for every combination of a few features. The value of some features is `head . relu(sum of their rows)`.
Rows that all candidates share are summed once.

Weights are stored in 16 bits, but play is bound by the speed of the cache, so it uses bytes. Each unit's
weights are divided by a scale that makes them fit, and its head is multiplied by it, which a relu allows.
The nets of card play are *quantized*: rounded to steps so large that whole sums nearly always fit in bytes.
"""

from collections.abc import Mapping
from math import prod
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from baopen.compiler.jit import inlined
from baopen.compiler.rows import (
    ROW_BYTES,
    SUM_BYTES,
    FeatureTable,
    RowFinder,
    Rows,
    add_rows,
    as_byte_pairs,
    as_words,
    from_byte_pairs,
    no_rows,
    row_finder,
    value_of,
)

WEIGHT_UNIT = 256
VALUE_UNIT = WEIGHT_UNIT**2
POINTS_A_NAT = 0.6  # A net of card play is trained so that a gap of 1 in value stands for this many points.
MAX_WEIGHT = 1000
MAX_BYTE = 127
QUANTIZED_STEP = 10
HEAD_ROWS = SUM_BYTES // ROW_BYTES
CODE_ROW = HEAD_ROWS  # in a net of card play, its `NetCode`
FIRST_TABLE_ROW = CODE_ROW + 1
MOST_ROWS_A_SUM = np.iinfo(np.int16).max // MAX_BYTE
MOST_ROWS = 96  # summed for one value of a player or its critic
assert MOST_ROWS <= MOST_ROWS_A_SUM, "their sum could overflow 16 bits"
assert np.iinfo(np.int16).max >= MAX_WEIGHT**2 / MAX_BYTE, "a scaled head must fit in 16 bits"

# A row list spells out one value for training: the head's row number, the other rows' numbers, then END.
RowLists = NDArray[np.signedinteger[Any]]
RowLists2D = Annotated[NDArray[np.int32], 2]
RowLists3D = Annotated[NDArray[np.int32], 3]
END = -1


def table_name(table: FeatureTable) -> str:
    return " ".join(f"{feature}:{size}" for feature, size in table.items())


def table_of(name: str) -> FeatureTable:
    table = {feature: int(size) for feature, size in (part.split(":") for part in name.split(" "))}
    if table_name(table) != name or min(table.values()) < 1:
        raise ValueError("not a table's name")
    return table


class Net:
    """The layout of a net: the rows that each of its tables takes."""

    is_quantized = False

    def __init__(self) -> None:
        self.tables = {"head": range(1)}
        self.size = FIRST_TABLE_ROW
        self.group_sizes: list[int] = []  # how many tables each call of `add` gave

    def add(self, *tables: FeatureTable) -> RowFinder:
        """Adds tables. Returns a function by which a kernel finds their rows from tuples of features."""
        self.group_sizes.append(len(tables))
        return row_finder([(self._place(table), table) for table in tables])

    def _place(self, table: FeatureTable) -> int:
        name = table_name(table)
        assert name not in self.tables, f"a weights file could not tell two tables {name} apart"
        first = self.size
        self.size += prod(table.values())
        self.tables[name] = range(first, self.size)
        return first


class Stack:
    """Nets that lie one after another in an array of rows. The first row is kept for their addresses.

    A value sums at most `most_rows` rows.
    """

    def __init__(self, nets: Mapping[str, Net], most_rows: int = MOST_ROWS) -> None:
        self.nets, self.most_rows = nets, most_rows
        self.net_rows: dict[str, range] = {}
        self.table_rows: dict[str, slice] = {}
        self.size = 1
        for name, net in nets.items():
            self.net_rows[name] = range(self.size, self.size + net.size)
            for table, rows in net.tables.items():
                self.table_rows[f"{name}/{table}"] = slice(self.size + rows.start, self.size + rows.stop)
            self.size += net.size

    def span(self, net: str) -> slice:
        return slice(self.net_rows[net].start, self.net_rows[net].stop)

    @property
    def table_starts(self) -> dict[str, int]:
        return {table: rows.start for table, rows in self.table_rows.items()}


def pack_net(exact: NDArray[np.int16], is_quantized: bool) -> NDArray[np.int16]:
    """A net's rows as kernels take them."""
    tables, packed = exact[FIRST_TABLE_ROW:], np.zeros((len(exact), ROW_BYTES // 2), np.int16)
    if is_quantized:
        scales, packed[FIRST_TABLE_ROW:] = np.float32(QUANTIZED_STEP), as_byte_pairs(tables // QUANTIZED_STEP)
    else:
        scales = np.maximum(np.abs(tables).max(axis=0) / MAX_BYTE, 1).astype(np.float32)
        packed[FIRST_TABLE_ROW:] = as_words(np.rint(tables / scales).astype(np.int16))
    packed[:HEAD_ROWS] = np.rint(exact[0] * scales).reshape(HEAD_ROWS, -1)
    return packed


def unpack_quantized_net(packed: NDArray[np.int16]) -> NDArray[np.int16]:
    exact = QUANTIZED_STEP * from_byte_pairs(packed)
    exact[:FIRST_TABLE_ROW] = 0
    exact[0] = packed[:HEAD_ROWS].ravel() // QUANTIZED_STEP
    return exact


def largest_value(packed: NDArray[np.int16], rows: int) -> int:
    """A bound on the size of a net's value for a sum of this many rows."""
    head = packed[:HEAD_ROWS].astype(np.int64)
    return int(max(head[head > 0].sum(), -head[head < 0].sum())) * rows * MAX_BYTE


@inlined
def extend_list(listed: RowLists, size: int, rows: Rows | RowLists) -> int:
    for row in rows:
        listed[size] = listed[0] + row // ROW_BYTES
        size += 1
    listed[size] = END
    return size


@inlined
def start_list(listed: RowLists, head: int, rows: Rows | RowLists) -> int:
    """Begins a list with a net's head and some of its rows. Like `extend_list`, it returns the new size."""
    listed[0] = head
    return extend_list(listed, 1, rows)


@inlined
def value_of_list(listed: RowLists, weights: int) -> int:
    total, place = no_rows(), 1
    while listed[place] != END:
        total = add_rows(total, weights, (ROW_BYTES * listed[place],))
        place += 1
    return value_of(total, weights + ROW_BYTES * listed[0])
