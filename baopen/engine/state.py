"""What all four players can see of a deal. Seats count from the declarer, and points are in fives."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from baopen.cards import SEATS
from baopen.compiler.bits import narrow, select
from baopen.compiler.jit import inlined
from baopen.compiler.structs import Int16, Int32, at_address, lanes_of, layout_of, on_stack
from baopen.engine.planes import DECK, Ints, Planes, remove
from baopen.rules import Rules, checked_rules

DECLARER = 0
DEFENDERS = 0b1110  # a bit for each seat
ALL_SEATS = 0b1111
# The rule options, as flags in `PublicState.options`. The standard rules are 0.
TWOS_JOIN_NO_TRACTOR = 1
DRAWN_JOKERS_LOWEST = 2
BURIED_TRUMP_POINTS_VOID = 4
HALF_SLAM_NEEDS_LAST_TRICK = 8
SPECIAL_SCORES_SUBTRACT_BID = 16


class PublicState:
    """The layout fills two cache lines exactly."""

    options: Int16
    cards_left: Int16  # in each hand when this trick began
    turn: Int16
    position: Int16  # how many have played to this trick
    lead_suit: Int16
    lead_size: Int16
    lead_pairs: Int16
    winner: Int16  # of this trick so far, or else of the last
    trick_fives: Int16
    trick_trump_fives: Int16
    declarer_fives: Int16
    declarer_trump_fives: Int16
    defender_fives: Int16
    defender_trump_fives: Int16
    lead_tractors: Int32  # an arrangement; see `tractors`
    voids: Int32  # bit 4 * suit + seat: has shown that it is out of the suit
    pairless: Int32  # likewise: has shown that it holds no pair of the suit
    led: Int32  # likewise: has led the suit
    failed_throws: Int32  # likewise
    shed: Int32  # likewise: has discarded from the suit, or trumped
    dropped_points: Int32  # likewise: has played points of the suit to a trick that an opponent was winning
    winning_rank: int
    unplayed_once: int
    unplayed_twice: int
    declarer_played_once: int
    declarer_played_twice: int
    unlikely: Annotated[Ints, (SEATS,)]  # the cards that each seat seems to lack; see `signs`


class Hands:
    """The four hands, which only the engine sees."""

    cards: Annotated[Ints, (SEATS, 2)]


States = Annotated[NDArray[np.void], PublicState]
AllHands = Annotated[NDArray[np.void], Hands]
STATE_LAYOUT = layout_of(PublicState)
HANDS_LAYOUT = layout_of(Hands)
new_hands = on_stack(Hands)
state_at = at_address(PublicState)
state_lanes, hands_lanes = lanes_of(PublicState), lanes_of(Hands)


@inlined
def start_deal(state: PublicState, options: int, hand_size: int) -> None:
    state.options = options
    state.unplayed_once = state.unplayed_twice = DECK
    state.voids = state.pairless = state.led = state.failed_throws = state.shed = state.dropped_points = 0
    for seat in range(SEATS):
        state.unlikely[seat] = 0
    state.declarer_played_once = state.declarer_played_twice = 0
    state.declarer_fives = state.declarer_trump_fives = 0
    state.defender_fives = state.defender_trump_fives = 0
    state.cards_left = hand_size
    state.turn = state.winner = DECLARER
    state.lead_suit = state.winning_rank = 0
    state.position = state.trick_fives = state.trick_trump_fives = 0


@inlined
def unseen_cards(state: PublicState, hand: Planes, buried: Planes) -> Planes:
    return remove(remove(Planes(state.unplayed_once, state.unplayed_twice), hand), buried)


@inlined
def declarer_played(state: PublicState) -> Planes:
    return Planes(state.declarer_played_once, state.declarer_played_twice)


@inlined
def seat_flag(seat: int, suit: int) -> int:
    """A seat's bit for a suit in a field of flags, such as `voids`."""
    return narrow(1 << (SEATS * suit + seat))


@inlined
def seats_shown(flags: int, suit: int) -> int:
    """One suit's part of a field of flags, such as `voids`: a bit for each seat."""
    two_suits = select(suit & 2, flags >> (2 * SEATS), flags)  # A browser cannot shift each lane differently.
    return select(suit & 1, two_suits >> SEATS, two_suits) & ALL_SEATS


@inlined
def others_have_shown(state: PublicState, flags: int, suit: int) -> bool:
    """Whether all three seats other than the one to play have their flag set for the suit."""
    return (seats_shown(flags, suit) | narrow(1 << state.turn)) == ALL_SEATS


@inlined
def seats_to_play(state: PublicState) -> int:
    """A bit for each seat that plays to this trick after the one whose turn it is.

    With seat 2 second to play:    two seats to come        0 0011
                                   moved past seat 2        1 1000
                                   seat 4 is seat 0           1001
    """
    seats = narrow(7 >> state.position) << (state.turn + 1)
    return (seats | (seats >> SEATS)) & 15


@inlined
def opponents_of(seat: int) -> int:
    return narrow(select(seat == DECLARER, DEFENDERS, 1 << DECLARER))


def options_of(rules: Rules | None) -> int:
    rules = checked_rules(rules)
    return (
        (TWOS_JOIN_NO_TRACTOR * (not rules.twos_in_tractors))
        | (DRAWN_JOKERS_LOWEST * (rules.drawn_joker_tractor == "lowest"))
        | (BURIED_TRUMP_POINTS_VOID * (not rules.buried_trump_points_count))
        | (HALF_SLAM_NEEDS_LAST_TRICK * rules.half_slam_needs_last_trick)
        | (SPECIAL_SCORES_SUBTRACT_BID * rules.special_scores_subtract_bid)
    )
