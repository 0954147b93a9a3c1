"""The things that a player can count in 25 cards, by which a table is divided."""

import re
import unicodedata
from collections.abc import Iterable

from baopen.errors import InputError
from baopen.quoting import quoted

# Each feature's values lie from 0 up to, but not including, its bound.
FEATURE_BOUNDS = {
    "trumps": 26,
    "jokers": 5,
    "big_jokers": 3,
    "twos": 9,
    "pairs": 13,
    "trump_pairs": 13,
    "tractors": 7,
    "aces": 9,
    "points": 201,
    "second_suit": 13,
    "count": 1000,
}
FEATURES = tuple(FEATURE_BOUNDS)
DEFAULT_FEATURES = ("trumps", "jokers")


def parse_features(by: str | Iterable[str]) -> tuple[str, ...]:
    """Feature names from a list, or from text such as "trumps, big-jokers"."""
    text = unicodedata.normalize("NFKC", by if isinstance(by, str) else ",".join(by))
    names: list[str] = []
    for word in re.findall(r"[^\s,;、]+", text):
        name = word.lower().replace("-", "_")
        if name not in FEATURES:
            raise InputError("table.unknown_feature", name=quoted(word), known=", ".join(FEATURES))
        if name in names:
            raise InputError("table.repeated_feature", name=name)
        names.append(name)
    if not names:
        raise InputError("table.no_feature", known=", ".join(FEATURES))
    return tuple(names)
