"""Drawing likely deals by a Metropolis chain, in which hidden cards change places.

Most steps propose to swap two cards. Voids can leave suits that only three piles together can trade, and a
failed throw a pair that must stay whole, so some steps rotate three cards and some exchange two pairs.
"""

from dataclasses import dataclass
from typing import Annotated, NamedTuple, Self

import numpy as np

from baopen.cards import HAND_SIZE, KITTY_SIZE, SEATS, SUITS
from baopen.compiler.bits import draw, lowest_bit, lowest_index, unsigned
from baopen.compiler.jit import inlined, kernel, outlined
from baopen.compiler.structs import on_stack
from baopen.engine.planes import (
    Ints,
    Ints3D,
    add,
    count_in,
    load,
    one_card,
    remove,
    store,
    suit_mask,
    suit_of,
)
from baopen.engine.state import DECLARER
from baopen.game.view import View
from baopen.players.guessing.certain import (
    BURY,
    PILES,
    History,
    Knowledge,
    OneKnowledge,
    check_possible,
    declarers_calls,
    first_deal,
    knowledge_of,
    open_turns_fit,
    pile_of,
)
from baopen.players.guessing.features import Course, course_of
from baopen.players.guessing.odds import (
    WITH_BLUFFS,
    WITHOUT_BLUFFS,
    HeardCalls,
    bury_place,
    card_place,
    declarers_odds,
    heard_calls,
    length_place,
    odds_of_calls,
    odds_of_terms,
)
from baopen.players.learned.network import VALUE_UNIT
from baopen.players.seat import Policy
from baopen.players.styles import guessing_address

# A chain's draws are correlated, so intervals are taken across chains. See benchmarks/guesses.py.
DRAWS_A_CHAIN = 8
SWEEPS_TO_FIND_CALLS, SWEEPS_BEFORE, SWEEPS_BETWEEN = 12, 12, 2
# No step moves a whole tractor, so where a failed throw has shown one, chains start from several deals.
STARTS_FOR_A_TRACTOR = 16

MOST_HIDDEN = (SEATS - 1) * HAND_SIZE + KITTY_SIZE
SHORTEST_SWEEP = 16  # With a few cards left, most steps are rejected, and a chain would move too seldom.
HOPELESS = -8 * VALUE_UNIT  # a step that loses this much on cards and lengths is not judged further
DECLARERS_PILES = (1 << DECLARER) | (1 << BURY)
NOW, PROPOSED = range(2)
ROTATION, PAIRS = 0, 1  # of eight kinds of step; the rest are swaps
# The quantiles of the log of a uniform number, so that a step needs no floats and is the same on every CPU.
THRESHOLDS = np.rint(np.log((np.arange(4096) + 0.5) / 4096) * VALUE_UNIT).astype(np.int32)


class GuessModel(NamedTuple):
    """What a guess is evaluated by. `nets` is the address of the nets that judge the declarer, or 0."""

    odds: Ints
    calls: HeardCalls
    nets: int


class Chain:
    """A *slot* is one hidden card. The two copies of a card, if both are hidden, are each other's twins."""

    piles: Annotated[Ints, (PILES, 2)]
    lengths: Annotated[Ints, (len(SUITS), PILES)]
    length_odds: Annotated[Ints, (len(SUITS),)]
    cards: Annotated[Ints, (MOST_HIDDEN,)]
    owners: Annotated[Ints, (MOST_HIDDEN,)]
    twins: Annotated[Ints, (MOST_HIDDEN,)]  # a card without a twin has its own slot here
    call_odds: Annotated[Ints, (2, SEATS)]  # now, and under the step proposed
    declarers_odds: int
    reading: int  # of the calls: WITH_BLUFFS or WITHOUT_BLUFFS
    slots: int
    steps: int
    key: int


new_chain = on_stack(Chain)


@inlined
def _length_odds(chain: Chain, odds: Ints, suit: int) -> int:
    lengths = chain.lengths[unsigned(suit)]
    total: int = odds[bury_place(suit, lengths[DECLARER], lengths[BURY])]
    for seat in range(SEATS):
        total += odds[length_place(seat, suit, lengths[seat])]
    return total


