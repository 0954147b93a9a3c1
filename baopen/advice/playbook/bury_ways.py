"""Turning a `BuryWay` into a whole bury: the player's own, with the fewest and best swaps that comply."""

import numpy as np

from baopen.advice.playbook.habits.habit import BuryWay
from baopen.advice.playbook.habits.sights import CardArray
from baopen.compiler.bits import lowest_bit, popcount
from baopen.compiler.jit import inlined, kernel, outlined
from baopen.engine.planes import (
    ACES,
    TRUMP_SUIT,
    TRUMPS,
    Ints,
    Ints2D,
    Planes,
    add,
    count_in,
    each_deal,
    load,
    natural,
    one_card,
    remove,
    store,
    suit_mask,
    with_trump,
)
from baopen.engine.state import options_of
from baopen.players.learned.declare import bury_value
from baopen.players.player import Player
from baopen.players.seat import BASIC
from baopen.rules import Rules


@kernel
def _lay_out(cards: Ints2D, trumps: Ints) -> None:
    for i in range(len(cards)):
        store(cards, i, with_trump(load(cards, i), trumps[i]))


def laid_out(cards: Ints, trumps: Ints) -> CardArray:
    """Each row in the layout of its own trump."""
    _lay_out(rows := each_deal(cards, len(cards), 2), trumps)
    return CardArray.of(rows)


def declared_by(
    way: BuryWay, rows: Ints, cards: Ints, declared: tuple[Ints, Ints], player: Player, rules: Rules
) -> tuple[Ints, Ints]:
    """The trumps and buries that follow `way` in some `rows`. Its masks are laid out for `declared`."""
    bury, keep, suit = (each_deal(part, len(cards))[rows] for part in (way.bury, way.keep, way.suit))
    cards, trumps, buries = cards[rows], declared[0][rows], declared[1][rows]
    other = suit != TRUMP_SUIT
    if other.any():
        named = suit[other] + (suit[other] >= trumps[other])
        trumps[other], buries[other] = player.declarer.choose_buries(cards[other], named, rules)
    _comply(cards, trumps, np.column_stack([bury, keep]), options_of(rules), player.fast.number, buries)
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
def _comply(cards: Ints2D, trumps: Ints, ways: Ints2D, options: int, policy: int, buries: Ints2D) -> None:
    for i in range(len(cards)):
        hand, buried = with_trump(load(cards, i), trumps[i]), with_trump(load(buries, i), trumps[i])
        bury, keep = load(ways, i)
        while buried.once & keep or remove(hand, buried).once & bury:
            kept = remove(hand, buried).once
            takes = lowest_bit(buried.once & keep) or buried.once & ~bury
            puts = lowest_bit(kept & bury) or kept & ~keep
            buried = _best_swap(hand, buried, (takes, puts), options, policy)
        store(buries, i, natural(buried, trumps[i]))
