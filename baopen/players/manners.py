"""Conventions of play: bad manners, which a club would frown at, and false cards.

Bad manners have a cost in points. Training and the search subtract it from what a play gains, so such a play
is made only where it clearly pays.
"""

from baopen.cards import SEATS
from baopen.compiler.bits import draw, highest_bit, lowest_bit, popcount, select
from baopen.compiler.jit import inlined, outlined
from baopen.engine.dealing import random_bit, random_cards
from baopen.engine.planes import (
    ACES,
    JOKERS,
    POINT_CARDS,
    SIDES,
    TENS_AND_KINGS,
    TRUMP_SUIT,
    TRUMPS,
    TWOS,
    Planes,
    above,
    add,
    count_in,
    one_card,
    remove,
    suit_mask,
    suit_of,
    within,
)
from baopen.engine.state import DECLARER, PublicState, unseen_cards
from baopen.engine.tricks import rank_in_trick, rank_without_tractors

FAILED_THROW_COST = 4
GIFT_COST = 2  # for each point card that the last seat drops on the other side's trick
WASTE_COST = 1  # for each top card, or trump off the suit led, that takes nothing from the other side
LAST_TRUMP_COST = 2  # for leading the last trump in the game, which would have guarded the buried points


@inlined
def follow_cost(state: PublicState, play: Planes, takes: bool) -> int:
    is_last = state.position == SEATS - 1
    partner_wins = (state.turn != DECLARER) & (state.winner != DECLARER)
    gives = is_last & (takes == 0) & (partner_wins == 0)
    is_idle = (takes == 0) | (is_last & partner_wins)
    precious = (ACES | TWOS | JOKERS | (TRUMPS & ~suit_mask(state.lead_suit))) & ~POINT_CARDS
    gifts = count_in(play, select(gives, POINT_CARDS, 0))
    wasted = count_in(play, select(is_idle, precious, 0))
    return GIFT_COST * gifts + WASTE_COST * wasted


@inlined
def cost_of(state: PublicState, hand: Planes, buried: Planes, play: Planes, stood: Planes) -> int:
    """Call this before the play changes the state. `stood` is the play itself, unless a throw failed."""
    if state.position:
        return follow_cost(state, play, rank_in_trick(state, play) > state.winning_rank)
    kept = remove(hand, stood)
    trumps_left = (kept.once | unseen_cards(state, hand, buried).once) & TRUMPS
    guarded = (state.turn == DECLARER) & ((buried.once & POINT_CARDS) != 0) & ((kept.once & SIDES) != 0)
    is_last_trump = guarded & ((stood.once & TRUMPS) != 0) & (trumps_left == 0)
    return select(play.once != stood.once, FAILED_THROW_COST, 0) + select(is_last_trump, LAST_TRUMP_COST, 0)


# False cards: giving up a higher plain card and keeping a lower one, which misleads those who read signs. The
# *natural* choice is the opposite: of cards with equal points, it gives up the lowest. `ranks` is a mask of
# the cards that count as alike. No function below breaks a pair that was to be kept.


@outlined
def natural_choice(cards: Planes, given_up: Planes, ranks: int) -> Planes:
    """Takes back each card that was given up, if a lower single with the same points can go in its place."""
    for suit in range(TRUMP_SUIT + 1):
        for equal_points in ~POINT_CARDS, TENS_AND_KINGS:
            alike = ranks & equal_points & suit_mask(suit)
            while True:
                kept = remove(cards, given_up)
                lower = lowest_bit(kept.once & ~kept.twice & alike)
                higher = highest_bit(given_up.once & alike & above(lower))
                if not higher:
                    break
                given_up = add(remove(given_up, one_card(higher)), one_card(lower))
    return given_up


@inlined
def false_follow(state: PublicState, hand: Planes, play: Planes, ranks: int, key: int) -> Planes:
    """Swaps a single follow for a random card that is alike, unless either card would take the trick."""
    alike = hand.once & ~hand.twice & ranks & suit_mask(suit_of(play.once))
    if state.position == 0 or state.lead_size > 1 or not play.once & alike:
        return play
    other = one_card(random_bit(alike, key))
    best_rank = max(rank_without_tractors(state, play), rank_without_tractors(state, other))
    return play if best_rank > state.winning_rank else other


@outlined
def false_bury(cards: Planes, buried: Planes, ranks: int, key: int) -> Planes:
    """The same bury, but with a random choice among the cards that are alike in each side suit."""
    for suit in range(TRUMP_SUIT):
        alike = cards.once & ~cards.twice & ranks & suit_mask(suit)
        chosen = random_cards(one_card(alike), popcount(buried.once & alike), draw(key, suit))
        buried = add(within(buried, ~alike), chosen)
    return buried
