"""The LLVM IR of `baopen.compiler.bits`."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from baopen.compiler.backend.built_ins import instruction
from baopen.compiler.backend.lanes import LANES_TYPE, WORD, WORDS, call_llvm, like

ZERO_IS_DEFINED = ir.IntType(1)(0)


@instruction()
def popcount(builder: Any, bits: Any) -> Any:
    return call_llvm(builder, "ctpop", bits)


@instruction()
def lowest_index(builder: Any, bits: Any) -> Any:
    return call_llvm(builder, "cttz", bits, ZERO_IS_DEFINED)


def _leading_zeros(builder: Any, bits: Any) -> Any:
    return call_llvm(builder, "ctlz", builder.or_(bits, like(bits, 1)), ZERO_IS_DEFINED)


@instruction()
def highest_index(builder: Any, bits: Any) -> Any:
    return builder.xor(_leading_zeros(builder, bits), like(bits, 63))


@instruction()
def lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.and_(bits, builder.sub(like(bits, 0), bits))


@instruction()
def highest_bit(builder: Any, bits: Any) -> Any:
    if bits.type == WORDS:  # Without AVX-512, smearing the bits downward beats counting zeros.
        for shift in 1, 2, 4, 8, 16, 32:
            bits = builder.or_(bits, builder.lshr(bits, like(bits, shift)))
        return builder.xor(bits, builder.lshr(bits, like(bits, 1)))
    return builder.and_(bits, builder.lshr(like(bits, 1 << 63), _leading_zeros(builder, bits)))


def _select(builder: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    value = builder.select(builder.icmp_unsigned("!=", condition, like(condition, 0)), chosen, otherwise)
    value.set_metadata("unpredictable", builder.module.add_metadata([]))
    return value


@instruction()
def select(builder: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    return _select(builder, condition, chosen, otherwise)


@instruction()
def either(builder: Any, first: Any, second: Any) -> Any:
    return _select(builder, first, first, second)


@instruction(LANES_TYPE)
def lanes_at(builder: Any, address: Any) -> Any:
    return builder.load(builder.inttoptr(address, WORDS.as_pointer()), align=8)


@instruction()
def draw(builder: Any, key: Any, number: Any) -> Any:
    state = builder.add(key, builder.mul(builder.add(number, WORD(1)), WORD(0x9E3779B97F4A7C15)))
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        state = builder.mul(builder.xor(state, builder.lshr(state, WORD(shift))), WORD(factor))
    return builder.xor(state, builder.lshr(state, WORD(31)))


@instruction()
def swap_halves(builder: Any, bits: Any) -> Any:
    return builder.or_(builder.shl(bits, like(bits, 32)), builder.lshr(bits, like(bits, 32)))


@instruction(types.uint64)
def unsigned(builder: Any, index: Any) -> Any:
    return index


@instruction()
def word_at(builder: Any, address: Any) -> Any:
    return builder.load(builder.inttoptr(address, WORD.as_pointer()), align=8)


@instruction(types.none)
def trace(builder: Any, number: Any) -> None:
    cgutils.printf(builder, "%lld\n", number)
