"""How a fast player picks its cards. Kernels know a policy as RANDOM, BASIC, or the address of weights.

A player is handed the public table, its own hand and, as declarer, its bury: there is nothing else to see.
"""

from dataclasses import dataclass

import numpy as np

from baopen.cards import SEATS, SUITS, Cards
from baopen.compiler.bits import draw, select
from baopen.compiler.jit import inlined, large_kernel
from baopen.engine.planes import (
    DECK,
    NO_CARDS,
    Ints2D,
    Planes,
    count,
    load,
    natural,
    suit_mask,
    with_trump,
    within,
)
from baopen.engine.table import Table, Tables, unseen_cards
from baopen.game.view import View
from baopen.messages import message
from baopen.players.basic import basic_play
from baopen.players.claims import claiming_lead
from baopen.players.keys import key_of_numbers
from baopen.players.learned.batch import DecisionBatch, new_decision_batch
from baopen.players.learned.decide import (
    CandidateRoom,
    Offer,
    Seat,
    best_play,
    evaluate_alone,
    net_of,
    new_room,
    offer,
    sample_softmax,
)
from baopen.players.learned.weights import Weights
from baopen.players.random_play import random_play

RANDOM, BASIC = range(2)


@dataclass(frozen=True)
class Policy:
    """A way to play that kernels can run: by `weights`, or without them by the hand-written `rule`."""

    weights: Weights | None
    rule: int = BASIC
    seed: int = 0
    temperature: int = 0  # in percent: above 0, it draws its plays from the softmax of its values

    @property
    def number(self) -> int:
        """How kernels know it. An address is good for as long as this object lives."""
        return self.weights.address if self.weights else self.rule

    def key(self, once: int, twice: int) -> int:
        """The key of the random numbers for a hand."""
        return key_of_numbers(self.seed, once, twice)

    def play(self, view: View) -> Cards:
        known, key = np.array([view.hand.planes, view.bury.planes], np.int64), self.key(*view.hand.planes)
        return Cards(
            *_play_from_view(view.tables, known, SUITS.index(view.trump), self.number, key, self.temperature)
        )


@inlined
def chooser_of(table: Table, hand: Planes, policy: int) -> int:
    return policy if policy <= BASIC else net_of(table, hand, policy)


@inlined
def claim_of(table: Table, seat: Seat) -> Planes:
    """The lead with which a learned player starts to win all the rest, or no cards."""
    if table.position or seat.chooser <= BASIC:
        return NO_CARDS
    return claiming_lead(table, seat.hand, unseen_cards(table, seat.hand, seat.buried))


@inlined
def choose_or_offer(table: Table, seat: Seat, room: CandidateRoom) -> Offer:
    """A learned player may list candidates in the `room`, and leave the choice to its net."""
    hand, buried, chooser, key = seat
    if table.position:
        held = within(hand, select(table.cards_left == table.lead_size, DECK, suit_mask(table.lead_suit)))
        if count(held) == table.lead_size:
            return Offer(held, 0)
    if chooser == BASIC:
        return Offer(basic_play(table, hand, buried), 0)
    if chooser == RANDOM:
        return Offer(random_play(table, hand, draw(key, SEATS * table.cards_left + table.position)), 0)
    return offer(room, table, seat)


@inlined
def choose_play(table: Table, seat: Seat, decisions: DecisionBatch) -> Planes:
    """Chooses in one game alone. If a net chose the play, the decision is left in the first lane."""
    decisions.size, room = 0, new_room()
    claim = claim_of(table, seat)
    offered = Offer(claim, 0) if claim.once else choose_or_offer(table, seat, room)
    if not offered.size:
        return offered.cards
    evaluate_alone(decisions, table, seat, offered, room.plays)
    return best_play(decisions, 0)


@large_kernel(message("compiler.single_plays"))
def _play_from_view(
    tables: Tables, known: Ints2D, trump: int, policy: int, key: int, temperature: int
) -> tuple[int, int]:
    """`known` is the seat's hand, then its bury; they and the play are in the natural layout."""
    hand = with_trump(load(known, 0), trump)
    seat = Seat(hand, with_trump(load(known, 1), trump), chooser_of(tables[0], hand, policy), key)
    decisions = new_decision_batch()
    play = choose_play(tables[0], seat, decisions)
    if temperature and decisions.size:
        sample_softmax(decisions, 0, temperature, key)
        play = best_play(decisions, 0)
    play = natural(play, trump)
    return play.once, play.twice
