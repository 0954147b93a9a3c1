"""The learned player's trump, bury and estimate of a hand's worth. `weights` is the address of its rows.

A bury's value is the sum of the net's values for what each suit keeps, plus a bonus if it holds no points
(only then is a full slam possible). So each suit's ways to give up cards are valued separately, and a small
knapsack joins the best of them into eight cards. A smaller net first drops the trumps that are hopeless.
"""

from typing import Annotated, NamedTuple

from baopen.cards import KITTY_SIZE, SUITS
from baopen.compiler.bits import LANES, draw, lane_numbers, lowest_bit, narrow, popcount, select, unsigned
from baopen.compiler.jit import inlined, outlined
from baopen.compiler.rows import (
    ROW_BYTES,
    SUM_BYTES,
    Rows,
    add_rows,
    keep_rows,
    keep_sum,
    kept_sum,
    lane_adder,
    no_rows,
    value_of,
)
from baopen.compiler.structs import on_stack
from baopen.engine.dealing import below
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
from baopen.players.claims import lay_down_bury
from baopen.players.counts import longest_suit
from baopen.players.learned.decide import Offsets, lanes
from baopen.players.learned.declare_features import (
    FIRST_BURY_ROW,
    FIRST_TRUMP_ROW,
    FIRST_WORTH_ROW,
    KEPT_TABLES,
    LONGEST_ROW_LIST,
    kept_features,
    kept_rows,
    pointless_bury_rows,
    strength_features,
    strength_rows,
    trump_rows,
)
from baopen.players.learned.network import END, VALUE_UNIT, RowLists, extend_list, start_list, value_of_list
from baopen.players.picks import cheapest

POINTS_PER_VALUE = 32  # about the spread of a score, so that a net works near 1
POINTS_PER_UNIT = POINTS_PER_VALUE / VALUE_UNIT
BURY_TERMS = len(SUITS) + 1
# Drops a trump estimated 12 points behind. Set by hand; tests/players/test_declaring.py measures the cost.
HOPELESS_TRUMP = 12 * VALUE_UNIT // POINTS_PER_VALUE
ANY_TRUMP = -1
IMPOSSIBLE = -(1 << 40)
SIZES = KITTY_SIZE + 1
SIZE_BITS = 4
ANY_POINTS, NO_POINTS = range(2)


class Noise(NamedTuple):
    """Noise up to `spread` is added to the value of each suit's choices, so that other buries come up."""

    spread: int
    key: int


NO_NOISE = Noise(0, 0)


