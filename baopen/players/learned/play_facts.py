"""What a seat knows when it plays, as small whole numbers. Points are in fives."""

from typing import NamedTuple

from baopen.cards import RANKS, SUIT_STRIDE
from baopen.compiler.bits import highest_bit, lowest_index, popcount, select
from baopen.compiler.jit import inlined
from baopen.engine.planes import (
    ABOVE_SIDE_ACES,
    ACES,
    BIG_JOKER,
    DECK,
    FIRST_TRUMP,
    JOKERS,
    LITTLE_JOKER,
    POINT_CARDS,
    SIDES,
    TRUMP_SUIT,
    TRUMPS,
    TWOS,
    Planes,
    above,
    count_in,
    count_in_suit,
    fives_in,
    fives_in_suit,
    rank_of,
    suit_mask,
    suit_of,
    within,
)
from baopen.engine.table import (
    DECLARER,
    Table,
    declarer_played,
    opponents_of,
    seats_shown,
    seats_to_play,
    unseen_cards,
)
from baopen.players.picks import master_ranks

DECLARER_IN_SIDE_SUITS = 0x111  # of `voids`


class Sight(NamedTuple):
    hand: Planes
    unseen: Planes  # in other hands or, for a defender, buried
    masters: int  # ranks that no unseen card beats


@inlined
def sight_of(table: Table, hand: Planes, buried: Planes) -> Sight:
    unseen = unseen_cards(table, hand, buried)
    return Sight(hand, unseen, master_ranks(unseen.once))


class HandFacts(NamedTuple):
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
    declarer_suits_shown: int  # side suits that it has played
    declarer_suits_led: int
    declarer_signs_in_trumps: int  # 1 for having led them, plus 2 for having ruffed
    last_trick: int  # for a leader: it was in a side suit, ruffed, or in trumps


@inlined
def _jokers(cards: Planes) -> int:
    return 3 * count_in_suit(cards, BIG_JOKER) + count_in_suit(cards, LITTLE_JOKER)


@inlined
def side_suits_of(cards: int) -> int:
    """How many side suits hold a card. Adding a full suit carries into the gap above unless it is empty.

           gap  A K Q J T 9 8 7 6 5 4 3
    cards    0  0 0 0 1 0 0 0 0 1 0 0 0
    + SIDES  0  1 1 1 1 1 1 1 1 1 1 1 1
             1  0 0 0 1 0 0 0 0 0 1 1 1
    """
    return popcount(((cards & SIDES) + SIDES) & ABOVE_SIDE_ACES)


@inlined
def unseen_over(unseen: Planes, mask: int, held: int) -> int:
    """The unseen cards of a suit above the best of `held` in it; all of them if there is none."""
    return count_in_suit(unseen, mask & select(held & mask, above(highest_bit(held & mask)), DECK))


@inlined
def likely_with(table: Table, seats: int) -> int:
    """The mask of what any of these seats may well hold."""
    cards = select(seats & 1, ~table.unlikely[0], 0) | select(seats & 2, ~table.unlikely[1], 0)
    return cards | select(seats & 4, ~table.unlikely[2], 0) | select(seats & 8, ~table.unlikely[3], 0)


@inlined
def opponent_room(table: Table, unseen: Planes, mask: int) -> int:
    """How many unseen ranks of a mask each opponent may well hold. With few, one of them is short."""
    defenders = table.unlikely[1] | table.unlikely[2] | table.unlikely[3]
    return popcount(unseen.once & mask & ~select(table.turn, table.unlikely[DECLARER], defenders))


@inlined
def declarer_signs(ones: int, twos: int, suit: int) -> int:
    """Joins the declarer's flags for a suit, from two fields such as `voids`."""
    return (seats_shown(ones, suit) & 1) + 2 * (seats_shown(twos, suit) & 1)


