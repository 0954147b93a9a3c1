"""The learned player's trump, bury and estimate of a hand's worth. `weights` is the address of its rows.

A bury's value is the sum of the net's values for what each suit keeps, plus one more if it holds no points
(only then is a full slam possible). So each suit's ways to give up cards are valued apart, and a small
knapsack joins the best of them into eight cards.
"""

from typing import Annotated, NamedTuple

from baopen.cards import KITTY_SIZE, SUITS
from baopen.engine.bits import lowest_bit, popcount, select
from baopen.engine.chance import below, draw
from baopen.engine.jit import inlined, outlined
from baopen.engine.planes import (
    ACES,
    NO_CARDS,
    POINT_CARDS,
    SIDES,
    TRUMP_SUIT,
    Ints,
    Planes,
    add,
    count,
    count_in,
    natural,
    one_card,
    remove,
    suit_mask,
    with_trump,
    within,
)
from baopen.engine.records import on_stack
from baopen.players.counts import longest_suit
from baopen.players.learned.declare_facts import kept_facts, strength_facts
from baopen.players.learned.features import (
    FIRST_BURY_ROW,
    FIRST_WORTH_ROW,
    kept_rows,
    pointless_bury_rows,
    strength_rows,
)
from baopen.players.learned.network import ROW_BYTES, Sum, add_rows, no_rows, value_of
from baopen.players.picks import cheapest

POINTS_PER_VALUE = 32
ANY_TRUMP = -1
IMPOSSIBLE = -(1 << 40)
SIZES = KITTY_SIZE + 1
SIZE_BITS = 4
ANY_POINTS, NO_POINTS = range(2)


class Doubt(NamedTuple):
    """Noise for the values of each suit's choices, by which training tries other buries."""

    spread: int
    key: int


NO_DOUBT = Doubt(0, 0)


class Shortlist:
    """For ANY_POINTS and NO_POINTS, each suit and each number of cards: the best to bury."""

    values: Annotated[Ints, (2, len(SUITS), SIZES)]
    cards: Annotated[Ints, (2, len(SUITS), SIZES, 2)]
    totals: Annotated[Ints, (SIZES,)]


new_shortlist = on_stack(Shortlist)


@inlined
def _suit_value(strength: Sum, net: int, cards: Planes, buried: Planes, suit: int) -> int:
    return value_of(
        add_rows(strength, net, kept_rows((kept_facts(remove(cards, buried), buried, suit),))), net
    )


@inlined
def _keep_if_best(shortlist: Shortlist, kind: int, suit: int, buried: Planes, value: int) -> None:
    size = count(buried)
    better = value > shortlist.values[kind, suit, size]
    shortlist.values[kind, suit, size] = max(value, shortlist.values[kind, suit, size])
    shortlist.cards[kind, suit, size, 0] = select(better, buried.once, shortlist.cards[kind, suit, size, 0])
    shortlist.cards[kind, suit, size, 1] = select(better, buried.twice, shortlist.cards[kind, suit, size, 1])


@inlined
def _list_suit(shortlist: Shortlist, strength: Sum, net: int, cards: Planes, suit: int, doubt: Doubt) -> None:
    """Tries each set of the suit's point cards and pairs, with ever more of its lowest other cards."""
    held = within(cards, suit_mask(suit))
    special = held.once & POINT_CARDS | held.twice & ~ACES
    most = KITTY_SIZE
    if suit == TRUMP_SUIT:
        special = held.once & ~held.twice & POINT_CARDS
        most = max(KITTY_SIZE - count_in(cards, SIDES), 0)
    for size in range(SIZES):
        shortlist.values[ANY_POINTS, suit, size] = shortlist.values[NO_POINTS, suit, size] = IMPOSSIBLE
    chosen = special
    while True:
        buried, others = within(held, chosen), within(held, ~special)
        # A pair without points goes only once the small singles have gone, all but one.
        spare = 1 if chosen & ~POINT_CARDS else KITTY_SIZE * len(SUITS)
        while count(buried) <= KITTY_SIZE:
            if popcount(others.once & ~ACES) <= spare:
                value = _suit_value(strength, net, held, buried, suit)
                if doubt.spread:
                    value += below(draw(draw(doubt.key, buried.once), buried.twice + suit), doubt.spread)
                _keep_if_best(shortlist, ANY_POINTS, suit, buried, value)
                _keep_if_best(
                    shortlist, NO_POINTS, suit, buried, select(buried.once & POINT_CARDS, IMPOSSIBLE, value)
                )
            if others.once == 0 or count(buried) >= most:
                break
            card = one_card(cheapest(others) if suit == TRUMP_SUIT else lowest_bit(others.once))
            buried, others = add(buried, card), remove(others, card)
        if chosen == 0:
            return
        chosen = chosen - 1 & special


