"""What a candidate play would do, as small whole numbers. Points are in fives."""

from typing import NamedTuple

from baopen.compiler.bits import either, highest_bit, lowest_bit, popcount, select
from baopen.compiler.jit import inlined
from baopen.engine.planes import (
    DECK,
    POINT_CARDS,
    SIDES,
    TRUMP_SUIT,
    TRUMPS,
    Planes,
    above,
    count_in,
    count_in_suit,
    fives_in,
    fives_in_suit,
    remove,
    suit_mask,
    suit_of,
)
from baopen.engine.table import Table, declarer_played, opponents_of, seats_shown
from baopen.engine.tractors import has_tractor
from baopen.players.learned.play_facts import (
    Sight,
    beaters_in,
    card_number,
    declarer_signs,
    likely_with,
    opponent_room,
    side_suits_of,
    unseen_over,
)
from baopen.players.manners import follow_cost


class LeadFacts(NamedTuple):
    shape: int  # a single, a pair, a tractor, or a throw of singles, with pairs, with a tractor
    size: int
    lead_pairs: int
    card: int  # the lowest
    beaters: int  # unseen cards above the lowest single, or unseen pairs above the lowest pair
    point_beaters: int  # unseen points above the lowest card
    points: int
    breaks_pair: int
    left: int  # of the suit
    masters_left: int
    cards_after: int
    pairs_left: int
    points_left: int
    opponents_with_pairs: int  # in the suit, for all that is known
    opponent_beaters: int  # `beaters` that an opponent may well hold
    single_beaters: int  # unseen cards above the lowest single of a throw
    over_left: int  # unseen, above the best that is left of the suit
    guards_left: int  # cards of the suit without points


@inlined
def lead_facts(table: Table, sight: Sight, suit: int, lead: Planes) -> LeadFacts:
    hand, unseen, masters = sight
    mask, size = suit_mask(suit), count_in_suit(lead, suit_mask(suit))
    tractor = has_tractor(lead.twice, table.options)
    throw = select(tractor, lead.once != lead.twice, (lead.once & (lead.once - 1)) != 0)
    lowest = lowest_bit(lead.once)
    higher = mask & above(lowest_bit(either(lead.twice, lead.once)))
    opponents = opponents_of(table.turn)
    left = remove(hand, lead)
    return LeadFacts(
        shape=3 * throw + (lead.twice != 0) + tractor,
        size=size,
        lead_pairs=popcount(lead.twice),
        card=card_number(lowest, suit),
        beaters=beaters_in(unseen, higher, lead.twice),
        point_beaters=fives_in_suit(unseen, mask & above(lowest)),
        points=fives_in_suit(lead, mask),
        breaks_pair=popcount(lead.once & left.once),
        left=count_in_suit(left, mask),
        masters_left=count_in_suit(left, mask & masters),
        cards_after=table.cards_left - size,
        pairs_left=popcount(left.twice & mask),
        points_left=fives_in_suit(left, mask),
        opponents_with_pairs=popcount(opponents & ~seats_shown(table.pairless, suit)),
        opponent_beaters=beaters_in(unseen, higher & likely_with(table, opponents), lead.twice),
        single_beaters=select(
            throw, count_in_suit(unseen, mask & above(lowest_bit(lead.once ^ lead.twice))), 0
        ),
        over_left=unseen_over(unseen, mask, left.once),
        guards_left=count_in_suit(left, mask & ~POINT_CARDS),
    )


class FollowFacts(NamedTuple):
    """Facts about the cards that a follower is free to choose. Their highest, `card`, sets the suit."""

    takes: int
    trumping: int
    card: int
    beaters: int
    points: int
    stake: int  # on the table after this play
    spent_trump_points: int
    spent_masters: int
    spent_pairs: int  # played or broken
    left: int
    unseen_left: int
    declarer_void: int
    suits_left: int
    masters_left: int
    pairs_left: int
    points_left: int
    point_beaters: int  # unseen points above the card
    others_void: int
    over_left: int  # unseen, above the best that is left of the suit
    guards_left: int  # cards of the suit without points
    cards_after: int
    opponent_room_there: int
    spent_trumps: int
    trumps_left: int
    spent_side_masters: int
    side_losers_left: int
    bad_manners: int
    declarer_there: int  # 1 if it has led the suit, plus 2 if it has shown a void
    declarer_played_there: int


@inlined
def follow_facts(table: Table, sight: Sight, chosen: Planes, rank: int) -> FollowFacts:
    hand, unseen, masters = sight
    top = highest_bit(chosen.once)
    suit = suit_of(top)
    mask = suit_mask(suit)
    takes = rank > table.winning_rank
    left = remove(hand, chosen)
    rivals = mask & above(select(takes, rank, top))
    points = fives_in(chosen, DECK)
    return FollowFacts(
        takes=takes,
        trumping=suit == TRUMP_SUIT,
        card=card_number(top, suit),
        beaters=beaters_in(unseen, rivals, chosen.twice),
        points=points,
        stake=table.trick_fives + points,
        spent_trump_points=fives_in_suit(chosen, TRUMPS),
        spent_masters=count_in(chosen, masters),
        spent_pairs=popcount(chosen.once & hand.twice),
        left=count_in_suit(left, mask),
        unseen_left=count_in_suit(unseen, mask) >> 1,
        declarer_void=seats_shown(table.voids, suit) & 1,
        suits_left=side_suits_of(left.once),
        masters_left=count_in_suit(left, mask & masters),
        pairs_left=popcount(left.twice & mask),
        points_left=fives_in_suit(left, mask),
        point_beaters=fives_in_suit(unseen, rivals),
        others_void=popcount(seats_shown(table.voids, suit) >> 1),
        over_left=unseen_over(unseen, mask, left.once),
        guards_left=count_in_suit(left, mask & ~POINT_CARDS),
        cards_after=table.cards_left - table.lead_size,
        opponent_room_there=opponent_room(table, unseen, mask),
        spent_trumps=count_in_suit(chosen, TRUMPS),
        trumps_left=count_in_suit(hand, TRUMPS) - count_in_suit(chosen, TRUMPS),
        spent_side_masters=(chosen.once & masters & SIDES) != 0,
        side_losers_left=popcount(left.once & SIDES & ~masters),
        bad_manners=follow_cost(table, chosen, takes),
        declarer_there=declarer_signs(table.led, table.voids, suit),
        declarer_played_there=count_in_suit(declarer_played(table), mask),
    )