@inlined
def hand_facts(table: Table, sight: Sight, buried: Planes) -> HandFacts:
    hand, unseen, masters = sight
    played, top = declarer_played(table), highest_bit(hand.once)
    side_cards = count_in(hand, SIDES)
    return HandFacts(
        seat=table.turn,
        cards_left=table.cards_left,
        trumps=count_in_suit(hand, TRUMPS),
        trump_pairs=popcount(hand.twice & TRUMPS),
        high_trumps=count_in_suit(hand, TWOS | JOKERS),
        jokers=_jokers(hand),
        top_trumps=count_in_suit(hand, TRUMPS & masters),
        trumps_over=count_in_suit(unseen, TRUMPS & above(top)),
        unseen_trumps=count_in_suit(unseen, TRUMPS),
        unseen_high_trumps=count_in_suit(unseen, TWOS | JOKERS),
        unseen_jokers=_jokers(unseen),
        unseen_trump_pairs=popcount(unseen.twice & TRUMPS),
        trump_voids=seats_shown(table.voids, TRUMP_SUIT),
        trump_pairless=seats_shown(table.pairless, TRUMP_SUIT),
        declarer_trumps_played=count_in_suit(played, TRUMPS),
        declarer_voids=popcount(table.voids & DECLARER_IN_SIDE_SUITS),
        side_cards=side_cards,
        side_losers=popcount(hand.once & ~hand.twice & SIDES & ~masters),
        side_pairs=popcount(hand.twice & SIDES),
        side_suits=side_suits_of(hand.once),
        side_points=fives_in(hand, SIDES),
        unseen_side_points=fives_in(unseen, SIDES),
        trump_points=fives_in_suit(hand, TRUMPS),
        unseen_trump_points=fives_in_suit(unseen, TRUMPS),
        trump_point_race=(table.declarer_trump_fives > 0) + 2 * (table.defender_trump_fives > 0),
        point_race=(table.declarer_fives > 0) + 2 * (table.defender_fives > 0),
        buried_points=fives_in(buried, DECK),
        buried_trump_points=fives_in_suit(buried, TRUMPS),
        second_trumps_over=unseen_over(unseen, TRUMPS, (hand.once ^ top) | hand.twice),
        trump_guards=count_in_suit(hand, TRUMPS & ~POINT_CARDS),
        trump_point_pairs=popcount(hand.twice & TRUMPS & POINT_CARDS),
        declarer_sides_played=count_in(played, SIDES),
        declarer_side_room=select(table.turn, (opponent_room(table, unseen, SIDES) + 1) >> 1, side_cards),
        race=select(
            table.declarer_trump_fives, 2 + (table.defender_trump_fives > 0), table.declarer_fives > 0
        ),
        declarer_high_trumps_played=count_in_suit(played, TWOS | JOKERS),
        declarer_trump_pairs_played=popcount(played.twice & TRUMPS),
        declarer_trump_points_played=fives_in_suit(played, TRUMPS),
        declarer_suits_shown=side_suits_of(played.once),
        declarer_suits_led=popcount(table.led & DECLARER_IN_SIDE_SUITS),
        declarer_signs_in_trumps=declarer_signs(table.led, table.shed, TRUMP_SUIT),
        last_trick=(table.winning_rank > SIDES) + (table.lead_suit == TRUMP_SUIT),
    )


class SuitFacts(NamedTuple):
    """Facts about the suit led, or the suit that might be."""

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
    throw_failed: int  # 1 for an opponent's, and 2 or more if one of this side has
    ruff_signs: int  # `ruff_threat`, counting only those who have been seen to trump
    declarer_lacks: int
    declarer_lowest: int  # that it has played, from 0 for a 3; it buries the low cards of a short suit
    declarer_aces: int  # played, as are the next three
    declarer_points: int
    declarer_pairs: int
    declarer_elsewhere: int  # cards of the other side suits
    unseen_aces: int
    defenders_led: int
    led_last: int  # for a leader


@inlined
def _top_three(cards: Planes, suit: int) -> int:
    top = highest_bit(suit_mask(suit))
    return 9 * count_in_suit(cards, top) + 3 * count_in_suit(cards, top >> 1) + count_in_suit(cards, top >> 2)


