"""A critic values plays as a player's nets do, but sees all four hands. Only training uses it.

Most of what a play gains on one deal comes from how the hidden cards lie. A critic learns that from few
playouts, and can then judge a player's candidates on many deals without playing them out. Points are in
fives.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, NamedTuple, Self

from baopen.cards import SEATS
from baopen.compiler.bits import LANES, either, highest_bit, lowest_bit, most, popcount, select
from baopen.compiler.jit import inlined, outlined
from baopen.compiler.rows import keep_rows
from baopen.compiler.structs import on_stack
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
    load,
    rank_of,
    remove,
    suit_mask,
    within,
)
from baopen.engine.state import DECLARER, PublicState, hands_lanes, state_lanes
from baopen.players.game_arrays import GameArrays, buries_in_lanes, game_of, hands_address
from baopen.players.learned.decide import DecisionBatch, Offsets, code_of, lanes, rank_of_candidate, sight_at
from baopen.players.learned.layout import NetLayout
from baopen.players.learned.network import FIRST_TABLE_ROW, Net, RowLists, Stack, extend_list
from baopen.players.learned.play_features import hand_features
from baopen.players.learned.weights import PackedNets, WeightRows
from baopen.players.picks import master_ranks
from baopen.players.turn import MAX_CANDIDATES, cards_in, turn_lanes
from baopen.training.learner import GradientBatch, Learner, Tuning, carried_over


class TrueCards(NamedTuple):
    """The four hands and the bury, for a batch of decisions in lanes."""

    by_seat: Ints
    buried: Planes
    turn: int


@inlined
def _hand_after(cards: TrueCards, step: int) -> Planes:
    """The hand that comes this many seats after the one to play."""
    return load(cards.by_seat, (cards.turn + step) & 3)


@inlined
def _sides(cards: TrueCards) -> tuple[Planes, Planes]:
    """The declarer's cards, and the defenders'."""
    hands = cards.by_seat
    return load(hands, DECLARER), add(add(load(hands, 1), load(hands, 2)), load(hands, 3))


@inlined
def _lengths(cards: TrueCards, seat: int, suit: int) -> tuple[int, int, int]:
    """The lengths of a suit in the three hands after a seat's."""
    first, second = load(cards.by_seat, (seat + 1) & 3), load(cards.by_seat, (seat + 2) & 3)
    third = load(cards.by_seat, (seat + 3) & 3)
    return count(in_suit(first, suit)), count(in_suit(second, suit)), count(in_suit(third, suit))


