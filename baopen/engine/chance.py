"""Random numbers as a pure function of a key and a count, so that no result depends on the order of work."""

from typing import Any

from baopen.engine.bits import lowest_bit, popcount
from baopen.engine.jit import inlined, instruction
from baopen.engine.lanes import WORD
from baopen.engine.planes import Planes, count, one_card, remove


@instruction()
def draw(builder: Any, key: Any, number: Any) -> Any:
    """The `number`th 64 random bits of `key`, by SplitMix64. They serve as a key in turn."""
    state = builder.add(key, builder.mul(builder.add(number, WORD(1)), WORD(0x9E3779B97F4A7C15)))
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        state = builder.mul(builder.xor(state, builder.lshr(state, WORD(shift))), WORD(factor))
    return builder.xor(state, builder.lshr(state, WORD(31)))


@inlined
def below(bits: int, limit: int) -> int:
    """A number in range(limit) from the low 32 of some random bits."""
    return (bits & 0xFFFFFFFF) * limit >> 32


@inlined
def uniform(bits: int) -> float:
    """A number strictly between 0 and 1."""
    return ((bits & (1 << 52) - 1) + 0.5) / (1 << 52)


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
