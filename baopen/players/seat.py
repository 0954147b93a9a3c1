"""How a fast player picks its cards. Kernels know a policy as RANDOM, BASIC, or the address of weights.

A player is handed the public state, its own hand and, as declarer, its bury: there is nothing else to see.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from baopen.cards import SEATS, SUITS, Cards, shared_cards
from baopen.compiler.bits import draw, select
from baopen.compiler.jit import inlined, kernel
from baopen.engine.dealing import uniforms
from baopen.engine.planes import (
    DECK,
    NO_CARDS,
    Ints,
    Planes,
    count,
    natural,
    suit_mask,
    with_trump,
    within,
)
from baopen.engine.state import PublicState, States, unseen_cards
from baopen.game.view import View
from baopen.players.basic import basic_play, random_play
from baopen.players.claims import claiming_lead
from baopen.players.learned.decide import (
    CandidateRoom,
    Offer,
    Seat,
    best_play,
    evaluate_alone,
    net_of,
    new_decision_batch,
    new_room,
    offer,
    sample_softmax,
)
from baopen.players.learned.weights import Weights
from baopen.players.manners import false_follow
from baopen.players.styles import STYLES, shipped_weights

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

    @property
    def number(self) -> int:
        """The policy's number in kernels. If that is an address, it is valid while this object lives."""
        return self.weights.address if self.weights else self.rule

    @property
    def row(self) -> tuple[int, int, int]:
        """All that kernels need to know of the policy."""
        return self.number, self.temperature, self.false_cards

    @property
    def is_random(self) -> bool:
        return bool(self.temperature or self.false_cards) or self.number == RANDOM

    def key(self, once: int, twice: int) -> int:
        """The key of the random numbers for a hand."""
        return key_of_numbers(self.seed, once, twice)

    def play(self, view: View) -> Cards:
        known, key = (
            (*view.hand.planes, *view.bury.planes),
            self.key(*view.hand.planes) if self.is_random else 0,
        )
        return shared_cards(*_play_from_view(view.states, known, SUITS.index(view.trump), key, *self.row))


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
def chooser_of(state: PublicState, hand: Planes, policy: int) -> int:
    return policy if policy <= BASIC else net_of(state, hand, policy)


@inlined
def claim_of(state: PublicState, seat: Seat) -> Planes:
    """The lead with which a learned player starts to win all the rest, or no cards."""
    if state.position or seat.chooser <= BASIC:
        return NO_CARDS
    return claiming_lead(state, seat.hand, unseen_cards(state, seat.hand, seat.buried))


@inlined
def choose_or_offer(state: PublicState, seat: Seat, room: CandidateRoom) -> Offer:
    """Chooses a play, or else lists a learned player's candidates in the `room`, for its net to choose."""
    hand, buried, chooser, key = seat
    if state.position:
        held = within(hand, select(state.cards_left == state.lead_size, DECK, suit_mask(state.lead_suit)))
        if count(held) == state.lead_size:
            return Offer(held, 0)
    if chooser == BASIC:
        return Offer(basic_play(state, hand, buried), 0)
    if chooser == RANDOM:
        return Offer(random_play(state, hand, draw(key, SEATS * state.cards_left + state.position)), 0)
    return offer(room, state, seat)


@inlined
def play_alone(state: PublicState, seat: Seat, temperature: int, false_cards: int) -> Planes:
    """One decision on its own, which is slower than among many."""
    room, decisions = new_room(), new_decision_batch()
    claim = claim_of(state, seat)
    offered = Offer(claim, 0) if claim.once else choose_or_offer(state, seat, room)
    play = offered.cards
    if offered.size:
        evaluate_alone(decisions, state, seat, offered, room.plays)
        if temperature:
            sample_softmax(decisions, 0, temperature, seat.key)
        play = best_play(decisions, 0)
    return false_follow(state, seat.hand, play, false_cards, seat.key)


@kernel
def _play_from_view(
    states: States,
    known: tuple[int, int, int, int],
    trump: int,
    key: int,
    policy: int,
    temperature: int,
    false_cards: int,
) -> tuple[int, int]:
    """`known` is the seat's hand, then its bury; they and the play are in the natural layout."""
    hand = with_trump(Planes(known[0], known[1]), trump)
    seat = Seat(hand, with_trump(Planes(known[2], known[3]), trump), chooser_of(states[0], hand, policy), key)
    play = natural(play_alone(states[0], seat, temperature, false_cards), trump)
    return play.once, play.twice
