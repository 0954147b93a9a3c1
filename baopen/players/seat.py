"""What any player does on its turn. A *mind* is RANDOM, BASIC, or the address of a learned player's rows.

A player is handed the public table, its own hand and, as declarer, its bury: there is nothing else to see.
"""

from typing import NamedTuple

from baopen.cards import SEATS, SUITS
from baopen.engine.bits import select
from baopen.engine.chance import below, draw
from baopen.engine.jit import inlined, kernel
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
from baopen.players.basic import basic_bury, basic_play
from baopen.players.counts import longest_suit
from baopen.players.learned.answers import answer, ask
from baopen.players.learned.declare import ANY_TRUMP, NO_DOUBT, bury_value, learned_declaration, worth_value
from baopen.players.learned.questions import Questions, new_questions
from baopen.players.random_play import random_bury, random_play

RANDOM, BASIC = range(2)


class Seat(NamedTuple):
    """The seat to play. `key` gives the random player its numbers."""

    hand: Planes
    buried: Planes
    mind: int
    key: int


@inlined
def choose_or_ask(table: Table, seat: Seat, questions: Questions, game: int) -> Planes:
    """A learned player may add a question, and then the play holds only until that is answered."""
    hand, buried, mind, key = seat
    if table.position:
        held = within(hand, select(table.cards_left == table.lead_size, DECK, suit_mask(table.lead_suit)))
        if count(held) == table.lead_size:
            return held
    if mind == BASIC:
        return basic_play(table, hand, buried)
    if mind == RANDOM:
        return random_play(table, hand, draw(key, SEATS * table.cards_left + table.position))
    return ask(questions, game, table, hand, buried, mind)


@inlined
def choose_play(table: Table, seat: Seat, questions: Questions, plays: Ints) -> Planes:
    """For one game alone, with the first row of `plays` as a buffer."""
    questions.size = 0
    store(plays, 0, choose_or_ask(table, seat, questions, 0))
    if questions.size:
        answer(questions, table.position, plays)
    return load(plays, 0)


@kernel
def play_from_view(tables: Tables, known: Ints, trump: int, mind: int, key: int) -> tuple[int, int]:
    """`known` is the seat's hand, then its bury; they and the play are in the natural layout."""
    seat = Seat(with_trump(load(known, 0), trump), with_trump(load(known, 1), trump), mind, key)
    play = natural(choose_play(tables[0], seat, new_questions(), known), trump)
    return play.once, play.twice


@inlined
def _declare(cards: Planes, trump: int, options: int, mind: int, key: int) -> tuple[int, Planes]:
    if mind == RANDOM:
        return below(key, len(SUITS)) if trump == ANY_TRUMP else trump, random_bury(cards, draw(key, -1))
    if mind == BASIC:
        trump = longest_suit(cards) if trump == ANY_TRUMP else trump
        return trump, natural(basic_bury(with_trump(cards, trump)), trump)
    return learned_declaration(cards, trump, options, mind, NO_DOUBT)


@kernel
def declare_all(cards: Ints, minds: Ints, keys: Ints, options: int, trumps: Ints, buries: Ints) -> None:
    """Fills `buries`, and those `trumps` that are ANY_TRUMP."""
    for i in range(len(cards)):
        trumps[i], buried = _declare(load(cards, i), trumps[i], options, minds[i], keys[i])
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
