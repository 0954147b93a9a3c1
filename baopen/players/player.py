"""A simulated player: its bids, its trump and bury, and its play."""

import os
from types import NoneType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from baopen.cards import HAND_SIZE, KITTY_SIZE, SEATS, SUITS, Cards
from baopen.engine.dealing import uniforms
from baopen.engine.options import options_of
from baopen.engine.planes import Ints, each_deal
from baopen.engine.referee import first_misfit
from baopen.errors import InputError, check_type
from baopen.game.auction import Auction
from baopen.game.game import Game
from baopen.game.view import View
from baopen.messages import Message, message
from baopen.notation import Call, parse_bid, parse_exactly, parse_suit
from baopen.players.bidding import Floats, arbitrary_limits, counted_worth, draw_ceilings
from baopen.players.learned.declare import ANY_TRUMP, POINTS_PER_VALUE
from baopen.players.learned.network import VALUE_UNIT
from baopen.players.learned.weights import NO_MARGINS, WORTH_MARKS, Weights, load_weights, shipped_weights
from baopen.players.search.player import searched_play
from baopen.players.seat import BASIC, RANDOM, declare_all, play_from_view, value_buries, value_hands
from baopen.quoting import quoted, suggestion
from baopen.rules import USUAL_BID, Rules, checked_rules

HAND_WRITTEN = {"basic": BASIC, "random": RANDOM}
SEARCH = "search"
NAMES = ("default", *HAND_WRITTEN, SEARCH)
POINTS_PER_UNIT = POINTS_PER_VALUE / VALUE_UNIT


def _weights_of(name: str | os.PathLike[str]) -> Weights | None:
    if name in NAMES:
        return None if name in HAND_WRITTEN else shipped_weights()
    if not os.path.exists(os.path.expanduser(name)):  # noqa: PTH110, PTH111 (pathlib raises on odd names)
        raise InputError(
            "players.unknown", name=quoted(os.fspath(name)), hint=suggestion(os.fspath(name), NAMES)
        )
    return load_weights(name)


def _checked_planes(cards: ArrayLike, size: int) -> Ints:
    """An array [..., 2] as rows for a kernel, each of `size` cards."""
    given = np.asarray(cards)
    if given.dtype.kind in "iu" and given.shape[-1:] == (2,):
        rows = np.array(given, np.int64, order="C").reshape(-1, 2)
        if first_misfit(rows, size) == len(rows):
            return rows
    raise InputError("values.not_hands", size=size)


def _checked_trumps(trumps: ArrayLike, lowest: int = 0) -> Ints:
    given = np.asarray(trumps)
    if given.dtype.kind not in "iu" or ((given < lowest) | (given >= len(SUITS))).any():
        raise InputError("values.not_trump_index", found=quoted(trumps))
    return given


