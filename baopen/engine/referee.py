"""The rules of play for Python callers. Cards are in the natural layout."""

import numpy as np
from numpy.typing import ArrayLike

from baopen.cards import SEATS
from baopen.compiler.jit import inlined, kernel
from baopen.engine.planes import DECK, Ints, Ints2D, Planes, count, load, natural, store, with_trump
from baopen.engine.scoring import Outcome, Price, outcome_of, price_of
from baopen.engine.state import Hands, PublicState, States, new_hands, start_deal, state_at
from baopen.engine.tricks import FAULTS, LEGAL, SUIT_DUE, fault_of, lead_that_stands, make_follow, make_lead
from baopen.errors import InputError

# The referee works on one table, since each array slows a call. Its rows of eight numbers hold the public
# state, the planes of the four hands, and then the turns.
ROW_SIZE, HANDS_ROW, FIRST_TURN_ROW = 8, 2, 3
# A turn has two planes attempted, two planes that stood, the seat and the fault.
ATTEMPTED, STOOD, SEAT, FAULT = 0, 2, 4, 5
OTHER_PART_STANDS = len(FAULTS)  # the fault of a throw that is said to end otherwise than the hands allow


@kernel
def open_state(states: States, options: int, hand_size: int) -> None:
    start_deal(states[0], options, hand_size)


@inlined
def _may_have_stood(state: PublicState, hands: Hands, stood: Planes, forced: Planes) -> bool:
    """Whether `stood` can be what stood of a throw, when the known cards force the part `forced`.

    Cards that nobody has shown could force a smaller part, but never a larger one.
    """
    has_unknown_cards = False
    for step in range(1, SEATS):
        has_unknown_cards |= count(load(hands.cards, (state.turn + step) & 3)) < state.cards_left
    is_same = stood.once == forced.once and stood.twice == forced.twice
    return is_same or (has_unknown_cards and count(stood) < count(forced))


@kernel
def play_turns(table: Ints2D, declarer: int, trump: int) -> int:
    """Plays the turns in order, taking them from the cards known to be held, and fills in their rows.

    Where a row does not say what stood, the hands decide. Play goes on after a revoke, but it stops at
    cards that are not held, that are of mixed suits, or that are too many or too few. Returns how many
    turns came before the first fault.
    """
    state, hands = state_at(table.ctypes.data), new_hands()
    held, turns = table[HANDS_ROW], table[FIRST_TURN_ROW:]
    legal = 0
    for seat in range(SEATS):
        store(
            hands.cards, (seat - declarer) & 3, with_trump(Planes(held[2 * seat], held[2 * seat + 1]), trump)
        )
    for i in range(len(turns)):
        play = with_trump(Planes(turns[i, ATTEMPTED], turns[i, ATTEMPTED + 1]), trump)
        stood = with_trump(Planes(turns[i, STOOD], turns[i, STOOD + 1]), trump)
        turns[i, SEAT] = (declarer + state.turn) & 3
        turns[i, FAULT] = fault_of(state, load(hands.cards, state.turn), play)
        if LEGAL < turns[i, FAULT] < SUIT_DUE:
            break
        if state.position:
            stood = play
            make_follow(state, hands, play)
        else:
            forced = lead_that_stands(state, hands, play)
            stood = stood if stood.once else forced
            if not _may_have_stood(state, hands, stood, forced):
                turns[i, FAULT] = OTHER_PART_STANDS
            make_lead(state, hands, play, stood)
        turns[i, STOOD], turns[i, STOOD + 1] = natural(stood, trump)
        legal += legal == i and turns[i, FAULT] == LEGAL
    for seat in range(SEATS):
        held[2 * seat], held[2 * seat + 1] = natural(load(hands.cards, (seat - declarer) & 3), trump)
    return legal


@kernel
def _first_misfit(rows: Ints2D, size: int) -> int:
    """The first row that is not the planes of `size` cards, or else the number of rows."""
    for i in range(len(rows)):
        cards = load(rows, i)
        if cards.once & ~DECK or cards.twice & ~cards.once or count(cards) != size:
            return i
    return len(rows)


@kernel
def final_outcome(states: States, trump: int, buried_once: int, buried_twice: int) -> Outcome:
    return outcome_of(states[0], with_trump(Planes(buried_once, buried_twice), trump))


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
