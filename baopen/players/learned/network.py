"""A network of one hidden layer, in 16-bit integers so that every CPU computes the same.

A net is a block of rows of WIDTH weights. Its first row is the head; the others form tables, each with a row
for every combination of a few facts. The value of some facts is `head . relu(sum of their rows)`. Rows that
all candidates share are summed once.
"""

from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from baopen.compiler.jit import inlined
from baopen.compiler.rows import (
    ROW_BYTES,
    WIDTH,
    FactTable,
    RowFinder,
    Rows,
    add_rows,
    no_rows,
    row_finder,
    value_of,
)
from baopen.engine.planes import Ints

WEIGHT_UNIT = 256
VALUE_UNIT = WEIGHT_UNIT**2
MAX_WEIGHT = 1000
MAX_SUM = np.iinfo(np.int16).max
assert np.iinfo(np.int32).max >= WIDTH * MAX_SUM * MAX_WEIGHT, "a value must fit in 32 bits"
MOST_ROWS_A_SUM = MAX_SUM // MAX_WEIGHT

# A row list spells out one value for training: the number of the head, then those of the rows, then END.
RowLists = NDArray[np.signedinteger[Any]]
END = -1


class Net:
    """The layout of a net: the rows that each of its tables takes."""

    def __init__(self) -> None:
        self.tables = {"head": range(1)}
        self.size = 1
        self.group_sizes: list[int] = []  # how many tables each call of `add` gave

    def add(self, *tables: FactTable) -> RowFinder:
        """Adds tables, and returns a function that finds a kernel their rows from named tuples of facts."""
        self.group_sizes.append(len(tables))
        return row_finder([(self._place(table), table) for table in tables])

    def _place(self, table: FactTable) -> int:
        name = " ".join(f"{fact}:{size}" for fact, size in table.items())
        assert name not in self.tables, f"a weights file could not tell two tables {name} apart"
        first = self.size
        self.size += prod(table.values())
        self.tables[name] = range(first, self.size)
        return first


@inlined
def start_list(listed: RowLists, head: int) -> int:
    """This and `extend_list` return the size of the list so far."""
    listed[0], listed[1] = head, END
    return 1


@inlined
def extend_list(listed: RowLists, size: int, rows: Rows | Ints) -> int:
    for row in rows:
        listed[size] = listed[0] + row // ROW_BYTES
        size += 1
    listed[size] = END
    return size


@inlined
def value_of_list(listed: RowLists, weights: int) -> int:
    total, place = no_rows(), 1
    while listed[place] != END:
        total = add_rows(total, weights, (ROW_BYTES * listed[place],))
        place += 1
    return value_of(total, weights + ROW_BYTES * listed[0])
