"""The best choice that keeps a habit and the best that breaks it, as the player's nets judge them.

A bury is the player's own, with the fewest and best swaps that comply. A play is the best of those listed.
"""

from typing import NamedTuple

import numpy as np

from baopen.advice.playbook.habits.habit import BuryWay, PlayFork
from baopen.advice.playbook.habits.sights import CardArray, Flags, TurnSight
from baopen.cards import SUITS
from baopen.compiler.bits import lowest_bit, popcount
from baopen.compiler.jit import inlined, kernel, outlined
from baopen.engine.planes import (
    ACES,
    TRUMP_SUIT,
    TRUMPS,
    Ints,
    Ints2D,
    Ints3D,
    Planes,
    add,
    count_in,
    each_deal,
    in_trump_layout,
    load,
    natural,
    one_card,
    remove,
    store,
    suit_mask,
    with_trump,
)
from baopen.engine.state import States, options_of
from baopen.players.learned.declare import bury_value
from baopen.players.player import Player
from baopen.players.search.plays import MOST_PLAYS, list_and_value
from baopen.players.seat import BASIC
from baopen.players.styles import shipped_weights
from baopen.rules import Rules

PLAYS_JUDGED = 96  # of those listed at a turn, which begin with the net's own candidates
UNTRAINED = 1 << 40  # A play that is not among those candidates is taken only if none of them will do.


def laid_out(cards: Ints, trumps: Ints) -> CardArray:
    """Each row in the layout of its own trump."""
    layouts = [in_trump_layout(cards, trump) for trump in range(len(SUITS))]
    return CardArray.of(np.choose(trumps[:, None], layouts))


def declared_by(
    way: BuryWay,
    obeys: bool,
    rows: Ints,
    cards: Ints,
    declared: tuple[Ints, Ints],
    player: Player,
    rules: Rules,
) -> tuple[Ints, Ints]:
    """The trumps and buries that obey `way` in some `rows`, or do not. It is laid out for `declared`."""
    bury, keep, suit = (each_deal(part, len(cards))[rows] for part in (way.bury, way.keep, way.suit))
    cards, trumps, buries = cards[rows], declared[0][rows], declared[1][rows]
    other = suit != TRUMP_SUIT
    if other.any():
        named = suit[other] + (suit[other] >= trumps[other])
        trumps[other], buries[other] = player.declarer.choose_buries(cards[other], named, rules)
    _comply(
        obeys, cards, trumps, np.column_stack([bury, keep]), options_of(rules), player.fast.number, buries
    )
    return trumps, buries


@inlined
def _value(hand: Planes, buried: Planes, options: int, policy: int) -> int:
    """A learned player's rating of the bury. A hand-written one keeps trumps, then aces, voids and pairs."""
    if policy > BASIC:
        return bury_value(hand, buried, options, policy)
    kept, voids = remove(hand, buried), 0
    for suit in range(TRUMP_SUIT):
        voids += (kept.once & suit_mask(suit)) == 0
    return popcount(kept.twice) + 2 * voids - 4 * count_in(buried, ACES) - 8 * count_in(buried, TRUMPS)


@outlined
def _best_swap(hand: Planes, buried: Planes, masks: tuple[int, int], options: int, policy: int) -> Planes:
    """Takes back a card of the first mask, and buries one of the second."""
    best, best_value, takes = buried, -(1 << 62), masks[0]
    while takes:
        puts = masks[1]
        while puts:
            swapped = add(remove(buried, one_card(lowest_bit(takes))), one_card(lowest_bit(puts)))
            value = _value(hand, swapped, options, policy)
            if value > best_value:
                best, best_value = swapped, value
            puts &= puts - 1
        takes &= takes - 1
    return best


@kernel
def _comply(
    obeys: bool, cards: Ints2D, trumps: Ints, ways: Ints2D, options: int, policy: int, buries: Ints2D
) -> None:
    for i in range(len(cards)):
        hand, buried = with_trump(load(cards, i), trumps[i]), with_trump(load(buries, i), trumps[i])
        bury, keep = load(ways, i)
        is_obeyed = not (buried.once & keep or remove(hand, buried).once & bury)
        if is_obeyed and not obeys:
            kept = remove(hand, buried).once
            masks = (buried.once & bury, kept & ~bury) if bury else (buried.once, kept & keep)
            buried = _best_swap(hand, buried, masks, options, policy)
        while obeys and (buried.once & keep or remove(hand, buried).once & bury):
            kept = remove(hand, buried).once
            takes = lowest_bit(buried.once & keep) or buried.once & ~bury
            puts = lowest_bit(kept & bury) or kept & ~keep
            buried = _best_swap(hand, buried, (takes, puts), options, policy)
        store(buries, i, natural(buried, trumps[i]))


class BestPlays(NamedTuple):
    """By turn: the planes of the best play on each side, and which the net prefers."""

    keeping: Ints
    breaking: Ints
    prefers_keeping: Flags
    has_both: Flags


def best_plays(fork: PlayFork, sight: TurnSight, player: Player) -> BestPlays:
    """A hand-written player is judged by the shipped nets."""
    turns, weights = np.arange(len(sight.states)), player.weights or shipped_weights()
    seen = np.stack([sight.hand.planes, sight.bury.planes, fork.do.cards.planes], axis=1)
    plays = np.zeros((len(turns), PLAYS_JUDGED, 2), np.int64)
    values = np.zeros((len(turns), PLAYS_JUDGED), np.int64)
    room = np.empty((MOST_PLAYS, 2), np.int64), np.zeros(MOST_PLAYS, np.int64)
    _judge_plays(sight.states, seen, weights.address, *room, plays, values)
    listed = CardArray.of(plays.swapaxes(0, 1))
    keeping, breaking = (np.where(side & listed.some, values.T, -np.inf) for side in fork.sides_of(listed))
    return BestPlays(
        keeping=plays[turns, keeping.argmax(axis=0)],
        breaking=plays[turns, breaking.argmax(axis=0)],
        prefers_keeping=keeping.max(axis=0) >= breaking.max(axis=0),
        has_both=np.isfinite(keeping.max(axis=0) + breaking.max(axis=0)),
    )


@kernel
def _judge_plays(
    states: States, seen: Ints3D, weights: int, listed: Ints2D, valued: Ints, plays: Ints3D, values: Ints2D
) -> None:
    for turn in range(len(states)):
        size, shortlisted, _, _ = list_and_value(states[turn], seen[turn], weights, listed, valued)
        for place in range(min(size, PLAYS_JUDGED)):
            store(plays[turn], place, load(listed, place))
            values[turn, place] = valued[place] - UNTRAINED * (place >= shortlisted)
