"""What any player does on its turn. A *policy* is RANDOM, BASIC, or the address of a learned player's rows.

A player is handed the public table, its own hand and, as declarer, its bury: there is nothing else to see.
"""

from typing import NamedTuple

from baopen.cards import SEATS, SUITS
from baopen.compiler.bits import draw, select
from baopen.compiler.jit import inlined, kernel, large_kernel
from baopen.engine.chance import below
from baopen.engine.planes import (
    DECK,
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
from baopen.engine.table import Table, Tables
from baopen.messages import message
from baopen.players.basic import basic_bury, basic_play
from baopen.players.counts import longest_suit
from baopen.players.learned.batch import DecisionBatch, new_decision_batch
from baopen.players.learned.decide import enqueue, evaluate
from baopen.players.learned.declare import ANY_TRUMP, NO_NOISE, bury_value, learned_declaration, worth_value
from baopen.players.random_play import random_bury, random_play

RANDOM, BASIC = range(2)


class Seat(NamedTuple):
    """The seat to play. `key` gives the random player its numbers."""

    hand: Planes
    buried: Planes
    policy: int
    key: int


@inlined
def choose_or_enqueue(table: Table, seat: Seat, decisions: DecisionBatch, game: int) -> Planes:
    """A learned player may enqueue the decision, and then the play holds only until that is evaluated."""
    hand, buried, policy, key = seat
    if table.position:
        held = within(hand, select(table.cards_left == table.lead_size, DECK, suit_mask(table.lead_suit)))
        if count(held) == table.lead_size:
            return held
    if policy == BASIC:
        return basic_play(table, hand, buried)
    if policy == RANDOM:
        return random_play(table, hand, draw(key, SEATS * table.cards_left + table.position))
    return enqueue(decisions, game, table, hand, buried, policy)


@inlined
def choose_play(table: Table, seat: Seat, decisions: DecisionBatch, plays: Ints) -> Planes:
    """For one game alone, with the first row of `plays` as a buffer."""
    decisions.size = 0
    store(plays, 0, choose_or_enqueue(table, seat, decisions, 0))
    if decisions.size:
        evaluate(decisions, table.position, plays)
    return load(plays, 0)


@large_kernel(message("compiler.single_plays"))
def play_from_view(tables: Tables, known: Ints, trump: int, policy: int, key: int) -> tuple[int, int]:
    """`known` is the seat's hand, then its bury; they and the play are in the natural layout."""
    seat = Seat(with_trump(load(known, 0), trump), with_trump(load(known, 1), trump), policy, key)
    play = natural(choose_play(tables[0], seat, new_decision_batch(), known), trump)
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
