"""One seat's turn to play: its kind, what the seat knows, and the plays on offer.

Turns of one kind need the same steps, so kernels take them eight at a time, one in each lane.
"""

from typing import Annotated

from baopen.compiler.bits import narrow, select
from baopen.compiler.jit import inlined
from baopen.compiler.structs import Int32, address_of, at_address, lanes_of, layout_of, on_stack
from baopen.engine.planes import Ints, Planes, add, count, load, store, suit_mask, within
from baopen.engine.state import PublicState, unseen_cards
from baopen.players.claims import claiming_lead

# A lead has the most: in each of four suits 7 singles, 3 pairs, a tractor and 6 throws. A few rows are spare.
MAX_CANDIDATES = 72

# The kinds of turn. A seat *discards*, or ruffs, when it has too few cards of the suit led.
KINDS = 9
(
    FORCED,
    CLAIM,
    LEAD,
    FOLLOW_WITH_SINGLE,
    FOLLOW_WITH_PAIR,
    FOLLOW_WITH_SEVERAL,
    DISCARD_ONE,
    DISCARD_TWO,
    DISCARD_MANY,
) = range(KINDS)


class TurnToPlay:
    """A player is handed the public state, its own hand and, as declarer, its bury: nothing else."""

    state: int  # its address
    hand: Annotated[Ints, (2,)]
    buried: Annotated[Ints, (2,)]
    forced: Annotated[Ints, (2,)]  # cards that go with any candidate
    offered: Int32  # how many candidates there are
    best: Int32  # the place of the one that is chosen
    candidates: Annotated[Ints, (MAX_CANDIDATES, 2)]


TURN_BYTES = layout_of(TurnToPlay).itemsize
new_turn, turn_at, turn_lanes = on_stack(TurnToPlay), at_address(TurnToPlay), lanes_of(TurnToPlay)


@inlined
def cards_in(planes: Ints) -> Planes:
    return Planes(planes[0], planes[1])


@inlined
def start_turn(turn: TurnToPlay, state: PublicState, hand: Planes, buried: Planes) -> None:
    turn.state = address_of(state)
    turn.hand[0], turn.hand[1] = hand
    turn.buried[0], turn.buried[1] = buried


@inlined
def set_play(turn: TurnToPlay, play: Planes) -> None:
    """Leaves one candidate, and so nothing to choose."""
    turn.forced[0] = turn.forced[1] = turn.best = 0
    turn.offered = 1
    store(turn.candidates, 0, play)


@inlined
def play_at(turn: TurnToPlay, place: int) -> Planes:
    return add(cards_in(turn.forced), load(turn.candidates, place))


@inlined
def chosen_play(turn: TurnToPlay) -> Planes:
    return play_at(turn, turn.best)


@inlined
def kind_of_follow(state: PublicState, hand: Planes) -> int:
    held = within(hand, suit_mask(state.lead_suit))
    short = state.lead_size - count(held)
    has_pair_for_pair = (state.lead_size == 2) & (state.lead_pairs > 0) & (held.twice != 0)
    in_suit = narrow(select(has_pair_for_pair, FOLLOW_WITH_PAIR, FOLLOW_WITH_SEVERAL))
    in_suit = select(state.lead_size == 1, FOLLOW_WITH_SINGLE, in_suit)
    kind = select(short < 0, in_suit, min(DISCARD_ONE + short - 1, DISCARD_MANY))
    return select((short == 0) | (state.cards_left == state.lead_size), FORCED, kind)


@inlined
def claim_of(state: PublicState, hand: Planes, buried: Planes) -> Planes:
    """The lead with which the seat starts to win all the rest, or no cards."""
    return claiming_lead(state, hand, unseen_cards(state, hand, buried))


@inlined
def only_follow(state: PublicState, hand: Planes) -> Planes:
    return within(hand, select(state.cards_left == state.lead_size, -1, suit_mask(state.lead_suit)))
