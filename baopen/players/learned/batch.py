"""Decisions from up to eight games, gathered so that their facts are worked out together, a lane each."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from baopen.cards import SUITS
from baopen.compiler.bits import unsigned
from baopen.compiler.jit import inlined
from baopen.compiler.lanes import LANES, lanes_at
from baopen.compiler.rows import SUM_BYTES
from baopen.compiler.structs import lanes_of, on_stack
from baopen.engine.planes import Ints, Planes
from baopen.engine.table import TABLE_LAYOUT, Table
from baopen.players.learned.candidates import MAX_CANDIDATES
from baopen.players.learned.play_facts import Sight, sight_of

MOST_TABLES = SHARED_TABLES, SUIT_TABLES, CANDIDATE_TABLES = 34, 18, 22
Offsets = NDArray[np.int32]


class DecisionBatch:
    """All are for the `net` at one address. The last index is the lane; a *place* numbers a candidate."""

    suit_sums: Annotated[Ints, (len(SUITS), SUM_BYTES // 8)]
    table: Annotated[Ints, (TABLE_LAYOUT.itemsize // 8, LANES)]
    hand: Annotated[Ints, (2, LANES)]
    buried: Annotated[Ints, (2, LANES)]
    forced: Annotated[Ints, (2, LANES)]  # cards that go with any candidate
    game: Annotated[Ints, (LANES,)]
    offered: Annotated[Ints, (LANES,)]
    best: Annotated[Ints, (LANES,)]
    candidates: Annotated[Ints, (MAX_CANDIDATES, 2, LANES)]
    values: Annotated[Ints, (MAX_CANDIDATES, LANES)]
    tractor_ranks: Annotated[Ints, (MAX_CANDIDATES, LANES)]
    shared_rows: Annotated[Offsets, (SHARED_TABLES, LANES)]
    suit_rows: Annotated[Offsets, (len(SUITS), SUIT_TABLES, LANES)]
    candidate_rows: Annotated[Offsets, (MAX_CANDIDATES, CANDIDATE_TABLES, LANES)]
    net: int
    size: int


new_decision_batch = on_stack(DecisionBatch)
table_lanes = lanes_of(Table)


@inlined
def lanes(numbers: Ints) -> int:
    return lanes_at(numbers.ctypes.data)


@inlined
def cards_lanes(planes: Ints) -> Planes:
    return Planes(lanes(planes[0]), lanes(planes[1]))


@inlined
def sight_lanes(decisions: DecisionBatch, table: Table) -> Sight:
    return sight_of(table, cards_lanes(decisions.hand), cards_lanes(decisions.buried))


@inlined
def cards_in_lane(planes: Ints, lane: int) -> Planes:
    return Planes(planes[0, unsigned(lane)], planes[1, unsigned(lane)])


@inlined
def put_in_lane(planes: Ints, lane: int, cards: Planes) -> None:
    planes[0, unsigned(lane)], planes[1, unsigned(lane)] = cards


@inlined
def candidate(decisions: DecisionBatch, lane: int, place: int) -> Planes:
    return cards_in_lane(decisions.candidates[unsigned(place)], lane)
