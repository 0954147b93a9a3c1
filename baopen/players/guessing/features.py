"""Features and tables of the three nets that guess: for a card, a suit's length, and the declarer's cards.

Besides the rows for the card or the length itself, each of the seat's past turns adds rows, which say how
that card or length would have looked beside the play that was made.
"""

from typing import NamedTuple

from baopen.cards import HAND_SIZE, SEATS
from baopen.compiler.bits import highest_bit, popcount, select
from baopen.compiler.jit import inlined
from baopen.compiler.rows import Rows
from baopen.engine.planes import (
    ACES,
    DECK,
    JOKERS,
    POINT_CARDS,
    SIDE_TWOS,
    SIDES,
    TRUMP_SUIT,
    TRUMP_TWO,
    TRUMPS,
    TWOS,
    Ints,
    Planes,
    above,
    add,
    count_in,
    fives_in,
    load,
    rank_of,
    remove,
    suit_mask,
    suit_of,
    within,
)
from baopen.engine.state import DECLARER, DEFENDERS, PublicState, seats_shown, seats_to_play
from baopen.players.guessing.certain import BURY, History
from baopen.players.learned.network import MOST_ROWS_A_SUM, Net, Stack
from baopen.players.learned.play_features import beaters_in, card_number, side_suits_of
from baopen.players.picks import master_ranks

CARD = Net()
card_rows = CARD.add(
    {"side": 3, "card": 30, "copy": 3},
    {"side": 3, "kind": 8, "paired": 2, "reached": 11},
    {"kind": 8, "paired": 2, "refused": 10},
    {"pile": 5, "kind": 8, "stage": 6},
    {"side": 3, "kind": 8, "played_in_suit": 8},
    {"side": 3, "kind": 8, "played_lower": 3, "played_higher": 3},
    {"side": 3, "kind": 8, "over": 4, "paired": 2},
)
follow_rows = CARD.add(
    {"declares": 2, "standing": 4, "takes": 2, "play_points": 2, "points": 2, "relation": 5, "copy_then": 3},
    {"declares": 2, "would_take": 3, "takes": 2, "stake": 3, "led_pairs": 2, "copy_then": 3, "holding": 3},
    {"kind": 8, "play_kind": 8, "takes": 2, "is_lower": 2, "off_suit": 2},
)
lead_rows = CARD.add(
    {"declares": 2, "relation": 5, "over_then": 3, "copy_then": 3, "play_shape": 3, "play_over": 2},
    {"declares": 2, "kind": 8, "copy_then": 3, "ruffed": 2, "play_is_trump": 2, "stage_then": 2},
)

LENGTH = Net()
length_rows = LENGTH.add(
    {"declares": 2, "is_trump": 2, "first_length": 22},
    {"declares": 2, "is_trump": 2, "length": 10, "stage": 6},
    {"declares": 2, "is_trump": 2, "first_length_in_twos": 9, "reached": 11},
    {"is_trump": 2, "first_length_in_twos": 9, "refused": 10},
)
use_rows = LENGTH.add({"declares": 2, "use": 5, "takes": 2, "play_class": 3, "left_then": 6, "is_trump": 2})
bury_rows = LENGTH.add(
    {"is_trump": 2, "buried": 9, "first_length": 12}, {"is_trump": 2, "buried": 9, "stage": 6}
)

DECLARERS_CARDS = Net()
declarer_rows = DECLARERS_CARDS.add(
    {"reached": 11, "first_trumps": 22},
    {"reached": 11, "first_trump_pairs": 6, "first_jokers": 5},
    {"first_top_trumps": 9, "first_trump_points": 9, "race": 5},
    {"buried_points": 12, "first_side_losers": 7, "race": 5},
    {"buried_points": 3, "reached": 11, "first_side_losers": 5, "first_jokers": 4},
    {"buried_points": 9, "first_side_points": 9, "stage": 7},
    {"buried_winners": 3, "buried_pairs": 4, "first_side_suits": 4, "first_side_losers": 6},
    {"first_side_pairs": 6, "first_side_losers": 8, "stage": 7},
    {"side_losers": 5, "losing_pairs": 3, "race": 5, "cards_left": 13},
    {"side_losers": 4, "side_winners": 4, "last_lead": 5, "led_several": 2, "led_this_trick": 2},
    {"trumps": 8, "their_trumps": 8, "last_lead": 5, "led_this_trick": 2},
    {"winning_trumps": 4, "trump_points": 5, "losing_points": 4, "race": 5},
    {"buried_points": 3, "trumps": 4, "race": 5, "cards_left": 13},
    {"trump_points": 4, "trumps": 8, "their_trumps": 8, "race": 3},
)

