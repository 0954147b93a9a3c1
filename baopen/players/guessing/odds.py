"""How likely the plays, and the declarer's bid, make a deal.

Its log weight, beside that of a plain shuffle, is a sum of *terms*: one for each copy of a card in each pile,
one for each seat's length in each suit, and one for the bury's length beside the declarer's. The nets value
every term once for a position, so that weighing a guess takes only lookups. A *place* numbers a term.
"""

from typing import NamedTuple

import numpy as np

from baopen.cards import KITTY_SIZE, SEATS, SUITS
from baopen.compiler.bits import lowest_bit, lowest_index, unsigned
from baopen.compiler.jit import inlined, outlined
from baopen.engine.planes import Ints, count_in, load, suit_mask
from baopen.engine.table import DECLARER
from baopen.players.guessing import features
from baopen.players.guessing.certain import Knowledge
from baopen.players.guessing.facts import (
    NO_USE,
    alternative_facts,
    card_facts,
    length_facts,
    pile_facts,
    play_facts,
    use_facts,
    was_alternative,
)
from baopen.players.guessing.history import BURY, PILES, History
from baopen.players.learned.network import RowLists2D, extend_list, start_list, value_of_list

# Room to spare, as a pile is a card or two too long in the middle of an exchange.
CARD_BITS, LENGTHS, BURY_LENGTHS = 64, 32, KITTY_SIZE + 3
FIRST_LENGTH_PLACE = PILES * CARD_BITS * 2
FIRST_BURY_PLACE = FIRST_LENGTH_PLACE + SEATS * len(SUITS) * LENGTHS
PLACES = FIRST_BURY_PLACE + len(SUITS) * LENGTHS * BURY_LENGTHS
CERTAIN = 1 << 40  # outweighs all that the nets can say


class Terms(NamedTuple):
    """Room for the terms of a position: the rows of each, how many those are, and its place."""

    rows: RowLists2D
    sizes: Ints
    places: Ints


def room_for_terms() -> Terms:
    return Terms(np.empty((PLACES, features.LONGEST_ROW_LIST), np.int32), *np.empty((2, PLACES), np.int64))


@inlined
def card_place(pile: int, index: int, copy: int) -> int:
    return unsigned((pile * CARD_BITS + index) * 2 + copy)


@inlined
def length_place(seat: int, suit: int, length: int) -> int:
    return unsigned(FIRST_LENGTH_PLACE + (seat * len(SUITS) + suit) * LENGTHS + length)


@inlined
def bury_place(suit: int, declarer_length: int, buried: int) -> int:
    return unsigned(FIRST_BURY_PLACE + (suit * LENGTHS + declarer_length) * BURY_LENGTHS + buried)


@inlined
def _list_cards(history: History, known: Knowledge, pile: int, terms: Terms, listed: int) -> int:
    first, of_pile = listed, pile_facts(history, pile)
    for copy in range(2):
        cards = known.most[pile, copy] & ~known.least[pile, copy]
        while cards:
            rows, of_card = terms.rows[listed], card_facts(history, pile, lowest_bit(cards), copy)
            size = start_list(rows, features.FIRST_CARD_ROW)
            terms.sizes[listed] = extend_list(rows, size, features.card_rows((of_pile, of_card)))
            terms.places[listed] = card_place(pile, lowest_index(cards), copy)
            listed += 1
            cards &= cards - 1
    for turn in range(len(history.stood)):
        if history.tables[turn].turn != pile:
            continue
        of_play = play_facts(history, turn)
        for term in range(first, listed):
            card, copy = 1 << ((terms.places[term] >> 1) % CARD_BITS), terms.places[term] & 1
            if not was_alternative(history, turn, card):
                continue
            rows, size = terms.rows[term], terms.sizes[term]
            of_card, instead = (
                card_facts(history, pile, card, copy),
                alternative_facts(history, turn, card, copy),
            )
            facts = of_pile, of_card, of_play, instead
            if history.tables[turn].position:
                terms.sizes[term] = extend_list(rows, size, features.follow_rows(facts))
            else:
                terms.sizes[term] = extend_list(rows, size, features.lead_rows(facts))
    return listed


