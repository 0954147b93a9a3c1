"""From what a seat knows to guesses at the whole deal: `Dealer` finds a deal, and `Guesser` samples more.

Bounds on single cards make a flow problem. A turn that constrains several cards at once is handled only when
a deal breaks it, by trying each tighter bound that could mend it. So the search is complete, and nearly
always takes one step.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice
from random import Random
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from baopen.cards import SEATS, SUITS
from baopen.compiler.jit import kernel
from baopen.engine.planes import (
    Ints,
    Ints2D,
    Ints3D,
    Planes,
    add,
    in_trump_layout,
    load,
    one_card,
    remove,
    store,
)
from baopen.engine.state import DECLARER, options_of
from baopen.errors import InputError
from baopen.game.auction import checked_seat
from baopen.game.view import View
from baopen.players.guessing.certain import (
    FITS,
    KNOWLEDGE_LAYOUT,
    PILES,
    TOO_STRONG,
    History,
    OneKnowledge,
    declarers_calls,
    empty_history,
    gather_knowledge,
    judge_turns,
    retrace,
    suit_of_turn,
    verdict_on,
)
from baopen.players.guessing.chain import GuessModel, advance, new_chain, start_chain
from baopen.players.guessing.odds import (
    PLACES,
    WITH_BLUFFS,
    WITHOUT_BLUFFS,
    HeardCalls,
    Terms,
    fill_odds,
    heard_calls,
    list_terms,
    room_for_terms,
)
from baopen.players.seat import Policy
from baopen.players.styles import guessing_address

MOST_ATTEMPTS = 20_000  # some seconds; only a history that is impossible in a tangled way comes near
# A chain's draws are correlated, so intervals are taken across chains. See benchmarks/guesses.py.
DRAWS_A_CHAIN = 8
SWEEPS_TO_FIND_CALLS, SWEEPS_BEFORE, SWEEPS_BETWEEN = 12, 12, 4
# No step moves a whole tractor, so where a failed throw has shown one, chains start from several deals.
STARTS_FOR_A_TRACTOR = 16


class Bounds(NamedTuple):
    least: tuple[Planes, ...]
    most: tuple[Planes, ...]


def _each_card(plane: int) -> Iterator[int]:
    while plane:
        yield plane & -plane
        plane &= plane - 1


def _size(cards: Planes) -> int:
    return cards.once.bit_count() + cards.twice.bit_count()


def _holds(cards: Planes, part: Planes) -> bool:
    return not remove(part, cards).once


def _changed(piles: tuple[Planes, ...], pile: int, cards: Planes) -> tuple[Planes, ...]:
    return (*piles[:pile], cards, *piles[pile + 1 :])


class Dealer:
    """Deals the `unplayed` cards into piles of the given `sizes`."""

    def __init__(self, history: History, unplayed: Planes, sizes: list[int], luck: Random) -> None:
        self.history, self.unplayed, self.sizes, self.luck = history, unplayed, sizes, luck

    def deal(self, bounds: Bounds) -> Ints | None:
        attempts = islice(self._attempts(bounds), MOST_ATTEMPTS)
        return next((piles for piles in attempts if piles is not None), None)

    def _attempts(self, bounds: Bounds) -> Iterator[Ints | None]:
        piles = self._within(bounds)
        if piles is None:
            yield None
            return
        verdicts = np.empty(len(self.history.stood), np.int64)
        judge_turns(self.history, np.array(piles, np.int64), verdicts)
        remedies = [
            list(self._weaker(turn, bounds, piles) if verdict == TOO_STRONG else self._stronger(turn, bounds))
            for turn, verdict in enumerate(verdicts.tolist())
            if verdict != FITS
        ]
        yield None if remedies else np.array(piles, np.int64)
        fewest = min(remedies, key=len, default=[])
        for tighter in self.luck.sample(fewest, len(fewest)):
            yield from self._attempts(tighter)

    def _within(self, bounds: Bounds) -> tuple[Planes, ...] | None:
        piles, left = list(bounds.least), self.unplayed
        for least, most, size in zip(*bounds, self.sizes, strict=True):
            if not (_holds(left, least) and _holds(most, least) and _size(least) <= size):
                return None
            left = remove(left, least)
        room = [size - _size(cards) for size, cards in zip(self.sizes, piles, strict=True)]
        cards = [*_each_card(left.once), *_each_card(left.twice)]
        self.luck.shuffle(cards)
        order = self.luck.sample(range(PILES), PILES)
        for card in cards:
            if not _place(card, piles, room, bounds, order):
                return None
        return tuple(piles)

    def _verdict(self, turn: int, piles: tuple[Planes, ...]) -> int:
        return verdict_on(self.history, turn, np.array(piles, np.int64))

    def _weaker(self, turn: int, bounds: Bounds, piles: tuple[Planes, ...]) -> Iterator[Bounds]:
        """Strips the deal to the few cards that break the turn. Any deal that fits lacks one of them."""
        suit = suit_of_turn(self.history, turn)
        for seat in range(SEATS):
            spare = remove(piles[seat], bounds.least[seat])
            for card in *_each_card(spare.twice & suit), *_each_card(spare.once & suit):
                without = _changed(piles, seat, remove(piles[seat], one_card(card)))
                if self._verdict(turn, without) == TOO_STRONG:
                    piles = without
        for seat, most in enumerate(bounds.most[:SEATS]):
            for card in _each_card(remove(piles[seat], bounds.least[seat]).once & suit):
                fewer = Planes(most.once & ~(card & ~piles[seat].twice), most.twice & ~card)
                yield bounds._replace(most=_changed(bounds.most, seat, fewer))

    def _stronger(self, turn: int, bounds: Bounds) -> Iterator[Bounds]:
        """Each way for a seat to have held something that beats the failed part of a throw."""
        failed, suit = Planes(*self.history.stood[turn].tolist()), suit_of_turn(self.history, turn)
        for seat, least in enumerate(bounds.least[:SEATS]):
            played = Planes(*self.history.later[turn, seat].tolist())
            possible = add(bounds.most[seat], played)
            ranks = _each_card((possible.twice if failed.twice else possible.once) & suit)
            for plane in map(sum, combinations(ranks, failed.once.bit_count())):
                held = remove(Planes(plane, plane if failed.twice else 0), played)
                more = _changed(bounds.least, seat, Planes(least.once | held.once, least.twice | held.twice))
                if self._verdict(turn, more) == FITS:
                    yield bounds._replace(least=more)


def _place(card: int, piles: list[Planes], room: list[int], bounds: Bounds, order: list[int]) -> bool:
    """Gives a card to a pile with room. A full pile may take it too, if it can pass one on in turn."""
    paths: list[tuple[int, list[tuple[int, int]]]] = [(card, [])]
    unreached = list(order)
    for offered, path in paths:  # grows as it goes, breadth first
        for pile in unreached[:]:
            if taken := offered & remove(bounds.most[pile], piles[pile]).once:
                longer = [*path, (taken & -taken, pile)]
                if room[pile]:
                    room[pile] -= 1
                    _pass_along(longer, piles)
                    return True
                unreached.remove(pile)
                paths.append((remove(piles[pile], bounds.least[pile]).once, longer))
    return False


def _pass_along(path: list[tuple[int, int]], piles: list[Planes]) -> None:
    giver = None
    for card, taker in path:
        if giver is not None:
            piles[giver] = remove(piles[giver], one_card(card))
        piles[taker] = add(piles[taker], one_card(card))
        giver = taker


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
        history, known = _knowledge_of(view)
        history.calls[DECLARER] = declarers_calls(view.auction.high if view.auction else None, boldness)
        showed_tractor = any(len(stood) > 2 and stood != attempted for _, attempted, stood in view.history)
        seeds = range(STARTS_FOR_A_TRACTOR if showed_tractor else 1)
        found = [_first_deal(history, known, seed) for seed in seeds]
        if found[0] is None:
            raise _impossible(view)
        starts = np.array([start for start in found if start is not None], np.int64)
        odds = np.empty(PLACES, np.int64)
        _find_odds(history, known, room_for_terms(), guessing_address(others.weights), odds)
        return cls(_seat_of(view), history, known, odds, heard_calls(view, others, boldness), starts, others)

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


def check_possible(view: View) -> None:
    """Refuses plays that no deal of the unseen cards fits."""
    if _first_deal(*_knowledge_of(view), 0) is None:
        raise _impossible(view)


def possible_cards(view: View) -> Ints:
    """The planes of all that each pile may hold, as far as the plays prove."""
    most: Ints = _knowledge_of(view)[1]["most"][0]
    return most


def _seat_of(view: View) -> int:
    return (view.seat - checked_seat(view.declarer)) % SEATS


def _knowledge_of(view: View) -> tuple[History, NDArray[np.void]]:
    history, known = empty_history(len(view.history)), np.zeros(1, KNOWLEDGE_LAYOUT)
    trump = SUITS.index(view.trump)
    plays = [(attempted.planes, stood.planes) for _, attempted, stood in view.history]
    history.attempted[:], history.stood[:] = in_trump_layout(plays, trump).reshape(-1, 2, 2).swapaxes(0, 1)
    seen = in_trump_layout([view.hand.planes, view.bury.planes], trump)
    _study(history, options_of(view.rules), _seat_of(view), seen, known)
    return history, known


def _first_deal(history: History, known: OneKnowledge, seed: int) -> Ints | None:
    least, most = (tuple(map(Planes._make, known[name][0].tolist())) for name in Bounds._fields)
    unplayed = Planes(*history.states[["unplayed_once", "unplayed_twice"]][-1].item())
    return Dealer(history, unplayed, known["sizes"][0].tolist(), Random(seed)).deal(Bounds(least, most))


def _impossible(view: View) -> InputError:
    """Names the first play after which no deal fits."""

    def fits_none(turn: int) -> bool:
        own = [stood for seat, _, stood in view.history[turn + 1 :] if seat == view.seat]
        earlier = replace(view, hand=sum(own, view.hand), history=view.history[: turn + 1])
        return _first_deal(*_knowledge_of(earlier), 0) is None

    turn = bisect_left(range(len(view.history) - 1), True, key=fits_none)
    seat, attempted, stood = view.history[turn]
    key = "guessing.no_follow"
    if turn % SEATS == 0:
        key = "guessing.no_throw" if attempted == stood else "guessing.no_failure"
    return InputError(key, trick=turn // SEATS + 1, seat=(seat - view.seat) % SEATS, cards=str(attempted))


@kernel
def _study(history: History, options: int, seat: int, seen: Ints2D, known: OneKnowledge) -> None:
    retrace(history, options)
    gather_knowledge(history, seat, load(seen, 0), load(seen, 1), known[0])


@kernel
def _find_odds(history: History, known: OneKnowledge, terms: Terms, weights: int, odds: Ints) -> None:
    fill_odds(known[0], terms, list_terms(history, known[0], terms), weights, odds)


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
