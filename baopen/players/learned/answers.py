"""The learned player's choice of cards: `ask` for several games, then `answer` them together."""

from baopen.cards import SUITS
from baopen.engine.bits import select
from baopen.engine.jit import inlined, outlined
from baopen.engine.lanes import LANES
from baopen.engine.planes import Ints, Planes, add, suit_of
from baopen.engine.records import copy_to_lane
from baopen.engine.table import Table, unseen_cards
from baopen.engine.tricks import rank_in_trick, rank_without_tractors
from baopen.players.learned import features
from baopen.players.learned.candidate_facts import follow_facts, lead_facts
from baopen.players.learned.candidates import offer_follows, offer_leads
from baopen.players.learned.network import ROW_BYTES, Sum, add_rows, keep_rows, keep_sum, no_rows, value_of
from baopen.players.learned.play_facts import (
    Sight,
    hand_facts,
    suit_facts,
    trick_facts,
)
from baopen.players.learned.questions import (
    MAX_CANDIDATES,
    Questions,
    candidate,
    cards_in_lane,
    cards_lanes,
    lanes,
    put_in_lane,
    sight_lanes,
    table_lanes,
)
from baopen.players.picks import master_ranks

WORST = -(1 << 62)


@inlined
def ask(questions: Questions, game: int, table: Table, hand: Planes, buried: Planes, weights: int) -> Planes:
    """Returns a sensible play. If there are others, it adds a question, whose answer takes that play's place.

    `weights` is the address of the player's rows.
    """
    lane = questions.size & LANES - 1
    unseen = unseen_cards(table, hand, buried)
    sight = Sight(hand, unseen, master_ranks(unseen.once))
    if table.position:
        offered, forced = offer_follows(questions, table, sight)
        first_row = features.FIRST_FOLLOW_ROW
        if table.lead_tractors:
            for place in range(offered):
                questions.tractor_ranks[place, lane] = rank_in_trick(table, candidate(questions, lane, place))
    else:
        offered, forced = offer_leads(questions, table, sight), Planes(0, 0)
        first_row = features.FIRST_LEAD_ROW
    copy_to_lane(questions.table.ctypes.data, lane, table)
    put_in_lane(questions.hand, lane, hand)
    put_in_lane(questions.unseen, lane, unseen)
    put_in_lane(questions.buried, lane, buried)
    put_in_lane(questions.forced, lane, forced)
    questions.masters[lane], questions.game[lane], questions.offered[lane] = sight.masters, game, offered
    questions.net[lane] = weights + ROW_BYTES * (
        first_row + select(table.turn, features.DEFENDER_ROWS_AFTER, 0)
    )
    questions.size += offered > 1
    return add(forced, candidate(questions, lane, 0))


@inlined
def _most_offered(questions: Questions) -> int:
    most = 0
    for lane in range(LANES):
        most = max(most, select(lane < questions.size, questions.offered[lane], 0))
    return most


@inlined
def _add_lane(total: Sum, net: int, rows: Ints, tables: int, lane: int) -> Sum:
    for table in range(tables):
        total = add_rows(total, net, (rows[table, lane],))
    return total


@inlined
def _note_value(questions: Questions, lane: int, place: int, total: Sum) -> int:
    """Returns a number whose maximum tells the place of the best value."""
    questions.values[place, lane] = value = value_of(total, questions.net[lane])
    return value * MAX_CANDIDATES + place


@outlined
def _find_lead_rows(questions: Questions) -> None:
    table, sight = table_lanes(questions.table.ctypes.data), sight_lanes(questions)
    outlook = hand_facts(table, sight, cards_lanes(questions.buried))
    keep_rows(questions.shared_rows.ctypes.data, features.lead_hand_rows((outlook,)))
    for suit in range(len(SUITS)):
        rows = features.lead_suit_rows((outlook, suit_facts(table, sight, suit)))
        keep_rows(questions.suit_rows[suit].ctypes.data, rows)
    for place in range(_most_offered(questions)):
        lead = cards_lanes(questions.candidates[place])
        suits = suit_of(lead.once)
        facts = outlook, suit_facts(table, sight, suits), lead_facts(table, sight, suits, lead)
        keep_rows(questions.candidate_rows[place].ctypes.data, features.lead_rows(facts))


@outlined
def _weigh_leads(questions: Questions) -> None:
    suit_sums = questions.suit_sums.ctypes.data
    for lane in range(questions.size):
        net, best = questions.net[lane], WORST
        shared = _add_lane(no_rows(), net, questions.shared_rows, features.LEAD_HAND_TABLES, lane)
        for suit in range(len(SUITS)):
            total = _add_lane(shared, net, questions.suit_rows[suit], features.LEAD_SUIT_TABLES, lane)
            keep_sum(suit_sums + ROW_BYTES * suit, total)
        for place in range(questions.offered[lane]):
            total = add_rows(
                no_rows(), suit_sums, (ROW_BYTES * suit_of(questions.candidates[place, 0, lane]),)
            )
            total = _add_lane(total, net, questions.candidate_rows[place], features.LEAD_TABLES, lane)
            best = max(best, _note_value(questions, lane, place, total))
        questions.best[lane] = best & MAX_CANDIDATES - 1


@outlined
def _find_follow_rows(questions: Questions) -> None:
    table, sight = table_lanes(questions.table.ctypes.data), sight_lanes(questions)
    outlook, trick = hand_facts(table, sight, cards_lanes(questions.buried)), trick_facts(table, sight)
    in_suit = suit_facts(table, sight, table.lead_suit)
    keep_rows(questions.shared_rows.ctypes.data, features.follow_situation_rows((outlook, in_suit, trick)))
    for place in range(_most_offered(questions)):
        chosen = cards_lanes(questions.candidates[place])
        rank = select(
            table.lead_tractors, lanes(questions.tractor_ranks[place]), rank_without_tractors(table, chosen)
        )
        follow = follow_facts(table, sight, chosen, select(lanes(questions.forced[0]), 0, rank))
        keep_rows(
            questions.candidate_rows[place].ctypes.data,
            features.follow_rows((outlook, in_suit, trick, follow)),
        )


@outlined
def _weigh_follows(questions: Questions) -> None:
    for lane in range(questions.size):
        net, best = questions.net[lane], WORST
        shared = _add_lane(no_rows(), net, questions.shared_rows, features.FOLLOW_SITUATION_TABLES, lane)
        for place in range(questions.offered[lane]):
            total = _add_lane(shared, net, questions.candidate_rows[place], features.FOLLOW_TABLES, lane)
            best = max(best, _note_value(questions, lane, place, total))
        questions.best[lane] = best & MAX_CANDIDATES - 1


@inlined
def find_rows(questions: Questions, position: int) -> None:
    if position:
        _find_follow_rows(questions)
    else:
        _find_lead_rows(questions)


@inlined
def weigh_candidates(questions: Questions, position: int) -> None:
    if position:
        _weigh_follows(questions)
    else:
        _weigh_leads(questions)


@inlined
def answer(questions: Questions, position: int, plays: Ints) -> None:
    """Puts each question's best play in its game's row of `plays`."""
    find_rows(questions, position)
    weigh_candidates(questions, position)
    for lane in range(questions.size):
        play = add(cards_in_lane(questions.forced, lane), candidate(questions, lane, questions.best[lane]))
        plays[questions.game[lane], 0], plays[questions.game[lane], 1] = play
