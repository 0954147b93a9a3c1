"""The shipped styles: four strong players trained separately, so that advice need not suit just one.

They differ in the signs that they ignore, and in their tastes. They share their tables and kernels.
"""

import threading
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from baopen.players.bidding.strategy import standard_strategy
from baopen.players.learned.weights import Weights
from baopen.players.learned.weights_file import load_weights
from baopen.players.picks import SMALL
from baopen.store.formats import FORMER_PLAYERS


class Tastes(NamedTuple):
    """Points that training adds to a choice. They are small, so they decide only close choices."""

    trump_lead: int = 0
    throw: int = 0  # any lead of several ranks
    ten_buried_points: int = 0


class Style(NamedTuple):
    ignores: frozenset[str] = frozenset()  # features that its nets do not use
    tastes: Tastes = Tastes()
    false_cards: int = 0  # see `Policy`


# The features that read a sign, by the kind of sign. See `baopen.engine.signs`.
CARDS_NOT_PLAYED = frozenset(
    {"opponent_room", "opponent_room_there", "declarer_side_room", "opponent_beaters", "partner_beaters"}
)
RANKS_SHOWN = frozenset({"declarer_lowest", "declarer_aces", "declarer_points", "declarer_pairs"})
SUITS_CHOSEN = frozenset({"declarer_signs", "declarer_suits_led", "defenders_led", "short_signs", "led_last"})

STYLES = {
    "default": Style(),
    "counter": Style(CARDS_NOT_PLAYED | {"declarer_lowest"}, Tastes(trump_lead=1), false_cards=SMALL),
    "daring": Style(SUITS_CHOSEN, Tastes(throw=1, ten_buried_points=1)),
    "careful": Style(RANKS_SHOWN, Tastes(trump_lead=-1, throw=-1, ten_buried_points=-1)),
}
VARIED = "varied"  # the player that has one of the styles in each deal
_loading = threading.Lock()


class ShippedWeights(Weights):
    """Weights that are pickled by name. A user's are pickled whole, as a cluster cannot see their file."""

    def __reduce__(self) -> tuple[object, ...]:
        name = next((name for name in STYLES if shipped_weights(name) is self), None)
        return (shipped_weights, (name,)) if name else super().__reduce__()


def shipped_file(style: str) -> Path:
    return Path(__file__).parent / "learned" / f"{style}.npz"


def shipped_weights(style: str = "default") -> Weights:
    with _loading:  # A run's threads all ask at once.
        return _loaded(style)


@cache
def _loaded(style: str) -> Weights:
    return ShippedWeights(**vars(load_weights(shipped_file(style), is_shipped=True)))


def guessing_address(weights: Weights | None) -> int:
    """The address of a player's nets that guess hidden cards. A player that lacks any uses `default`'s."""
    own = weights.guessing if weights else None
    nets = own if own and own.is_whole else shipped_weights().guessing
    assert nets
    return nets.address


def was_shipped_as(fingerprint: object, name: str) -> bool:
    """Whether an earlier release shipped the weights with this fingerprint as the player of this name."""
    return FORMER_PLAYERS.get(str(fingerprint)) == ("default" if name == VARIED else name)


# Levels: weaker versions of the shipped styles, which sometimes take a plausible second best. They are only
# numbered, since none has been measured against people. benchmarks/levels.py sets the figures.


class Level(NamedTuple):
    """A level's temperature, and the mean score that it loses against `default` in each role."""

    temperature: int
    as_declarer: float
    as_defenders: float

    @property
    def gap(self) -> float:
        return self.as_declarer + self.as_defenders


NO_HANDICAP = Level(0, 0.0, 0.0)
LEVELS = {
    "level1": Level(508, 30.4, 29.6),
    "level2": Level(394, 21.3, 23.6),
    "level3": Level(282, 13.2, 16.8),
    "level4": Level(159, 6.0, 9.0),
}


@cache
def weights_of_level(name: str) -> Weights:
    """The nets of `default`, for a bidder who knows that its hands are worth less to it."""
    return replace(shipped_weights(), strategy=standard_strategy().weakened(LEVELS[name].as_declarer))
