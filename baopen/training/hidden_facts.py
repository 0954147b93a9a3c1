"""What only a critic knows: facts about all four hands. Points are in fives."""

from typing import Annotated, NamedTuple

from baopen.cards import SEATS
from baopen.compiler.bits import either, highest_bit, lowest_bit, popcount, select
from baopen.compiler.jit import inlined
from baopen.compiler.lanes import LANES
from baopen.engine.one_suit import (
    count_over,
    fives_of,
    in_suit,
    over,
    plane_in_suit,
    top_suit,
    without_the_best,
)
from baopen.engine.planes import (
    DECK,
    POINT_CARDS,
    SIDES,
    TRUMP_SUIT,
    TRUMPS,
    Ints,
    Planes,
    above,
    add,
    count,
    count_in,
    fives_in,
    rank_of,
    remove,
    suit_mask,
    within,
)
from baopen.engine.table import DECLARER, Table
from baopen.players.learned.batch import cards_lanes
from baopen.players.picks import master_ranks


class TrueCards:
    """The hands of a batch of decisions, a lane each."""

    by_seat: Annotated[Ints, (SEATS, 2, LANES)]
    in_turn: Annotated[Ints, (SEATS, 2, LANES)]  # from the seat to play
    buried: Annotated[Ints, (2, LANES)]


@inlined
def _sides(cards: TrueCards) -> tuple[Planes, Planes]:
    """The declarer's cards, and the defenders'."""
    first, second = cards_lanes(cards.by_seat[1]), cards_lanes(cards.by_seat[2])
    return cards_lanes(cards.by_seat[DECLARER]), add(add(first, second), cards_lanes(cards.by_seat[3]))


@inlined
def _lengths(hands: Ints, suit: int) -> tuple[int, int, int]:
    """Those of all but the first hand."""
    first, second = in_suit(cards_lanes(hands[1]), suit), in_suit(cards_lanes(hands[2]), suit)
    return count(first), count(second), count(in_suit(cards_lanes(hands[3]), suit))


class DealFacts(NamedTuple):
    its_trumps: int  # "its" is the declarer's, and "their" the defenders'
    its_side_cards: int
    its_losers: int
    its_trump_pairs: int
    its_trump_points: int
    its_side_points: int
    its_top_trumps: int  # above their best
    their_top_trumps: int
    their_second_trumps: int  # above its second best
    their_trump_points: int
    their_trump_pairs: int
    trump_lead: int  # 3, plus how many more it has than the longest of theirs
    fewest_trumps: int
    buried_tens: int
    buried_trump_point: int


@inlined
def deal_facts(cards: TrueCards) -> DealFacts:
    its, their = _sides(cards)
    first, second, third = _lengths(cards.by_seat, TRUMP_SUIT)
    pairs = cards_lanes(cards.by_seat[1]).twice | cards_lanes(cards.by_seat[2]).twice
    buried = cards_lanes(cards.buried)
    its_trumps, their_trumps = in_suit(its, TRUMP_SUIT), in_suit(their, TRUMP_SUIT)
    return DealFacts(
        its_trumps=count(its_trumps),
        its_side_cards=count_in(its, SIDES),
        its_losers=count_in(its, SIDES & ~master_ranks(their.once)),
        its_trump_pairs=popcount(its_trumps.twice),
        its_trump_points=fives_of(its_trumps),
        its_side_points=fives_in(its, SIDES),
        its_top_trumps=count_over(its_trumps, their_trumps.once),
        their_top_trumps=count_over(their_trumps, its_trumps.once),
        their_second_trumps=count_over(their_trumps, without_the_best(its_trumps)),
        their_trump_points=fives_of(their_trumps),
        their_trump_pairs=popcount((pairs | cards_lanes(cards.by_seat[3]).twice) & TRUMPS),
        trump_lead=max(count(its_trumps) - max(max(first, second), third) + 3, 0),
        fewest_trumps=min(min(first, second), third),
        buried_tens=(fives_in(buried, DECK) + 1) >> 1,
        buried_trump_point=fives_of(in_suit(buried, TRUMP_SUIT)),
    )


class TrickSoFar(NamedTuple):
    """The trick as it stands after a candidate."""

    suit: int  # a mask
    size: int
    pairs: int
    winning_rank: int


class Reply(NamedTuple):
    """What a seat could do to a trick, tractors aside. All are 0 if it has played."""

    kind: int  # 1, plus 1 if it can take the trick, plus 2 if it is void
    opposing_rank: int  # the best that it can play, if it is an opponent
    helping_rank: int
    must_give: int  # an opponent has to play points
    can_feed: int  # a partner can


