"""What a seat knows when it plays, as small whole numbers. Points are in fives."""

from typing import NamedTuple

from baopen.cards import RANKS, SUIT_STRIDE
from baopen.compiler.bits import lowest_index, narrow, popcount, select
from baopen.compiler.jit import inlined
from baopen.engine.one_suit import (
    ACE,
    BIG_JOKER,
    HIGH_TRUMPS,
    LITTLE_JOKER,
    POINT_CARDS,
    copies_of,
    count_over,
    fives_of,
    in_suit,
    plane_in_suit,
    without_the_best,
)
from baopen.engine.planes import (
    DECK,
    FIRST_TRUMP,
    SIDES,
    TRUMP_SUIT,
    Planes,
    above,
    count,
    count_in,
    fives_in,
    rank_of,
    suit_mask,
    suit_of,
)
from baopen.engine.state import (
    DECLARER,
    PublicState,
    declarer_played,
    opponents_of,
    seats_shown,
    seats_to_play,
    unseen_cards,
)
from baopen.players.picks import master_ranks

DECLARER_IN_SIDE_SUITS = 0x111  # a mask for `voids` and like fields


class Sight(NamedTuple):
    hand: Planes
    unseen: Planes  # in other hands or, for a defender, buried
    masters: int  # ranks that no unseen card beats


@inlined
def sight_of(state: PublicState, hand: Planes, buried: Planes) -> Sight:
    unseen = unseen_cards(state, hand, buried)
    return Sight(hand, unseen, master_ranks(unseen.once))


@inlined
def sight_in_suit(sight: Sight, suit: int) -> Sight:
    """One suit of a sight, in the layout of `one_suit`."""
    return Sight(in_suit(sight.hand, suit), in_suit(sight.unseen, suit), plane_in_suit(sight.masters, suit))


class HandFeatures(NamedTuple):
    seat: int
    cards_left: int
    trumps: int
    trump_pairs: int
    high_trumps: int  # 2s and jokers
    jokers: int  # three times the big ones, plus the little ones
    top_trumps: int  # that no unseen card beats
    trumps_over: int  # unseen, above this hand's best
    unseen_trumps: int
    unseen_high_trumps: int
    unseen_jokers: int
    unseen_trump_pairs: int
    trump_voids: int  # a bit for each seat
    trump_pairless: int
    declarer_trumps_played: int
    declarer_voids: int
    side_cards: int
    side_losers: int
    side_pairs: int
    side_suits: int
    side_points: int
    unseen_side_points: int
    trump_points: int
    unseen_trump_points: int
    trump_point_race: int  # 1 if the declarer has some, plus 2 if the defenders have
    point_race: int  # likewise for any points
    buried_points: int
    buried_trump_points: int
    second_trumps_over: int  # unseen, above this hand's second best
    trump_guards: int  # trumps without points
    trump_point_pairs: int
    declarer_sides_played: int
    declarer_side_room: int  # `opponent_room` in the side suits, in twos; or the declarer's own side cards
    race: int  # the declarer has no points, no trump points, all the trump points so far, or only some
    declarer_high_trumps_played: int
    declarer_trump_pairs_played: int
    declarer_trump_points_played: int
    declarer_suits_shown: int  # side suits that the declarer has played
    declarer_suits_led: int
    declarer_signs_in_trumps: int  # 1 for having led them, plus 2 for having ruffed
    last_trick: int  # for a leader: it was in a side suit, ruffed, or in trumps
    buried_tens: int  # the buried points in tens, rounded up
    unseen_side_pairs: int


@inlined
def _jokers(trumps: Planes) -> int:
    return 3 * copies_of(trumps, BIG_JOKER) + copies_of(trumps, LITTLE_JOKER)


@inlined
def side_suits_of(cards: int) -> int:
    """How many side suits hold a card."""
    return ((cards & suit_mask(0)) != 0) + ((cards & suit_mask(1)) != 0) + ((cards & suit_mask(2)) != 0)