@inlined
def _longest(known: Knowledge, pile: int, suit: int) -> int:
    return min(known.sizes[pile], count_in(load(known.most, pile), suit_mask(suit)))


@inlined
def _list_lengths(history: History, known: Knowledge, seat: int, suit: int, terms: Terms, listed: int) -> int:
    of_pile, lengths = pile_facts(history, seat), _longest(known, seat, suit) + 1
    for length in range(lengths):
        term, of_length = listed + length, length_facts(history, seat, suit, length, 0)
        size = start_list(terms.rows[term], features.FIRST_LENGTH_ROW)
        terms.sizes[term] = extend_list(terms.rows[term], size, features.length_rows((of_pile, of_length)))
        terms.places[term] = length_place(seat, suit, length)
    for turn in range(len(history.stood)):
        if history.tables[turn].turn != seat or use_facts(history, turn, suit, 0).use == NO_USE:
            continue
        of_play = play_facts(history, turn)
        for length in range(lengths):
            term, of_length = listed + length, length_facts(history, seat, suit, length, 0)
            rows = features.use_rows((of_pile, of_length, of_play, use_facts(history, turn, suit, length)))
            terms.sizes[term] = extend_list(terms.rows[term], terms.sizes[term], rows)
    return listed + lengths


@inlined
def _list_bury_lengths(history: History, known: Knowledge, suit: int, terms: Terms, listed: int) -> int:
    of_pile, unseen = pile_facts(history, BURY), count_in(load(known.most, BURY), suit_mask(suit))
    for buried in range(_longest(known, BURY, suit) + 1):
        for length in range(min(_longest(known, DECLARER, suit), unseen - buried) + 1):
            rows = features.bury_rows((of_pile, length_facts(history, DECLARER, suit, length, buried)))
            extend_list(terms.rows[listed], start_list(terms.rows[listed], features.FIRST_LENGTH_ROW), rows)
            terms.places[listed] = bury_place(suit, length, buried)
            listed += 1
    return listed


@outlined
def list_terms(history: History, known: Knowledge, terms: Terms) -> int:
    """Lists all that a guess could vary, and counts them. A defender who has yet to play has no terms."""
    listed = 0
    for pile in range(PILES):
        is_yet_to_play = DECLARER < pile < BURY and history.later[0, pile, 0] == 0
        if is_yet_to_play or not (known.hidden_piles >> pile) & 1:
            continue
        listed = _list_cards(history, known, pile, terms, listed)
        for suit in range(len(SUITS)):
            if pile == BURY:
                listed = _list_bury_lengths(history, known, suit, terms, listed)
            else:
                listed = _list_lengths(history, known, pile, suit, terms, listed)
    return listed


@outlined
def fill_odds(known: Knowledge, terms: Terms, listed: int, weights: int, odds: Ints) -> None:
    """Gives every place its log weight. `weights` is the address of the guessing nets."""
    for place in range(PLACES):
        odds[place] = 0
    for pile in range(PILES):
        for index in range(CARD_BITS):
            for copy in range(2):
                must, may = (known.least[pile, copy] >> index) & 1, (known.most[pile, copy] >> index) & 1
                odds[card_place(pile, index, copy)] = CERTAIN * (must + may - 1)
    for term in range(listed):
        odds[terms.places[term]] = value_of_list(terms.rows[term], weights)


@inlined
def count_terms(piles: Ints, counts: Ints, weight: int) -> None:
    """Adds `weight` at the place of each term that a deal has."""
    for pile in range(PILES):
        for copy in range(2):
            cards = piles[pile, copy]
            while cards:
                counts[card_place(pile, lowest_index(cards), copy)] += weight
                cards &= cards - 1
    for suit in range(len(SUITS)):
        mask = suit_mask(suit)
        for seat in range(SEATS):
            counts[length_place(seat, suit, count_in(load(piles, seat), mask))] += weight
        kept, buried = count_in(load(piles, DECLARER), mask), count_in(load(piles, BURY), mask)
        counts[bury_place(suit, kept, buried)] += weight
