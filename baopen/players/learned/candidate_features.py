"""What a candidate play would do, as small whole numbers. Points are in fives."""

from typing import NamedTuple

from baopen.compiler.bits import either, highest_bit, lowest_bit, popcount, select
from baopen.compiler.jit import inlined
from baopen.engine.one_suit import (
    POINT_CARDS,
    count_over,
    fives_of,
    in_suit,
    number_of,
    over,
    plane_in_suit,
    top_suit,
)
from baopen.engine.planes import (
    DECK,
    SIDES,
    TRUMP_SUIT,
    Planes,
    above,
    count,
    count_in,
    fives_in,
    remove,
    suit_mask,
    within,
)
from baopen.engine.state import DECLARER, PublicState, declarer_played, opponents_of, seat_flag, seats_shown
from baopen.engine.tractors import has_tractor
from baopen.players.learned.play_features import (
    Sight,
    beaters_in,
    declarer_signs,
    likely_with,
    opponent_room,
    side_suits_of,
    sight_in_suit,
)
from baopen.players.manners import follow_cost


@inlined
def _trump_control(sight: Sight, kept: Planes) -> int:
    """How well the cards `kept` after a play can win the last trick.

    0 is no trump, 1 only trumps that can be beaten, and 2 the top trump. 3, 4 and 5 are one, two or more
    trumps when no other is left.
    """
    trumps, unseen = in_suit(kept, TRUMP_SUIT), in_suit(sight.unseen, TRUMP_SUIT)
    control = select(unseen.once, 1 + (count_over(unseen, trumps.once) == 0), 2 + count(trumps))
    return select(trumps.once, control, 0)


class LeadFeatures(NamedTuple):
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
    side_losers_left: int
    trump_control: int


@inlined
def lead_features(state: PublicState, sight: Sight, suit: int, cards: Planes) -> LeadFeatures:
    held, unseen, masters = sight_in_suit(sight, suit)
    lead, tractor = in_suit(cards, suit), has_tractor(cards.twice, state.options)
    throw = select(tractor, lead.once != lead.twice, (lead.once & (lead.once - 1)) != 0)
    lowest, higher = lowest_bit(lead.once), over(lowest_bit(either(lead.twice, lead.once)))
    opponents, left = opponents_of(state.turn), remove(held, lead)
    likely, kept = plane_in_suit(likely_with(state, opponents), suit), remove(sight.hand, cards)
    return LeadFeatures(
        shape=3 * throw + (lead.twice != 0) + tractor,
        size=count(lead),
        lead_pairs=popcount(lead.twice),
        card=number_of(lowest, suit),
        beaters=beaters_in(unseen, higher, lead.twice),
        point_beaters=fives_of(within(unseen, over(lowest))),
        points=fives_of(lead),
        breaks_pair=popcount(lead.once & left.once),
        left=count(left),
        masters_left=count_in(left, masters),
        cards_after=state.cards_left - count(lead),
        pairs_left=popcount(left.twice),
        points_left=fives_of(left),
        opponents_with_pairs=popcount(opponents & ~seats_shown(state.pairless, suit)),
        opponent_beaters=beaters_in(unseen, higher & likely, lead.twice),
        single_beaters=select(throw, count_in(unseen, over(lowest_bit(lead.once ^ lead.twice))), 0),
        over_left=count_over(unseen, left.once),
        guards_left=count_in(left, ~POINT_CARDS),
        side_losers_left=popcount(kept.once & SIDES & ~sight.masters),
        trump_control=_trump_control(sight, kept),
    )


@inlined
def _declarers_voids(state: PublicState) -> int:
    """The mask of the side suits in which the declarer has shown a void."""
    voids = select(state.voids & seat_flag(DECLARER, 0), suit_mask(0), 0)
    voids |= select(state.voids & seat_flag(DECLARER, 1), suit_mask(1), 0)
    return voids | select(state.voids & seat_flag(DECLARER, 2), suit_mask(2), 0)


class FollowFeatures(NamedTuple):
    """Features of the cards that a follower is free to choose. The highest, `card`, sets the suit."""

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
    declarer_there: int  # 1 if the declarer has led the suit, plus 2 if it has shown a void there
    declarer_played_there: int
    guarded_suits: int  # side suits that keep a winner, and in which the declarer has shown no void
    trump_control: int


@inlined
def follow_features(state: PublicState, sight: Sight, chosen: Planes, rank: int) -> FollowFeatures:
    suit, takes, points = top_suit(chosen.once), rank > state.winning_rank, fives_in(chosen, DECK)
    held, unseen, masters = sight_in_suit(sight, suit)
    top, left = highest_bit(plane_in_suit(chosen.once, suit)), remove(held, in_suit(chosen, suit))
    rivals = select(takes, plane_in_suit(above(rank), suit), over(top))
    spent_trumps, kept = in_suit(chosen, TRUMP_SUIT), remove(sight.hand, chosen)
    return FollowFeatures(
        takes=takes,
        trumping=suit == TRUMP_SUIT,
        card=number_of(top, suit),
        beaters=beaters_in(unseen, rivals, chosen.twice),
        points=points,
        stake=state.trick_fives + points,
        spent_trump_points=fives_of(spent_trumps),
        spent_masters=count_in(chosen, sight.masters),
        spent_pairs=popcount(chosen.once & sight.hand.twice),
        left=count(left),
        unseen_left=count(unseen) >> 1,
        declarer_void=seats_shown(state.voids, suit) & 1,
        suits_left=side_suits_of(kept.once),
        masters_left=count_in(left, masters),
        pairs_left=popcount(left.twice),
        points_left=fives_of(left),
        point_beaters=fives_of(within(unseen, rivals)),
        others_void=popcount(seats_shown(state.voids, suit) >> 1),
        over_left=count_over(unseen, left.once),
        guards_left=count_in(left, ~POINT_CARDS),
        cards_after=state.cards_left - state.lead_size,
        opponent_room_there=opponent_room(state, unseen, suit),
        spent_trumps=count(spent_trumps),
        trumps_left=count(in_suit(sight.hand, TRUMP_SUIT)) - count(spent_trumps),
        spent_side_masters=(chosen.once & sight.masters & SIDES) != 0,
        side_losers_left=popcount(kept.once & SIDES & ~sight.masters),
        bad_manners=follow_cost(state, chosen, takes),
        declarer_there=declarer_signs(state.led, state.voids, suit),
        declarer_played_there=count(in_suit(declarer_played(state), suit)),
        guarded_suits=side_suits_of(kept.once & sight.masters & ~_declarers_voids(state)),
        trump_control=_trump_control(sight, kept),
    )