MOST_ROWS = max(net.group_sizes[0] + HAND_SIZE * max(net.group_sizes[1:]) for net in (CARD, LENGTH))
assert MOST_ROWS <= MOST_ROWS_A_SUM, "their sum could overflow 16 bits"
LONGEST_ROW_LIST = MOST_ROWS + 2

GUESSING = Stack({"card_odds": CARD, "length_odds": LENGTH, "declarer_odds": DECLARERS_CARDS}, MOST_ROWS)
FIRST_CARD_ROW, FIRST_LENGTH_ROW, FIRST_DECLARER_ROW = (rows.start for rows in GUESSING.net_rows.values())


CARDS_A_STAGE = 4
LED_IT, LED_ANOTHER, FOLLOWED_IN_IT, SHED_FROM_IT, SHED_ANOTHER, NO_USE = range(6)


class PileFeatures(NamedTuple):
    pile: int
    side: int  # the declarer, a defender, or the bury
    declares: int
    reached: int  # this and `refused` are `History.calls`; the bury has the declarer's
    refused: int
    stage: int


@inlined
def _stage_of(state: PublicState) -> int:
    return (HAND_SIZE - state.cards_left + CARDS_A_STAGE - 1) // CARDS_A_STAGE


@inlined
def of_pile(history: History, pile: int) -> PileFeatures:
    return PileFeatures(
        pile=pile,
        side=(pile != DECLARER) + (pile == BURY),
        declares=int(pile == DECLARER),
        reached=history.calls[pile % SEATS, 0],
        refused=history.calls[pile % SEATS, 1],
        stage=_stage_of(history.states[-1]),
    )


@inlined
def _kind_of(card: int) -> int:
    """A card is plain, points or an ace, in a side suit or in trumps; or the trump 2, or a joker."""
    if card & (TRUMP_TWO | JOKERS):
        return 7 if card & JOKERS else 6
    return 3 * ((card & TRUMPS) != 0) + (2 if card & (ACES | SIDE_TWOS) else (card & POINT_CARDS) != 0)


@inlined
def _unplayed_over(state: PublicState, card: int, by_pairs: int) -> int:
    """Half the number of unplayed cards, or pairs, above a card, rounded up."""
    unplayed = Planes(state.unplayed_once, state.unplayed_twice)
    return (beaters_in(unplayed, suit_mask(suit_of(card)) & above(card), by_pairs) + 1) >> 1


@inlined
def _copy_beside(played: Planes, card: int, copy: int) -> int:
    """0 for a lone card, 1 for the second of a pair still held, and 2 if the card's twin was played."""
    return select(copy, 1, 2 * ((played.once & card) != 0))


@inlined
def _shape_of(cards: Planes) -> int:
    """0 for no cards, 1 for singles alone, and 2 if there is a pair."""
    return (cards.once != 0) + (cards.twice != 0)


class CardFeatures(NamedTuple):
    """Features of the first or second copy of a card in a pile. The bury's plays are the declarer's."""

    card: int
    kind: int
    points: int
    copy: int
    paired: int
    over: int
    played_in_suit: int
    played_lower: int
    played_higher: int


@inlined
def of_card(history: History, pile: int, card: int, copy: int) -> CardFeatures:
    played = within(load(history.later[0], pile % SEATS), suit_mask(suit_of(card)))
    return CardFeatures(
        card=card_number(card, suit_of(card)),
        kind=_kind_of(card),
        points=int((card & POINT_CARDS) != 0),
        copy=_copy_beside(played, card, copy),
        paired=int(_copy_beside(played, card, copy) != 0),
        over=_unplayed_over(history.states[-1], card, 0),
        played_in_suit=count_in(played, -1),
        played_lower=_shape_of(within(played, card - 1)),
        played_higher=_shape_of(within(played, above(card))),
    )


class PlayFeatures(NamedTuple):
    """Features of a past play, mostly of its highest card."""

    takes: int
    play_kind: int
    play_points: int
    play_shape: int  # a single, pairs alone, or a throw
    play_class: int  # plain singles, singles with points, or some pair
    play_over: int
    play_is_trump: int
    stage_then: int
    standing: int  # who was winning: an opponent, beatably (0) or not (1); a partner, maybe (2) or surely (3)
    stake: int  # in tens, rounded up
    led_pairs: int
    off_suit: int
    holding: int  # followed in a side suit, followed in trumps, or could not follow


