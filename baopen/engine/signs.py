"""What plays suggest about a hand, beyond what they prove. Every seat can read these signs.

A seat is assumed to shed its lowest card, to keep points from an opponent's trick, to give them to a
partner's, and to win points when it can. A card that it would then have played, but did not, is
*unlikely* to be in its hand. Players differ, so the signs are only features for a net.
"""

from baopen.cards import SEATS
from baopen.compiler.bits import highest_bit, select
from baopen.compiler.jit import inlined
from baopen.engine.planes import (
    ACES,
    JOKERS,
    POINT_CARDS,
    SIDES,
    TRUMPS,
    TWOS,
    Planes,
    above,
    suit_mask,
    suit_of,
)
from baopen.engine.state import DECLARER, DEFENDERS, PublicState, seat_flag, seats_to_play

LOSERS = ~(POINT_CARDS | ACES | TWOS | JOKERS)


@inlined
def note_lead(state: PublicState, attempted: Planes, stood: Planes) -> None:
    flag = seat_flag(state.turn, suit_of(stood.once))
    state.led |= flag
    if attempted.once != stood.once:
        state.failed_throws |= flag
        for seat in range(SEATS):
            state.unlikely[seat] |= select(seat == state.turn, 0, attempted.twice)


@inlined
def note_follow(state: PublicState, play: Planes, takes: bool) -> None:
    """Call this before the play changes the state. The play `takes` the trick if it beats all so far."""
    seat, led = state.turn, suit_mask(state.lead_suit)
    off_suit, points = play.once & ~led, play.once & POINT_CARDS
    later = seats_to_play(state)
    partner_wins = (seat != DECLARER) & (state.winner != DECLARER)
    partner_later = (seat != DECLARER) & ((later & DEFENDERS) != 0)
    losing = (takes == 0) & (partner_wins == 0)

    top = highest_bit(play.once)
    suit = suit_of(top)
    mask, flag = suit_mask(suit), seat_flag(seat, suit)
    dropped = losing & (partner_later == 0) & ((points & mask) != 0)
    withheld = partner_wins & ((later & ~DEFENDERS) == 0) & (points == 0)
    ducked = losing & (state.lead_size == 1) & (state.trick_fives > 0)
    unlikely = (
        select((takes == 0) & ((top & LOSERS & ~play.twice) != 0), mask & LOSERS & (top - 1), 0)
        | select(dropped & (play.twice == 0), mask & LOSERS, 0)
        | select(withheld, POINT_CARDS & select(off_suit, SIDES, led), 0)
        | select(ducked, select(off_suit, TRUMPS, led) & above(state.winning_rank), 0)
    )
    for each in range(SEATS):
        before = state.unlikely[each]
        disproved = select(before & mask & play.once & ~play.twice, mask, 0)
        after = (before & ~disproved) | unlikely | select(off_suit, led, 0)
        state.unlikely[each] = select(each == seat, after, before)
    state.shed |= select(off_suit, flag, 0)
    state.dropped_points |= select(losing & ((points & mask) != 0), flag, 0)
