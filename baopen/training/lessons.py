"""What self-play hands to the learner."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baopen.engine.jit import inlined
from baopen.engine.planes import Ints
from baopen.players.learned.features import HEAD_TABLES
from baopen.players.learned.network import ROW_BYTES, Rows

MAX_ROWS = 40
HEAD_ROWS = 1 + HEAD_TABLES
END = -1
RowLists = NDArray[np.int32]


class Lessons(NamedTuple):
    """Each list of rows is one value that a net gave: HEAD_ROWS for the head, then those that were summed.

    END closes either part early. A `pull` says how much that value should rise; `deals` were played for them.
    """

    rows: RowLists
    pulls: NDArray[np.float32]
    deals: int


def row_lists(*shape: int) -> RowLists:
    return np.empty((*shape, MAX_ROWS), np.int32)


@inlined
def start_list(listed: RowLists, head: int) -> int:
    listed[0] = head
    for place in range(1, HEAD_ROWS + 1):
        listed[place] = END
    return HEAD_ROWS


@inlined
def extend_list(listed: RowLists, size: int, rows: Rows | Ints) -> int:
    for row in rows:
        listed[size] = listed[0] + row // ROW_BYTES
        size += 1
    listed[size] = END
    return size
