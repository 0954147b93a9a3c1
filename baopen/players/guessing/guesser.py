"""From what a seat knows to guesses at the whole deal."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from random import Random
from typing import Self

import numpy as np
from numpy.typing import NDArray

from baopen.cards import SEATS, SUITS
from baopen.compiler.jit import kernel, large_kernel
from baopen.engine.planes import Ints, Ints2D, Ints3D, Planes, in_trump_layout, load, store
from baopen.engine.table import DECLARER, options_of
from baopen.errors import InputError
from baopen.game.auction import checked_seat
from baopen.game.view import View
from baopen.messages import message
from baopen.players.guessing.calls import WITH_BLUFFS, WITHOUT_BLUFFS, HeardCalls, heard_calls
from baopen.players.guessing.certain import KNOWLEDGE_LAYOUT, OneKnowledge, gather_knowledge
from baopen.players.guessing.chain import Weighing, advance, new_chain, start_chain
from baopen.players.guessing.first_deal import Bounds, Dealer
from baopen.players.guessing.history import PILES, History, declarers_calls, empty_history, retrace
from baopen.players.guessing.odds import PLACES, Terms, fill_odds, list_terms, room_for_terms
from baopen.players.seat import Policy
from baopen.players.styles import guessing_address

# A chain's draws are a little alike, so intervals are taken across chains. See benchmarks/guesses.py.
DRAWS_A_CHAIN = 8
SWEEPS_TO_FIND_CALLS, SWEEPS_BEFORE, SWEEPS_BETWEEN = 12, 12, 4
# No step moves a whole tractor, so where a failed throw has shown one, chains start from several deals.
STARTS_FOR_A_TRACTOR = 16


@dataclass(frozen=True)
class Guesser:
    """One seat's position, ready to draw deals for."""

    seat: int
    history: History
    known: OneKnowledge
    odds: Ints
    calls: HeardCalls
    starts: Ints
    others: Policy  # held here, since `calls` has only the address of its weights

    @classmethod
    def of(cls, view: View, others: Policy, boldness: int = 0) -> Self:
        """Refuses an impossible history. If the `others` have no nets that guess, the shipped ones do."""
        history, known = _knowledge_of(view)
        history.calls[DECLARER] = declarers_calls(view.auction.high if view.auction else None, boldness)
        showed_tractor = any(len(stood) > 2 and stood != attempted for _, attempted, stood in view.history)
        found = [
            _first_deal(history, known, seed) for seed in range(STARTS_FOR_A_TRACTOR if showed_tractor else 1)
        ]
        if found[0] is None:
            raise _impossible(view)
        starts, odds = (
            np.array([start for start in found if start is not None], np.int64),
            np.empty(PLACES, np.int64),
        )
        _weigh(history, known, room_for_terms(), guessing_address(others.weights), odds)
        return cls(_seat_of(view), history, known, odds, heard_calls(view, others, boldness), starts, others)

    def draw(self, keys: Ints) -> Ints:
        """Planes [deal, pile, 2]: a deal for each key. They must make whole chains, of DRAWS_A_CHAIN."""
        if len(keys) % DRAWS_A_CHAIN:
            raise ValueError("a chain is cut short")
        deals = np.empty((len(keys), PILES, 2), np.int64)
        _draw_deals(self.history, self.known, self._weighing, self.starts, keys, deals)
        return deals

    @property
    def _weighing(self) -> Weighing:
        nets = guessing_address(self.others.weights) if self.seat != DECLARER else 0
        return Weighing(self.odds, self.calls, nets)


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
    unplayed = Planes(*history.tables[["unplayed_once", "unplayed_twice"]][-1].item())
    return Dealer(history, unplayed, known["sizes"][0].tolist(), Random(seed)).deal(Bounds(least, most))


def _impossible(view: View) -> InputError:
    """Names the first play after which no deal fits."""

    def fits_none(turn: int) -> bool:
        own = [stood for seat, _, stood in view.history[turn + 1 :] if seat == view.seat]
        earlier = replace(view, hand=sum(own, view.hand), history=view.history[: turn + 1])
        return _first_deal(*_knowledge_of(earlier), 0) is None

    turn = bisect_left(range(len(view.history) - 1), True, key=fits_none)
    seat, attempted, stood = view.history[turn]
    key = (
        "guessing.no_follow"
        if turn % SEATS
        else "guessing.no_throw"
        if attempted == stood
        else "guessing.no_failure"
    )
    return InputError(key, trick=turn // SEATS + 1, seat=(seat - view.seat) % SEATS, cards=str(attempted))


@large_kernel(message("guessing.compiling_knowledge"))
def _study(history: History, options: int, seat: int, seen: Ints2D, known: OneKnowledge) -> None:
    retrace(history, options)
    gather_knowledge(history, seat, load(seen, 0), load(seen, 1), known[0])


@large_kernel(message("guessing.compiling_odds"))
def _weigh(history: History, known: OneKnowledge, terms: Terms, weights: int, odds: Ints) -> None:
    fill_odds(known[0], terms, list_terms(history, known[0], terms), weights, odds)


@kernel
def _draw_deals(
    history: History,
    known: OneKnowledge,
    weighing: Weighing,
    starts: Ints3D,
    keys: Ints,
    deals: Ints3D,
) -> None:
    chain = new_chain()
    for first in range(0, len(keys), DRAWS_A_CHAIN):
        start_chain(chain, known[0], weighing.odds, starts[keys[first] % len(starts)], keys[first])
        advance(chain, history, known[0], weighing, WITHOUT_BLUFFS, SWEEPS_TO_FIND_CALLS)
        advance(chain, history, known[0], weighing, WITH_BLUFFS, SWEEPS_BEFORE)
        for deal in range(first, first + DRAWS_A_CHAIN):
            advance(chain, history, known[0], weighing, WITH_BLUFFS, SWEEPS_BETWEEN)
            for pile in range(PILES):
                store(deals[deal], pile, load(chain.piles, pile))
