"""What any player does on its turn. A *policy* is RANDOM, BASIC, or the address of a learned player's rows.

A player is handed the public table, its own hand and, as declarer, its bury: there is nothing else to see.
"""

from typing import Annotated

from baopen.cards import SEATS, SUITS
from baopen.compiler.bits import draw, select
from baopen.compiler.jit import inlined, kernel, large_kernel
from baopen.compiler.structs import on_stack
from baopen.engine.chance import below
from baopen.engine.planes import (
    DECK,
    NO_CARDS,
    Ints,
    Planes,
    count,
    load,
    natural,
    store,
    suit_mask,
    with_trump,
    within,
)
from baopen.engine.table import Table, Tables, unseen_cards
from baopen.messages import message
from baopen.players.basic import basic_bury, basic_play
from baopen.players.claims import claiming_lead
from baopen.players.counts import longest_suit
from baopen.players.learned.batch import DecisionBatch, new_decision_batch
from baopen.players.learned.candidates import MAX_CANDIDATES
from baopen.players.learned.decide import Offer, Seat, enqueue, evaluate, offer
from baopen.players.learned.declare import ANY_TRUMP, NO_NOISE, bury_value, learned_declaration, worth_value
from baopen.players.random_play import random_bury, random_play

RANDOM, BASIC = range(2)


class CandidateRoom:
    plays: Annotated[Ints, (MAX_CANDIDATES, 2)]


new_room = on_stack(CandidateRoom)


@inlined
def claim_of(table: Table, seat: Seat) -> Planes:
    """The lead with which a learned player starts to win all the rest, or no cards."""
    if table.position or seat.policy <= BASIC:
        return NO_CARDS
    return claiming_lead(table, seat.hand, unseen_cards(table, seat.hand, seat.buried))


@inlined
def choose_or_offer(table: Table, seat: Seat, plays: Ints) -> Offer:
    """A learned player may list candidates in `plays`, and leave the choice to `enqueue` and `evaluate`."""
    hand, buried, policy, key = seat
    if table.position:
        held = within(hand, select(table.cards_left == table.lead_size, DECK, suit_mask(table.lead_suit)))
        if count(held) == table.lead_size:
            return Offer(held, 0)
    if policy == BASIC:
        return Offer(basic_play(table, hand, buried), 0)
    if policy == RANDOM:
        return Offer(random_play(table, hand, draw(key, SEATS * table.cards_left + table.position)), 0)
    return offer(plays, table, hand, buried, policy)


@inlined
def choose_play(table: Table, seat: Seat, decisions: DecisionBatch) -> Planes:
    """For one game alone. If a net chose the play, the decision is left in the first lane."""
    decisions.size, room = 0, new_room()
    claim = claim_of(table, seat)
    offered = Offer(claim, 0) if claim.once else choose_or_offer(table, seat, room.plays)
    if not offered.size:
        return offered.cards
    enqueue(decisions, 0, table, seat, offered, room.plays)
    evaluate(decisions, table.position, room.plays)
    return load(room.plays, 0)


@large_kernel(message("compiler.single_plays"))
def play_from_view(tables: Tables, known: Ints, trump: int, policy: int, key: int) -> tuple[int, int]:
    """`known` is the seat's hand, then its bury; they and the play are in the natural layout."""
    seat = Seat(with_trump(load(known, 0), trump), with_trump(load(known, 1), trump), policy, key)
    play = natural(choose_play(tables[0], seat, new_decision_batch()), trump)
    return play.once, play.twice


@inlined
def _declare(cards: Planes, trump: int, options: int, policy: int, key: int) -> tuple[int, Planes]:
    if policy == RANDOM:
        return below(key, len(SUITS)) if trump == ANY_TRUMP else trump, random_bury(cards, draw(key, -1))
    if policy == BASIC:
        trump = longest_suit(cards) if trump == ANY_TRUMP else trump
        return trump, natural(basic_bury(with_trump(cards, trump)), trump)
    return learned_declaration(cards, trump, options, policy, NO_NOISE)


@large_kernel(message("compiler.declaring"))
def declare_all(cards: Ints, policies: Ints, keys: Ints, options: int, trumps: Ints, buries: Ints) -> None:
    """Fills `buries`, and those `trumps` that are ANY_TRUMP."""
    for i in range(len(cards)):
        trumps[i], buried = _declare(load(cards, i), trumps[i], options, policies[i], keys[i])
        store(buries, i, buried)


@kernel
def value_buries(cards: Ints, trump: int, buries: Ints, options: int, weights: int, values: Ints) -> None:
    hand = with_trump(load(cards, 0), trump)
    for i in range(len(buries)):
        values[i] = bury_value(hand, with_trump(load(buries, i), trump), options, weights)


@kernel
def value_hands(hands: Ints, options: int, weights: int, values: Ints) -> None:
    for i in range(len(hands)):
        values[i] = worth_value(load(hands, i), options, weights)
