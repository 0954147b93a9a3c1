"""Valuing a batch's candidates: finding their rows, and summing those. Both are compiled for each net."""

from collections.abc import Callable

from baopen.cards import SUITS
from baopen.compiler.bits import select
from baopen.compiler.jit import by_address, inlined, kernel_family
from baopen.compiler.lanes import LANES
from baopen.compiler.rows import (
    SUM_BYTES,
    RowFinder,
    keep_rows,
    keep_sum,
    kept_sum,
    lane_adder,
    no_rows,
    value_of,
    value_of_bytes,
)
from baopen.engine.one_suit import top_suit
from baopen.engine.planes import TRUMP_SUIT, suit_mask, suit_of
from baopen.engine.table import Table
from baopen.engine.tricks import rank_without_tractors
from baopen.messages import message
from baopen.players.learned.batch import DecisionBatch, cards_lanes, lanes, sight_lanes, table_lanes
from baopen.players.learned.candidate_facts import follow_facts, lead_facts
from baopen.players.learned.candidates import MAX_CANDIDATES
from baopen.players.learned.play_facts import hand_facts, suit_facts, trick_facts

WORST = -(1 << 62)
PLACE_BITS = MAX_CANDIDATES.bit_length()  # a candidate's place rides in the low bits of its value

Stage = Callable[[DecisionBatch], None]
run_stage: Callable[[int, DecisionBatch], None] = by_address(Stage)


@inlined
def most_offered(decisions: DecisionBatch) -> int:
    most = 0
    for lane in range(LANES):
        most = max(most, select(lane < decisions.size, decisions.offered[lane], 0))
    return most


@kernel_family(message("compiler.leads"))
def lead_finder(situation_rows: RowFinder, suit_rows: RowFinder, lead_rows: RowFinder) -> Stage:
    def find_lead_rows(decisions: DecisionBatch) -> None:
        table = table_lanes(decisions.table.ctypes.data)
        sight = sight_lanes(decisions, table)
        outlook = hand_facts(table, sight, cards_lanes(decisions.buried))
        keep_rows(decisions.shared_rows.ctypes.data, situation_rows((outlook,)))
        # Spelt out, since facts of a constant suit take far fewer instructions.
        keep_rows(decisions.suit_rows[0].ctypes.data, suit_rows((outlook, suit_facts(table, sight, 0))))
        keep_rows(decisions.suit_rows[1].ctypes.data, suit_rows((outlook, suit_facts(table, sight, 1))))
        keep_rows(decisions.suit_rows[2].ctypes.data, suit_rows((outlook, suit_facts(table, sight, 2))))
        in_trumps = suit_facts(table, sight, TRUMP_SUIT)
        keep_rows(decisions.suit_rows[TRUMP_SUIT].ctypes.data, suit_rows((outlook, in_trumps)))
        for place in range(most_offered(decisions)):
            lead = cards_lanes(decisions.candidates[place])
            suits = top_suit(lead.once)
            facts = outlook, suit_facts(table, sight, suits), lead_facts(table, sight, suits, lead)
            keep_rows(decisions.candidate_rows[place].ctypes.data, lead_rows(facts))

    return find_lead_rows


@kernel_family(message("compiler.follows"))
def follow_finder(situation_rows: RowFinder, follow_rows: RowFinder) -> Stage:
    def find_follow_rows(decisions: DecisionBatch) -> None:
        table = table_lanes(decisions.table.ctypes.data)
        sight = sight_lanes(decisions, table)
        outlook, trick = hand_facts(table, sight, cards_lanes(decisions.buried)), trick_facts(table, sight)
        in_suit = suit_facts(table, sight, table.lead_suit)
        keep_rows(decisions.shared_rows.ctypes.data, situation_rows((outlook, in_suit, trick)))
        for place in range(most_offered(decisions)):
            chosen = cards_lanes(decisions.candidates[place])
            follow = follow_facts(table, sight, chosen, rank_lanes(decisions, table, place))
            keep_rows(
                decisions.candidate_rows[place].ctypes.data, follow_rows((outlook, in_suit, trick, follow))
            )

    return find_follow_rows


@inlined
def rank_lanes(decisions: DecisionBatch, table: Table, place: int) -> int:
    """`rank_in_trick` of a candidate follow."""
    rank = rank_without_tractors(table, cards_lanes(decisions.candidates[place]))
    rank = select(table.lead_tractors, lanes(decisions.tractor_ranks[place]), rank)
    return select(lanes(decisions.forced[0]), 0, rank)


@inlined
def _note_value(decisions: DecisionBatch, lane: int, place: int, value: int) -> int:
    """Returns a number whose maximum tells the place of the best value: the first, and plainest, on a tie."""
    decisions.values[place, lane] = value
    return (value << PLACE_BITS) - place


@inlined
def place_in(noted: int) -> int:
    return -noted & ((1 << PLACE_BITS) - 1)


@kernel_family()
def lead_weigher(is_coarse: bool, *tables: int) -> Stage:
    """Also takes how many tables the situation, a suit and a candidate have."""
    add_situation, add_suit, add_lead = (lane_adder(count, is_coarse=is_coarse) for count in tables)
    value = value_of_bytes if is_coarse else value_of

    def weigh_leads(decisions: DecisionBatch) -> None:
        net, suit_sums = decisions.net, decisions.suit_sums.ctypes.data
        for lane in range(decisions.size):
            best = WORST
            shared = add_situation(no_rows(), net, decisions.shared_rows.ctypes.data, lane)
            for suit in range(len(SUITS)):
                if decisions.hand[0, lane] & suit_mask(suit):
                    total = add_suit(shared, net, decisions.suit_rows[suit].ctypes.data, lane)
                    keep_sum(suit_sums + SUM_BYTES * suit, total)
            for place in range(decisions.offered[lane]):
                total = kept_sum(suit_sums + SUM_BYTES * suit_of(decisions.candidates[place, 0, lane]))
                total = add_lead(total, net, decisions.candidate_rows[place].ctypes.data, lane)
                best = max(best, _note_value(decisions, lane, place, value(total, net)))
            decisions.best[lane] = place_in(best)

    return weigh_leads


@kernel_family()
def follow_weigher(is_coarse: bool, *tables: int) -> Stage:
    """Also takes how many tables the situation and a candidate have."""
    add_situation, add_follow = (lane_adder(count, is_coarse=is_coarse) for count in tables)
    value = value_of_bytes if is_coarse else value_of

    def weigh_follows(decisions: DecisionBatch) -> None:
        net = decisions.net
        for lane in range(decisions.size):
            best = WORST
            shared = add_situation(no_rows(), net, decisions.shared_rows.ctypes.data, lane)
            for place in range(decisions.offered[lane]):
                total = add_follow(shared, net, decisions.candidate_rows[place].ctypes.data, lane)
                best = max(best, _note_value(decisions, lane, place, value(total, net)))
            decisions.best[lane] = place_in(best)

    return weigh_follows
