"""The learned player's choice of cards: `offer` and `enqueue` in several games, then `evaluate`."""

from typing import NamedTuple

import numpy as np

from baopen.cards import SUITS
from baopen.compiler.bits import draw, select, unsigned, word_at
from baopen.compiler.jit import inlined, outlined
from baopen.compiler.lanes import LANES
from baopen.compiler.rows import (
    ROW_BYTES,
    SUM_BYTES,
    Sum,
    add_rows,
    keep_rows,
    keep_sum,
    kept_sum,
    no_rows,
    rows_in_lane,
    value_of,
)
from baopen.compiler.structs import copy_to_lane
from baopen.engine.planes import (
    NO_CARDS,
    TRUMP_SUIT,
    TRUMPS,
    Ints,
    Planes,
    above,
    add,
    load,
    remove,
    suit_mask,
    suit_of,
)
from baopen.engine.table import Table, seats_to_play
from baopen.engine.tricks import rank_in_trick, rank_without_tractors
from baopen.players.claims import claiming_lead, may_claim
from baopen.players.learned import features
from baopen.players.learned.batch import (
    DecisionBatch,
    candidate,
    cards_in_lane,
    cards_lanes,
    lanes,
    prefetch_rows,
    put_in_lane,
    sight_lanes,
    table_lanes,
)
from baopen.players.learned.candidate_facts import follow_facts, lead_facts
from baopen.players.learned.candidates import MAX_CANDIDATES, offer_follows, offer_leads
from baopen.players.learned.network import REPERTOIRE_ROW, VALUE_UNIT
from baopen.players.learned.play_facts import (
    HandFacts,
    Sight,
    hand_facts,
    sight_of,
    suit_facts,
    trick_facts,
)

WORST = -(1 << 62)
PLACE_BITS = MAX_CANDIDATES.bit_length()  # a candidate's place rides in the low bits of its value
# Its quantiles, for a temperature of one percent. The best value after such noise is a draw from the softmax.
GUMBEL_NOISE = np.rint(-np.log(-np.log((np.arange(256) + 0.5) / 256)) * VALUE_UNIT / 100).astype(np.int64)

_hand_rows, _suit_rows, _lead_rows = map(rows_in_lane, features.LEAD.group_sizes)
_situation_rows, _follow_rows = map(rows_in_lane, features.FOLLOW.group_sizes)


class Seat(NamedTuple):
    """The seat to play. `key` gives the random player its numbers."""

    hand: Planes
    buried: Planes
    policy: int
    key: int


class Offer(NamedTuple):
    """With no candidates, `cards` are the play. Otherwise they go with whichever is chosen."""

    cards: Planes
    size: int


@outlined
def _entry_to_claim(plays: Ints, table: Table, sight: Sight, offered: int) -> Planes:
    """A candidate that is sure to win this trick and leaves a claim to the rest, or no cards."""
    rivals = select(table.lead_pairs, sight.unseen.twice, sight.unseen.once)
    rivals &= select(seats_to_play(table), suit_mask(table.lead_suit) | TRUMPS, 0)
    for place in range(offered):
        play = load(plays, place)
        rank = rank_in_trick(table, play)
        wins = rank > table.winning_rank and not rivals & above(rank)
        if wins and claiming_lead(table, remove(sight.hand, play), sight.unseen).once:
            return play
    return NO_CARDS


@inlined
def _net_of(table: Table, weights: int) -> int:
    first_row = select(table.position, features.FIRST_FOLLOW_ROW, features.FIRST_LEAD_ROW)
    return weights + ROW_BYTES * (first_row + select(table.turn, features.DEFENDER_ROWS_AFTER, 0))


@inlined
def offer(plays: Ints, table: Table, hand: Planes, buried: Planes, weights: int) -> Offer:
    """Lists the candidates in `plays`, unless one is clear. `weights` is the address of the player's rows."""
    sight = sight_of(table, hand, buried)
    newer = word_at(_net_of(table, weights) + ROW_BYTES * REPERTOIRE_ROW)
    if table.position:
        size, forced = offer_follows(plays, table, sight, newer)
        if not forced.once and may_claim(table, hand, sight.unseen):
            entry = _entry_to_claim(plays, table, sight, size)
            if entry.once:
                return Offer(entry, 0)
    else:
        size, forced = offer_leads(plays, table, sight, newer), NO_CARDS
    return Offer(forced, size) if size > 1 else Offer(add(forced, load(plays, 0)), 0)


