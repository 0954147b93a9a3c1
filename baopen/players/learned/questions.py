"""Decisions from up to eight games, gathered so that their facts are worked out together, a lane each."""

from typing import Annotated

from baopen.cards import SUITS
from baopen.engine.bits import lanes_at
from baopen.engine.jit import inlined
from baopen.engine.lanes import LANES
from baopen.engine.planes import Ints, Planes
from baopen.engine.records import lanes_of, on_stack
from baopen.engine.table import Table
from baopen.players.learned.network import ROW_BYTES
from baopen.players.learned.play_facts import Sight

MAX_CANDIDATES = 64
MAX_TABLES = 24
MAX_CANDIDATE_TABLES = 8


class Questions:
    """All are leads, or all are follows. The last index is the lane; a *place* numbers a candidate."""

    suit_sums: Annotated[Ints, (len(SUITS), ROW_BYTES // 8)]
    table: Annotated[Ints, (len(Table.__annotations__), LANES)]
    hand: Annotated[Ints, (2, LANES)]
    unseen: Annotated[Ints, (2, LANES)]
    buried: Annotated[Ints, (2, LANES)]
    forced: Annotated[Ints, (2, LANES)]  # cards that go with any candidate
    masters: Annotated[Ints, (LANES,)]
    net: Annotated[Ints, (LANES,)]
    game: Annotated[Ints, (LANES,)]
    offered: Annotated[Ints, (LANES,)]
    best: Annotated[Ints, (LANES,)]
    candidates: Annotated[Ints, (MAX_CANDIDATES, 2, LANES)]
    values: Annotated[Ints, (MAX_CANDIDATES, LANES)]
    tractor_ranks: Annotated[Ints, (MAX_CANDIDATES, LANES)]
    shared_rows: Annotated[Ints, (MAX_TABLES, LANES)]
    suit_rows: Annotated[Ints, (len(SUITS), MAX_CANDIDATE_TABLES, LANES)]
    candidate_rows: Annotated[Ints, (MAX_CANDIDATES, MAX_CANDIDATE_TABLES, LANES)]
    size: int


new_questions = on_stack(Questions)
table_lanes = lanes_of(Table)


@inlined
def lanes(numbers: Ints) -> int:
    return lanes_at(numbers.ctypes.data)


@inlined
def cards_lanes(planes: Ints) -> Planes:
    return Planes(lanes(planes[0]), lanes(planes[1]))


@inlined
def sight_lanes(questions: Questions) -> Sight:
    return Sight(cards_lanes(questions.hand), cards_lanes(questions.unseen), lanes(questions.masters))


@inlined
def cards_in_lane(planes: Ints, lane: int) -> Planes:
    return Planes(planes[0, lane & LANES - 1], planes[1, lane & LANES - 1])


@inlined
def put_in_lane(planes: Ints, lane: int, cards: Planes) -> None:
    planes[0, lane & LANES - 1], planes[1, lane & LANES - 1] = cards


@inlined
def candidate(questions: Questions, lane: int, place: int) -> Planes:
    return cards_in_lane(questions.candidates[place & MAX_CANDIDATES - 1], lane)
