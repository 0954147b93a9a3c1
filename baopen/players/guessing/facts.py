"""What the guessing nets are told, as small whole numbers. All of it is public, but for the guess itself."""

from typing import NamedTuple

from baopen.cards import HAND_SIZE, SEATS
from baopen.compiler.bits import highest_bit, select
from baopen.compiler.jit import inlined
from baopen.engine.planes import (
    ACES,
    JOKERS,
    POINT_CARDS,
    SIDE_TWOS,
    TRUMP_SUIT,
    TRUMP_TWO,
    TRUMPS,
    Planes,
    above,
    count_in,
    load,
    rank_of,
    suit_mask,
    suit_of,
    within,
)
from baopen.engine.table import DECLARER, DEFENDERS, Table, seats_shown, seats_to_play
from baopen.players.guessing.history import BURY, History
from baopen.players.learned.play_facts import beaters_in, card_number

CARDS_A_STAGE = 4
LED_IT, LED_ANOTHER, FOLLOWED_IN_IT, SHED_FROM_IT, SHED_ANOTHER, NO_USE = range(6)


class PileFacts(NamedTuple):
    pile: int
    side: int  # the declarer, a defender, or the bury
    declares: int
    reached: int  # this and `refused` are `History.calls`; the bury has the declarer's
    refused: int
    stage: int


@inlined
def _stage_of(table: Table) -> int:
    return (HAND_SIZE - table.cards_left + CARDS_A_STAGE - 1) // CARDS_A_STAGE


@inlined
def pile_facts(history: History, pile: int) -> PileFacts:
    return PileFacts(
        pile=pile,
        side=(pile != DECLARER) + (pile == BURY),
        declares=int(pile == DECLARER),
        reached=history.calls[pile % SEATS, 0],
        refused=history.calls[pile % SEATS, 1],
        stage=_stage_of(history.tables[-1]),
    )


@inlined
def _kind_of(card: int) -> int:
    """A card is plain, points or an ace, in a side suit or in trumps; or the trump 2, or a joker."""
    if card & (TRUMP_TWO | JOKERS):
        return 7 if card & JOKERS else 6
    return 3 * ((card & TRUMPS) != 0) + (2 if card & (ACES | SIDE_TWOS) else (card & POINT_CARDS) != 0)


@inlined
def _unplayed_over(table: Table, card: int, by_pairs: int) -> int:
    """Counts the unplayed cards above a card in twos, rounded up."""
    unplayed = Planes(table.unplayed_once, table.unplayed_twice)
    return (beaters_in(unplayed, suit_mask(suit_of(card)) & above(card), by_pairs) + 1) >> 1


@inlined
def _copy_beside(played: Planes, card: int, copy: int) -> int:
    """A lone card, the second of a pair still held, or the twin of one that is among those played."""
    return select(copy, 1, 2 * ((played.once & card) != 0))


@inlined
def _shape_of(cards: Planes) -> int:
    """Tells apart no cards, singles alone, and some pair."""
    return (cards.once != 0) + (cards.twice != 0)


class CardFacts(NamedTuple):
    """Facts about the first or second copy of a card in a pile. The bury's plays are the declarer's."""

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
def card_facts(history: History, pile: int, card: int, copy: int) -> CardFacts:
    played = within(load(history.later[0], pile % SEATS), suit_mask(suit_of(card)))
    return CardFacts(
        card=card_number(card, suit_of(card)),
        kind=_kind_of(card),
        points=int((card & POINT_CARDS) != 0),
        copy=_copy_beside(played, card, copy),
        paired=int(_copy_beside(played, card, copy) != 0),
        over=_unplayed_over(history.tables[-1], card, 0),
        played_in_suit=count_in(played, -1),
        played_lower=_shape_of(within(played, card - 1)),
        played_higher=_shape_of(within(played, above(card))),
    )


class PlayFacts(NamedTuple):
    """Facts about a past play, which its highest card stands for."""

    takes: int
    play_kind: int
    play_points: int
    play_shape: int  # a single, pairs alone, or a throw
    play_class: int  # plain singles, singles with points, or some pair
    play_over: int
    play_is_trump: int
    stage_then: int
    standing: int  # an opponent is winning, and a partner may still win or not; a partner is, maybe or surely
    stake: int  # in tens, rounded up
    led_pairs: int
    off_suit: int
    holding: int  # followed in a side suit, followed in trumps, or could not follow


