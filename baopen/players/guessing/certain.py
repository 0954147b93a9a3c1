"""What a seat knows for certain: the history of a deal, and the bounds that it puts on the other piles.

Nothing here restates a rule. The engine simply judges a past turn again, with guessed cards.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from baopen.cards import HAND_SIZE, KITTY_SIZE, SEATS
from baopen.compiler.bits import lowest_bit
from baopen.compiler.jit import inlined, kernel, outlined
from baopen.compiler.structs import layout_of, on_stack
from baopen.engine.planes import (
    NO_CARDS,
    Ints,
    Ints2D,
    Ints3D,
    Planes,
    add,
    count,
    load,
    remove,
    store,
    suit_mask,
    suit_of,
)
from baopen.engine.state import DECLARER, STATE_LAYOUT, States, new_hands, start_deal, unseen_cards
from baopen.engine.tricks import LEGAL, fault_of, lead_that_stands, make_follow, make_lead
from baopen.rules import BID_STEP, LOWEST_BID

BURY = SEATS
PILES = SEATS + 1
MOST_TURNS = SEATS * HAND_SIZE
NO_AUCTION, NO_SUCH_CALL, FIRST_LEVEL = range(3)
LEVEL = 2 * BID_STEP


class History(NamedTuple):
    """`states` and `later` have a row for the start of each turn, and a last one for now."""

    attempted: Ints2D
    stood: Ints2D
    states: States
    later: Ints3D  # [turn, seat]: all that the seat plays from that turn on
    calls: Ints2D  # [seat]: the levels of the bids reached and refused; only the declarer's row is filled


def empty_history(turns: int) -> History:
    plays = np.zeros((2, turns, 2), np.int64)
    later, calls = np.zeros((turns + 1, SEATS, 2), np.int64), np.zeros((SEATS, 2), np.int64)
    return History(plays[0], plays[1], np.zeros(turns + 1, STATE_LAYOUT), later, calls)


def declarers_calls(bid: int | None, boldness: int = 0) -> tuple[int, int]:
    """The declarer's row of `History.calls`. `bid` won the auction, or is None if the auction is unknown."""
    if bid is None:
        return NO_AUCTION, NO_AUCTION
    return FIRST_LEVEL + max(0, bid - boldness - LOWEST_BID) // LEVEL, NO_SUCH_CALL


@inlined
def retrace(history: History, options: int) -> None:
    """Fills `states` and `later` from the plays."""
    attempted, stood, states, later, _ = history
    no_hands = new_hands()
    for seat in range(SEATS):
        store(no_hands.cards, seat, NO_CARDS)
        store(later[len(stood)], seat, NO_CARDS)
    start_deal(states[0], options, HAND_SIZE)
    for turn in range(len(stood)):
        states[turn + 1] = states[turn]
        if states[turn].position:
            make_follow(states[turn + 1], no_hands, load(stood, turn))
        else:
            make_lead(states[turn + 1], no_hands, load(attempted, turn), load(stood, turn))
    for turn in range(len(stood) - 1, -1, -1):
        for seat in range(SEATS):
            played = load(stood, turn) if seat == states[turn].turn else NO_CARDS
            store(later[turn], seat, add(load(later[turn + 1], seat), played))


# TOO_STRONG: the seat would have had to follow otherwise, or a lesser part of the throw would have failed.
# TOO_WEAK: nobody could have beaten the part that did fail. More cards only move a turn toward TOO_STRONG.
FITS, TOO_STRONG, TOO_WEAK = range(3)


class Knowledge:
    """Each pile holds at least its `least`, and at most its `most`. For a visible pile they are equal."""

    least: Annotated[Ints, (PILES, 2)]
    most: Annotated[Ints, (PILES, 2)]
    sizes: Annotated[Ints, (PILES,)]
    hidden_piles: int  # a bit for each
    # Tractors and failed throws bind several cards at once, so these turns are judged for every guess.
    open_turns: Annotated[Ints, (MOST_TURNS,)]
    open_count: int


class Piles:
    cards: Annotated[Ints, (PILES, 2)]


OneKnowledge = Annotated[NDArray[np.void], Knowledge]
KNOWLEDGE_LAYOUT = layout_of(Knowledge)
new_knowledge, new_piles = on_stack(Knowledge), on_stack(Piles)


@inlined
def _suit_led(history: History, turn: int) -> int:
    """The mask of the only cards that bear on a turn."""
    return suit_mask(suit_of(history.stood[turn - history.states[turn].position, 0]))


