"""Every legal play with all hands open, and the order in which the search tries them.

Equivalent plays are listed once, in their lowest cards. A throw that would fail is left out, since with open
hands it is only the lead that it forces.
"""

from baopen.cards import SEATS, SUITS
from baopen.compiler.bits import draw, highest_bit, lowest_bit, lowest_index, popcount, select, unsigned
from baopen.compiler.jit import inlined, outlined
from baopen.engine.planes import (
    DECK,
    NO_CARDS,
    POINT_CARDS,
    TENS_AND_KINGS,
    TRUMP_SUIT,
    TRUMPS,
    Ints,
    Planes,
    above,
    add,
    count,
    count_in,
    fives_in,
    load,
    rank_of,
    store,
    suit_mask,
    suit_of,
    within,
)
from baopen.engine.state import DECLARER, Hands, PublicState
from baopen.engine.tricks import LEGAL, fault_of, lead_that_stands, rank_in_trick

# A move is a row of five numbers: its two planes, and then these. Its KIND is a hash of how many single cards
# and pairs it has of each suit. POINTS count the point cards, and the 10s and kings, in each such group.
KIND, POINTS, PRIORITY = 2, 3, 4
COUNT_BITS = 3
COUNT_GUARDS = int("100" * 16, 2)  # the top bit of each count, which stops a borrow
NO_ROOM = -1


@inlined
def others_of(hands: Hands, seat: int) -> Planes:
    """The cards, and the pairs, that any other seat holds."""
    once = twice = 0
    for step in range(1, SEATS):
        other = load(hands.cards, (seat + step) & 3)
        once, twice = once | other.once, twice | other.twice
    return Planes(once, twice)


@inlined
def _add_choices(moves: Ints, first: int, pool: Planes, fewest: int, most: int, lower_equal: Ints) -> int:
    """Lists the ways to take from `fewest` to `most` cards of the pool, and returns the end of the list.

    Each card in turn is added to each of the partial choices so far.
    """
    store(moves, first, NO_CARDS)
    end, cards, left = first + 1, pool.once, count(pool)
    while cards:
        card = lowest_bit(cards)
        cards ^= card
        copies, lower = count_in(pool, card), lower_equal[unsigned(lowest_index(card))]
        left -= copies
        if end + copies * (end - first) > len(moves):
            return NO_ROOM
        for place in range(first, end):
            chosen = load(moves, unsigned(place))
            size = count(chosen)
            for taken in range(1, min(count_in(chosen, lower) if lower else copies, most - size) + 1):
                if size + taken + left >= fewest:
                    more = Planes(chosen.once | card, chosen.twice | (card * (taken - 1)))
                    store(moves, unsigned(end), more)
                    end += 1
    return end


@inlined
def _kind_of(play: Planes, hand: Planes) -> tuple[int, int]:
    """A play's KIND and POINTS. Half of a pair leaves its points in the hand too, so they go in its kind."""
    kind = counts = 0
    cards = play.once
    while cards:
        card = lowest_bit(cards)
        cards ^= card
        group = 2 * suit_of(card) + ((card & play.twice) != 0)
        points = ((card & POINT_CARDS) != 0) + (((card & TENS_AND_KINGS) != 0) << COUNT_BITS)
        if card & hand.twice & ~play.twice:
            kind += draw(points + 1, group)
        else:
            kind, counts = kind + draw(0, group), counts + (points << (2 * COUNT_BITS * group))
    return kind, counts


@inlined
def is_as_rich(points: int, other: int) -> bool:
    """Whether each count in one move's POINTS is at least that in the other's."""
    return ((points | COUNT_GUARDS) - other) & COUNT_GUARDS == COUNT_GUARDS


