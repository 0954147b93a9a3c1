"""The learned player's choice of cards. `weights` is the address of its rows."""

from baopen.cards import SEATS
from baopen.engine.bits import select
from baopen.engine.jit import inlined
from baopen.engine.planes import TRUMP_SUIT, Planes, add, suit_mask, within
from baopen.engine.table import Table, seats_shown, unseen_cards
from baopen.engine.tricks import rank_in_trick
from baopen.players.learned.candidates import (
    MAX_CANDIDATES,
    Candidates,
    candidate,
    offer_follows,
    offer_leads,
)
from baopen.players.learned.features import (
    DEFENDER_ROWS_AFTER,
    FIRST_FOLLOW_ROW,
    FIRST_LEAD_ROW,
    follow_rows,
    follow_situation_rows,
    lead_hand_rows,
    lead_rows,
    lead_suit_rows,
)
from baopen.players.learned.network import ROW_BYTES, add_rows, no_rows, value_of
from baopen.players.learned.play_facts import (
    Sight,
    follow_facts,
    hand_facts,
    lead_facts,
    suit_facts,
    trick_facts,
)
from baopen.players.picks import master_ranks

WORST = -(1 << 62)
ALL_SEATS = (1 << SEATS) - 1


@inlined
def first_row_for(table: Table) -> int:
    """Where the net for this decision begins."""
    return select(table.position, FIRST_FOLLOW_ROW, FIRST_LEAD_ROW) + select(
        table.turn, DEFENDER_ROWS_AFTER, 0
    )


@inlined
def sight_of(table: Table, hand: Planes, buried: Planes) -> Sight:
    unseen = unseen_cards(table, hand, buried)
    return Sight(hand, unseen, master_ranks(unseen.once))


@inlined
def _note_value(candidates: Candidates, place: int, value: int) -> int:
    """Returns a number whose maximum tells the place of the best value."""
    candidates.values[place & MAX_CANDIDATES - 1] = value
    return value * MAX_CANDIDATES + place


@inlined
def _masters_of(table: Table, flags: int, suit: int, masters: int) -> int:
    """All ranks, once the other three seats have shown that they cannot compete."""
    return select(seats_shown(flags, suit) | 1 << table.turn == ALL_SEATS, -1, masters)


@inlined
def _lead(table: Table, sight: Sight, buried: Planes, net: int, candidates: Candidates) -> Planes:
    outlook = hand_facts(table, sight, buried)
    shared = add_rows(no_rows(), net, lead_hand_rows((outlook,)))
    pair_masters = master_ranks(sight.unseen.twice)
    best = WORST
    for suit in range(TRUMP_SUIT + 1):
        held = within(sight.hand, suit_mask(suit))
        if held.once == 0:
            continue
        first = candidates.size
        masters = Planes(
            _masters_of(table, table.voids, suit, sight.masters),
            _masters_of(table, table.pairless, suit, pair_masters),
        )
        offer_leads(candidates, held, masters, table.options)
        in_suit = suit_facts(table, sight, suit)
        with_suit = add_rows(shared, net, lead_suit_rows((outlook, in_suit)))
        for place in range(first, candidates.size):
            lead = lead_facts(table, sight, suit, candidate(candidates, place))
            value = value_of(add_rows(with_suit, net, lead_rows((outlook, in_suit, lead))), net)
            best = max(best, _note_value(candidates, place, value))
    return candidate(candidates, best)


@inlined
def _follow(table: Table, sight: Sight, buried: Planes, net: int, candidates: Candidates) -> Planes:
    forced = offer_follows(candidates, table, sight.hand, sight.masters)
    best = 0
    if candidates.size > 1:
        outlook, trick = hand_facts(table, sight, buried), trick_facts(table, sight)
        in_suit = suit_facts(table, sight, table.lead_suit)
        shared = add_rows(no_rows(), net, follow_situation_rows((outlook, in_suit, trick)))
        best = WORST
        for place in range(candidates.size):
            chosen = candidate(candidates, place)
            follow = follow_facts(table, sight, chosen, select(forced.once, 0, rank_in_trick(table, chosen)))
            value = value_of(add_rows(shared, net, follow_rows((outlook, in_suit, trick, follow))), net)
            best = max(best, _note_value(candidates, place, value))
    return add(forced, candidate(candidates, best))


@inlined
def learned_play(table: Table, hand: Planes, buried: Planes, weights: int, candidates: Candidates) -> Planes:
    """Leaves what it considered, and their values if it had a choice, in `candidates`."""
    candidates.size = 0
    sight = sight_of(table, hand, buried)
    net = weights + ROW_BYTES * first_row_for(table)
    if table.position:
        return _follow(table, sight, buried, net, candidates)
    return _lead(table, sight, buried, net, candidates)
