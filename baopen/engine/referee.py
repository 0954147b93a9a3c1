"""The rules of play for Python callers, one play at a time. Cards are in the natural layout."""

import numpy as np
from numpy.typing import ArrayLike

from baopen.cards import HAND_SIZE, SEATS
from baopen.compiler.jit import inlined, kernel, large_kernel
from baopen.engine.planes import (
    DECK,
    NO_CARDS,
    Ints,
    Ints2D,
    Planes,
    add,
    count,
    load,
    natural,
    store,
    with_trump,
)
from baopen.engine.scoring import Outcome, Price, outcome_of, price_of
from baopen.engine.table import Hands, Tables, new_hands, start_deal
from baopen.engine.tricks import FAULTS, LEGAL, NOT_HELD, fault_of, make_follow, make_lead, make_play
from baopen.errors import InputError
from baopen.messages import message

OUT_OF_TURN = len(FAULTS)


@kernel
def open_table(tables: Tables, options: int, hand_size: int) -> None:
    start_deal(tables[0], options, hand_size)


@large_kernel(message("compiler.referee"))
def try_play(tables: Tables, held: Ints2D, trump: int, once: int, twice: int) -> tuple[int, int, int]:
    """Makes the play if it is legal. Returns the fault, and the planes of what stood."""
    table, hands = tables[0], new_hands()
    for seat in range(SEATS):
        store(hands.cards, seat, with_trump(load(held, seat), trump))
    seat, play = table.turn, with_trump(Planes(once, twice), trump)
    fault = fault_of(table, load(hands.cards, seat), play)
    if fault != LEGAL:
        return fault, 0, 0
    stood = natural(make_play(table, hands, play), trump)
    store(held, seat, natural(load(hands.cards, seat), trump))
    return LEGAL, stood.once, stood.twice


@inlined
def _fits(cards: Planes, more: Planes) -> bool:
    """Whether two decks hold both."""
    return not (cards.twice & more.once or cards.once & more.twice)


@inlined
def _hands_shown(hands: Hands, turns: Ints, seat: int, known: Ints, trump: int) -> bool:
    """Gives each seat the cards that `seat` knows it to have begun with. False if no deal could."""
    for other in range(SEATS):
        store(hands.cards, other, with_trump(load(known, 0), trump) if other == seat else NO_CARDS)
    possible = _fits(load(known, 0), load(known, 1))
    seen = add(load(known, 0), load(known, 1))
    for i in range(len(turns)):
        stood = Planes(turns[i, 3], turns[i, 4])
        held = add(load(hands.cards, turns[i, 0]), with_trump(stood, trump))
        possible &= _fits(seen, stood) and count(held) <= HAND_SIZE
        seen = add(seen, stood)
        store(hands.cards, turns[i, 0], held)
    return possible


@kernel
def replay_as_seen(
    tables: Tables, turns: Ints2D, seat: int, known: Ints2D, trump: int, options: int
) -> tuple[int, int]:
    """Fills the table from what `seat` saw. `known` is its hand now, then its bury.

    A turn is a seat, the planes attempted and those that stood. Returns the first fault and its turn.
    """
    table, hands = tables[0], new_hands()
    start_deal(table, options, HAND_SIZE)
    if not _hands_shown(hands, turns, seat, known, trump):
        return NOT_HELD, len(turns)
    for i in range(len(turns)):
        stood = with_trump(Planes(turns[i, 3], turns[i, 4]), trump)
        if turns[i, 0] != table.turn:
            return OUT_OF_TURN, i
        fault = fault_of(table, load(hands.cards, table.turn), stood)
        if fault != LEGAL:
            return fault, i
        if table.position:
            make_follow(table, hands, stood)
        else:
            make_lead(table, hands, with_trump(Planes(turns[i, 1], turns[i, 2]), trump), stood)
    return LEGAL, len(turns)


@kernel
def _first_misfit(rows: Ints2D, size: int) -> int:
    """The first row that is not the planes of `size` cards, or else the number of rows."""
    for i in range(len(rows)):
        cards = load(rows, i)
        if cards.once & ~DECK or cards.twice & ~cards.once or count(cards) != size:
            return i
    return len(rows)


@kernel
def final_outcome(tables: Tables, trump: int, buried_once: int, buried_twice: int) -> Outcome:
    return outcome_of(tables[0], with_trump(Planes(buried_once, buried_twice), trump))


@kernel
def price(outcome: Outcome, options: int) -> Price:
    return price_of(outcome, options)


def checked_planes(cards: ArrayLike, size: int) -> Ints:
    """An array [..., 2] as rows for a kernel, each of `size` cards."""
    given = np.asarray(cards)
    if given.dtype.kind in "iu" and given.shape[-1:] == (2,):
        rows = np.array(given, np.int64, order="C").reshape(-1, 2)
        if _first_misfit(rows, size) == len(rows):
            return rows
    raise InputError("values.not_hands", size=size)
