"""A simulated player: its bids, its trump and bury, and its play."""

import hashlib
import os
from functools import cached_property, lru_cache
from types import NoneType
from typing import Any

import numpy as np

from baopen.cards import HAND_SIZE, KITTY_SIZE, SUITS, Cards
from baopen.engine.dealing import uniforms
from baopen.errors import InputError, check_type
from baopen.game.auction import Auction
from baopen.game.bulk_auctions import next_call
from baopen.game.card_play import played_by
from baopen.game.game import Declaration, Game
from baopen.game.view import View
from baopen.messages import Message, message, suggestion
from baopen.notation import Call, parse_bid, parse_exactly, parse_suit
from baopen.players.bidding.bidder import Bidder, with_noise
from baopen.players.declaring import Declarer
from baopen.players.learned.weights import Weights
from baopen.players.learned.weights_file import load_weights
from baopen.players.seat import BASIC, RANDOM, Policy, policy_for, styles_like
from baopen.players.styles import LEVELS, STYLES, VARIED, shipped_weights, weights_of_level
from baopen.quoting import quoted
from baopen.rules import USUAL_BID, Rules, checked_rules

HAND_WRITTEN = {"basic": BASIC, "random": RANDOM}
NAMES = (VARIED, *STYLES, *HAND_WRITTEN, "search", *LEVELS)
# The methods that a subclass may override, by the stage at which each moves.
MOVE_METHODS = {"call": "call", "bury": "declare", "play": "play"}


def _weights_of(name: str | os.PathLike[str]) -> Weights | None:
    if name in LEVELS:
        return weights_of_level(str(name))
    if name in NAMES:
        return None if name in HAND_WRITTEN else shipped_weights(str(name) if name in STYLES else "default")
    if not os.path.exists(os.path.expanduser(name)):  # noqa: PTH110, PTH111 (pathlib raises on odd names)
        raise InputError(
            "players.unknown", name=quoted(os.fspath(name)), hint=suggestion(os.fspath(name), NAMES)
        )
    return load_weights(name)


@lru_cache(maxsize=16)
def _policy_of(name: str, weights: Weights | None, seed: int) -> Policy:
    temperature = LEVELS[name].temperature if name in LEVELS else 0
    false_cards = STYLES[name].false_cards if name in STYLES else 0
    return Policy(weights, HAND_WRITTEN.get(name, BASIC), seed, temperature, false_cards)


