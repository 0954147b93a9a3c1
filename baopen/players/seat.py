"""How a fast player picks its cards. Kernels know a policy as RANDOM, BASIC, or the address of weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from baopen.cards import SEATS, SUITS, Cards, shared_cards
from baopen.compiler.bits import draw, in_any_lane, select
from baopen.compiler.jit import inlined, kernel, outlined
from baopen.engine.dealing import uniforms
from baopen.engine.planes import Ints, Planes, natural, with_trump
from baopen.engine.state import PublicState, States, state_at
from baopen.game.view import View
from baopen.players.basic import basic_play, random_play
from baopen.players.learned.decide import evaluate_alone, net_of, new_decision_batch, offer, sample_softmax
from baopen.players.learned.weights import Weights
from baopen.players.manners import false_follow
from baopen.players.styles import STYLES, shipped_weights
from baopen.players.turn import (
    CLAIM,
    FORCED,
    LEAD,
    TurnToPlay,
    cards_in,
    chosen_play,
    claim_of,
    kind_of_follow,
    new_turn,
    only_follow,
    set_play,
    start_turn,
)

RANDOM, BASIC = range(2)
NUMBER, TEMPERATURE, FALSE_CARDS = range(3)  # the columns of `Policy.row`

# The constants of CPython's hash of a tuple
WORD = (1 << 64) - 1
MODULUS = (1 << 61) - 1
PRIME_1, PRIME_2, PRIME_5 = 11400714785074694791, 14029467366897019727, 2870177450012600261  # of xxHash
LENGTH_MARK = PRIME_5 ^ 3527539


def key_of_numbers(*numbers: int) -> int:
    """`hash(numbers)` as a 64-bit CPython computes it. A browser's Python has 32 bits, but must agree."""
    state = PRIME_5
    for number in map(int, numbers):
        hashed = number % MODULUS if number >= 0 else -(-number % MODULUS)
        state = (state + (-2 if hashed == -1 else hashed) * PRIME_2) & WORD
        state = (state << 31 | state >> 33) * PRIME_1 & WORD
    state = (state + (len(numbers) ^ LENGTH_MARK)) & WORD
    return state - (state >> 63 << 64)


@dataclass(frozen=True)
class Policy:
    """A way to play that kernels can run: by `weights`, or without them by the hand-written `rule`."""

    weights: Weights | None
    rule: int = BASIC
    seed: int = 0
    temperature: int = 0  # in percent: above 0, plays are sampled from the softmax of their values
    false_cards: int = 0  # a mask of cards, among which it picks at random instead of the lowest

    def __reduce__(self) -> tuple[Any, ...]:
        return Policy, (self.weights, self.rule, self.seed, self.temperature, self.false_cards)

    @property
    def number(self) -> int:
        """The policy's number in kernels. If that is an address, it is valid while this object lives."""
        return self.weights.address if self.weights else self.rule

    @cached_property
    def row(self) -> tuple[int, int, int]:
        """All that kernels need to know of the policy."""
        return self.number, self.temperature, self.false_cards

    @cached_property
    def is_random(self) -> bool:
        return bool(self.temperature or self.false_cards) or self.number == RANDOM

    def key(self, once: int, twice: int) -> int:
        """The key of the random numbers for a hand."""
        return key_of_numbers(self.seed, once, twice)

    def play(self, view: View) -> Cards:
        return self.play_knowing(view.states, view.trump, view.hand, view.bury)

    def play_knowing(self, states: States, trump: str | None, hand: Cards, bury: Cards) -> Cards:
        """`play`, given just the parts of a view that it goes by."""
        known, key = (hand.once, hand.twice, bury.once, bury.twice), self.is_random and self.key(*hand.planes)
        return shared_cards(*_play_from_view(states, known, SUITS.index(trump), key, self.row))


@lru_cache(maxsize=64)
def styles_like(policy: Policy) -> tuple[Policy, ...]:
    """The shipped styles, with the seed and the temperature of this policy."""
    return tuple(
        replace(policy, weights=shipped_weights(name), false_cards=style.false_cards)
        for name, style in STYLES.items()
    )


def policy_for(policies: Sequence[Policy], once: int, twice: int) -> Policy:
    """The policy that a player uses in the deal in which it holds these cards."""
    return policies[(policies[0].key(once, twice) >> 32) % len(policies)]


LineUp = Sequence[Sequence[Policy]]  # for each seat, the policies that may fill it


def draw_policies(line_up: LineUp, keys: Ints) -> Ints:
    """Fills each seat of each deal with one of its policies, and gives their rows as [deal, seat, column]."""
    sizes = np.array([len(policies) for policies in line_up])
    rows = np.array([policy.row for policies in line_up for policy in policies], np.int64)
    choices = (sizes * uniforms(keys, "policies", SEATS)).astype(np.intp)
    drawn: Ints = rows.take(sizes.cumsum() - sizes + choices, axis=0)
    return drawn


@inlined
def kind_of_turn(state: PublicState, hand: Planes, buried: Planes, is_learned: int) -> int:
    """Only a learned player claims."""
    kind = select(state.position, kind_of_follow(state, hand), LEAD)
    if in_any_lane(state.position == 0):
        claims = (state.position == 0) & is_learned & (claim_of(state, hand, buried).once != 0)
        kind = select(claims, CLAIM, kind)
    return kind


@inlined
def needs_net(policy: int, kind: int) -> bool:
    return policy > BASIC and kind >= LEAD


@outlined
def play_without_net(turn: TurnToPlay, policy: int, kind: int, key: int) -> None:
    """`key` gives the random player its numbers."""
    state, hand, buried = state_at(turn.state), cards_in(turn.hand), cards_in(turn.buried)
    if kind == FORCED:
        set_play(turn, only_follow(state, hand))
    elif kind == CLAIM:
        set_play(turn, claim_of(state, hand, buried))
    elif policy == BASIC:
        set_play(turn, basic_play(state, hand, buried))
    else:
        set_play(turn, random_play(state, hand, draw(key, SEATS * state.cards_left + state.position)))


@inlined
def play_alone(
    state: PublicState, hand: Planes, buried: Planes, row: tuple[int, int, int], key: int
) -> Planes:
    """One decision on its own, which is slower than among many. `row` is a `Policy.row`."""
    turn, decisions, (policy, temperature, false_cards) = new_turn(), new_decision_batch(), row
    start_turn(turn, state, hand, buried)
    kind = kind_of_turn(state, hand, buried, policy > BASIC)
    if needs_net(policy, kind):
        net = net_of(policy, state.turn, kind)
        offer(net, turn, 1, kind)
        evaluate_alone(decisions, net, turn)
        if temperature:
            sample_softmax(decisions, 0, temperature, key)
    else:
        play_without_net(turn, policy, kind, key)
    return false_follow(state, hand, chosen_play(turn), false_cards, key)


@kernel
def _play_from_view(
    states: States, known: tuple[int, int, int, int], trump: int, key: int, row: tuple[int, int, int]
) -> tuple[int, int]:
    """`known` is the seat's hand, then its bury; they and the play are in the natural layout."""
    hand, buried = (
        with_trump(Planes(known[0], known[1]), trump),
        with_trump(Planes(known[2], known[3]), trump),
    )
    play = natural(play_alone(states[0], hand, buried, row, key), trump)
    return play.once, play.twice
