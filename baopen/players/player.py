"""A simulated player: its bids, its trump and bury, and its play."""

import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from baopen.cards import HAND_SIZE, KITTY_SIZE, SUITS, Cards
from baopen.engine.options import options_of
from baopen.engine.planes import Ints
from baopen.errors import InputError
from baopen.game.view import View
from baopen.messages import Message, message
from baopen.notation import parse_bid, parse_exactly, parse_suit
from baopen.players.batches import each_deal
from baopen.players.bidding import Floats, arbitrary_limits, counted_worth
from baopen.players.learned.declare import ANY_TRUMP, POINTS_PER_VALUE
from baopen.players.learned.network import VALUE_UNIT
from baopen.players.learned.weights import NO_MARGINS, WORTH_MARKS, Weights, load_weights, shipped_weights
from baopen.players.seat import BASIC, RANDOM, declare_all, play_from_view, value_buries, value_hands
from baopen.quoting import quoted, suggestion
from baopen.rules import USUAL_BID, Rules

HAND_WRITTEN = {"basic": BASIC, "random": RANDOM}
NAMES = ("default", *HAND_WRITTEN)
POINTS_PER_UNIT = POINTS_PER_VALUE / VALUE_UNIT


def _weights_of(name: str | os.PathLike[str]) -> Weights | None:
    if name in NAMES:
        return None if name in HAND_WRITTEN else shipped_weights()
    if not os.path.exists(os.path.expanduser(name)):  # noqa: PTH110, PTH111 (pathlib raises on odd names)
        raise InputError(
            "players.unknown", name=quoted(os.fspath(name)), hint=suggestion(os.fspath(name), NAMES)
        )
    return load_weights(name)


class Player:
    """`default`, `basic`, `random`, or the path of a weights file. `seed` varies the `random` player.

    A player keeps no state: the same view always gets the same play.
    """

    def __init__(
        self, name: str | os.PathLike[str] = "default", seed: int = 0, weights: Weights | None = None
    ) -> None:
        self.name = os.fspath(name)
        self.seed = seed
        # None for a hand-written player. Holding them here keeps their address good for kernels.
        self.weights = weights or _weights_of(name)

    def __repr__(self) -> str:
        return f"Player({self.name!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        """A user's weights travel with the player, as a cluster's workers cannot see the file."""
        return Player, (self.name, self.seed, None if self.weights is shipped_weights() else self.weights)

    @property
    def mind(self) -> int:
        """How kernels know this player."""
        return self.weights.address if self.weights else HAND_WRITTEN[self.name]

    @property
    def fingerprint(self) -> str:
        return self.weights.fingerprint if self.weights else self.name

    def rules_warning(self, rules: Rules) -> Message | None:
        if self.weights is None or self.weights.rules == rules:
            return None
        trained, asked = self.weights.rules.to_dict(), rules.to_dict()
        differences = ", ".join(
            f"{key}={str(value).lower()}" for key, value in trained.items() if value != asked[key]
        )
        return message("players.other_rules", name=quoted(self.name), rules=differences)

    def worth(self, hands: Ints) -> Floats:
        """For 25 cards declaring against random hands: the estimated mean score at 100, plus 100."""
        if self.weights is None:
            return counted_worth(hands)
        rows = each_deal(hands, *np.shape(hands)).reshape(-1, 2)
        values = np.empty(len(rows), np.int64)
        value_hands(rows, options_of(self.weights.rules), self.weights.address, values)
        return (USUAL_BID + POINTS_PER_UNIT * values).reshape(np.shape(hands)[:-1])

    def limit(self, hands: Ints) -> Floats:
        """The highest bid for each hand, before noise and rounding."""
        if self.mind == RANDOM:
            return arbitrary_limits(np.asarray(hands))
        worth = self.worth(hands)
        return worth + self.margin(worth)

    def margin(self, worth: Floats) -> Floats:
        """How far above its worth a hand bids."""
        return np.interp(worth, WORTH_MARKS, self.weights.margins if self.weights else NO_MARGINS)

    def declare(
        self, cards: str | Cards, bid: int = USUAL_BID, trump: str | None = None, rules: Rules | None = None
    ) -> tuple[str, Cards]:
        """The trump, unless given, and the bury for 33 cards. They aim at the mean score at any bid."""
        parse_bid(bid)
        held = parse_exactly(cards, HAND_SIZE + KITTY_SIZE, message("play.hand_and_kitty"))
        suit = None if trump is None else SUITS.index(parse_suit(trump))
        trumps, buries = self.choose_buries(np.array([held.planes]), suit, rules)
        return SUITS[trumps[0]], Cards.from_planes(buries[0])

    def choose_buries(self, cards: Ints, trump: ArrayLike | None, rules: Rules | None) -> tuple[Ints, Ints]:
        """`declare` for the planes of many hands."""
        count = len(cards)
        trumps, buries = each_deal(ANY_TRUMP if trump is None else trump, count), each_deal(0, count, 2)
        keys = each_deal(
            [self._key(*planes) for planes in cards.tolist()] if self.mind == RANDOM else 0, count
        )
        declare_all(
            each_deal(cards, count, 2), each_deal(self.mind, count), keys, options_of(rules), trumps, buries
        )
        return trumps, buries

    def rate_buries(self, cards: ArrayLike, trump: int, buries: Ints) -> Floats:
        """A quick guess in points, up to a constant for these 33 cards. Hand-written players borrow it."""
        weights, count = self.weights or shipped_weights(), len(buries)
        values = np.empty(count, np.int64)
        options = options_of(weights.rules)
        value_buries(
            each_deal(cards, 1, 2), int(trump), each_deal(buries, count, 2), options, weights.address, values
        )
        return POINTS_PER_UNIT * values.astype(np.float64)

    def play(self, view: View) -> Cards:
        if not view.hand:
            raise InputError("play.finished")
        known = np.array([view.hand.planes, view.bury.planes], np.int64)
        key = self._key(*view.hand.planes)
        return Cards(*play_from_view(view.tables, known, SUITS.index(view.trump), self.mind, key))

    def _key(self, once: int, twice: int) -> int:
        return hash((self.seed, once, twice))