@outlined
def start_chain(chain: Chain, known: Knowledge, odds: Ints, piles: Ints, key: int) -> None:
    """`piles` are a deal that fits all that is `known`."""
    chain.slots, chain.steps, chain.key = 0, 0, key
    cards = 0
    for pile in range(PILES):
        store(chain.piles, pile, load(piles, pile))
        cards |= piles[pile, 0]
        for suit in range(len(SUITS)):
            chain.lengths[suit, pile] = count_in(load(piles, pile), suit_mask(suit))
    for suit in range(len(SUITS)):
        chain.length_odds[suit] = _length_odds(chain, odds, suit)
    while cards:
        card, first = lowest_bit(cards), chain.slots
        cards ^= card
        for pile in range(PILES):
            for _ in range(count_in(load(piles, pile), card) * ((known.hidden_piles >> pile) & 1)):
                slot = chain.slots
                chain.cards[slot], chain.owners[slot] = card, pile
                chain.twins[first], chain.twins[slot] = slot, first
                chain.slots += 1


@inlined
def _hand_over(chain: Chain, odds: Ints, slot: int, pile: int) -> int:
    """Moves a card to a pile, and returns the change in the deal's log weight."""
    card, owner = chain.cards[unsigned(slot)], chain.owners[unsigned(slot)]
    giver, taker, index, suit = unsigned(owner), unsigned(pile), lowest_index(card), suit_of(card)
    lost: int = odds[card_place(owner, index, (chain.piles[giver, 1] >> index) & 1)]
    store(chain.piles, giver, remove(load(chain.piles, giver), one_card(card)))
    gained: int = odds[card_place(pile, index, (chain.piles[taker, 0] >> index) & 1)]
    store(chain.piles, taker, add(load(chain.piles, taker), one_card(card)))
    chain.owners[unsigned(slot)] = pile
    chain.lengths[unsigned(suit), giver] -= 1
    chain.lengths[unsigned(suit), taker] += 1
    before: int = chain.length_odds[unsigned(suit)]
    after = _length_odds(chain, odds, suit)
    chain.length_odds[unsigned(suit)] = after
    return (gained - lost) + (after - before)


@inlined
def _swap(chain: Chain, odds: Ints, one: int, other: int) -> int:
    """Swaps two cards, and returns the change in the log weight. Swapping again undoes it."""
    owner = chain.owners[unsigned(one)]
    return _hand_over(chain, odds, one, chain.owners[unsigned(other)]) + _hand_over(chain, odds, other, owner)


@inlined
def _is_paired(chain: Chain, slot: int) -> bool:
    twin = chain.twins[unsigned(slot)]
    return bool(twin != slot and chain.owners[unsigned(twin)] == chain.owners[unsigned(slot)])


@inlined
def _slot_from(chain: Chain, bits: int) -> int:
    return ((bits & 0xFFFF) * chain.slots) >> 16


@inlined
def _threshold(bits: int) -> int:
    threshold: int = THRESHOLDS[unsigned(bits & (len(THRESHOLDS) - 1))]
    return threshold


@inlined
def _evaluate_calls(chain: Chain, history: History, calls: HeardCalls, seats: int) -> int:
    """Evaluates the calls of these seats anew, and returns the change in the deal's log weight."""
    change = 0
    for seat in range(SEATS):
        chain.call_odds[PROPOSED, seat] = chain.call_odds[NOW, seat]
    while seats:
        seat, seats = unsigned(lowest_index(seats)), seats & (seats - 1)
        dealt = add(load(chain.piles, seat), load(history.later[0], seat))
        chain.call_odds[PROPOSED, seat] = odds_of_calls(calls, chain.reading, seat, dealt)
        change += chain.call_odds[PROPOSED, seat] - chain.call_odds[NOW, seat]
    return change


@inlined
def _keep_call_odds(chain: Chain) -> None:
    for seat in range(SEATS):
        chain.call_odds[NOW, seat] = chain.call_odds[PROPOSED, seat]


