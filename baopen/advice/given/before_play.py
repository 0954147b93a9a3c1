"""Shuffles around the user's cards in which the given facts are true."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from baopen.advice.given.demands import conflict, demands_of, name_of
from baopen.advice.given.ways import PILES, Ways
from baopen.cards import DECK, HAND_SIZE, KITTY_SIZE, Cards
from baopen.engine.dealing import deal_cards
from baopen.engine.planes import Ints, Planes
from baopen.errors import InputError
from baopen.game.auction import USER
from baopen.messages import message
from baopen.notation.facts import KITTY, TRUMPS, Fact, Length

# The kitty goes first, which keeps the tables of ways small. The user has no pile.
_HOLDERS = [KITTY, 1, 2, 3]
_PILE_OF = (-1, 1, 2, 3, 0)


@dataclass(frozen=True)
class FittingShuffles:
    known: Cards
    ways: Ways

    @classmethod
    def of(cls, known: Cards, facts: Sequence[Fact]) -> Self:
        """`known` is the hand, or that and the kitty. Facts that no deal fits are refused."""
        for fact in facts:
            if fact.holder == USER or (fact.holder == KITTY and len(known) > HAND_SIZE):
                raise InputError("given.in_sight", fact=name_of(fact))
            if isinstance(fact, Length) and fact.suit == TRUMPS:
                raise InputError("given.no_trump_yet", fact=name_of(fact))
        ways = _ways(known, facts)
        if not ways.count:
            raise conflict(facts, lambda some: _ways(known, some).count > 0, message("given.your_cards"))
        return cls(known, ways)

    def deal(self, keys: Ints) -> Ints:
        """Deals in the form that `deal_cards` gives."""
        deals = np.repeat(deal_cards(keys[:1], np.array(self.known.planes, np.int64)), len(keys), axis=0)
        unseen = np.flatnonzero(self.ways.sizes)
        deals[:, np.take(_HOLDERS, unseen)] = self.ways.draw(keys)[:, unseen]
        return deals


def _ways(known: Cards, facts: Sequence[Fact]) -> Ways:
    unseen = Planes(*(DECK - known).planes)
    sizes = np.array([HAND_SIZE + KITTY_SIZE - len(known), HAND_SIZE, HAND_SIZE, HAND_SIZE], np.int64)
    most = np.tile(unseen, (PILES, 1))
    return Ways.of(unseen, sizes, demands_of(facts, _PILE_OF, np.zeros_like(most), most))
