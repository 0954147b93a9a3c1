"""How likely a guess is, by the plays, the calls, and how well the declarer's cards hang together.

A guess's log weight, relative to a plain shuffle, is a sum of *terms*: one for each copy of a card in each
pile, one for each seat's length in each suit, and one for the bury's length together with the declarer's. The
nets value every term once for a position, so that a guess takes only lookups. A *place* is a term's index.
"""

from typing import NamedTuple

import numpy as np

from baopen.cards import KITTY_SIZE, SEATS, SUITS
from baopen.compiler.bits import lowest_bit, lowest_index, unsigned
from baopen.compiler.jit import inlined, kernel, outlined
from baopen.compiler.rows import ROW_BYTES, add_rows, no_rows, value_of
from baopen.engine.planes import Ints, Ints3D, Planes, count_in, load, natural, suit_mask
from baopen.engine.state import DECLARER
from baopen.game.view import View
from baopen.players.bidding.bidder import Bidder, Rating, rate_hand
from baopen.players.bidding.reading import BLUFF, RIVAL_SEATS, rivals_of
from baopen.players.guessing import features
from baopen.players.guessing.certain import BURY, PILES, History, Knowledge, OneKnowledge, pile_of
from baopen.players.guessing.features import FIRST_CARD_ROW, FIRST_DECLARER_ROW, FIRST_LENGTH_ROW, Course
from baopen.players.learned.network import VALUE_UNIT, RowLists2D, extend_list, start_list, value_of_list
from baopen.players.seat import RANDOM, Policy

# Room to spare, as a pile is a card or two too long in the middle of an exchange.
CARD_BITS, LENGTHS, BURY_LENGTHS = 64, 32, KITTY_SIZE + 3
FIRST_LENGTH_PLACE = PILES * CARD_BITS * 2
FIRST_BURY_PLACE = FIRST_LENGTH_PLACE + SEATS * len(SUITS) * LENGTHS
PLACES = FIRST_BURY_PLACE + len(SUITS) * LENGTHS * BURY_LENGTHS
CERTAIN = 1 << 40  # outweighs all that the nets can say


class Terms(NamedTuple):
    """Buffers for the terms of a position: each term's row list, that list's size, and the term's place."""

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
    first, of_pile = listed, features.of_pile(history, pile)
    for copy in range(2):
        cards = known.most[pile, copy] & ~known.least[pile, copy]
        while cards:
            rows, of_card = terms.rows[listed], features.of_card(history, pile, lowest_bit(cards), copy)
            terms.sizes[listed] = start_list(rows, FIRST_CARD_ROW, features.card_rows((of_pile, of_card)))
            terms.places[listed] = card_place(pile, lowest_index(cards), copy)
            listed += 1
            cards &= cards - 1
    for turn in range(len(history.stood)):
        if history.states[turn].turn != pile:
            continue
        of_play = features.of_play(history, turn)
        for term in range(first, listed):
            card, copy = 1 << ((terms.places[term] >> 1) % CARD_BITS), terms.places[term] & 1
            if not features.was_alternative(history, turn, card):
                continue
            rows, size = terms.rows[term], terms.sizes[term]
            of_card = features.of_card(history, pile, card, copy)
            instead = features.of_alternative(history, turn, card, copy)
            found = of_pile, of_card, of_play, instead
            if history.states[turn].position:
                terms.sizes[term] = extend_list(rows, size, features.follow_rows(found))
            else:
                terms.sizes[term] = extend_list(rows, size, features.lead_rows(found))
    return listed


@inlined
def _longest(known: Knowledge, pile: int, suit: int) -> int:
    return min(known.sizes[pile], count_in(load(known.most, pile), suit_mask(suit)))


@inlined
def _list_lengths(history: History, known: Knowledge, seat: int, suit: int, terms: Terms, listed: int) -> int:
    of_pile, lengths = features.of_pile(history, seat), _longest(known, seat, suit) + 1
    for length in range(lengths):
        term, of_length = listed + length, features.of_length(history, seat, suit, length, 0)
        rows = features.length_rows((of_pile, of_length))
        terms.sizes[term] = start_list(terms.rows[term], FIRST_LENGTH_ROW, rows)
        terms.places[term] = length_place(seat, suit, length)
    for turn in range(len(history.stood)):
        is_own_turn = history.states[turn].turn == seat
        if not is_own_turn or features.of_use(history, turn, suit, 0).use == features.NO_USE:
            continue
        of_play = features.of_play(history, turn)
        for length in range(lengths):
            term, of_length = listed + length, features.of_length(history, seat, suit, length, 0)
            of_use = features.of_use(history, turn, suit, length)
            rows = features.use_rows((of_pile, of_length, of_play, of_use))
            terms.sizes[term] = extend_list(terms.rows[term], terms.sizes[term], rows)
    return listed + lengths