@inlined
def _standing(state: PublicState) -> int:
    later = seats_to_play(state)
    if state.turn != DECLARER and state.winner != DECLARER:
        return 2 if later & ~DEFENDERS else 3
    beatable = _unplayed_over(state, state.winning_rank, state.lead_pairs)
    return 0 if later and (beatable or later & seats_shown(state.voids, state.lead_suit)) else 1


@inlined
def of_play(history: History, turn: int) -> PlayFeatures:
    state, after, play = history.states[turn], history.states[turn + 1], load(history.attempted, turn)
    top, points = highest_bit(play.once), int((play.once & POINT_CARDS) != 0)
    off_suit = int((play.once & ~suit_mask(after.lead_suit)) != 0)
    return PlayFeatures(
        takes=int(after.winner == state.turn),
        play_kind=_kind_of(top),
        play_points=points,
        play_shape=1 if play.once == play.twice else 2 * (play.once != top),
        play_class=2 if play.twice else points,
        play_over=_unplayed_over(state, top, play.twice),
        play_is_trump=int((top & TRUMPS) != 0),
        stage_then=_stage_of(state) >> 1,
        standing=_standing(state) if state.position else 0,
        stake=(state.trick_fives + 1) >> 1,
        led_pairs=after.lead_pairs,
        off_suit=off_suit,
        holding=2 if off_suit else int(after.lead_suit == TRUMP_SUIT),
    )


class AlternativeFeatures(NamedTuple):
    """Features of a card that the seat could have used for a past play, if it held it."""

    relation: int  # in the play's suit: lower, in it, higher; or in another side suit, or a trump
    is_lower: int
    copy_then: int
    over_then: int
    would_take: int  # no, yes, or with nothing unplayed above it
    ruffed: int  # an opponent was known to be void in its suit


@inlined
def was_alternative(history: History, turn: int, card: int) -> bool:
    led = suit_mask(history.states[turn + 1].lead_suit)
    return bool(history.states[turn].position == 0 or (card & led) | (history.stood[turn, 0] & ~led))


@inlined
def of_alternative(history: History, turn: int, card: int, copy: int) -> AlternativeFeatures:
    state, play = history.states[turn], load(history.attempted, turn)
    top, suit = highest_bit(play.once), suit_of(card)
    in_its_suit = 1 if card & play.once else 2 * (card > top)
    copy_then = _copy_beside(load(history.later[turn], state.turn), card, copy)
    over = _unplayed_over(state, card, copy_then)
    competes = state.position and (suit == state.lead_suit or suit == TRUMP_SUIT)
    opponents = DEFENDERS if state.turn == DECLARER else 1 << DECLARER
    return AlternativeFeatures(
        relation=in_its_suit if suit == suit_of(top) else 3 + (suit == TRUMP_SUIT),
        is_lower=int(suit == suit_of(top) and card < top),
        copy_then=copy_then,
        over_then=over,
        would_take=1 + (over == 0) if competes and rank_of(card) > state.winning_rank else 0,
        ruffed=int((seats_shown(state.voids, suit) & opponents) != 0),
    )


class LengthFeatures(NamedTuple):
    """Features of a seat's length in a suit. For the bury, the length is the declarer's."""

    is_trump: int
    length: int
    first_length: int  # before the opening lead
    first_length_in_twos: int
    buried: int


@inlined
def of_length(history: History, seat: int, suit: int, length: int, buried: int) -> LengthFeatures:
    first_length = length + count_in(load(history.later[0], seat), suit_mask(suit))
    return LengthFeatures(int(suit == TRUMP_SUIT), length, first_length, first_length >> 1, buried)


class UseFeatures(NamedTuple):
    """What a past play did with a suit."""

    use: int
    left_then: int


@inlined
def of_use(history: History, turn: int, suit: int, length: int) -> UseFeatures:
    state, play, led = history.states[turn], history.stood[turn, 0], history.states[turn + 1].lead_suit
    if state.position == 0:
        use = LED_IT if suit == led else LED_ANOTHER
    elif suit == led:
        use = FOLLOWED_IN_IT
    elif play & ~suit_mask(led):
        use = SHED_FROM_IT if play & suit_mask(suit) else SHED_ANOTHER
    else:
        use = NO_USE
    return UseFeatures(use, length + count_in(load(history.later[turn + 1], state.turn), suit_mask(suit)))


