"""A way to bid: how strong a hand is, and what strength it takes to raise in each situation.

`baopen.simulation.equilibrium` solves for the numbers.
"""

import json
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated

import numpy as np

from baopen.engine.planes import Floats
from baopen.game.bulk_auctions import SITUATIONS
from baopen.players.counts import COUNTS
from baopen.rules import BIDS
from baopen.store.fields import Key, from_stored

STORED = Path(__file__).with_name("standard.json")  # from reports/publish.py
LARGEST_NUMBER = 10_000
BID_MARKS = (95, 100, 105, 110, 120, 135, 160, 200, 250)
LINES = ("one_bidder", "second_bidder", "third_bidder", "dropout")
FIRST_ROUND = tuple(situation for situation in SITUATIONS if not situation.after_dropout)
# The thresholds of a *steady* bidder, who keeps one ceiling whatever it hears, as many people do.
STEADY = np.interp(BIDS, (85, 86, 94, 106, 122, 142, 196, 324), (47, 50, 75, 100, 125, 150, 200, 300))


@dataclass(frozen=True)
class Strategy:
    """A hand's strength is its worth, plus `base`, plus the `leans` times its counts of those features.

    The leans allow for defence: jokers and 2s also beat a rival's bid, so they are less of a reason to bid.

    A threshold is a sum of `terms`. First come the four LINES, each given at the BID_MARKS: the strength that
    it takes against one bidder, and what a second bidder, a third and a dropout add to that. Then comes a
    correction for each situation of the FIRST_ROUND, which applies unless someone has jumped.
    """

    base: Annotated[float, Key("base")]
    leans: Annotated[dict[str, float], Key("leans")]
    terms: Annotated[list[float], Key("terms")]

    def __post_init__(self) -> None:
        numbers = [self.base, *self.leans.values(), *self.terms]
        is_complete = len(self.terms) == term_weights().shape[-1] and self.leans.keys() <= set(COUNTS)
        if not (is_complete and all(abs(number) < LARGEST_NUMBER for number in numbers)):
            raise ValueError("not a strategy")

    @cached_property
    def thresholds(self) -> Floats:
        """[situation, bid]. A higher bid never takes less."""
        return np.maximum.accumulate((term_weights() * self.terms).sum(axis=-1), axis=-1)

    def weakened(self, loss: float) -> "Strategy":
        """The strategy of a player whose hands are worth this much less to it."""
        return replace(self, base=self.base - loss)


@cache
def term_weights() -> Floats:
    """How much of each of a strategy's terms goes into each threshold, as [situation, bid, term]."""
    marks = np.column_stack([np.interp(BIDS, BID_MARKS, mark) for mark in np.eye(len(BID_MARKS))])
    by_situation = []
    for situation in SITUATIONS:
        lines = True, situation.bidding >= 2, situation.bidding >= 3, situation.after_dropout
        has_no_jump = np.arange(len(BIDS)) <= situation.bidding
        first_round = np.outer(has_no_jump, [situation == each for each in FIRST_ROUND])
        by_situation.append(np.hstack([*(applies * marks for applies in lines), first_round]))
    return np.array(by_situation)


@cache
def standard_strategy() -> Strategy:
    """The strategy that was solved for `varied`. Any player without one of its own bids by it."""
    strategy: Strategy = from_stored(Strategy, json.loads(STORED.read_bytes()))
    return strategy
