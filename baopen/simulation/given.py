"""Dealing the unseen cards so that the facts which the user gives about them are true.

A *share* says how many of some cards each of four piles gets. Groups of cards are joined two at a time
into a tree. For every share, each group counts the ways to deal it that break no bound. A draw splits the
root's share between its two groups in proportion to their ways, and so on down the tree. No deal is rejected,
so a rare fact costs no more than a common one.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from math import factorial
from typing import Annotated, NamedTuple, Self

import numpy as np

from baopen.cards import DECK, HAND_SIZE, KITTY_SIZE, SEATS, SUITS, Cards
from baopen.compiler.bits import draw
from baopen.compiler.jit import kernel
from baopen.engine.dealing import below, uniform
from baopen.engine.planes import (
    SUIT_MASKS,
    TRUMP_SUIT,
    Floats,
    Ints,
    Ints2D,
    Ints3D,
    Planes,
    add,
    each_deal,
    in_trump_layout,
    load,
    one_card,
    remove,
    store,
)
from baopen.errors import InputError
from baopen.messages import Message, message
from baopen.notation.facts import ANY, KITTY, TRUMPS, Counts, Fact, Holds, Lacks, Length
from baopen.players.guessing.certain import BURY, PILES, Bounds, Dealer
from baopen.players.guessing.guesser import Guesser
from baopen.players.guessing.odds import (
    BURY_LENGTHS,
    CARD_BITS,
    CERTAIN,
    FIRST_BURY_PLACE,
    FIRST_LENGTH_PLACE,
    LENGTHS,
)
from baopen.quoting import quoted

DEALT_PILES = 4  # the piles that the unseen cards go into
# A group's number of ways, indexed by the shares of the first three piles; the fourth has the rest.
WayCounts = Annotated[Floats, DEALT_PILES - 1]
_FACTORIALS = np.array([float(factorial(number)) for number in range(len(DECK) + 1)])

# Until a trump is named each suit runs from A to 3, as the 2s and jokers are trumps whichever it will be.
_PLAIN_SUITS = tuple(DECK.in_suit(suit, None).once for suit in SUITS)

# The kitty goes first, which keeps the tables of ways small. The user has no pile.
HOLDERS = [KITTY, 1, 2, 3]
_PILE_OF = (-1, 1, 2, 3, 0)

# With fixed suit lengths a chain may be unable to reach some deals, so the chains start from many.
STARTS = 16


class _Demands(NamedTuple):
    """Each pile must hold all of its `least` and nothing outside its `most`, both [pile, plane].

    `lengths` is [pile, suit, 2]: the fewest and the most cards of each of `suits`, which are masks.
    """

    least: Ints
    most: Ints
    suits: Sequence[int]
    lengths: Ints


@dataclass(frozen=True)
class _CardGroup:
    """Either some `cards` that no bound tells apart, or two `parts`."""

    size: int
    ways: WayCounts
    cards: tuple[int, ...] = ()
    parts: tuple["_CardGroup", ...] = ()

    @classmethod
    def of(cls, cards: Sequence[int], sizes: Ints) -> "_CardGroup":
        shares = _shares(sizes, len(cards))
        orders = _FACTORIALS[len(cards)] / _FACTORIALS[np.maximum(0, shares)].prod(axis=-1)
        return cls(len(cards), orders, tuple(cards)).within(sizes, 0, sizes)

    def within(self, sizes: Ints, fewest: Ints | int, most: Ints) -> "_CardGroup":
        shares = _shares(sizes, self.size)
        fits = ((fewest <= shares) & (shares <= np.minimum(most, sizes))).all(axis=-1)
        return _CardGroup(self.size, self.ways * fits, self.cards, self.parts)

    def __add__(self, other: "_CardGroup") -> "_CardGroup":
        sparse, dense = sorted((self, other), key=lambda group: np.count_nonzero(group.ways))
        ways, (deep, high, wide) = np.zeros_like(self.ways), self.ways.shape
        for a, b, c in np.argwhere(sparse.ways).tolist():
            ways[a:, b:, c:] += sparse.ways[a, b, c] * dense.ways[: deep - a, : high - b, : wide - c]
        return _CardGroup(self.size + other.size, ways, parts=(sparse, dense))


class _TreeNode(NamedTuple):
    """A group as the kernels take it.

    A leaf has only `cards`. Any other node has its first part's possible shares (`options`) with their ways
    (`weights`), the second part's `other_ways`, and its own `ways`.
    """

    cards: Ints
    options: Ints2D
    weights: Floats
    other_ways: WayCounts
    ways: WayCounts


@dataclass(frozen=True)
class Ways:
    """The deals of some cards into four piles that meet some demands. A pile may be empty."""

    sizes: Ints
    count: float  # with the two copies of a card told apart, as a shuffle does
    _steps: tuple[_TreeNode, ...]

    @classmethod
    def of(cls, cards: Planes, sizes: Ints, demands: _Demands) -> Self:
        copies = _copies(np.array(cards, np.int64))
        fewest, most = _copies(demands.least), np.minimum(_copies(demands.most), copies)
        is_bound = np.asarray(((fewest > 0) | (most < np.minimum(copies, sizes[:, None]))).any(axis=0))

        def groups(mask: int) -> Iterator[_CardGroup]:
            bits = [bit for bit in range(len(copies)) if (mask >> bit) & 1]
            free = [1 << bit for bit in bits if not is_bound[bit] for _ in range(copies[bit])]
            yield _CardGroup.of(free, sizes)
            for bit in (bit for bit in bits if is_bound[bit]):
                card = _CardGroup.of([1 << bit] * copies[bit], sizes)
                yield card.within(sizes, fewest[:, bit], most[:, bit])

        measured, rest = [], DECK.once
        for mask, lengths in zip(demands.suits, demands.lengths.swapaxes(0, 1), strict=True):
            if (lengths != (0, HAND_SIZE)).any():
                measured.append(reduce(_CardGroup.__add__, groups(mask)).within(sizes, *lengths.T))
                rest &= ~mask
        whole = reduce(_CardGroup.__add__, [*groups(rest), *measured])
        return cls(sizes, float(whole.ways[tuple(sizes[:-1])]), tuple(_steps(whole)))

    def draw(self, keys: Ints) -> Ints:
        """One random deal for each key, as planes [deal, pile, 2]."""
        if not self.count:
            raise ValueError("no deal meets the demands")
        piles = np.zeros((len(keys), DEALT_PILES, 2), np.int64)
        keys, waiting = each_deal(keys, len(keys)), [each_deal(self.sizes, len(keys), DEALT_PILES)]
        for number, step in enumerate(self._steps):
            shares = waiting.pop()
            if len(step.options):
                first = np.empty_like(shares)
                _split(step, shares, keys, number, first)
                waiting += [shares - first, first]
            else:
                _hand_out(step.cards, shares, keys, number, piles)
        return piles


def _copies(planes: Ints) -> Ints:
    """Counts the copies of each card, turning [..., plane] into [..., card's bit]."""
    return np.asarray(((planes[..., None] >> np.arange(DECK.once.bit_length())) & 1).sum(axis=-2))


def _shares(sizes: Ints, cards: int) -> Ints:
    """The share that each cell of a group's `WayCounts` stands for."""
    first = np.moveaxis(np.indices(tuple(sizes[:-1] + 1)), 0, -1)
    return np.concatenate([first, cards - first.sum(axis=-1, keepdims=True)], axis=-1)


def _steps(group: _CardGroup) -> Iterator[_TreeNode]:
    """Visits the tree in pre-order."""
    if not group.parts:
        no_options, no_ways = np.empty((0, DEALT_PILES), np.int64), group.ways[:0]
        yield _TreeNode(np.array(group.cards, np.int64), no_options, np.empty(0), no_ways, no_ways)
        return
    first, second = group.parts
    shares = _shares(np.array([*first.ways.shape, 0]) - 1, first.size)[first.ways > 0]
    weights = first.ways[first.ways > 0]
    likeliest = np.argsort(-weights, kind="stable")  # so that a draw ends early
    yield _TreeNode(np.empty(0, np.int64), shares[likeliest], weights[likeliest], second.ways, group.ways)
    yield from _steps(first)
    yield from _steps(second)


@kernel
def _split(step: _TreeNode, shares: Ints2D, keys: Ints, number: int, first: Ints2D) -> None:
    """Draws the first part's share out of each of the group's `shares`."""
    options, weights, other_ways = step.options, step.weights, step.other_ways
    for deal in range(len(keys)):
        a, b, c = shares[deal, 0], shares[deal, 1], shares[deal, 2]
        left, chosen = uniform(draw(draw(keys[deal], -1 - number), 0)) * step.ways[a, b, c], 0
        for option in range(len(options)):
            x, y, z = a - options[option, 0], b - options[option, 1], c - options[option, 2]
            if min(x, y, z) >= 0 and other_ways[x, y, z] > 0:
                left, chosen = left - weights[option] * other_ways[x, y, z], option
                if left <= 0:
                    break
        for pile in range(DEALT_PILES):
            first[deal, pile] = options[chosen, pile]


@kernel
def _hand_out(cards: Ints, shares: Ints2D, keys: Ints, number: int, piles: Ints3D) -> None:
    """Shuffles the cards into the piles, and uses up the `shares`."""
    for deal in range(len(keys)):
        key = draw(keys[deal], -1 - number)
        for dealt in range(len(cards)):
            place, pile = below(draw(key, dealt), len(cards) - dealt), 0
            while place >= shares[deal, pile]:
                place -= shares[deal, pile]
                pile += 1
            shares[deal, pile] -= 1
            store(piles[deal], pile, add(load(piles[deal], pile), one_card(cards[dealt])))


def _demands_of(
    facts: Sequence[Fact], pile_of: Sequence[int], least: Ints, most: Ints, trump: str | None = None
) -> _Demands:
    """The piles' bounds so far, tightened by the facts. With a `trump`, cards are laid out for it."""
    least, most = least.copy(), most.copy()
    lengths = np.tile([0, HAND_SIZE], (len(least), len(SUITS), 1))
    for fact in facts:
        pile = pile_of[fact.holder]
        if isinstance(fact, Holds):
            least[pile] |= _planes(fact.cards, trump)
        elif isinstance(fact, Lacks):
            once, twice = _planes(fact.cards, trump)
            most[pile] &= ~np.array([once & ~twice, once], np.int64)
        elif isinstance(fact, Length):
            span = lengths[pile, _suit_number(fact.suit, trump)]
            span[:] = max(span[0], fact.fewest), min(span[1], fact.most)
    suits = SUIT_MASKS if trump else _PLAIN_SUITS
    for pile, suit in np.argwhere(lengths[..., 1] == 0):
        most[pile] &= ~suits[suit]
    return _Demands(least, most, suits, lengths)


def conflict_among(
    facts: Sequence[Fact], fits: Callable[[Sequence[Fact]], bool], beside: Message
) -> InputError:
    names = culprits(facts, fits)
    return InputError("given.conflict" if len(names) > 1 else "given.impossible", facts=names, beside=beside)


def culprits(facts: Sequence[Fact], fits: Callable[[Sequence[Fact]], bool]) -> tuple[Message, ...]:
    """Names a smallest set of the facts which no deal `fits`."""
    needed = list(facts)
    for fact in facts:
        others = [other for other in needed if other != fact]
        if others and not fits(others):
            needed = others
    return tuple(map(name_of, needed))


def name_of(fact: Fact) -> Message:
    return message("given.quoted", fact=quoted(fact.typed or str(fact)))


def _planes(cards: Cards, trump: str | None) -> Ints:
    return in_trump_layout(cards.planes, SUITS.index(trump)) if trump else np.array(cards.planes, np.int64)


def _suit_number(suit: str, trump: str | None) -> int:
    return TRUMP_SUIT if suit in (trump, TRUMPS) else [side for side in SUITS if side != trump].index(suit)


def ways_around(known: Cards, facts: Sequence[Fact]) -> Ways:
    """The deals of the cards that are not `known`, before the play. The piles are in the order of HOLDERS."""
    unseen = Planes(*(DECK - known).planes)
    sizes = np.array([HAND_SIZE + KITTY_SIZE - len(known), HAND_SIZE, HAND_SIZE, HAND_SIZE], np.int64)
    most = np.tile(unseen, (DEALT_PILES, 1))
    return Ways.of(unseen, sizes, _demands_of(facts, _PILE_OF, np.zeros_like(most), most))


def narrowed(guesser: Guesser, trump: str | None, facts: Sequence[Fact]) -> Guesser:
    """A guesser that draws only deals in which the facts are true of the cards held now.

    Guesses keep their odds, except that any which breaks a fact is ruled out. The chains start from deals
    that fit, and never leave them. Holders count from the guesser's seat, and the kitty means the bury.
    Impossible facts are refused.
    """
    if not facts:
        return guesser
    known = guesser.known.copy()
    pile_of = [*((guesser.seat + step) % SEATS for step in range(SEATS)), BURY]
    for fact in facts:
        if fact.holder == ANY or isinstance(fact, Counts):
            raise InputError("given.only_before_play", fact=name_of(fact))
        if not (known["hidden_piles"][0] >> pile_of[fact.holder]) & 1:
            raise InputError("given.in_sight", fact=name_of(fact))

    def dealer_for(some: Sequence[Fact]) -> _LengthDealer:
        return _LengthDealer(guesser, _demands_of(some, pile_of, known["least"][0], known["most"][0], trump))

    dealer = dealer_for(facts)
    if (first := dealer.first_deal()) is None:
        raise conflict_among(
            facts, lambda some: dealer_for(some).first_deal() is not None, message("given.the_plays")
        )
    more = (dealer.first_deal() for _ in range(STARTS - 1))
    starts = np.array([first, *(start for start in more if start is not None)], np.int64)
    known["least"], known["most"] = dealer.demands.least, dealer.demands.most
    return replace(guesser, known=known, odds=_ruling_out(guesser.odds, dealer.demands), starts=starts)


class _LengthDealer(Dealer):
    """A dealer that also respects suit lengths, which bounds on single cards cannot express."""

    def __init__(self, guesser: Guesser, demands: _Demands) -> None:
        super().__init__(guesser.history, guesser.known, seed=0)
        self.seat, self.demands = guesser.seat, demands
        self._ways: dict[Bounds, Ways] = {}

    def first_deal(self) -> Ints | None:
        return self.deal(Bounds(*(tuple(map(Planes._make, part.tolist())) for part in self.demands[:2])))

    def _within(self, bounds: Bounds) -> tuple[Planes, ...] | None:
        if super()._within(bounds) is None:  # far quicker than counting
            return None
        hand = bounds.least[self.seat]
        others = [pile for pile in reversed(range(PILES)) if pile != self.seat]
        if bounds not in self._ways:
            least, most = (np.array(part, np.int64)[others] for part in bounds)
            demands = _Demands(least, most, self.demands.suits, self.demands.lengths[others])
            self._ways[bounds] = Ways.of(remove(self.unplayed, hand), np.take(self.sizes, others), demands)
        if not self._ways[bounds].count:
            return None
        (drawn,) = self._ways[bounds].draw(np.array([self.luck.getrandbits(63)], np.int64)).tolist()
        piles = dict(zip(others, map(Planes._make, drawn), strict=True))
        return tuple(piles.get(pile, hand) for pile in range(PILES))


def _ruling_out(odds: Ints, demands: _Demands) -> Ints:
    odds = odds.copy()
    of_cards = odds[:FIRST_LENGTH_PLACE].reshape(PILES, CARD_BITS, 2)
    must, may = ((part[:, None] >> np.arange(CARD_BITS)[:, None]) & 1 for part in demands[:2])
    of_cards[must == 1], of_cards[may == 0] = CERTAIN, -CERTAIN

    lengths = np.arange(LENGTHS)
    barred = (lengths < demands.lengths[..., :1]) | (lengths > demands.lengths[..., 1:])
    odds[FIRST_LENGTH_PLACE:FIRST_BURY_PLACE].reshape(SEATS, len(SUITS), LENGTHS)[barred[:SEATS]] = -CERTAIN
    of_bury = odds[FIRST_BURY_PLACE:].reshape(len(SUITS), LENGTHS, BURY_LENGTHS).swapaxes(1, 2)
    of_bury[barred[BURY, :, :BURY_LENGTHS]] = -CERTAIN
    return odds