class Player:
    """A style such as `default`; `varied`, a level, `basic`, `random` or `search`; or a weights file's path.

    `varied` and the levels play one of the styles in each deal, but always bid as `default` would. With
    `search=True` the player tries each play on guessed deals; the name `search` is short for `default` with
    that option. `seed` varies `random`, the levels, the guesses, and the noise in any player's calls. The
    same view always gets the same move.

    A subclass may override `call`, `declare` and `play`.
    """

    # Defaults for a subclass whose `__init__` does not call this class's.
    name, seed, searches, _has_own_weights = "default", 0, False, False

    def __init__(
        self,
        name: str | os.PathLike[str] = "default",
        seed: int = 0,
        weights: Weights | None = None,
        *,
        search: bool = False,
    ) -> None:
        check_type("player", name, str, os.PathLike)
        check_type("weights", weights, Weights, NoneType)
        self.name, self.seed, self.searches = os.fspath(name), seed, search or name == "search"
        self.weights, self._has_own_weights = weights or _weights_of(name), weights is not None

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"

    @cached_property
    def weights(self) -> Weights | None:
        """The learned weights, or None for a hand-written player."""
        return _weights_of(self.name)

    @property
    def fast(self) -> Policy:
        """The policy by which it plays without a search. A player of several styles gives `default`'s."""
        return _policy_of(self.name, self.weights, self.seed)

    @property
    def policies(self) -> tuple[Policy, ...]:
        """The ways in which it may play inside playouts. Each deal draws one."""
        if self._has_own_weights or self.name not in (VARIED, *LEVELS):
            return (self.fast,)
        return styles_like(self.fast)

    @property
    def bidder(self) -> Bidder:
        return Bidder(self.weights, HAND_WRITTEN.get(self.name, BASIC))

    @property
    def declarer(self) -> Declarer:
        return Declarer(self.policies)

    @property
    def plain(self) -> "Player":
        """This player without its search, and without the moves of a subclass."""
        return Player(
            "default" if self.name == "search" else self.name,
            self.seed,
            self.weights if self._has_own_weights else None,
        )

    def overrides(self, *methods: str) -> bool:
        """Whether a subclass, or an attribute, replaces any of these methods."""
        return any(
            getattr(getattr(self, name), "__func__", None) is not vars(Player)[name] for name in methods
        )

    @property
    def own_stages(self) -> set[str]:
        """The stages at which a subclass makes its own moves."""
        return {stage for stage, method in MOVE_METHODS.items() if self.overrides(method)}

    @property
    def label(self) -> str:
        """The player's name in results."""
        return type(self).__name__ if self.own_stages else self.name

    def check_fast(self) -> None:
        """Refuses a player that cannot run inside playouts."""
        if self.own_stages or self.overrides("move", "take_turn"):
            raise InputError("players.subclass_too_slow", name=type(self).__name__)
        if self.searches:
            raise InputError("playing.search_too_slow")

    @property
    def fingerprint(self) -> str:
        if self.weights is None or len(self.policies) == 1:
            return self.weights.fingerprint if self.weights else self.name
        all_weights = self.weights, *(policy.weights for policy in self.policies)
        joined = " ".join(weights.fingerprint for weights in all_weights if weights)
        return hashlib.sha256(joined.encode()).hexdigest()[:16]

    @property
    def is_standard(self) -> bool:
        """Whether it is one of the two players that the published count and chart suit."""
        return self.name in (VARIED, "default") and not self._has_own_weights

    def rules_warning(self, rules: Rules) -> Message | None:
        rules = checked_rules(rules)
        if self.weights is None or self.weights.rules == rules:
            return None
        trained, asked = self.weights.rules.to_dict(), rules.to_dict()
        differences = ", ".join(
            f"{key}={str(value).lower()}" for key, value in trained.items() if value != asked[key]
        )
        return message("players.other_rules", name=quoted(self.name), rules=differences)

    def move(self, view: View) -> Call | Declaration | Cards:
        """The `call`, `declare` or `play` that the view's stage asks for."""
        if view.stage == "call":
            return self.call(view)
        return Declaration(*self.declare(view)) if view.stage == "bury" else self.play(view)

    def take_turn(self, game: Game) -> None:
        """Makes the game's next move, whatever its kind, from the view of the seat whose turn it is."""
        move: Any = self.move(game.view())
        if game.stage == "bury":
            game.declare(*move)
        else:
            (game.call if game.stage == "call" else game.play)(move)

    def call(self, view: View) -> Call:
        """The least raise, if the hand is strong enough for it after the calls so far, or else a pass."""
        check_type("view", view, View)
        view.check_turn("call")
        noise = uniforms(np.array([self.fast.key(*view.hand.planes)], np.int64), "noise", 1)[0]
        (strength,) = with_noise(self.bidder.strength(np.array([view.hand.planes], np.int64)), noise)
        return next_call(view.auction or Auction(), strength, self.bidder.strategy.thresholds)

    def declare(
        self,
        cards: str | Cards | View,
        bid: int = USUAL_BID,
        trump: str | None = None,
        rules: Rules | None = None,
    ) -> tuple[str, Cards]:
        """The trump, unless given, and the bury for 33 cards or a declarer's view of them.

        The choice aims at the best mean score, and is the same at any bid.
        """
        parse_bid(bid)
        if isinstance(cards, View):
            cards.check_turn("bury")
            rules, cards = cards.rules, cards.hand
        held = parse_exactly(cards, HAND_SIZE + KITTY_SIZE, message("play.hand_and_kitty"))
        suit = None if trump is None else SUITS.index(parse_suit(trump))
        trumps, buries = self.declarer.choose_buries(np.array([held.planes], np.int64), suit, rules)
        return SUITS[trumps[0]], Cards.from_planes(buries[0])

    def play(self, view: View) -> Cards:
        check_type("view", view, View)
        view.check_turn("play")
        policy, *others = self.policies
        if others:  # The cards that the seat began with pick its style, which so lasts throughout a deal.
            began_with = view.hand + view.bury + played_by(view.seat, view.history)
            policy = policy_for(self.policies, *began_with.planes)
        if not self.searches:
            return policy.play(view)
        from baopen.players.search.race import searched_play  # Few commands need it, and it is slow to load.

        return searched_play(view, policy)