@inlined
def likely_with(state: PublicState, seats: int) -> int:
    """The mask of what any of these seats may well hold."""
    cards = select(seats & 1, ~state.unlikely[0], 0) | select(seats & 2, ~state.unlikely[1], 0)
    return cards | select(seats & 4, ~state.unlikely[2], 0) | select(seats & 8, ~state.unlikely[3], 0)


@inlined
def _likely_with_all_opponents(state: PublicState) -> int:
    """The mask of what every opponent may well hold. If few such ranks are unseen, an opponent is short."""
    defenders = state.unlikely[1] | state.unlikely[2] | state.unlikely[3]
    return ~select(state.turn, state.unlikely[DECLARER], defenders)


@inlined
def opponent_room(state: PublicState, unseen: Planes, suit: int) -> int:
    """How many ranks among one suit's `unseen` cards every opponent may well hold."""
    return popcount(unseen.once & plane_in_suit(_likely_with_all_opponents(state), suit))


@inlined
def declarer_signs(ones: int, twos: int, suit: int) -> int:
    """Joins the declarer's flags for a suit, from two fields such as `voids`."""
    return (seats_shown(ones, suit) & 1) + 2 * (seats_shown(twos, suit) & 1)


@inlined
def hand_features(state: PublicState, sight: Sight, buried: Planes) -> HandFeatures:
    hand, unseen, masters = sight
    trumps, unseen_trumps, master_trumps = sight_in_suit(sight, TRUMP_SUIT)
    played, played_trumps = declarer_played(state), in_suit(declarer_played(state), TRUMP_SUIT)
    side_cards = count_in(hand, SIDES)
    side_room = popcount(unseen.once & SIDES & _likely_with_all_opponents(state))
    return HandFeatures(
        seat=state.turn,
        cards_left=state.cards_left,
        trumps=count(trumps),
        trump_pairs=popcount(trumps.twice),
        high_trumps=count_in(trumps, HIGH_TRUMPS),
        jokers=_jokers(trumps),
        top_trumps=count_in(trumps, master_trumps),
        trumps_over=count_over(unseen_trumps, trumps.once),
        unseen_trumps=count(unseen_trumps),
        unseen_high_trumps=count_in(unseen_trumps, HIGH_TRUMPS),
        unseen_jokers=_jokers(unseen_trumps),
        unseen_trump_pairs=popcount(unseen_trumps.twice),
        trump_voids=seats_shown(state.voids, TRUMP_SUIT),
        trump_pairless=seats_shown(state.pairless, TRUMP_SUIT),
        declarer_trumps_played=count(played_trumps),
        declarer_voids=popcount(state.voids & DECLARER_IN_SIDE_SUITS),
        side_cards=side_cards,
        side_losers=popcount(hand.once & ~hand.twice & SIDES & ~masters),
        side_pairs=popcount(hand.twice & SIDES),
        side_suits=side_suits_of(hand.once),
        side_points=fives_in(hand, SIDES),
        unseen_side_points=fives_in(unseen, SIDES),
        trump_points=fives_of(trumps),
        unseen_trump_points=fives_of(unseen_trumps),
        trump_point_race=(state.declarer_trump_fives > 0) + 2 * (state.defender_trump_fives > 0),
        point_race=(state.declarer_fives > 0) + 2 * (state.defender_fives > 0),
        buried_points=fives_in(buried, DECK),
        buried_trump_points=fives_of(in_suit(buried, TRUMP_SUIT)),
        second_trumps_over=count_over(unseen_trumps, without_the_best(trumps)),
        trump_guards=count_in(trumps, ~POINT_CARDS),
        trump_point_pairs=popcount(trumps.twice & POINT_CARDS),
        declarer_sides_played=count_in(played, SIDES),
        declarer_side_room=select(state.turn, (side_room + 1) >> 1, side_cards),
        race=select(
            state.declarer_trump_fives, 2 + (state.defender_trump_fives > 0), state.declarer_fives > 0
        ),
        declarer_high_trumps_played=count_in(played_trumps, HIGH_TRUMPS),
        declarer_trump_pairs_played=popcount(played_trumps.twice),
        declarer_trump_points_played=fives_of(played_trumps),
        declarer_suits_shown=side_suits_of(played.once),
        declarer_suits_led=popcount(state.led & DECLARER_IN_SIDE_SUITS),
        declarer_signs_in_trumps=declarer_signs(state.led, state.shed, TRUMP_SUIT),
        last_trick=(state.winning_rank > SIDES) + (state.lead_suit == TRUMP_SUIT),
        buried_tens=(fives_in(buried, DECK) + 1) >> 1,
        unseen_side_pairs=popcount(unseen.twice & SIDES),
    )


