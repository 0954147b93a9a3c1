"""Bit tricks that numba lacks, each an instruction or a few."""

from typing import Any

from llvmlite import ir

from baopen.engine.jit import instruction

WORD = ir.IntType(64)
FALSE = ir.IntType(1)(0)


@instruction()
def popcount(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@instruction()
def lowest_index(builder: Any, bits: Any) -> Any:
    """64 for no bits."""
    return builder.cttz(bits, FALSE)


@instruction()
def highest_index(builder: Any, bits: Any) -> Any:
    """0 for no bits."""
    return builder.xor(builder.ctlz(builder.or_(bits, WORD(1)), FALSE), WORD(63))


@instruction()
def lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.and_(bits, builder.neg(bits))


@instruction()
def highest_bit(builder: Any, bits: Any) -> Any:
    zeros = builder.ctlz(builder.or_(bits, WORD(1)), FALSE)
    return builder.and_(bits, builder.lshr(WORD(1 << 63), zeros))


def _select(builder: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    value = builder.select(builder.icmp_unsigned("!=", condition, WORD(0)), chosen, otherwise)
    value.set_metadata("unpredictable", builder.module.add_metadata([]))
    return value


@instruction()
def select(builder: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    """`chosen if condition else otherwise` with no branch, since cards are hard to predict."""
    return _select(builder, condition, chosen, otherwise)


@instruction()
def either(builder: Any, first: Any, second: Any) -> Any:
    """`first or second` with no branch."""
    return _select(builder, first, first, second)