@inlined
def _standing(table: Table) -> int:
    later = seats_to_play(table)
    if table.turn != DECLARER and table.winner != DECLARER:
        return 2 if later & ~DEFENDERS else 3
    beatable = _unplayed_over(table, table.winning_rank, table.lead_pairs)
    return 0 if later and (beatable or later & seats_shown(table.voids, table.lead_suit)) else 1


@inlined
def play_facts(history: History, turn: int) -> PlayFacts:
    table, after, play = history.tables[turn], history.tables[turn + 1], load(history.attempted, turn)
    top, points = highest_bit(play.once), int((play.once & POINT_CARDS) != 0)
    off_suit = int((play.once & ~suit_mask(after.lead_suit)) != 0)
    return PlayFacts(
        takes=int(after.winner == table.turn),
        play_kind=_kind_of(top),
        play_points=points,
        play_shape=1 if play.once == play.twice else 2 * (play.once != top),
        play_class=2 if play.twice else points,
        play_over=_unplayed_over(table, top, play.twice),
        play_is_trump=int((top & TRUMPS) != 0),
        stage_then=_stage_of(table) >> 1,
        standing=_standing(table) if table.position else 0,
        stake=(table.trick_fives + 1) >> 1,
        led_pairs=after.lead_pairs,
        off_suit=off_suit,
        holding=2 if off_suit else int(after.lead_suit == TRUMP_SUIT),
    )


class AlternativeFacts(NamedTuple):
    """Facts about a card that the seat could have used for a past play, if it held it."""

    relation: int  # in the play's suit: lower, in it, higher; or in another side suit, or a trump
    is_lower: int
    copy_then: int
    over_then: int
    would_take: int  # no, yes, or with nothing unplayed above it
    ruffed: int  # an opponent was known to be void in its suit


@inlined
def was_alternative(history: History, turn: int, card: int) -> bool:
    led = suit_mask(history.tables[turn + 1].lead_suit)
    return bool(history.tables[turn].position == 0 or (card & led) | (history.stood[turn, 0] & ~led))


@inlined
def alternative_facts(history: History, turn: int, card: int, copy: int) -> AlternativeFacts:
    table, play = history.tables[turn], load(history.attempted, turn)
    top, suit = highest_bit(play.once), suit_of(card)
    in_its_suit = 1 if card & play.once else 2 * (card > top)
    copy_then = _copy_beside(load(history.later[turn], table.turn), card, copy)
    over = _unplayed_over(table, card, copy_then)
    competes = table.position and (suit == table.lead_suit or suit == TRUMP_SUIT)
    opponents = DEFENDERS if table.turn == DECLARER else 1 << DECLARER
    return AlternativeFacts(
        relation=in_its_suit if suit == suit_of(top) else 3 + (suit == TRUMP_SUIT),
        is_lower=int(suit == suit_of(top) and card < top),
        copy_then=copy_then,
        over_then=over,
        would_take=1 + (over == 0) if competes and rank_of(card) > table.winning_rank else 0,
        ruffed=int((seats_shown(table.voids, suit) & opponents) != 0),
    )


class LengthFacts(NamedTuple):
    """Facts about a seat's length in a suit. The bury has the declarer's, and the cards `buried` from it."""

    is_trump: int
    length: int
    first_length: int  # before the opening lead
    first_length_in_twos: int
    buried: int


@inlined
def length_facts(history: History, seat: int, suit: int, length: int, buried: int) -> LengthFacts:
    first_length = length + count_in(load(history.later[0], seat), suit_mask(suit))
    return LengthFacts(int(suit == TRUMP_SUIT), length, first_length, first_length >> 1, buried)


class UseFacts(NamedTuple):
    """What a past play did with a suit."""

    use: int
    left_then: int


@inlined
def use_facts(history: History, turn: int, suit: int, length: int) -> UseFacts:
    table, play, led = history.tables[turn], history.stood[turn, 0], history.tables[turn + 1].lead_suit
    if table.position == 0:
        use = LED_IT if suit == led else LED_ANOTHER
    elif suit == led:
        use = FOLLOWED_IN_IT
    elif play & ~suit_mask(led):
        use = SHED_FROM_IT if play & suit_mask(suit) else SHED_ANOTHER
    else:
        use = NO_USE
    return UseFacts(use, length + count_in(load(history.later[turn + 1], table.turn), suit_mask(suit)))
