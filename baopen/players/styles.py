"""The shipped styles: four strong players that were trained apart, so that advice need not suit just one.

They differ in the signs that they ignore, and in their tastes. They share their tables and kernels.
"""

import threading
from functools import cache
from pathlib import Path
from typing import NamedTuple

from baopen.players.learned.weights import Weights
from baopen.players.learned.weights_file import load_weights
from baopen.players.picks import SMALL


class Tastes(NamedTuple):
    """Points that training adds to a choice. They are small, so they decide only the close ones."""

    trump_lead: int = 0
    throw: int = 0  # any lead of several ranks
    ten_buried_points: int = 0


class Style(NamedTuple):
    ignores: frozenset[str] = frozenset()  # features that its nets cannot tell apart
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
# What earlier releases shipped, by fingerprint. Their checkpoints know these players by no other name.
FORMER_PLAYERS = {
    "3cc4142ece1b7dc6": "default",
    "e5f435babb29158d": "default",
    "c198a9128e5260b1": "default",
    "3d088ccb1d6b5216": "level1",
    "cd22a031a3c1f4fa": "level2",
    "416c6a142a985588": "level3",
    "96e4b74b0e33e466": "level4",
}
_loading = threading.Lock()


class ShippedWeights(Weights):
    """They travel to a cluster by name. A user's weights travel whole, as its workers cannot see the file."""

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
    """Where kernels find a player's nets that guess hidden cards. If it lacks any, it borrows `default`'s."""
    own = weights.guessing if weights else None
    nets = own if own and own.is_whole else shipped_weights().guessing
    assert nets
    return nets.address


def was_shipped_as(fingerprint: object, name: str) -> bool:
    """Whether an earlier release had these weights where today's has the player of this name."""
    return FORMER_PLAYERS.get(str(fingerprint)) == ("default" if name == VARIED else name)