@inlined
def _join(shortlist: Shortlist, kind: int) -> tuple[int, Planes]:
    """The best eight cards. Each total carries, in its low bits, how many cards each suit gives."""
    shift = SIZE_BITS * len(SUITS)
    for size in range(SIZES):
        shortlist.totals[size] = (shortlist.values[kind, 0, size] << shift) + size
    for suit in range(1, len(SUITS)):
        for size in range(KITTY_SIZE, -1, -1):
            best = IMPOSSIBLE << shift + 3
            for given in range(size + 1):
                part = (shortlist.values[kind, suit, given] << shift) + (given << SIZE_BITS * suit)
                best = max(best, shortlist.totals[size - given] + part)
            shortlist.totals[size] = best
    total, buried = shortlist.totals[KITTY_SIZE], NO_CARDS
    for suit in range(len(SUITS)):
        given = total >> SIZE_BITS * suit & 15
        buried = add(
            buried, Planes(shortlist.cards[kind, suit, given, 0], shortlist.cards[kind, suit, given, 1])
        )
    return total >> shift, buried


@inlined
def _strength_and_bonus(net: int, cards: Planes, options: int) -> tuple[Sum, int]:
    facts = strength_facts(cards, options)
    strength = add_rows(no_rows(), net, strength_rows((facts,)))
    return strength, value_of(add_rows(strength, net, pointless_bury_rows((facts,))), net)


@outlined
def _best_bury(cards: Planes, options: int, weights: int, doubt: Doubt) -> tuple[int, Planes]:
    net = weights + ROW_BYTES * FIRST_BURY_ROW
    strength, bonus = _strength_and_bonus(net, cards, options)
    shortlist = new_shortlist()
    for suit in range(len(SUITS)):
        _list_suit(shortlist, strength, net, cards, suit, doubt)
    best_value, best = IMPOSSIBLE, NO_CARDS
    for kind in range(2):
        value, buried = _join(shortlist, kind)
        value += select(buried.once & POINT_CARDS, 0, bonus)
        if value > max(best_value, IMPOSSIBLE // 2):
            best_value, best = value, buried
    return best_value, best


@inlined
def learned_declaration(
    cards: Planes, trump: int, options: int, weights: int, doubt: Doubt
) -> tuple[int, Planes]:
    """The trump, unless one is given, and the bury. Cards are in the natural layout."""
    best_value, best_trump, best = IMPOSSIBLE, 0, NO_CARDS
    for suit in range(len(SUITS)):
        if trump in (suit, ANY_TRUMP):
            value, buried = _best_bury(with_trump(cards, suit), options, weights, doubt)
            if value > best_value:
                best_value, best_trump, best = value, suit, buried
    return best_trump, natural(best, best_trump)


@inlined
def bury_value(cards: Planes, buried: Planes, options: int, weights: int) -> int:
    net = weights + ROW_BYTES * FIRST_BURY_ROW
    strength, bonus = _strength_and_bonus(net, cards, options)
    value = select(buried.once & POINT_CARDS, 0, bonus)
    for suit in range(len(SUITS)):
        value += _suit_value(strength, net, cards, buried, suit)
    return value


@inlined
def worth_value(hand: Planes, options: int, weights: int) -> int:
    """The mean score at the usual bid of 25 cards in the natural layout."""
    net = weights + ROW_BYTES * FIRST_WORTH_ROW
    cards = with_trump(hand, longest_suit(hand))
    total = add_rows(no_rows(), net, strength_rows((strength_facts(cards, options),)))
    for suit in range(len(SUITS)):
        total = add_rows(total, net, kept_rows((kept_facts(cards, NO_CARDS, suit),)))
    return value_of(total, net)