class Shortlist:
    """The best cards to bury from each suit, by their number, for ANY_POINTS and for NO_POINTS."""

    strength: Annotated[Ints, (SUM_BYTES // 8,)]  # the sum that all ways share; first, so that it is aligned
    waiting: Annotated[Ints, (2, LANES)]
    rows: Annotated[Offsets, (KEPT_TABLES, LANES)]
    size: int
    values: Annotated[Ints, (2, len(SUITS), SIZES)]
    cards: Annotated[Ints, (2, len(SUITS), SIZES, 2)]
    totals: Annotated[Ints, (SIZES,)]


class SuitRows:
    rows: Annotated[Offsets, (KEPT_TABLES, LANES)]


class BuryTerms:
    lists: Annotated[Ints, (BURY_TERMS, LONGEST_ROW_LIST)]


class TrumpEstimates:
    values: Annotated[Ints, (len(SUITS),)]


_new_shortlist = on_stack(Shortlist)
_new_suit_rows = on_stack(SuitRows)
_new_terms = on_stack(BuryTerms)
_new_trump_estimates = on_stack(TrumpEstimates)
_add_kept = lane_adder(KEPT_TABLES, is_quantized=False)


@inlined
def _keep_if_best(shortlist: Shortlist, kind: int, suit: int, buried: Planes, value: int) -> None:
    size = count(buried)
    better = value > shortlist.values[kind, suit, size]
    shortlist.values[kind, suit, size] = max(value, shortlist.values[kind, suit, size])
    shortlist.cards[kind, suit, size, 0] = select(better, buried.once, shortlist.cards[kind, suit, size, 0])
    shortlist.cards[kind, suit, size, 1] = select(better, buried.twice, shortlist.cards[kind, suit, size, 1])


@outlined
def _evaluate_waiting(shortlist: Shortlist, net: int, held: Planes, suit: int, noise: Noise) -> None:
    """Values the waiting ways to give up cards of a suit. Their features are computed one per lane."""
    ways = Planes(lanes(shortlist.waiting[0]), lanes(shortlist.waiting[1]))
    keep_rows(shortlist.rows.ctypes.data, kept_rows((kept_features(remove(held, ways), ways, suit),)))
    strength = kept_sum(shortlist.strength.ctypes.data)
    for lane in range(shortlist.size):
        buried = Planes(shortlist.waiting[0, lane], shortlist.waiting[1, lane])
        value = value_of(_add_kept(strength, net, shortlist.rows.ctypes.data, lane), net)
        if noise.spread:
            value += below(draw(draw(noise.key, buried.once), buried.twice + suit), noise.spread)
        _keep_if_best(shortlist, ANY_POINTS, suit, buried, value)
        _keep_if_best(
            shortlist, NO_POINTS, suit, buried, select(buried.once & POINT_CARDS, IMPOSSIBLE, value)
        )
    shortlist.size = 0


@inlined
def _list_suit(shortlist: Shortlist, net: int, cards: Planes, suit: int, noise: Noise) -> None:
    """Tries each set of the suit's point cards and pairs, with ever more of its lowest other cards."""
    held = within(cards, suit_mask(suit))
    special = (held.once & POINT_CARDS) | (held.twice & ~ACES)
    most = KITTY_SIZE
    if suit == TRUMP_SUIT:
        special = held.once & ~held.twice & POINT_CARDS
        most = max(KITTY_SIZE - count_in(cards, SIDES), 0)
    for size in range(SIZES):
        shortlist.values[ANY_POINTS, suit, size] = shortlist.values[NO_POINTS, suit, size] = IMPOSSIBLE
    chosen, shortlist.size = special, 0
    while True:
        buried, others = within(held, chosen), within(held, ~special)
        # A pair without points goes only once the small singles have gone, all but one.
        spare = 1 if chosen & ~POINT_CARDS else KITTY_SIZE * len(SUITS)
        while count(buried) <= KITTY_SIZE:
            shortlist.waiting[0, unsigned(shortlist.size)], shortlist.waiting[1, unsigned(shortlist.size)] = (
                buried
            )
            shortlist.size += popcount(others.once & ~ACES) <= spare
            if shortlist.size == LANES:
                _evaluate_waiting(shortlist, net, held, suit, noise)
            if others.once == 0 or count(buried) >= most:
                break
            card = one_card(cheapest(others) if suit == TRUMP_SUIT else lowest_bit(others.once))
            buried, others = add(buried, card), remove(others, card)
        if chosen == 0:
            break
        chosen = (chosen - 1) & special  # the next smaller subset
    if shortlist.size:
        _evaluate_waiting(shortlist, net, held, suit, noise)


@inlined
def _join(shortlist: Shortlist, kind: int) -> tuple[int, Planes]:
    """The best eight cards. Each total carries, in its low bits, how many cards each suit gives."""
    shift = SIZE_BITS * len(SUITS)
    for size in range(SIZES):
        shortlist.totals[size] = (shortlist.values[kind, 0, size] << shift) + size
    for suit in range(1, len(SUITS)):
        for size in range(KITTY_SIZE, KITTY_SIZE - 1 if suit == TRUMP_SUIT else -1, -1):
            best = IMPOSSIBLE << (shift + 3)
            for given in range(size + 1):
                part = (shortlist.values[kind, suit, given] << shift) + (given << (SIZE_BITS * suit))
                best = max(best, shortlist.totals[size - given] + part)
            shortlist.totals[size] = best
    total, buried = shortlist.totals[KITTY_SIZE], NO_CARDS
    for suit in range(len(SUITS)):
        given = (total >> (SIZE_BITS * suit)) & 15
        buried = add(
            buried, Planes(shortlist.cards[kind, suit, given, 0], shortlist.cards[kind, suit, given, 1])
        )
    return total >> shift, buried


@outlined
def best_bury(cards: Planes, options: int, weights: int, noise: Noise) -> tuple[int, Planes]:
    net = weights + ROW_BYTES * FIRST_BURY_ROW
    features = strength_features(cards, options)
    strength = add_rows(no_rows(), net, strength_rows((features,)))
    bonus = value_of(add_rows(strength, net, pointless_bury_rows((features,))), net)
    shortlist = _new_shortlist()
    keep_sum(shortlist.strength.ctypes.data, strength)
    for suit in range(len(SUITS)):
        _list_suit(shortlist, net, cards, suit, noise)
    best_value, best = IMPOSSIBLE, NO_CARDS
    for kind in range(2):
        value, buried = _join(shortlist, kind)
        value += select(buried.once & POINT_CARDS, 0, bonus)
        if value > max(best_value, IMPOSSIBLE // 2):
            best_value, best = value, buried
    return best_value, best


@inlined
def trump_estimate_rows(cards: Planes, options: int) -> Rows:
    return trump_rows((strength_features(cards, options),))


@inlined
def _trump_estimate(cards: Planes, options: int, weights: int) -> int:
    """A quick guess at the value of the best bury under a trump, up to a constant for these cards."""
    net = weights + ROW_BYTES * FIRST_TRUMP_ROW
    return value_of(add_rows(no_rows(), net, trump_estimate_rows(cards, options)), net)


@inlined
def learned_declaration(
    cards: Planes, trump: int, options: int, weights: int, noise: Noise
) -> tuple[int, Planes]:
    """The trump, unless one is given, and the bury. Cards are in the natural layout.

    A certain slam comes before the nets' opinion, and of equal trumps the longest is named.
    """
    estimates, longest = _new_trump_estimates(), longest_suit(cards)
    best_estimate = IMPOSSIBLE
    for step in range(len(SUITS)):
        suit = (longest + step) & 3
        estimates.values[suit] = IMPOSSIBLE
        if trump in (suit, ANY_TRUMP):
            buried = lay_down_bury(with_trump(cards, suit))
            if buried.once:
                return suit, natural(buried, suit)
            estimates.values[suit] = _trump_estimate(with_trump(cards, suit), options, weights)
            best_estimate = max(best_estimate, estimates.values[suit])
    best_value, best_trump, best = IMPOSSIBLE, 0, NO_CARDS
    for step in range(len(SUITS)):
        suit = (longest + step) & 3
        if estimates.values[suit] >= best_estimate - HOPELESS_TRUMP:
            value, buried = best_bury(with_trump(cards, suit), options, weights, noise)
            if value > best_value:
                best_value, best_trump, best = value, suit, buried
    return best_trump, natural(best, best_trump)


@inlined
def list_bury_terms(terms: RowLists, cards: Planes, buried: Planes, options: int) -> None:
    """Fills BURY_TERMS row lists, whose values add up to the bury's."""
    features = strength_features(cards, options)
    for suit in range(len(SUITS)):
        size = start_list(terms[suit], FIRST_BURY_ROW, strength_rows((features,)))
        extend_list(terms[suit], size, kept_rows((kept_features(remove(cards, buried), buried, suit),)))
    bonus = terms[len(SUITS)]
    start_list(bonus, FIRST_BURY_ROW, strength_rows((features,)) + pointless_bury_rows((features,)))
    if buried.once & POINT_CARDS:
        bonus[1] = END


@inlined
def value_of_terms(terms: RowLists, weights: int) -> int:
    value = 0
    for term in range(BURY_TERMS):
        value += value_of_list(terms[term], weights)
    return value


@inlined
def bury_value(cards: Planes, buried: Planes, options: int, weights: int) -> int:
    terms = _new_terms()
    list_bury_terms(terms.lists, cards, buried, options)
    return value_of_terms(terms.lists, weights)


@inlined
def _held_rows(cards: Planes, suit: int) -> Rows:
    return kept_rows((kept_features(cards, NO_CARDS, suit),))


@inlined
def worth_rows(hand: Planes, options: int) -> Rows:
    """The worth net's rows for 25 cards in the natural layout, with their longest suit as trump."""
    cards = with_trump(hand, longest_suit(hand))
    sides = _held_rows(cards, 0) + _held_rows(cards, 1) + _held_rows(cards, 2)
    return strength_rows((strength_features(cards, options),)) + sides + _held_rows(cards, TRUMP_SUIT)


@inlined
def worth_value(hand: Planes, options: int, weights: int) -> int:
    """The mean score at the usual bid. It sums the `worth_rows`, and finds the suits' rows one per lane."""
    net, cards = weights + ROW_BYTES * FIRST_WORTH_ROW, with_trump(hand, longest_suit(hand))
    by_suit = _new_suit_rows().rows.ctypes.data
    keep_rows(by_suit, _held_rows(cards, narrow(lane_numbers()) & 3))
    total = add_rows(no_rows(), net, strength_rows((strength_features(cards, options),)))
    for suit in range(len(SUITS)):
        total = _add_kept(total, net, by_suit, suit)
    return value_of(total, net)
