"""Plays that a club would frown at. The rules put no price on them, so players are charged one, in points.

Training and the search take it off what a play gains, so such a play is made only where it clearly pays.
"""

from baopen.cards import SEATS
from baopen.compiler.bits import select
from baopen.compiler.jit import inlined
from baopen.engine.planes import (
    ACES,
    JOKERS,
    POINT_CARDS,
    SIDES,
    TRUMPS,
    TWOS,
    Planes,
    count_in,
    remove,
    suit_mask,
)
from baopen.engine.table import DECLARER, Table, unseen_cards
from baopen.engine.tricks import rank_in_trick

FAILED_THROW_COST = 4
GIFT_COST = 2  # for each point card that the last seat drops on the other side's trick
WASTE_COST = 1  # for each top card, or trump off the suit led, that takes nothing from the other side
LAST_TRUMP_COST = 2  # for leading the last trump in the game, which would have guarded the buried points


@inlined
def follow_cost(table: Table, play: Planes, takes: bool) -> int:
    is_last = table.position == SEATS - 1
    partner_wins = (table.turn != DECLARER) & (table.winner != DECLARER)
    gives = is_last & (takes == 0) & (partner_wins == 0)
    is_idle = (takes == 0) | (is_last & partner_wins)
    precious = (ACES | TWOS | JOKERS | (TRUMPS & ~suit_mask(table.lead_suit))) & ~POINT_CARDS
    gifts, wasted = (
        count_in(play, select(gives, POINT_CARDS, 0)),
        count_in(play, select(is_idle, precious, 0)),
    )
    return GIFT_COST * gifts + WASTE_COST * wasted


@inlined
def cost_of(table: Table, hand: Planes, buried: Planes, play: Planes, stood: Planes) -> int:
    """Comes before the play changes the table. `stood` is the play itself, unless a throw failed."""
    if table.position:
        return follow_cost(table, play, rank_in_trick(table, play) > table.winning_rank)
    kept = remove(hand, stood)
    trumps_left = (kept.once | unseen_cards(table, hand, buried).once) & TRUMPS
    guarded = (table.turn == DECLARER) & ((buried.once & POINT_CARDS) != 0) & ((kept.once & SIDES) != 0)
    is_last_trump = guarded & ((stood.once & TRUMPS) != 0) & (trumps_left == 0)
    return select(play.once != stood.once, FAILED_THROW_COST, 0) + select(is_last_trump, LAST_TRUMP_COST, 0)