@inlined
def _reply(table: Table, trick: TrickSoFar, cards: TrueCards, step: int) -> Reply:
    hand, is_to_play = cards_lanes(cards.in_turn[step]), table.position + step <= SEATS - 1
    opposes = is_to_play & ((table.turn == DECLARER) | (table.turn + step == SEATS))
    helps, held = is_to_play ^ opposes, hand.once & trick.suit
    pool = within(hand, select(held, trick.suit, TRUMPS))
    competes = (count(pool) >= trick.size) & (popcount(pool.twice) >= trick.pairs)
    rank = select(competes, rank_of(highest_bit(select(trick.pairs, pool.twice, pool.once))), 0)
    return Reply(
        kind=select(is_to_play, 1 + (rank > trick.winning_rank) + 2 * (held == 0), 0),
        opposing_rank=select(opposes, rank, 0),
        helping_rank=select(helps, rank, 0),
        must_give=opposes & ((held & POINT_CARDS) != 0) & (trick.size > count_in(hand, held & ~POINT_CARDS)),
        can_feed=helps & ((either(held, hand.once & SIDES) & POINT_CARDS) != 0),
    )


class OutcomeFacts(NamedTuple):
    """About the trick that a candidate leaves, and then about the candidate's own suit."""

    next_answer: int
    second_answer: int
    third_answer: int
    outcome: int  # at best play: lost to a later seat, won back, won later, lost already, won already
    fails: int
    must_give: int
    can_feed: int
    trick_points: int
    trick_trump_points: int
    trick_shape: int  # a single, a pair, or more
    trick_in_trumps: int
    in_trumps: int
    is_top: int  # no opponent's card beats it
    next_length: int
    second_length: int
    third_length: int
    its_length: int
    its_top: int
    their_top: int
    its_pairs: int
    its_points: int
    own_left: int
    own_pairs_left: int
    truly_over_left: int  # the opponents' cards above the best that is left


@inlined
def _fails(cards: TrueCards, lead: Planes, mask: int) -> int:
    first, second, third = (
        cards_lanes(cards.in_turn[1]),
        cards_lanes(cards.in_turn[2]),
        cards_lanes(cards.in_turn[3]),
    )
    beating = (first.once | second.once | third.once) & above(lowest_bit(lead.once & ~lead.twice))
    beating |= (first.twice | second.twice | third.twice) & above(lowest_bit(lead.twice))
    is_tractor = (lead.once == lead.twice) & ((lead.once & (lead.once >> 1)) != 0)
    return (popcount(lead.once) > 1) & (is_tractor == 0) & ((beating & mask) != 0)


@inlined
def outcome_facts(table: Table, cards: TrueCards, play: Planes, follow_rank: int) -> OutcomeFacts:
    suit, follows = top_suit(play.once), table.position
    mask, to_beat = suit_mask(suit), select(follows, table.winning_rank, 0)
    rank = select(follows, follow_rank, rank_of(highest_bit(either(play.twice, play.once))))
    trick = TrickSoFar(
        select(follows, suit_mask(table.lead_suit), mask),
        select(follows, table.lead_size, count(play)),
        select(follows, table.lead_pairs, popcount(play.twice)),
        max(rank, to_beat),
    )
    first, second = _reply(table, trick, cards, 1), _reply(table, trick, cards, 2)
    third = _reply(table, trick, cards, 3)
    opposing = max(max(first.opposing_rank, second.opposing_rank), third.opposing_rank)
    helping = max(max(first.helping_rank, second.helping_rank), third.helping_rank)
    is_ours = (rank > to_beat) | ((table.turn != DECLARER) & (table.winner != DECLARER))
    unbeaten = select(is_ours, 4, 2 + (trick.winning_rank >= helping))
    all_its, all_theirs = _sides(cards)
    its, their = in_suit(all_its, suit), in_suit(all_theirs, suit)
    opponents = Planes(select(table.turn, its.once, their.once), select(table.turn, its.twice, their.twice))
    left, lengths = in_suit(remove(cards_lanes(cards.in_turn[0]), play), suit), _lengths(cards.in_turn, suit)
    return OutcomeFacts(
        next_answer=first.kind,
        second_answer=second.kind,
        third_answer=third.kind,
        outcome=select(opposing > trick.winning_rank, helping > opposing, unbeaten),
        fails=select(follows, 0, _fails(cards, play, mask)),
        must_give=first.must_give + second.must_give + third.must_give,
        can_feed=first.can_feed + second.can_feed + third.can_feed,
        trick_points=table.trick_fives + fives_in(play, DECK),
        trick_trump_points=table.trick_trump_fives + fives_of(in_suit(play, TRUMP_SUIT)),
        trick_shape=select(trick.size == 2, 2 - trick.pairs, 2 * (trick.size > 1)),
        trick_in_trumps=trick.suit == TRUMPS,
        in_trumps=suit == TRUMP_SUIT,
        is_top=(opponents.once & over(highest_bit(plane_in_suit(play.once, suit)))) == 0,
        next_length=lengths[0],
        second_length=lengths[1],
        third_length=lengths[2],
        its_length=count(its),
        its_top=count_over(its, their.once),
        their_top=count_over(their, its.once),
        its_pairs=popcount(its.twice),
        its_points=fives_of(its),
        own_left=count(left),
        own_pairs_left=popcount(left.twice),
        truly_over_left=count_over(opponents, left.once),
    )
