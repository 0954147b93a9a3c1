"""The LLVM IR of `baopen.compiler.bits`."""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from baopen.compiler.backend.lanes import (
    HALF_WORD,
    HALF_WORDS,
    NARROW,
    WIDE,
    WORD,
    WORDS,
    by_processor,
    call_llvm,
    family,
    flags_of,
    in_lane,
    instruction,
    joined,
    like,
    narrowed,
    shuffled,
    swapped,
    widest,
)
from baopen.compiler.bits import LANES

ZERO_IS_DEFINED = ir.IntType(1)(0)
BYTES, FLOATS = ir.VectorType(ir.IntType(8), 4 * LANES), ir.VectorType(ir.FloatType(), LANES)
PAIR = ir.VectorType(WORD, 2)
MANTISSA_BITS, EXPONENT_BIAS = 23, 127


@instruction(NARROW)
def narrow(builder: Any, bits: Any) -> Any:
    return narrowed(builder, bits)


@instruction(NARROW)
def popcount(builder: Any, bits: Any) -> Any:
    counted = narrowed(builder, call_llvm(builder, "ctpop", bits))
    if bits.type != HALF_WORDS:
        return counted
    # Without an instruction for it, a product adds up the bytes' counts sooner than LLVM's own way.
    counts = builder.bitcast(call_llvm(builder, "ctpop", builder.bitcast(bits, BYTES)), HALF_WORDS)
    return by_processor(
        builder, counted, builder.lshr(builder.mul(counts, like(bits, 0x01010101)), like(bits, 24))
    )


def _as_float(builder: Any, bits: Any) -> Any:
    """Converts narrow lanes to floats, as raw bits. A float's exponent is the index of the highest bit."""
    return builder.bitcast(builder.sitofp(bits, FLOATS), HALF_WORDS)


@instruction()
def lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.and_(bits, builder.sub(like(bits, 0), bits))


@instruction(NARROW)
def lowest_index(builder: Any, bits: Any) -> Any:
    if bits.type == HALF_WORDS:
        exponent = builder.lshr(_as_float(builder, lowest_bit(builder, bits)), like(bits, MANTISSA_BITS))
        return call_llvm(builder, "umin", builder.sub(exponent, like(bits, EXPONENT_BIAS)), like(bits, 64))
    return narrowed(builder, call_llvm(builder, "cttz", bits, ZERO_IS_DEFINED))


def _leading_zeros(builder: Any, bits: Any) -> Any:
    return call_llvm(builder, "ctlz", builder.or_(bits, like(bits, 1)), ZERO_IS_DEFINED)


@instruction()
def highest_index(builder: Any, bits: Any) -> Any:
    return builder.xor(_leading_zeros(builder, bits), like(bits, 63))


@instruction()
def highest_bit(builder: Any, bits: Any) -> Any:
    if bits.type == HALF_WORDS:
        power = builder.and_(_as_float(builder, bits), like(bits, -1 << MANTISSA_BITS))
        return builder.fptosi(builder.bitcast(power, FLOATS), HALF_WORDS)
    counted = builder.and_(bits, builder.lshr(like(bits, 1 << 63), _leading_zeros(builder, bits)))
    if bits.type == WORD:
        return counted
    for shift in 1, 2, 4, 8, 16, 32:  # Without AVX-512, smearing the bits downward beats counting zeros.
        bits = builder.or_(bits, builder.lshr(bits, like(bits, shift)))
    return by_processor(builder, counted, builder.xor(bits, builder.lshr(bits, like(bits, 1))))


def _select(builder: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    value = builder.select(builder.icmp_unsigned("!=", condition, like(condition, 0)), chosen, otherwise)
    value.set_metadata("unpredictable", builder.module.add_metadata([]))
    return value


@family
def select() -> Any:
    def typer(_context: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
        test, kind = widest(condition), widest(chosen, otherwise)
        if kind == types.int64 != test:
            kind = WIDE
        return kind(test, kind, kind), lambda _context, builder, _call, values: _select(builder, *values)

    return intrinsic(typer)


@instruction()
def either(builder: Any, first: Any, second: Any) -> Any:
    return _select(builder, first, first, second)


@instruction(WIDE)
def lanes_at(builder: Any, address: Any) -> Any:
    return builder.load(builder.inttoptr(address, WORDS.as_pointer()), align=8)


@instruction(types.none)
def keep_lanes(builder: Any, address: Any, words: Any) -> None:
    builder.store(words, builder.inttoptr(in_lane(builder, address, 0), WORDS.as_pointer()), align=8)


@instruction(WIDE)
def lane_numbers(builder: Any) -> Any:
    return WORDS(list(range(LANES)))


@instruction(types.boolean)
def in_any_lane(builder: Any, condition: Any) -> Any:
    flags = flags_of(builder, condition)
    return builder.icmp_unsigned("!=", flags, flags.type(0))


@instruction(types.int64)
def most(builder: Any, numbers: Any) -> Any:
    if numbers.type == WORD:
        return numbers
    largest = call_llvm(builder, "vector.reduce.smax", narrowed(builder, numbers), returns=HALF_WORD)
    return builder.sext(largest, WORD)


@instruction()
def draw(builder: Any, key: Any, number: Any) -> Any:
    state = builder.add(key, builder.mul(builder.add(number, WORD(1)), WORD(0x9E3779B97F4A7C15)))
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        state = builder.mul(builder.xor(state, builder.lshr(state, WORD(shift))), WORD(factor))
    return builder.xor(state, builder.lshr(state, WORD(31)))


@instruction(types.uint64)
def unsigned(builder: Any, index: Any) -> Any:
    return index


@instruction()
def word_at(builder: Any, address: Any) -> Any:
    return builder.load(builder.inttoptr(address, WORD.as_pointer()), align=8)


def _rows(builder: Any, addresses: Any, rows: Any) -> Iterator[Any]:
    for lane in range(LANES):
        first = builder.inttoptr(in_lane(builder, addresses, lane), PAIR.as_pointer())
        yield builder.gep(first, [in_lane(builder, rows, lane)])


@instruction(types.UniTuple(WIDE, 2))
def pair_at(builder: Any, address: Any, row: Any) -> Any:
    pairs = [builder.load(pointer, align=8) for pointer in _rows(builder, address, row)]
    even, odd = joined(builder, pairs[::2]), joined(builder, pairs[1::2])
    return cgutils.pack_array(builder, swapped(builder, even, odd, 1))


@instruction(types.none)
def keep_pair(builder: Any, address: Any, row: Any, first: Any, second: Any) -> None:
    even_and_odd = swapped(builder, first, second, 1)
    for lane, pointer in enumerate(_rows(builder, address, row)):
        builder.store(shuffled(builder, even_and_odd[lane & 1], [lane & ~1, lane | 1]), pointer, align=8)


@instruction(types.none)
def prefetch(builder: Any, address: Any) -> None:
    line = builder.inttoptr(address, ir.IntType(8).as_pointer())
    for_reading, to_all_levels, of_data = map(HALF_WORD, (0, 3, 1))
    kind = ir.FunctionType(ir.VoidType(), [line.type, *[HALF_WORD] * 3])
    function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
    builder.call(function, [line, for_reading, to_all_levels, of_data])


@instruction(types.none)
def trace(builder: Any, number: Any) -> None:
    cgutils.printf(builder, "%lld\n", number)