class Player:
    """`default`, `basic`, `random`, `search`, or the path of a weights file. `seed` varies the `random`
    player, the guesses of `search`, and the noise in any player's calls.

    `search` bids and buries as `default` does, but tries each play on guessed deals before it chooses.

    A player keeps no state: the same view always gets the same play.
    """

    def __init__(
        self, name: str | os.PathLike[str] = "default", seed: int = 0, weights: Weights | None = None
    ) -> None:
        check_type("player", name, str, os.PathLike)
        check_type("weights", weights, Weights, NoneType)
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
    def policy(self) -> int:
        """How kernels know this player."""
        return self.weights.address if self.weights else HAND_WRITTEN[self.name]

    mind = policy  # its name in the first release

    @property
    def searches(self) -> bool:
        return self.name == SEARCH

    def check_fast(self) -> None:
        """Refuses a player that cannot run inside playouts."""
        if self.searches:
            raise InputError("playing.search_too_slow")

    @property
    def fingerprint(self) -> str:
        return self.weights.fingerprint if self.weights else self.name

    def rules_warning(self, rules: Rules) -> Message | None:
        rules = checked_rules(rules)
        if self.weights is None or self.weights.rules == rules:
            return None
        trained, asked = self.weights.rules.to_dict(), rules.to_dict()
        differences = ", ".join(
            f"{key}={str(value).lower()}" for key, value in trained.items() if value != asked[key]
        )
        return message("players.other_rules", name=quoted(self.name), rules=differences)

    def worth(self, hands: Ints) -> Floats:
        """For 25 cards declaring against random hands: the estimated mean score at 100, plus 100."""
        rows = _checked_planes(hands, HAND_SIZE)
        if self.weights is None:
            return counted_worth(hands)
        values = np.empty(len(rows), np.int64)
        value_hands(rows, options_of(self.weights.rules), self.weights.address, values)
        return (USUAL_BID + POINTS_PER_UNIT * values).reshape(np.shape(hands)[:-1])

    def limit(self, hands: Ints) -> Floats:
        """The highest bid for each hand, before noise and rounding."""
        if self.policy == RANDOM:
            return arbitrary_limits(_checked_planes(hands, HAND_SIZE).reshape(np.shape(hands)))
        worth = self.worth(hands)
        return worth + self.margin(worth)

    def margin(self, worth: Floats) -> Floats:
        """How far above its worth a hand bids."""
        return np.interp(worth, WORTH_MARKS, self.weights.margins if self.weights else NO_MARGINS)

    def take_turn(self, game: Game) -> None:
        """Makes the game's next move, whatever its kind, from the view of the seat whose turn it is."""
        view = game.view()
        if view.stage == "call":
            game.call(self.call(view))
        elif view.stage == "bury":
            game.declare(*self.declare(view))
        else:
            game.play(self.play(view))

    def call(self, view: View) -> Call:
        """The least raise, if that is within the hand's ceiling, or else a pass."""
        check_type("view", view, View)
        view.check_turn("call")
        noise = uniforms(np.array([self._key(*view.hand.planes)]), "ceilings", 1)[0]
        (ceiling,) = draw_ceilings(self.limit(np.array([view.hand.planes])), noise).tolist()
        return next((view.auction or Auction()).calls_up_to([ceiling] * SEATS))

    def declare(
        self,
        cards: str | Cards | View,
        bid: int = USUAL_BID,
        trump: str | None = None,
        rules: Rules | None = None,
    ) -> tuple[str, Cards]:
        """The trump, unless given, and the bury for 33 cards or a declarer's view of them.

        They aim at the mean score at any bid.
        """
        parse_bid(bid)
        if isinstance(cards, View):
            cards.check_turn("bury")
            rules, cards = cards.rules, cards.hand
        held = parse_exactly(cards, HAND_SIZE + KITTY_SIZE, message("play.hand_and_kitty"))
        suit = None if trump is None else SUITS.index(parse_suit(trump))
        trumps, buries = self.choose_buries(np.array([held.planes]), suit, rules)
        return SUITS[trumps[0]], Cards.from_planes(buries[0])

    def choose_buries(self, cards: Ints, trump: ArrayLike | None, rules: Rules | None) -> tuple[Ints, Ints]:
        """`declare` for the planes of many hands."""
        cards = _checked_planes(cards, HAND_SIZE + KITTY_SIZE)
        count = len(cards)
        trumps = each_deal(ANY_TRUMP if trump is None else _checked_trumps(trump, ANY_TRUMP), count)
        buries = each_deal(0, count, 2)
        keys = each_deal(
            [self._key(*planes) for planes in cards.tolist()] if self.policy == RANDOM else 0, count
        )
        declare_all(cards, each_deal(self.policy, count), keys, options_of(rules), trumps, buries)
        return trumps, buries

    def rate_buries(self, cards: ArrayLike, trump: int, buries: Ints) -> Floats:
        """A quick guess in points, up to a constant for these 33 cards. Hand-written players borrow it."""
        weights = self.weights or shipped_weights()
        held, buries = _checked_planes(cards, HAND_SIZE + KITTY_SIZE), _checked_planes(buries, KITTY_SIZE)
        if len(held) != 1:
            raise InputError("values.not_hands", size=HAND_SIZE + KITTY_SIZE)
        if (stray := buries[(buries & ~held).any(axis=1)]).size:
            missing = Cards.from_planes(stray[0]) - Cards.from_planes(held[0])
            raise InputError("play.bury_not_held", missing=str(missing))
        values = np.empty(len(buries), np.int64)
        options = options_of(weights.rules)
        value_buries(held, int(_checked_trumps(trump)), buries, options, weights.address, values)
        return POINTS_PER_UNIT * values.astype(np.float64)

    def play(self, view: View) -> Cards:
        check_type("view", view, View)
        view.check_turn("play")
        if self.searches:
            return searched_play(view, Player("default", self.seed, self.weights))
        known = np.array([view.hand.planes, view.bury.planes], np.int64)
        key = self._key(*view.hand.planes)
        return Cards(*play_from_view(view.tables, known, SUITS.index(view.trump), self.policy, key))

    def _key(self, once: int, twice: int) -> int:
        return hash((self.seed, once, twice))
