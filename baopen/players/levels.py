"""Weaker versions of the shipped styles, which now and then take a plausible second best.

They are named by number, since none has been measured against people. benchmarks/levels.py sets the figures.
"""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from baopen.players.learned.weights import WORTH_MARKS, Weights
from baopen.players.styles import shipped_weights


class Level(NamedTuple):
    """How much a level wavers, and the score a deal that this costs it against `default` in each role."""

    temperature: int
    as_declarer: float
    as_defenders: float

    @property
    def gap(self) -> float:
        return self.as_declarer + self.as_defenders


NO_HANDICAP = Level(0, 0.0, 0.0)
LEVELS = {
    "level1": Level(490, 31.7, 28.2),
    "level2": Level(392, 22.6, 22.5),
    "level3": Level(293, 13.9, 16.0),
    "level4": Level(188, 6.2, 8.8),
}


@cache
def weights_of_level(name: str) -> Weights:
    """The nets of `default`, with the margins of a bidder who knows that its hands are worth less to it."""
    shipped, loss = shipped_weights(), LEVELS[name].as_declarer
    margins = np.interp(np.array(WORTH_MARKS) - loss, WORTH_MARKS, shipped.margins) - loss
    return replace(shipped, margins=tuple(margins.round(1).tolist()))
