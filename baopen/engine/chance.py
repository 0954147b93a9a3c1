"""Random numbers as a pure function of a key and a count, so that no result depends on the order of work.

The bits come from `draw`.
"""

from baopen.compiler.bits import draw, lowest_bit, popcount
from baopen.compiler.jit import inlined
from baopen.engine.planes import Planes, count, one_card, remove


@inlined
def below(bits: int, limit: int) -> int:
    """A number in range(limit) from the low 32 of some random bits."""
    return ((bits & 0xFFFFFFFF) * limit) >> 32


@inlined
def uniform(bits: int) -> float:
    """A number strictly between 0 and 1."""
    return ((bits & ((1 << 52) - 1)) + 0.5) / (1 << 52)


@inlined
def random_bit(bits: int, key: int) -> int:
    for _ in range(below(key, popcount(bits))):
        bits &= bits - 1
    return lowest_bit(bits)


@inlined
def random_cards(cards: Planes, number: int, key: int) -> Planes:
    """Any `number` of the cards, though not all equally likely."""
    left = cards
    for i in range(min(number, count(cards))):
        left = remove(left, one_card(random_bit(left.once, draw(key, i))))
    return remove(cards, left)
