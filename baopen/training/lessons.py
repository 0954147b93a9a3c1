"""What self-play hands to the learner."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from baopen.engine.jit import inlined
from baopen.engine.planes import Ints
from baopen.players.learned.network import ROW_BYTES, Rows

MAX_ROWS = 40
END = -1
RowLists = NDArray[np.int32]


class Lessons(NamedTuple):
    """Each list of rows, the net's head first and END last, is one value that the net gave.

    Its `pull` says how much that value should rise. `deals` were played to find out.
    """

    rows: RowLists
    pulls: NDArray[np.float32]
    deals: int


def row_lists(*shape: int) -> RowLists:
    return np.empty((*shape, MAX_ROWS), np.int32)


@inlined
def start_list(listed: RowLists, head: int) -> int:
    listed[0] = head
    return 1


@inlined
def extend_list(listed: RowLists, size: int, rows: Rows | Ints) -> int:
    for row in rows:
        listed[size] = listed[0] + row // ROW_BYTES
        size += 1
    listed[size] = END
    return size