@inlined
def suit_facts(table: Table, sight: Sight, suit: int) -> SuitFacts:
    hand, unseen, masters = sight
    mask = suit_mask(suit)
    ruffers = seats_shown(table.voids, suit) & ~seats_shown(table.voids, TRUMP_SUIT)
    later, opponents = ruffers & seats_to_play(table), opponents_of(table.turn)
    held, top = within(hand, mask), highest_bit(hand.once & mask)
    failed, short = seats_shown(table.failed_throws, suit), table.shed | table.dropped_points
    played = declarer_played(table)
    seen_ruffing = later & seats_shown(table.shed, TRUMP_SUIT)
    return SuitFacts(
        is_trump=suit == TRUMP_SUIT,
        length=count_in_suit(hand, mask),
        pairs=popcount(hand.twice & mask),
        suit_points=fives_in_suit(hand, mask),
        suit_masters=count_in_suit(hand, mask & masters),
        suit_over=count_in_suit(unseen, mask & above(top)),
        unseen_length=count_in_suit(unseen, mask),
        unseen_pairs=popcount(unseen.twice & mask),
        unseen_points=fives_in_suit(unseen, mask),
        voids=seats_shown(table.voids, suit),
        ruffers=ruffers,
        pairless=seats_shown(table.pairless, suit),
        ruff_threat=((later & opponents) != 0) + 2 * ((later & ~opponents) != 0),
        declarer_played=count_in_suit(played, mask),
        own_top=_top_three(hand, suit),
        second_over=unseen_over(unseen, mask, (held.once ^ top) | held.twice),
        opponent_room=opponent_room(table, unseen, mask),
        declarer_signs=declarer_signs(table.led, short, suit),
        short_signs=seats_shown(short, suit),
        throw_failed=((failed & opponents) != 0) + 2 * ((failed & ~opponents) != 0),
        ruff_signs=((seen_ruffing & opponents) != 0) + 2 * ((seen_ruffing & ~opponents) != 0),
        declarer_lacks=seats_shown(table.voids, suit) & 1,
        declarer_lowest=lowest_index(played.once & mask) - SUIT_STRIDE * suit,
        declarer_aces=count_in_suit(played, mask & ACES),
        declarer_points=fives_in_suit(played, mask),
        declarer_pairs=popcount(played.twice & mask),
        declarer_elsewhere=count_in(played, SIDES & ~mask),
        unseen_aces=count_in_suit(unseen, mask & ACES),
        defenders_led=seats_shown(table.led, suit) > 1,
        led_last=table.lead_suit == suit,
    )


@inlined
def card_number(card: int, suit: int) -> int:
    """Numbers side cards from 0 to 11, and trumps from 12 up."""
    return lowest_index(rank_of(card)) - select(
        suit == TRUMP_SUIT, FIRST_TRUMP - len(RANKS), SUIT_STRIDE * suit
    )


class TrickFacts(NamedTuple):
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
    return count_in_suit(Planes(select(by_pairs, 0, unseen.once), unseen.twice), higher)


@inlined
def trick_facts(table: Table, sight: Sight) -> TrickFacts:
    later = seats_to_play(table)
    length = count_in(sight.hand, suit_mask(table.lead_suit))
    lacking = select(table.lead_pairs, table.pairless, table.voids)
    harmless = seats_shown(lacking, table.lead_suit) & seats_shown(lacking, TRUMP_SUIT)
    paired = select(table.lead_size == 2, 1, 3)
    higher = suit_mask(suit_of(table.winning_rank)) & above(table.winning_rank)
    opponents = opponents_of(table.turn)
    return TrickFacts(
        position=table.position - 1,
        winner=table.winner,
        standing=select(later & 1, 0, 1 + (table.winner != DECLARER)),
        led_shape=select(table.lead_pairs, paired, 2 * (table.lead_size > 1)),
        holding=(length > 0) + (length >= table.lead_size),
        table_points=table.trick_fives,
        table_trump_points=table.trick_trump_fives,
        ruffed=(table.winning_rank > SIDES) & (table.lead_suit != TRUMP_SUIT),
        winner_beaters=beaters_in(sight.unseen, higher, table.lead_pairs),
        winning_card=card_number(table.winning_rank, suit_of(table.winning_rank)),
        opponents_to_come=popcount(later & opponents & ~harmless),
        opponent_beaters=beaters_in(
            sight.unseen, higher & likely_with(table, later & opponents), table.lead_pairs
        ),
        partner_beaters=beaters_in(
            sight.unseen, higher & likely_with(table, later & ~opponents), table.lead_pairs
        ),
    )
