"""Facts as bounds on piles of cards, and naming those that cannot all be true."""

from collections.abc import Callable, Sequence

import numpy as np

from baopen.advice.given.ways import Demands
from baopen.cards import DECK, HAND_SIZE, SUITS, Cards
from baopen.engine.planes import SUIT_MASKS, TRUMP_SUIT, Ints, in_trump_layout
from baopen.errors import InputError
from baopen.messages import Message, message
from baopen.notation.facts import TRUMPS, Fact, Holds, Lacks
from baopen.quoting import quoted

# Until a trump is named each suit runs from A to 3, as the 2s and jokers are trumps whichever it will be.
_PLAIN_SUITS = tuple(DECK.in_suit(suit, None).once for suit in SUITS)


def demands_of(
    facts: Sequence[Fact], pile_of: Sequence[int], least: Ints, most: Ints, trump: str | None = None
) -> Demands:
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
        else:
            span = lengths[pile, _suit_number(fact.suit, trump)]
            span[:] = max(span[0], fact.fewest), min(span[1], fact.most)
    suits = SUIT_MASKS if trump else _PLAIN_SUITS
    for pile, suit in np.argwhere(lengths[..., 1] == 0):
        most[pile] &= ~suits[suit]
    return Demands(least, most, suits, lengths)


def conflict(facts: Sequence[Fact], fits: Callable[[Sequence[Fact]], bool], beside: Message) -> InputError:
    """An error that names a smallest set of the facts which no deal `fits`."""
    needed = list(facts)
    for fact in facts:
        others = [other for other in needed if other != fact]
        if others and not fits(others):
            needed = others
    names = tuple(name_of(fact) for fact in needed)
    return InputError("given.conflict" if len(names) > 1 else "given.impossible", facts=names, beside=beside)


def name_of(fact: Fact) -> Message:
    return message("given.quoted", fact=quoted(fact.typed or str(fact)))


def _planes(cards: Cards, trump: str | None) -> Ints:
    return in_trump_layout(cards.planes, SUITS.index(trump)) if trump else np.array(cards.planes, np.int64)


def _suit_number(suit: str, trump: str | None) -> int:
    return TRUMP_SUIT if suit in (trump, TRUMPS) else [side for side in SUITS if side != trump].index(suit)