@inlined
def enqueue(
    decisions: DecisionBatch, game: int, table: Table, seat: Seat, offered: Offer, plays: Ints
) -> None:
    """Puts a decision in the next lane, which must be free."""
    lane = unsigned(decisions.size)
    for place in range(offered.size):
        put_in_lane(decisions.candidates[place], lane, load(plays, place))
    if table.position and table.lead_tractors:
        for place in range(offered.size):
            decisions.tractor_ranks[place, lane] = rank_in_trick(table, load(plays, place))
    copy_to_lane(decisions.table.ctypes.data, lane, table)
    put_in_lane(decisions.hand, lane, seat.hand)
    put_in_lane(decisions.buried, lane, seat.buried)
    put_in_lane(decisions.forced, lane, offered.cards)
    decisions.game[lane], decisions.offered[lane] = game, offered.size
    decisions.net[lane] = _net_of(table, seat.policy)
    decisions.size += 1


@inlined
def _most_offered(decisions: DecisionBatch) -> int:
    most = 0
    for lane in range(LANES):
        most = max(most, select(lane < decisions.size, decisions.offered[lane], 0))
    return most


@inlined
def _note_value(decisions: DecisionBatch, lane: int, place: int, total: Sum) -> int:
    """Returns a number whose maximum tells the place of the best value: the first, and plainest, on a tie."""
    decisions.values[place, lane] = value = value_of(total, decisions.net[lane])
    return (value << PLACE_BITS) - place


@inlined
def _place_in(noted: int) -> int:
    return -noted & ((1 << PLACE_BITS) - 1)


@inlined
def _find_suit_rows(
    decisions: DecisionBatch, table: Table, sight: Sight, outlook: HandFacts, suit: int
) -> None:
    rows = features.lead_suit_rows((outlook, suit_facts(table, sight, suit)))
    keep_rows(decisions.suit_rows[suit].ctypes.data, rows)
    prefetch_rows(decisions, decisions.suit_rows[suit], features.LEAD_SUIT_TABLES)


@outlined
def _find_lead_rows(decisions: DecisionBatch) -> None:
    table = table_lanes(decisions.table.ctypes.data)
    sight = sight_lanes(decisions, table)
    outlook = hand_facts(table, sight, cards_lanes(decisions.buried))
    keep_rows(decisions.shared_rows.ctypes.data, features.lead_hand_rows((outlook,)))
    prefetch_rows(decisions, decisions.shared_rows, features.LEAD_HAND_TABLES)
    # Spelt out, since facts of a constant suit take far fewer instructions.
    _find_suit_rows(decisions, table, sight, outlook, 0)
    _find_suit_rows(decisions, table, sight, outlook, 1)
    _find_suit_rows(decisions, table, sight, outlook, 2)
    _find_suit_rows(decisions, table, sight, outlook, TRUMP_SUIT)
    for place in range(_most_offered(decisions)):
        lead = cards_lanes(decisions.candidates[place])
        suits = suit_of(lead.once)
        facts = outlook, suit_facts(table, sight, suits), lead_facts(table, sight, suits, lead)
        keep_rows(decisions.candidate_rows[place].ctypes.data, features.lead_rows(facts))
        prefetch_rows(decisions, decisions.candidate_rows[place], features.LEAD_TABLES)