# How well the declarer's guessed cards hang together, for a defender's guesses. The other two nets judge one
# card or one length at a time. They cannot see that a bury without points goes with a hand that may slam, or
# that a declarer who holds only winners would have claimed already. This net judges the hand and the bury
# whole. Points are in fives.


class Course(NamedTuple):
    """How the deal has gone so far."""

    reached: int
    stage: int
    cards_left: int
    race: int  # the declarer has no points, no trump points, all the trump points, only some, or every point
    last_lead: int  # the declarer's: none, a side loser, a side winner, a trump loser or a trump winner
    led_several: int
    led_this_trick: int


@inlined
def course_of(history: History) -> Course:
    state, last_lead, led_several = history.states[-1], 0, 0
    for turn in range(0, len(history.stood), SEATS):
        then, lead = history.states[turn], load(history.stood, turn)
        if then.turn == DECLARER:
            unplayed = then.unplayed_twice if lead.twice else then.unplayed_once
            is_winner = not unplayed & suit_mask(suit_of(lead.once)) & above(highest_bit(lead.once))
            last_lead = 1 + is_winner + 2 * ((lead.once & TRUMPS) != 0)
            led_several = int(popcount(lead.once) > 1)
    race = int(state.declarer_fives > 0)
    if state.declarer_trump_fives:
        race = 2 + (state.defender_trump_fives > 0)
    return Course(
        reached=history.calls[DECLARER, 0],
        stage=_stage_of(state),
        cards_left=int(state.cards_left),
        race=4 if state.declarer_fives and not state.defender_fives else race,
        last_lead=last_lead,
        led_several=led_several,
        led_this_trick=int(state.turn == state.position),
    )


class DeclarersCards(NamedTuple):
    """`first_` features describe the hand before the opening lead, and `buried_` features the bury."""

    first_trumps: int
    first_trump_pairs: int
    first_top_trumps: int  # 2s and jokers
    first_jokers: int
    first_trump_points: int
    first_side_losers: int  # single cards that a defender could beat
    first_side_pairs: int
    first_side_suits: int
    first_side_points: int
    buried_points: int
    buried_winners: int
    buried_pairs: int  # broken or whole
    trumps: int
    their_trumps: int  # the defenders'
    winning_trumps: int
    trump_points: int
    side_losers: int
    losing_pairs: int
    side_winners: int
    losing_points: int


@inlined
def declarers_rows(history: History, course: Course, piles: Ints) -> Rows:
    hand, buried = load(piles, DECLARER), load(piles, BURY)
    first = add(hand, load(history.later[0], DECLARER))
    theirs = add(add(load(piles, 1), load(piles, 2)), load(piles, 3))
    first_masters = master_ranks(remove(remove(Planes(DECK, DECK), first), buried).once)
    masters, pair_masters = master_ranks(theirs.once), master_ranks(theirs.twice)
    cards = DeclarersCards(
        first_trumps=count_in(first, TRUMPS),
        first_trump_pairs=popcount(first.twice & TRUMPS),
        first_top_trumps=count_in(first, TWOS | JOKERS),
        first_jokers=count_in(first, JOKERS),
        first_trump_points=fives_in(first, TRUMPS),
        first_side_losers=popcount(first.once & ~first.twice & SIDES & ~first_masters),
        first_side_pairs=popcount(first.twice & SIDES),
        first_side_suits=side_suits_of(first.once),
        first_side_points=fives_in(first, SIDES),
        buried_points=fives_in(buried, DECK),
        buried_winners=count_in(buried, first_masters | ACES),
        buried_pairs=popcount(buried.twice | (buried.once & first.once)),
        trumps=count_in(hand, TRUMPS),
        their_trumps=count_in(theirs, TRUMPS),
        winning_trumps=count_in(hand, TRUMPS & masters),
        trump_points=fives_in(hand, TRUMPS),
        side_losers=popcount(hand.once & ~hand.twice & SIDES & ~masters),
        losing_pairs=popcount(hand.twice & SIDES & ~pair_masters),
        side_winners=count_in(hand, SIDES & masters),
        losing_points=fives_in(hand, SIDES & ~masters),
    )
    return declarer_rows((course, cards))