class SuitFeatures(NamedTuple):
    """Features of the suit led, or of a suit that might be led."""

    is_trump: int
    length: int
    pairs: int
    suit_points: int
    suit_masters: int
    suit_over: int  # unseen, above this hand's best
    unseen_length: int
    unseen_pairs: int
    unseen_points: int
    voids: int  # a bit for each seat
    ruffers: int  # void, and not known to be out of trumps
    pairless: int
    ruff_threat: int  # 1 if an opponent still to play is a ruffer, plus 2 if such a partner is
    declarer_played: int
    own_top: int  # copies of the suit's three top cards, in base three
    second_over: int  # unseen, above this hand's second best
    opponent_room: int
    declarer_signs: int  # 1 for having led the suit, plus 2 for having dropped points or discarded in it
    short_signs: int  # a bit for each seat that has dropped points or discarded in it
    throw_failed: int  # 1 if an opponent's throw failed in the suit, plus 2 if this side's did
    ruff_signs: int  # `ruff_threat`, counting only those who have been seen to trump
    declarer_lacks: int
    declarer_lowest: int  # rank played, from 0 for a 3; a declarer buries the low cards of a short suit
    declarer_aces: int  # played, as are the next three
    declarer_points: int
    declarer_pairs: int
    declarer_elsewhere: int  # cards of the other side suits
    unseen_aces: int
    defenders_led: int
    led_last: int  # for a leader


@inlined
def _top_three(cards: Planes, suit: int) -> int:
    third = narrow(select(suit == TRUMP_SUIT, BIG_JOKER, ACE)) - 2
    return 9 * copies_of(cards, third + 2) + 3 * copies_of(cards, third + 1) + copies_of(cards, third)


@inlined
def suit_features(state: PublicState, sight: Sight, suit: int) -> SuitFeatures:
    held, unseen, masters = sight_in_suit(sight, suit)
    ruffers = seats_shown(state.voids, suit) & ~seats_shown(state.voids, TRUMP_SUIT)
    later, opponents = ruffers & seats_to_play(state), opponents_of(state.turn)
    failed, short = seats_shown(state.failed_throws, suit), state.shed | state.dropped_points
    played = in_suit(declarer_played(state), suit)
    seen_ruffing = later & seats_shown(state.shed, TRUMP_SUIT)
    return SuitFeatures(
        is_trump=suit == TRUMP_SUIT,
        length=count(held),
        pairs=popcount(held.twice),
        suit_points=fives_of(held),
        suit_masters=count_in(held, masters),
        suit_over=select(held.once, count_over(unseen, held.once), 0),
        unseen_length=count(unseen),
        unseen_pairs=popcount(unseen.twice),
        unseen_points=fives_of(unseen),
        voids=seats_shown(state.voids, suit),
        ruffers=ruffers,
        pairless=seats_shown(state.pairless, suit),
        ruff_threat=((later & opponents) != 0) + 2 * ((later & ~opponents) != 0),
        declarer_played=count(played),
        own_top=_top_three(held, suit),
        second_over=count_over(unseen, without_the_best(held)),
        opponent_room=opponent_room(state, unseen, suit),
        declarer_signs=declarer_signs(state.led, short, suit),
        short_signs=seats_shown(short, suit),
        throw_failed=((failed & opponents) != 0) + 2 * ((failed & ~opponents) != 0),
        ruff_signs=((seen_ruffing & opponents) != 0) + 2 * ((seen_ruffing & ~opponents) != 0),
        declarer_lacks=seats_shown(state.voids, suit) & 1,
        declarer_lowest=lowest_index(played.once),
        declarer_aces=copies_of(played, ACE),
        declarer_points=fives_of(played),
        declarer_pairs=popcount(played.twice),
        declarer_elsewhere=count_in(declarer_played(state), SIDES) - (suit != TRUMP_SUIT) * count(played),
        unseen_aces=copies_of(unseen, ACE),
        defenders_led=seats_shown(state.led, suit) > 1,
        led_last=state.lead_suit == suit,
    )


