"""Narrowing a seat's guesses to those in which the given facts are true of the cards held now.

The odds of a guess stay as they were, except that one which breaks a fact is ruled out. The chains then
start from deals that fit, and never leave them.
"""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from baopen.advice.given.demands import conflict, demands_of, name_of
from baopen.advice.given.ways import Demands, Ways
from baopen.cards import SEATS, SUITS
from baopen.engine.planes import Ints, Planes, remove
from baopen.errors import InputError
from baopen.messages import message
from baopen.notation.facts import Fact
from baopen.players.guessing.first_deal import Bounds, Dealer
from baopen.players.guessing.guesser import Guesser
from baopen.players.guessing.history import BURY, PILES
from baopen.players.guessing.odds import (
    BURY_LENGTHS,
    CARD_BITS,
    CERTAIN,
    FIRST_BURY_PLACE,
    FIRST_LENGTH_PLACE,
    LENGTHS,
)

# Fixed lengths can leave deals that no step joins, so the chains start from many.
STARTS = 16


def narrowed(guesser: Guesser, trump: str | None, facts: Sequence[Fact]) -> Guesser:
    """Holders count from the guesser's seat, and the kitty is the bury. Impossible facts are refused."""
    if not facts:
        return guesser
    known = guesser.known.copy()
    pile_of = [*((guesser.seat + step) % SEATS for step in range(SEATS)), BURY]
    for fact in facts:
        if not (known["hidden_piles"][0] >> pile_of[fact.holder]) & 1:
            raise InputError("given.in_sight", fact=name_of(fact))

    def dealer_for(some: Sequence[Fact]) -> _LengthDealer:
        return _LengthDealer(guesser, demands_of(some, pile_of, known["least"][0], known["most"][0], trump))

    dealer = dealer_for(facts)
    if (first := dealer.first_deal()) is None:
        raise conflict(
            facts, lambda some: dealer_for(some).first_deal() is not None, message("given.the_plays")
        )
    more = (dealer.first_deal() for _ in range(STARTS - 1))
    starts = np.array([first, *(start for start in more if start is not None)], np.int64)
    known["least"], known["most"] = dealer.demands.least, dealer.demands.most
    return replace(guesser, known=known, odds=_ruling_out(guesser.odds, dealer.demands), starts=starts)


class _LengthDealer(Dealer):
    """Keeps to lengths too, which bounds on single cards cannot express."""

    def __init__(self, guesser: Guesser, demands: Demands) -> None:
        unplayed = Planes(*guesser.history.tables[["unplayed_once", "unplayed_twice"]][-1].item())
        super().__init__(guesser.history, unplayed, guesser.known["sizes"][0].tolist(), Random(0))
        self.seat, self.demands = guesser.seat, demands
        self._ways: dict[Bounds, Ways] = {}

    def first_deal(self) -> Ints | None:
        return self.deal(Bounds(*(tuple(map(Planes._make, part.tolist())) for part in self.demands[:2])))

    def _within(self, bounds: Bounds) -> tuple[Planes, ...] | None:
        if super()._within(bounds) is None:  # far quicker than counting
            return None
        hand = bounds.least[self.seat]
        others = [pile for pile in reversed(range(PILES)) if pile != self.seat]
        if bounds not in self._ways:
            least, most = (np.array(part, np.int64)[others] for part in bounds)
            demands = Demands(least, most, self.demands.suits, self.demands.lengths[others])
            self._ways[bounds] = Ways.of(remove(self.unplayed, hand), np.take(self.sizes, others), demands)
        if not self._ways[bounds].count:
            return None
        (drawn,) = self._ways[bounds].draw(np.array([self.luck.getrandbits(63)], np.int64)).tolist()
        piles = dict(zip(others, map(Planes._make, drawn), strict=True))
        return tuple(piles.get(pile, hand) for pile in range(PILES))


def _ruling_out(odds: Ints, demands: Demands) -> Ints:
    odds = odds.copy()
    of_cards = odds[:FIRST_LENGTH_PLACE].reshape(PILES, CARD_BITS, 2)
    must, may = ((part[:, None] >> np.arange(CARD_BITS)[:, None]) & 1 for part in demands[:2])
    of_cards[must == 1], of_cards[may == 0] = CERTAIN, -CERTAIN

    lengths = np.arange(LENGTHS)
    barred = (lengths < demands.lengths[..., :1]) | (lengths > demands.lengths[..., 1:])
    odds[FIRST_LENGTH_PLACE:FIRST_BURY_PLACE].reshape(SEATS, len(SUITS), LENGTHS)[barred[:SEATS]] = -CERTAIN
    of_bury = odds[FIRST_BURY_PLACE:].reshape(len(SUITS), LENGTHS, BURY_LENGTHS).swapaxes(1, 2)
    of_bury[barred[BURY, :, :BURY_LENGTHS]] = -CERTAIN
    return odds