@outlined
def _weigh_leads(decisions: DecisionBatch) -> None:
    suit_sums = decisions.suit_sums.ctypes.data
    for lane in range(decisions.size):
        net, best = decisions.net[lane], WORST
        shared = add_rows(no_rows(), net, _hand_rows(decisions.shared_rows.ctypes.data, lane))
        for suit in range(len(SUITS)):
            if not decisions.hand[0, lane] & suit_mask(suit):
                continue
            total = add_rows(shared, net, _suit_rows(decisions.suit_rows[suit].ctypes.data, lane))
            keep_sum(suit_sums + SUM_BYTES * suit, total)
        for place in range(decisions.offered[lane]):
            total = kept_sum(suit_sums + SUM_BYTES * suit_of(decisions.candidates[place, 0, lane]))
            total = add_rows(total, net, _lead_rows(decisions.candidate_rows[place].ctypes.data, lane))
            best = max(best, _note_value(decisions, lane, place, total))
        decisions.best[lane] = _place_in(best)


@outlined
def _find_follow_rows(decisions: DecisionBatch) -> None:
    table = table_lanes(decisions.table.ctypes.data)
    sight = sight_lanes(decisions, table)
    outlook, trick = hand_facts(table, sight, cards_lanes(decisions.buried)), trick_facts(table, sight)
    in_suit = suit_facts(table, sight, table.lead_suit)
    keep_rows(decisions.shared_rows.ctypes.data, features.follow_situation_rows((outlook, in_suit, trick)))
    prefetch_rows(decisions, decisions.shared_rows, features.FOLLOW_SITUATION_TABLES)
    for place in range(_most_offered(decisions)):
        chosen = cards_lanes(decisions.candidates[place])
        rank = select(
            table.lead_tractors, lanes(decisions.tractor_ranks[place]), rank_without_tractors(table, chosen)
        )
        follow = follow_facts(table, sight, chosen, select(lanes(decisions.forced[0]), 0, rank))
        keep_rows(
            decisions.candidate_rows[place].ctypes.data,
            features.follow_rows((outlook, in_suit, trick, follow)),
        )
        prefetch_rows(decisions, decisions.candidate_rows[place], features.FOLLOW_TABLES)


@outlined
def _weigh_follows(decisions: DecisionBatch) -> None:
    for lane in range(decisions.size):
        net, best = decisions.net[lane], WORST
        shared = add_rows(no_rows(), net, _situation_rows(decisions.shared_rows.ctypes.data, lane))
        for place in range(decisions.offered[lane]):
            total = add_rows(shared, net, _follow_rows(decisions.candidate_rows[place].ctypes.data, lane))
            best = max(best, _note_value(decisions, lane, place, total))
        decisions.best[lane] = _place_in(best)


@inlined
def find_rows(decisions: DecisionBatch, position: int) -> None:
    if position:
        _find_follow_rows(decisions)
    else:
        _find_lead_rows(decisions)


@inlined
def weigh_candidates(decisions: DecisionBatch, position: int) -> None:
    if position:
        _weigh_follows(decisions)
    else:
        _weigh_leads(decisions)


@inlined
def sample_softmax(decisions: DecisionBatch, lane: int, temperature: int, key: int) -> None:
    """Draws a decision afresh from the softmax of its values, at a `temperature` in percent.

    A play gets the same noise wherever `key` is the same, so that close lines of play stay alike.
    """
    best = WORST
    for place in range(decisions.offered[lane]):
        play = candidate(decisions, lane, place)
        noise = GUMBEL_NOISE[draw(key, play.once + play.twice) & (len(GUMBEL_NOISE) - 1)]
        best = max(best, ((decisions.values[place, lane] + temperature * noise) << PLACE_BITS) - place)
    decisions.best[lane] = _place_in(best)


@inlined
def best_play(decisions: DecisionBatch, lane: int) -> Planes:
    return add(cards_in_lane(decisions.forced, lane), candidate(decisions, lane, decisions.best[lane]))


@inlined
def take_best(decisions: DecisionBatch, plays: Ints) -> None:
    for lane in range(decisions.size):
        plays[decisions.game[lane], 0], plays[decisions.game[lane], 1] = best_play(decisions, lane)


@inlined
def evaluate(decisions: DecisionBatch, position: int, plays: Ints) -> None:
    """Puts each decision's best play in its game's row of `plays`."""
    find_rows(decisions, position)
    weigh_candidates(decisions, position)
    take_best(decisions, plays)