@inlined
def card_number(card: int, suit: int) -> int:
    """Numbers side cards from 0 to 11, and trumps from 12 up."""
    return lowest_index(rank_of(card)) - select(
        suit == TRUMP_SUIT, FIRST_TRUMP - len(RANKS), SUIT_STRIDE * suit
    )


class TrickFeatures(NamedTuple):
    position: int
    winner: int
    standing: int  # the declarer has yet to play, is winning, or is beaten
    led_shape: int  # a single, a pair, a throw of singles, several parts with a pair
    holding: int  # void, short of the suit, or able to follow
    table_points: int
    table_trump_points: int
    ruffed: int
    winner_beaters: int
    winning_card: int
    opponents_to_come: int  # leaving out those known to be harmless
    opponent_beaters: int  # of the winning play, that an opponent still to play may well hold
    partner_beaters: int


@inlined
def beaters_in(unseen: Planes, higher: int, by_pairs: int) -> int:
    """The unseen cards, or else pairs, within a mask of higher cards of one suit."""
    return count_in(Planes(select(by_pairs, 0, unseen.once), unseen.twice), higher)


@inlined
def trick_features(state: PublicState, sight: Sight) -> TrickFeatures:
    later = seats_to_play(state)
    length = count(in_suit(sight.hand, state.lead_suit))
    lacking = select(state.lead_pairs, state.pairless, state.voids)
    harmless = seats_shown(lacking, state.lead_suit) & seats_shown(lacking, TRUMP_SUIT)
    paired = select(state.lead_size == 2, 1, 3)
    suit, opponents = suit_of(state.winning_rank), opponents_of(state.turn)
    unseen, higher = in_suit(sight.unseen, suit), plane_in_suit(above(state.winning_rank), suit)
    with_opponents = plane_in_suit(likely_with(state, later & opponents), suit)
    with_partners = plane_in_suit(likely_with(state, later & ~opponents), suit)
    return TrickFeatures(
        position=state.position - 1,
        winner=state.winner,
        standing=select(later & 1, 0, 1 + (state.winner != DECLARER)),
        led_shape=select(state.lead_pairs, paired, 2 * (state.lead_size > 1)),
        holding=(length > 0) + (length >= state.lead_size),
        table_points=state.trick_fives,
        table_trump_points=state.trick_trump_fives,
        ruffed=(state.winning_rank > SIDES) & (state.lead_suit != TRUMP_SUIT),
        winner_beaters=beaters_in(unseen, higher, state.lead_pairs),
        winning_card=card_number(state.winning_rank, suit),
        opponents_to_come=popcount(later & opponents & ~harmless),
        opponent_beaters=beaters_in(unseen, higher & with_opponents, state.lead_pairs),
        partner_beaters=beaters_in(unseen, higher & with_partners, state.lead_pairs),
    )