class DealFeatures(NamedTuple):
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
def _deal_features(cards: TrueCards) -> DealFeatures:
    its, their = _sides(cards)
    first, second, third = _lengths(cards, DECLARER, TRUMP_SUIT)
    pairs = load(cards.by_seat, 1).twice | load(cards.by_seat, 2).twice
    buried = cards.buried
    its_trumps, their_trumps = in_suit(its, TRUMP_SUIT), in_suit(their, TRUMP_SUIT)
    return DealFeatures(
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
        their_trump_pairs=popcount((pairs | load(cards.by_seat, 3).twice) & TRUMPS),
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
def _reply(state: PublicState, trick: TrickSoFar, cards: TrueCards, step: int) -> Reply:
    hand, is_to_play = _hand_after(cards, step), state.position + step <= SEATS - 1
    opposes = is_to_play & ((state.turn == DECLARER) | (state.turn + step == SEATS))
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


class OutcomeFeatures(NamedTuple):
    """Features of the trick after a candidate, and then of the candidate's own suit."""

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
    first = _hand_after(cards, 1)
    second = _hand_after(cards, 2)
    third = _hand_after(cards, 3)
    beating = (first.once | second.once | third.once) & above(lowest_bit(lead.once & ~lead.twice))
    beating |= (first.twice | second.twice | third.twice) & above(lowest_bit(lead.twice))
    is_tractor = (lead.once == lead.twice) & ((lead.once & (lead.once >> 1)) != 0)
    return (popcount(lead.once) > 1) & (is_tractor == 0) & ((beating & mask) != 0)


@inlined
def _outcome_features(
    state: PublicState, cards: TrueCards, play: Planes, follow_rank: int
) -> OutcomeFeatures:
    suit, follows = top_suit(play.once), state.position
    mask, to_beat = suit_mask(suit), select(follows, state.winning_rank, 0)
    rank = select(follows, follow_rank, rank_of(highest_bit(either(play.twice, play.once))))
    trick = TrickSoFar(
        select(follows, suit_mask(state.lead_suit), mask),
        select(follows, state.lead_size, count(play)),
        select(follows, state.lead_pairs, popcount(play.twice)),
        max(rank, to_beat),
    )
    first, second = _reply(state, trick, cards, 1), _reply(state, trick, cards, 2)
    third = _reply(state, trick, cards, 3)
    opposing = max(max(first.opposing_rank, second.opposing_rank), third.opposing_rank)
    helping = max(max(first.helping_rank, second.helping_rank), third.helping_rank)
    is_ours = (rank > to_beat) | ((state.turn != DECLARER) & (state.winner != DECLARER))
    unbeaten = select(is_ours, 4, 2 + (trick.winning_rank >= helping))
    all_its, all_theirs = _sides(cards)
    its, their = in_suit(all_its, suit), in_suit(all_theirs, suit)
    opponents = Planes(select(state.turn, its.once, their.once), select(state.turn, its.twice, their.twice))
    left, lengths = in_suit(remove(_hand_after(cards, 0), play), suit), _lengths(cards, cards.turn, suit)
    return OutcomeFeatures(
        next_answer=first.kind,
        second_answer=second.kind,
        third_answer=third.kind,
        outcome=select(opposing > trick.winning_rank, helping > opposing, unbeaten),
        fails=select(follows, 0, _fails(cards, play, mask)),
        must_give=first.must_give + second.must_give + third.must_give,
        can_feed=first.can_feed + second.can_feed + third.can_feed,
        trick_points=state.trick_fives + fives_in(play, DECK),
        trick_trump_points=state.trick_trump_fives + fives_of(in_suit(play, TRUMP_SUIT)),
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


DEAL_TABLES = (
    {"its_trumps": 10, "its_side_cards": 8, "race": 4},
    {"its_losers": 5, "buried_tens": 6, "trump_lead": 7},
    {"its_trump_points": 4, "their_trump_points": 5, "race": 4, "buried_trump_point": 2},
    {"its_top_trumps": 4, "their_top_trumps": 4, "their_second_trumps": 5, "race": 4},
    {"fewest_trumps": 4, "its_trump_pairs": 4, "their_trump_pairs": 3, "its_side_points": 3},
)
OUTCOME_TABLES = (
    {"trick_in_trumps": 2, "next_answer": 5, "second_answer": 5, "third_answer": 5, "seat": 4},
    {"trick_in_trumps": 2, "outcome": 5, "trick_points": 6, "can_feed": 3, "must_give": 3},
    {"outcome": 5, "race": 4, "trick_trump_points": 3, "trick_points": 3, "must_give": 2, "in_trumps": 2},
    {"in_trumps": 2, "outcome": 5, "trick_shape": 3, "fails": 2, "is_top": 2, "its_length": 4},
    {"in_trumps": 2, "outcome": 5, "its_losers": 4, "trump_lead": 6, "its_length": 3},
    {"in_trumps": 2, "outcome": 5, "its_side_cards": 5, "its_trumps": 6, "buried_tens": 3},
    {"in_trumps": 2, "next_length": 4, "second_length": 4, "third_length": 4, "seat": 4, "trick_shape": 2},
    {"in_trumps": 2, "its_length": 6, "its_top": 3, "their_top": 3, "its_pairs": 2, "its_points": 3},
    {"in_trumps": 2, "its_length": 5, "own_left": 4, "truly_over_left": 3, "is_top": 2, "own_pairs_left": 2},
)
HIDDEN = Net()
deal_rows, outcome_rows = HIDDEN.add(*DEAL_TABLES), HIDDEN.add(*OUTCOME_TABLES)
# A critic's values range far wider than a player's, so its unit of value is this many times larger.
CRITIC_SCALE = 4
# Hidden tables must learn large effects from nothing. The seen tables' effects are small, and drown in noise.
SEEN_TUNING, HIDDEN_TUNING = Tuning(0.45, 0.03), Tuning(1.5, 0.03)


class HiddenRows:
    deal: Annotated[Offsets, (len(DEAL_TABLES), LANES)]
    outcomes: Annotated[Offsets, (MAX_CANDIDATES, len(OUTCOME_TABLES), LANES)]


new_hidden_rows = on_stack(HiddenRows)


def critic_stack(seen: NetLayout) -> Stack:
    nets = {name: Net() for name in seen.play_nets}
    for name, net in nets.items():
        for group in (*seen.play_nets[name].groups, DEAL_TABLES, OUTCOME_TABLES):
            net.add(*group)
    return Stack(nets)


@dataclass(frozen=True)
class Critic:
    """A critic in training. Each net has the tables of its namesake in `seen`, and then the hidden tables."""

    seen: NetLayout
    learner: Learner

    @classmethod
    def starting_from(cls, rows: WeightRows, layout: NetLayout, seen: NetLayout, seed: int) -> Self:
        """At first it values plays as the player with these rows does."""
        stack = critic_stack(seen)
        start = carried_over(rows, layout, stack)
        start[[net.start for net in stack.net_rows.values()]] //= CRITIC_SCALE
        learner = Learner.starting_from(start, seed, stack)
        learner.wake_units(stack.nets, seed)
        return cls(seen, learner)

    def learn(self, batches: Iterable[GradientBatch], nets: Iterable[str], rate: float) -> None:
        tunings: dict[range, Tuning] = {}
        for net in nets:
            if rows := self.learner.stack.net_rows.get(net):
                seen = self.seen.nets[net].size
                tunings |= {rows[:seen]: SEEN_TUNING, rows[seen:]: HIDDEN_TUNING}
        self.learner.learn(batches, tunings, rate)

    def packed(self) -> PackedNets:
        """Its nets, linked so that kernels find them by their address."""
        nets = PackedNets.of_rows(self.learner.stack, self.learner.rounded)
        self.seen.link(nets.stack, nets.packed)
        return nets


@outlined
def find_hidden_rows(games: GameArrays, decisions: DecisionBatch, hidden: HiddenRows) -> None:
    turn = turn_lanes(lanes(decisions.turns))
    state, game = state_lanes(turn.state), game_of(games, turn)
    cards = TrueCards(hands_lanes(hands_address(games, game)).cards, buries_in_lanes(games, game), state.turn)
    seen = hand_features(state, sight_at(turn, state), cards_in(turn.buried))
    deal = _deal_features(cards)
    keep_rows(hidden.deal.ctypes.data, deal_rows((seen, deal)))
    for place in range(most(turn.offered)):
        play = load(turn.candidates, place)
        rank = rank_of_candidate(turn, state, place, play)
        outcome = _outcome_features(state, cards, play, rank)
        keep_rows(hidden.outcomes[place].ctypes.data, outcome_rows((seen, deal, outcome)))


@inlined
def list_hidden_rows(
    listed: RowLists, size: int, net: int, hidden: HiddenRows, lane: int, place: int
) -> None:
    """Adds a candidate's hidden rows to a list of `size` rows. In the net, they follow the seen tables."""
    end = extend_list(listed, size, hidden.deal[:, lane])
    end = extend_list(listed, end, hidden.outcomes[place, :, lane])
    for row in range(size, end):
        listed[row] += code_of(net).rows - FIRST_TABLE_ROW