@outlined
def list_moves(moves: Ints, first: int, state: PublicState, hands: Hands, lower_equal: Ints) -> int:
    """Lists the plays of the seat on turn from the row `first`. Returns the end of the list, or NO_ROOM."""
    hand, size, kept = load(hands.cards, state.turn & 3), state.lead_size, first
    for suit in range(1 if state.position else len(SUITS)):
        forced = NO_CARDS
        if state.position:
            pool = within(hand, suit_mask(state.lead_suit))
            if count(pool) < size:
                forced, pool = pool, within(hand, ~pool.once)
            end = _add_choices(moves, kept, pool, size - count(forced), size - count(forced), lower_equal)
        else:
            end = _add_choices(moves, kept, within(hand, suit_mask(suit)), 1, state.cards_left, lower_equal)
        if end == NO_ROOM:
            return NO_ROOM
        for place in range(kept + 1, end):
            play = add(load(moves, unsigned(place)), forced)
            if _is_legal(state, hands, hand, play):
                store(moves, unsigned(kept), play)
                moves[unsigned(kept), KIND], moves[unsigned(kept), POINTS] = _kind_of(play, hand)
                kept += 1
    for place in range(first, kept if kept > first + 1 else first):
        moves[unsigned(place), PRIORITY] = _priority(state, hands, load(moves, unsigned(place)))
    return kept


@inlined
def _is_legal(state: PublicState, hands: Hands, hand: Planes, play: Planes) -> bool:
    if state.position:
        is_whole = count(play) == state.lead_size
        return is_whole and (not state.lead_pairs or fault_of(state, hand, play) == LEGAL)
    return not play.once & (play.once - 1) or lead_that_stands(state, hands, play).once == play.once


@inlined
def may_beat(hand: Planes, suit: int, size: int, pairs: int, rank: int) -> bool:
    """Whether a hand may have a follow above this rank. It looks at pairs, but not at tractors."""
    held = within(hand, suit_mask(suit))
    if not held.once:
        held = within(hand, TRUMPS)
    is_enough = count(held) >= size and popcount(held.twice) >= pairs
    return is_enough and select(pairs, held.twice, held.once) & -(rank << 1) != 0


# The order of the moves. Only the search's speed depends on it, and benchmarks/endings.py measures a change.


@inlined
def _worth(hands: Hands, seat: int, play: Planes) -> int:
    """Roughly what a seat gives up with these cards: more for high cards, trumps and broken pairs."""
    hand, others, worth, cards = load(hands.cards, seat & 3), others_of(hands, seat), 0, play.once
    while cards:
        card = lowest_bit(cards)
        cards ^= card
        higher = popcount(others.once & suit_mask(suit_of(card)) & above(card))
        each = max(0, 12 - 3 * higher) + (8 + max(0, 8 - higher) if card & TRUMPS else 0)
        worth += each * count_in(play, card) + 4 * ((card & hand.twice) != 0)
    return worth


@inlined
def _takers(state: PublicState, hands: Hands, suit: int, size: int, pairs: int, rank: int) -> int:
    """A bit for each seat after the one on turn that may beat this rank."""
    seats = 0
    for step in range(1, SEATS - state.position):
        seat = (state.turn + step) & 3
        seats |= may_beat(load(hands.cards, seat), suit, size, pairs, rank) << seat
    return seats


@inlined
def _priority(state: PublicState, hands: Hands, play: Planes) -> int:
    if state.position == 0:
        return _lead_priority(state, hands, play)
    rank, seat = rank_in_trick(state, play), state.turn
    winner = seat if rank > state.winning_rank else state.winner
    to_beat = max(rank, state.winning_rank)
    takers = _takers(state, hands, state.lead_suit, state.lead_size, state.lead_pairs, to_beat)
    declarer_wins = (winner == DECLARER or takers & 1) and not takers & 14
    fives = state.trick_fives + fives_in(play, DECK) + state.trick_trump_fives + fives_in(play, TRUMPS)
    stake = 6 * fives + 10
    return (stake if declarer_wins == (seat == DECLARER) else -stake) - _worth(hands, seat, play)


@inlined
def _lead_priority(state: PublicState, hands: Hands, lead: Planes) -> int:
    seat, size, suit = state.turn, count(lead), suit_of(lead.once)
    rank = rank_of(highest_bit(lead.twice if lead.twice else lead.once))
    takers = _takers(state, hands, suit, size, popcount(lead.twice), rank)
    is_safe = not takers & (14 if seat == DECLARER else 1)
    if is_safe:
        return 40 + 10 * size + 2 * fives_in(lead, DECK) - 5 * (suit == TRUMP_SUIT)
    return -10 * fives_in(lead, DECK) - _worth(hands, seat, lead)