@inlined
def _list_bury_lengths(history: History, known: Knowledge, suit: int, terms: Terms, listed: int) -> int:
    of_pile, unseen = features.of_pile(history, BURY), count_in(load(known.most, BURY), suit_mask(suit))
    for buried in range(_longest(known, BURY, suit) + 1):
        for length in range(min(_longest(known, DECLARER, suit), unseen - buried) + 1):
            rows = features.bury_rows((of_pile, features.of_length(history, DECLARER, suit, length, buried)))
            start_list(terms.rows[listed], FIRST_LENGTH_ROW, rows)
            terms.places[listed] = bury_place(suit, length, buried)
            listed += 1
    return listed


@outlined
def list_terms(history: History, known: Knowledge, terms: Terms) -> int:
    """Lists and counts the terms that a guess could vary. A defender who has yet to play has none."""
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


@kernel
def _find_odds(history: History, known: OneKnowledge, terms: Terms, weights: int, odds: Ints) -> None:
    fill_odds(known[0], terms, list_terms(history, known[0], terms), weights, odds)


def odds_of_terms(history: History, known: OneKnowledge, weights: int) -> Ints:
    odds = np.empty(PLACES, np.int64)
    _find_odds(history, known, room_for_terms(), weights, odds)
    return odds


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


@outlined
def declarers_odds(history: History, course: Course, piles: Ints, nets: int) -> int:
    """The log weight of the declarer's cards in a guess. `nets` is the address of the nets that guess."""
    net = nets + ROW_BYTES * FIRST_DECLARER_ROW
    return value_of(add_rows(no_rows(), net, features.declarers_rows(history, course, piles)), net)


# What the defenders' calls say about a guess. A pass between two bids confines a hand's worth to a narrow
# band, which no sum of terms can express. But a guess shows each defender's hand as it was dealt, so the
# chance of its calls is worked out exactly, by the model that advice on the bid and the bury uses.

STRENGTHS = range(-100, 500)
LOWEST_STRENGTH, LAST_PLACE = STRENGTHS.start, len(STRENGTHS) - 1
# With bluffs, all hands far from the band are equally likely, so a chain first finds the band without them.
WITHOUT_BLUFFS, WITH_BLUFFS = range(2)
_TINY = 1e-30


class HeardCalls(NamedTuple):
    """The log likelihood of each seat's calls, in the nets' units. Seats count from the declarer."""

    odds: Ints3D  # [WITHOUT_BLUFFS or WITH_BLUFFS, seat, each of STRENGTHS]
    seats: int  # a bit for each hidden defender who has called
    rating: Rating  # by which the seats find their strength
    trump: int


def no_calls() -> HeardCalls:
    return HeardCalls(np.zeros((2, SEATS, len(STRENGTHS)), np.int64), 0, Bidder(None).strength_rating, 0)


def heard_calls(view: View, others: Policy, boldness: int) -> HeardCalls:
    """Reads the auction as advice on the bury does. A bid without its auction says nothing."""
    if view.auction is None or others.number == RANDOM:
        return no_calls()
    known = sum((stood for seat, _, stood in view.history if seat == view.seat), view.hand + view.bury)
    bidder = Bidder(others.weights)
    rivals = rivals_of(view.auction.seen_from(view.seat), known, bidder, boldness)
    odds, seats = no_calls().odds, 0
    for step, rival in zip(RIVAL_SEATS, rivals, strict=True):
        seat = pile_of(view, step)
        if seat != DECLARER and not rival.silent:
            likelihood = rival.likelihood(np.array(STRENGTHS, np.float64))
            odds[:, seat] = np.rint(VALUE_UNIT * np.log([likelihood - BLUFF + _TINY, likelihood]))
            seats |= 1 << seat
    return HeardCalls(odds, seats, bidder.strength_rating, SUITS.index(view.trump))


@inlined
def odds_of_calls(calls: HeardCalls, reading: int, seat: int, dealt: Planes) -> int:
    """The log likelihood of a seat's calls, had it been dealt these cards."""
    strength = (rate_hand(natural(dealt, calls.trump), calls.rating) + VALUE_UNIT // 2) // VALUE_UNIT
    odds: int = calls.odds[reading, seat, unsigned(min(max(strength - LOWEST_STRENGTH, 0), LAST_PLACE))]
    return odds