@inlined
def _forced_first(part: Planes, other: Planes) -> bool:
    """Whether a throw in which both parts are beaten must play `part`."""
    if count(part) != count(other):
        return count(part) < count(other)
    return lowest_bit(part.once) < lowest_bit(other.once)


@outlined
def _judge_turn(history: History, turn: int, piles: Ints) -> int:
    """FITS, TOO_STRONG or TOO_WEAK, if the piles hold these cards now."""
    state, hands, stood = history.states[turn], new_hands(), load(history.stood, turn)
    for seat in range(SEATS):
        store(hands.cards, seat, add(load(piles, seat), load(history.later[turn], seat)))
    if state.position:
        return FITS if fault_of(state, load(hands.cards, state.turn), stood) == LEGAL else TOO_STRONG
    would_stand = lead_that_stands(state, hands, load(history.attempted, turn))
    if would_stand.once == stood.once and would_stand.twice == stood.twice:
        return FITS
    return TOO_STRONG if _forced_first(would_stand, stood) else TOO_WEAK


@kernel
def verdict_on(history: History, turn: int, piles: Ints2D) -> int:
    return _judge_turn(history, turn, piles)


@kernel
def suit_of_turn(history: History, turn: int) -> int:
    return _suit_led(history, turn)


@kernel
def judge_turns(history: History, piles: Ints2D, verdicts: Ints) -> None:
    for turn in range(len(verdicts)):
        verdicts[turn] = _judge_turn(history, turn, piles)


@inlined
def open_turns_fit(history: History, known: Knowledge, piles: Ints, moved: int) -> bool:
    """Whether piles that did fit the open turns still do, after the cards of the mask `moved` were moved."""
    for place in range(known.open_count):
        turn = known.open_turns[place]
        if _suit_led(history, turn) & moved and _judge_turn(history, turn, piles) != FITS:
            return False
    return True


@inlined
def _rule_out(history: History, turn: int, known: Knowledge, seat: int) -> None:
    """Takes from a seat's `most` each card, and each pair, that would alone have changed the turn."""
    probe = new_piles()
    for pile in range(SEATS):
        store(probe.cards, pile, NO_CARDS)
    cards = known.most[seat, 0] & _suit_led(history, turn)
    while cards:
        card = lowest_bit(cards)
        cards ^= card
        for copy in range(2):
            store(probe.cards, seat, Planes(card, card * copy))
            if known.most[seat, copy] & card and _judge_turn(history, turn, probe.cards) == TOO_STRONG:
                known.most[seat, copy] &= ~card
                known.most[seat, 1] &= ~card


@inlined
def _learn_from(history: History, turn: int, known: Knowledge) -> None:
    state, attempted = history.states[turn], load(history.attempted, turn)
    if state.position == 0:
        shown = remove(attempted, load(history.later[turn], state.turn))
        known.least[state.turn, 0] |= shown.once
        known.least[state.turn, 1] |= shown.twice
    is_throw = state.position == 0 and attempted.once & (attempted.once - 1)
    for seat in range(SEATS):
        is_bound = seat != state.turn if is_throw else seat == state.turn and state.position > 0
        if is_bound and (known.hidden_piles >> seat) & 1:
            _rule_out(history, turn, known, seat)


@outlined
def gather_knowledge(history: History, seat: int, hand: Planes, buried: Planes, known: Knowledge) -> None:
    turns = len(history.stood)
    unseen = unseen_cards(history.states[turns], hand, buried)
    known.hidden_piles = 0
    for pile in range(PILES):
        in_sight = pile == seat or (pile == BURY and seat == DECLARER)
        known.hidden_piles |= (not in_sight) << pile
        seen = buried if pile == BURY else hand
        store(known.least, pile, seen if in_sight else NO_CARDS)
        store(known.most, pile, seen if in_sight else unseen)
    for pile in range(SEATS):
        known.sizes[pile] = history.states[0].cards_left - count(load(history.later[0], pile))
    known.sizes[BURY] = KITTY_SIZE
    for turn in range(turns):
        _learn_from(history, turn, known)
    known.open_count = 0
    for turn in range(turns):
        known.open_turns[known.open_count] = turn
        weakest, strongest = _judge_turn(history, turn, known.least), _judge_turn(history, turn, known.most)
        known.open_count += weakest != FITS or strongest != FITS
