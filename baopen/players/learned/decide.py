"""The learned player's choice of cards: `enqueue` the decisions of several games, then `evaluate` them."""

from baopen.cards import SUITS
from baopen.compiler.bits import select, unsigned
from baopen.compiler.jit import inlined, outlined
from baopen.compiler.lanes import LANES
from baopen.compiler.rows import ROW_BYTES, Sum, add_rows, keep_rows, keep_sum, no_rows, value_of
from baopen.compiler.structs import copy_to_lane
from baopen.engine.planes import Ints, Planes, add, suit_of
from baopen.engine.table import Table, unseen_cards
from baopen.engine.tricks import rank_in_trick, rank_without_tractors
from baopen.players.learned import features
from baopen.players.learned.batch import (
    MAX_CANDIDATES,
    DecisionBatch,
    candidate,
    cards_in_lane,
    cards_lanes,
    lanes,
    put_in_lane,
    sight_lanes,
    table_lanes,
)
from baopen.players.learned.candidate_facts import follow_facts, lead_facts
from baopen.players.learned.candidates import offer_follows, offer_leads
from baopen.players.learned.play_facts import (
    Sight,
    hand_facts,
    suit_facts,
    trick_facts,
)
from baopen.players.picks import master_ranks

WORST = -(1 << 62)


@inlined
def enqueue(
    decisions: DecisionBatch, game: int, table: Table, hand: Planes, buried: Planes, weights: int
) -> Planes:
    """Returns a sensible play. If there are others, the decision joins the batch, and `evaluate` replaces it.

    `weights` is the address of the player's rows.
    """
    lane = unsigned(decisions.size)
    unseen = unseen_cards(table, hand, buried)
    sight = Sight(hand, unseen, master_ranks(unseen.once))
    if table.position:
        offered, forced = offer_follows(decisions, table, sight)
        first_row = features.FIRST_FOLLOW_ROW
        if table.lead_tractors:
            for place in range(offered):
                decisions.tractor_ranks[place, lane] = rank_in_trick(table, candidate(decisions, lane, place))
    else:
        offered, forced = offer_leads(decisions, table, sight), Planes(0, 0)
        first_row = features.FIRST_LEAD_ROW
    copy_to_lane(decisions.table.ctypes.data, lane, table)
    put_in_lane(decisions.hand, lane, hand)
    put_in_lane(decisions.unseen, lane, unseen)
    put_in_lane(decisions.buried, lane, buried)
    put_in_lane(decisions.forced, lane, forced)
    decisions.masters[lane], decisions.game[lane], decisions.offered[lane] = sight.masters, game, offered
    decisions.net[lane] = weights + ROW_BYTES * (
        first_row + select(table.turn, features.DEFENDER_ROWS_AFTER, 0)
    )
    decisions.size += offered > 1
    return add(forced, candidate(decisions, lane, 0))


@inlined
def _most_offered(decisions: DecisionBatch) -> int:
    most = 0
    for lane in range(LANES):
        most = max(most, select(lane < decisions.size, decisions.offered[lane], 0))
    return most


@inlined
def _add_lane(total: Sum, net: int, rows: Ints, tables: int, lane: int) -> Sum:
    for table in range(tables):
        total = add_rows(total, net, (rows[table, lane],))
    return total


@inlined
def _note_value(decisions: DecisionBatch, lane: int, place: int, total: Sum) -> int:
    """Returns a number whose maximum tells the place of the best value."""
    decisions.values[place, lane] = value = value_of(total, decisions.net[lane])
    return value * MAX_CANDIDATES + place


@outlined
def _find_lead_rows(decisions: DecisionBatch) -> None:
    table, sight = table_lanes(decisions.table.ctypes.data), sight_lanes(decisions)
    outlook = hand_facts(table, sight, cards_lanes(decisions.buried))
    keep_rows(decisions.shared_rows.ctypes.data, features.lead_hand_rows((outlook,)))
    for suit in range(len(SUITS)):
        rows = features.lead_suit_rows((outlook, suit_facts(table, sight, suit)))
        keep_rows(decisions.suit_rows[suit].ctypes.data, rows)
    for place in range(_most_offered(decisions)):
        lead = cards_lanes(decisions.candidates[place])
        suits = suit_of(lead.once)
        facts = outlook, suit_facts(table, sight, suits), lead_facts(table, sight, suits, lead)
        keep_rows(decisions.candidate_rows[place].ctypes.data, features.lead_rows(facts))


@outlined
def _weigh_leads(decisions: DecisionBatch) -> None:
    suit_sums = decisions.suit_sums.ctypes.data
    for lane in range(decisions.size):
        net, best = decisions.net[lane], WORST
        shared = _add_lane(no_rows(), net, decisions.shared_rows, features.LEAD_HAND_TABLES, lane)
        for suit in range(len(SUITS)):
            total = _add_lane(shared, net, decisions.suit_rows[suit], features.LEAD_SUIT_TABLES, lane)
            keep_sum(suit_sums + ROW_BYTES * suit, total)
        for place in range(decisions.offered[lane]):
            total = add_rows(
                no_rows(), suit_sums, (ROW_BYTES * suit_of(decisions.candidates[place, 0, lane]),)
            )
            total = _add_lane(total, net, decisions.candidate_rows[place], features.LEAD_TABLES, lane)
            best = max(best, _note_value(decisions, lane, place, total))
        decisions.best[lane] = best & (MAX_CANDIDATES - 1)


@outlined
def _find_follow_rows(decisions: DecisionBatch) -> None:
    table, sight = table_lanes(decisions.table.ctypes.data), sight_lanes(decisions)
    outlook, trick = hand_facts(table, sight, cards_lanes(decisions.buried)), trick_facts(table, sight)
    in_suit = suit_facts(table, sight, table.lead_suit)
    keep_rows(decisions.shared_rows.ctypes.data, features.follow_situation_rows((outlook, in_suit, trick)))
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


@outlined
def _weigh_follows(decisions: DecisionBatch) -> None:
    for lane in range(decisions.size):
        net, best = decisions.net[lane], WORST
        shared = _add_lane(no_rows(), net, decisions.shared_rows, features.FOLLOW_SITUATION_TABLES, lane)
        for place in range(decisions.offered[lane]):
            total = _add_lane(shared, net, decisions.candidate_rows[place], features.FOLLOW_TABLES, lane)
            best = max(best, _note_value(decisions, lane, place, total))
        decisions.best[lane] = best & (MAX_CANDIDATES - 1)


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
def evaluate(decisions: DecisionBatch, position: int, plays: Ints) -> None:
    """Puts each decision's best play in its game's row of `plays`."""
    find_rows(decisions, position)
    weigh_candidates(decisions, position)
    for lane in range(decisions.size):
        play = add(cards_in_lane(decisions.forced, lane), candidate(decisions, lane, decisions.best[lane]))
        plays[decisions.game[lane], 0], plays[decisions.game[lane], 1] = play
