"""The rule options, the bids, and what each seat gains by a score."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from baopen.cards import SEATS
from baopen.errors import InputError
from baopen.messages import suggestion
from baopen.quoting import quoted

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Points = TypeVar("Points", int, "NDArray[np.int64]")

LOWEST_BID = 85
HIGHEST_BID = 250
BID_STEP = 5
BIDS = tuple(range(LOWEST_BID, HIGHEST_BID + 1, BID_STEP))
NO_BID = LOWEST_BID - BID_STEP  # the high bid before anyone has bid, and the ceiling of a hand that passes
USUAL_BID = 100

# The values of each option, the default first.
OPTIONS: dict[str, tuple[bool | str, ...]] = {
    "twos_in_tractors": (True, False),
    "drawn_joker_tractor": ("highest", "lowest"),
    "buried_trump_points_count": (True, False),
    "half_slam_needs_last_trick": (False, True),
    "special_scores_subtract_bid": (False, True),
}


@dataclass(frozen=True)
class Rules:
    """The rule options: the points on which groups of players differ."""

    twos_in_tractors: bool = True
    drawn_joker_tractor: Literal["highest", "lowest"] = "highest"
    buried_trump_points_count: bool = True
    half_slam_needs_last_trick: bool = False
    special_scores_subtract_bid: bool = False

    def __post_init__(self) -> None:
        for key, allowed in OPTIONS.items():
            value = getattr(self, key)
            if not any(isinstance(value, type(choice)) and value == choice for choice in allowed):
                *earlier, last = map(json.dumps, allowed)
                found = json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else value
                raise InputError(
                    "options.bad_value", rule=key, found=quoted(found), earlier=tuple(earlier), last=last
                )

    @classmethod
    def from_dict(cls, options: Mapping[str, Any]) -> "Rules":
        """Rules with these options, and the defaults for the rest."""
        if not isinstance(options, Mapping):
            raise InputError("options.not_mapping", found=quoted(options))
        for key in options:
            if key not in OPTIONS:
                hint = suggestion(quoted(key), OPTIONS)
                raise InputError("options.unknown", rule=quoted(key), hint=hint, known=", ".join(OPTIONS))
        return cls(**options) if options else STANDARD

    def to_dict(self) -> dict[str, bool | str]:
        return {key: getattr(self, key) for key in OPTIONS}

    def changes(self) -> dict[str, bool | str]:
        """Returns the options that differ from the defaults."""
        return {key: value for key, value in vars(self).items() if value != OPTIONS[key][0]}


STANDARD = Rules()


def house_rules() -> list[tuple[str, bool | str]]:
    """Lists each value that is not its option's default, with the option's name."""
    return [(key, value) for key, values in OPTIONS.items() for value in values[1:]]


def setting_of(key: str, value: bool | str) -> str:
    """Spells an option and its value as `--rule` takes them."""
    return f"{key}={str(value).lower()}"


def checked_rules(rules: object) -> Rules:
    """Returns the rules that a caller gave; None means the standard ones."""
    if rules is None:
        return STANDARD
    if not isinstance(rules, Rules):
        raise InputError("values.not_rules", found=quoted(rules))
    return rules


class Bidding(NamedTuple):
    """Where an auction stands. `turn` is None once it is over."""

    turn: int | None
    high: int | None = None
    high_bidder: int | None = None
    passed: frozenset[int] = frozenset()

    def after(self, seat: int, call: int | str) -> "Bidding":
        """Where it stands once `seat` has made a bid, which is a number, or has passed."""
        _, high, high_bidder, passed = self
        if isinstance(call, str):
            passed |= {seat}
        else:
            high, high_bidder = call, seat
        for step in range(1, SEATS):
            rival = (seat + step) % SEATS
            if rival not in passed and rival != high_bidder and high != HIGHEST_BID:
                return Bidding(rival, high, high_bidder, passed)
        return Bidding(None, high, high_bidder, passed)


class ScoreCase(IntEnum):
    """The rows of the score table; the first that applies counts."""

    SLAM = 0
    HALF_SLAM = 1
    NO_POINTS = 2
    ALL_TRUMP_POINTS = 3
    NO_TRUMP_POINTS = 4
    ORDINARY = 5


def score_at(base: Points, bid_factor: Points, bid: "int | Points") -> Points:
    """The declarer's score. `bid_factor` is 0 for the special scores that ignore the bid, and else 1."""
    return base - bid_factor * bid


def is_made(score: "int | NDArray[np.int64]") -> Any:
    return score >= 0


def account_of(score: Points, declares: "bool | NDArray[np.bool_]") -> Points:
    """What a seat gains. Each defender pays the score to the declarer, who gains three times the score."""
    shares: Any = SEATS * declares - 1
    gain: Points = score * shares
    return gain