@inlined
def _step(
    chain: Chain, history: History, known: Knowledge, model: GuessModel, course: Course, bits: int
) -> None:
    """Every proposal is one swap or two, and is as likely as the one that undoes it."""
    odds, calls, nets = model
    one, other, kind = _slot_from(chain, bits), _slot_from(chain, bits >> 16), (bits >> 60) & 7
    if chain.owners[unsigned(one)] == chain.owners[unsigned(other)]:
        return
    third = fourth = one
    if kind == ROTATION:
        third, fourth = other, _slot_from(chain, bits >> 32)
        if chain.owners[fourth] in (chain.owners[one], chain.owners[other]):
            return
    elif kind == PAIRS:
        third, fourth = chain.twins[one], chain.twins[other]
        if not (_is_paired(chain, one) and _is_paired(chain, other)):
            return
    change = _swap(chain, odds, one, other)
    if third != fourth:
        change += _swap(chain, odds, third, fourth)
    moved = chain.cards[unsigned(one)] | chain.cards[unsigned(other)] | chain.cards[unsigned(fourth)]
    piles = (1 << chain.owners[one]) | (1 << chain.owners[other]) | (1 << chain.owners[fourth])
    proposed, callers = chain.declarers_odds, calls.seats & piles
    if nets and piles & DECLARERS_PILES and change > HOPELESS:
        proposed = declarers_odds(history, course, chain.piles, nets)
    change += proposed - chain.declarers_odds
    accepted = change >= _threshold(bits >> 48) and open_turns_fit(history, known, chain.piles, moved)
    # The calls cost the most to evaluate, so they come last, with an acceptance test of their own.
    if accepted and callers:
        accepted = _evaluate_calls(chain, history, calls, callers) >= _threshold(draw(bits, 0))
        if accepted:
            _keep_call_odds(chain)
    if accepted:
        chain.declarers_odds = proposed
    else:
        if third != fourth:
            _swap(chain, odds, third, fourth)
        _swap(chain, odds, one, other)


@outlined
def advance(
    chain: Chain, history: History, known: Knowledge, model: GuessModel, reading: int, sweeps: int
) -> None:
    """Makes some sweeps, each with a step for every hidden card. `reading` says if calls may be bluffs."""
    chain.reading = reading
    _evaluate_calls(chain, history, model.calls, model.calls.seats)
    _keep_call_odds(chain)
    course = course_of(history)
    chain.declarers_odds = declarers_odds(history, course, chain.piles, model.nets) if model.nets else 0
    first = chain.steps
    chain.steps += sweeps * max(chain.slots, SHORTEST_SWEEP)
    for step in range(first, chain.steps):
        _step(chain, history, known, model, course, draw(chain.key, step))


@dataclass(frozen=True)
class Guesser:
    """One seat's position, ready to draw deals for."""

    seat: int
    history: History
    known: OneKnowledge
    odds: Ints
    calls: HeardCalls
    starts: Ints
    others: Policy  # keeps its weights alive, since `calls` has only their address

    @classmethod
    def of(cls, view: View, others: Policy, boldness: int = 0) -> Self:
        """Refuses an impossible history.

        If the `others` have no nets that guess, the shipped nets are used.
        """
        history, known = knowledge_of(view)
        history.calls[DECLARER] = declarers_calls(view.auction.high if view.auction else None, boldness)
        showed_tractor = any(len(stood) > 2 and stood != attempted for _, attempted, stood in view.history)
        seeds = range(STARTS_FOR_A_TRACTOR if showed_tractor else 1)
        found = [first_deal(history, known, seed) for seed in seeds]
        if found[0] is None:
            check_possible(view)
        starts = np.array([start for start in found if start is not None], np.int64)
        odds = odds_of_terms(history, known, guessing_address(others.weights))
        return cls(pile_of(view), history, known, odds, heard_calls(view, others, boldness), starts, others)

    def draw(self, keys: Ints) -> Ints:
        """Planes [deal, pile, 2]: a deal for each key. The keys must come in multiples of DRAWS_A_CHAIN."""
        if len(keys) % DRAWS_A_CHAIN:
            raise ValueError("a chain is cut short")
        deals = np.empty((len(keys), PILES, 2), np.int64)
        _draw_deals(self.history, self.known, self._model, self.starts, keys, deals)
        return deals

    @property
    def _model(self) -> GuessModel:
        nets = guessing_address(self.others.weights) if self.seat != DECLARER else 0
        return GuessModel(self.odds, self.calls, nets)


@kernel
def _draw_deals(
    history: History, known: OneKnowledge, model: GuessModel, starts: Ints3D, keys: Ints, deals: Ints3D
) -> None:
    chain = new_chain()
    for first in range(0, len(keys), DRAWS_A_CHAIN):
        start_chain(chain, known[0], model.odds, starts[keys[first] % len(starts)], keys[first])
        advance(chain, history, known[0], model, WITHOUT_BLUFFS, SWEEPS_TO_FIND_CALLS)
        advance(chain, history, known[0], model, WITH_BLUFFS, SWEEPS_BEFORE)
        for deal in range(first, first + DRAWS_A_CHAIN):
            advance(chain, history, known[0], model, WITH_BLUFFS, SWEEPS_BETWEEN)
            for pile in range(PILES):
                store(deals[deal], pile, load(chain.piles, pile))
