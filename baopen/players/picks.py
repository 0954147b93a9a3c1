"""Ways to pick cards, shared by the hand-written and the learned players."""

from baopen.cards import FIRST_TWO
from baopen.compiler.bits import either, highest_bit, lowest_bit, most, popcount, select
from baopen.compiler.jit import inlined, lane_by_lane, outlined
from baopen.engine.planes import (
    ACES,
    DECK,
    FIVES,
    POINT_CARDS,
    SIDE_TWOS,
    SIDES,
    TENS_AND_KINGS,
    TRUMPS,
    Planes,
    above,
    add,
    count,
    one_card,
    ranks,
    remove,
    within,
)
from baopen.engine.state import PublicState
from baopen.engine.tractors import ANY_TOP, best_arrangement, cut_tractors, has_tractor

SMALL = ranks("346789")
PLAIN = SMALL | ranks("JQ")
FOUR_BELOW_TOP = ranks("3456789T")
EIGHT_BELOW_TOP = ranks("3456")

CHEAP, RICH, POINTLESS, WINNING, HIGH, HIGH_AND_RICH = range(6)


@inlined
def cheapest(cards: Planes) -> int:
    """The card that is missed least: a side card before a trump, and no pair or points if possible."""
    pool = either(cards.once & SIDES, cards.once)
    loose = pool & ~cards.twice
    plain = either(either(loose & SMALL, loose & PLAIN), pool & PLAIN)
    return lowest_bit(either(plain, either(either(pool & FIVES, loose & (ACES | SIDE_TWOS)), pool)))


@inlined
def richest(cards: Planes) -> int:
    """The card to feed to a trick; a trump only if there is no side card."""
    pool = either(cards.once & SIDES, cards.once)
    tens = pool & TENS_AND_KINGS
    return either(lowest_bit(either(either(tens & ~cards.twice, tens), pool & FIVES)), cheapest(cards))


@inlined
def pointless(cards: Planes) -> int:
    """The cheapest card without points, however high, if there is one."""
    return cheapest(within(cards, select(cards.once & ~POINT_CARDS, ~POINT_CARDS, -1)))


@inlined
def master_ranks(unseen: int) -> int:
    """The mask of all cards that nothing in this plane beats within their suit.

    Each unseen side card is smeared down its suit, in doubling steps whose masks keep it out of the next:

                  A K Q J T 9 8 7 6 5 4 3
        unseen    0 0 1 0 0 0 1 0 0 0 0 0
        beaten    0 0 0 1 1 1 1 1 1 1 1 1
    """
    beaten = ((unseen & SIDES) >> 1) & SIDES
    beaten |= (beaten >> 1) & SIDES
    beaten |= (beaten >> 2) & SIDES
    beaten |= (beaten >> 4) & FOUR_BELOW_TOP
    beaten |= (beaten >> 8) & EIGHT_BELOW_TOP
    top_trump = highest_bit((unseen & TRUMPS) | 1)
    return (SIDES & ~beaten) | (TRUMPS & -select(top_trump & SIDE_TWOS, 1 << FIRST_TWO, top_trump))


@inlined
def _pick(cards: Planes, style: int) -> int:
    return richest(cards) if style == RICH else pointless(cards) if style == POINTLESS else cheapest(cards)


@inlined
def discards(cards: Planes, number: int, style: int, first: int) -> Planes:
    """Picks `number` cards that are CHEAP, RICH or POINTLESS, from the mask `first` while any are there."""
    left = cards
    for step in range(most(number)):
        pool = within(left, select(left.once & first, first, -1))
        left = remove(left, one_card(select(step < number, _pick(pool, style), 0)))
    return remove(cards, left)


@inlined
def _deciding_card(cards: Planes, style: int, winning_rank: int) -> int:
    if style >= HIGH:
        return highest_bit(cards.once)
    if style == WINNING:
        return cheapest(within(cards, either(cards.once & above(winning_rank), -1)))
    return _pick(cards, style)


@lane_by_lane
def tractors_due(led: int, pairs: int, options: int, high: int) -> int:
    return cut_tractors(pairs, best_arrangement(pairs, led, options), options, ANY_TOP, high != 0)[0]


@outlined
def match_lead(state: PublicState, suit_cards: Planes, style: int) -> Planes:
    """Matches the lead's shape as far as these cards allow. They must be of one suit, and enough to follow.

    WINNING and HIGH apply to the part that decides the trick, and the rest is CHEAP.
    HIGH_AND_RICH fills up with points instead.
    """
    filler = style if style < WINNING else select(style == HIGH_AND_RICH, RICH, CHEAP)
    held_pairs = suit_cards.twice
    led = select(has_tractor(held_pairs, state.options), state.lead_tractors, 0)
    tractors = tractors_due(led, held_pairs, state.options, style >= WINNING)
    pool = Planes(
        select(state.lead_pairs, held_pairs, suit_cards.once), select(state.lead_pairs, 0, held_pairs)
    )
    deciding = _deciding_card(pool, style, state.winning_rank)
    pairs = either(tractors, select(state.lead_pairs, deciding, 0))
    more_pairs = min(state.lead_pairs, popcount(held_pairs)) - popcount(pairs)
    pairs |= discards(one_card(held_pairs & ~pairs), more_pairs, filler, DECK).once
    chosen = Planes(select(state.lead_pairs, pairs, deciding), pairs)
    return add(chosen, discards(remove(suit_cards, chosen), state.lead_size - count(chosen), filler, DECK))
