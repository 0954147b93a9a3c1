"""The LLVM IR of `baopen.compiler.bits`."""

from functools import reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from baopen.compiler.backend import vectors
from baopen.compiler.backend.lanes import NARROW, WIDE, family, instruction, widest
from baopen.compiler.backend.vectors import (
    HALF_WORD,
    HALF_WORDS,
    HALVES,
    WORD,
    WORDS,
    call_llvm,
    is_set,
    like,
)
from baopen.compiler.bits import LANES

ZERO_IS_DEFINED = ir.IntType(1)(0)
BYTES, FLOATS = ir.VectorType(ir.IntType(8), 4 * LANES), ir.VectorType(ir.FloatType(), LANES)
MANTISSA_BITS, EXPONENT_BIAS = 23, 127
PAIR_BYTES = 16


@instruction(NARROW)
def narrow(builder: Any, bits: Any) -> Any:
    return vectors.narrowed(builder, bits)


@instruction(NARROW)
def popcount(builder: Any, bits: Any) -> Any:
    if bits.type == WORD or vectors.HAS_AVX512:
        return narrow(builder, call_llvm(builder, "ctpop", bits))
    # Without an instruction for it, a product adds up the bytes' counts sooner than LLVM's own way.
    halves = vectors.as_halves(builder, bits) if bits.type == HALVES else [bits]
    by_byte = (call_llvm(builder, "ctpop", builder.bitcast(half, BYTES)) for half in halves)
    counts = builder.bitcast(reduce(builder.add, by_byte), HALF_WORDS)
    return builder.lshr(builder.mul(counts, like(counts, 0x01010101)), like(counts, 24))


def _as_float(builder: Any, bits: Any) -> Any:
    """Converts narrow lanes to floats, as raw bits. A float's exponent is the index of the highest bit."""
    return builder.bitcast(builder.sitofp(bits, FLOATS), HALF_WORDS)


@instruction()
def lowest_bit(builder: Any, bits: Any) -> Any:
    if bits.type != HALVES:
        return builder.and_(bits, builder.sub(like(bits, 0), bits))
    low, high = cgutils.unpack_tuple(builder, bits)
    high = _select(builder, low, like(high, 0), high)
    return cgutils.pack_array(builder, [lowest_bit(builder, low), lowest_bit(builder, high)])


@instruction(NARROW)
def lowest_index(builder: Any, bits: Any) -> Any:
    if bits.type in (WORD, WORDS):
        return narrow(builder, call_llvm(builder, "cttz", bits, ZERO_IS_DEFINED))
    low, high = cgutils.unpack_tuple(builder, bits) if bits.type == HALVES else (bits, like(bits, 0))
    power = _as_float(builder, lowest_bit(builder, either(builder, low, high)))
    exponent = builder.and_(builder.lshr(power, like(low, MANTISSA_BITS)), like(low, 255))
    bias = _select(builder, low, like(low, EXPONENT_BIAS), like(low, EXPONENT_BIAS - vectors.HALF_BITS))
    return call_llvm(builder, "umin", builder.sub(exponent, bias), like(low, 64))


def _leading_zeros(builder: Any, bits: Any) -> Any:
    return call_llvm(builder, "ctlz", builder.or_(bits, like(bits, 1)), ZERO_IS_DEFINED)


@instruction()
def highest_index(builder: Any, bits: Any) -> Any:
    return builder.xor(_leading_zeros(builder, bits), like(bits, 63))


@instruction()
def highest_bit(builder: Any, bits: Any) -> Any:
    if bits.type in (WORD, WORDS):
        return builder.and_(bits, builder.lshr(like(bits, 1 << 63), _leading_zeros(builder, bits)))
    if bits.type == HALF_WORDS:
        power = builder.and_(_as_float(builder, bits), like(bits, -1 << MANTISSA_BITS))
        return builder.fptosi(builder.bitcast(power, FLOATS), HALF_WORDS)
    low, high = cgutils.unpack_tuple(builder, bits)
    half, one, none = either(builder, high, low), like(low, 1), like(low, 0)
    # A float would round a run of ones up, and take bit 31 for a sign. So thin the runs out, and halve.
    thinned = builder.lshr(builder.and_(half, builder.not_(builder.lshr(half, one))), one)
    top = call_llvm(builder, "umax", builder.shl(highest_bit(builder, thinned), one), builder.and_(half, one))
    return cgutils.pack_array(builder, [_select(builder, high, none, top), _select(builder, high, top, none)])


def _select(builder: Any, condition: Any, chosen: Any, otherwise: Any) -> Any:
    return vectors.picked(builder, is_set(builder, condition), chosen, otherwise)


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
    return vectors.from_words(builder, builder.load(builder.inttoptr(address, WORDS.as_pointer()), align=8))


@instruction(types.none)
def keep_lanes(builder: Any, address: Any, words: Any) -> None:
    place = builder.inttoptr(vectors.in_lane(builder, address, 0), WORDS.as_pointer())
    builder.store(vectors.as_words(builder, words), place, align=8)


@instruction(WIDE)
def lane_numbers(builder: Any) -> Any:
    return vectors.from_words(builder, WORDS(list(range(LANES))))


@instruction(types.boolean)
def in_any_lane(builder: Any, condition: Any) -> Any:
    return vectors.is_any_set(builder, condition)


@instruction(types.int64)
def most(builder: Any, numbers: Any) -> Any:
    if numbers.type == WORD:
        return numbers
    largest = call_llvm(builder, "vector.reduce.smax", narrow(builder, numbers), returns=HALF_WORD)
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


def _rows(builder: Any, addresses: Any, rows: Any) -> list[Any]:
    offsets = builder.mul(narrow(builder, rows), HALF_WORDS([PAIR_BYTES] * LANES))
    words = vectors.as_words(builder, addresses), builder.zext(offsets, WORDS)
    return vectors.pointers(builder, builder.add(*words))


@instruction(types.UniTuple(WIDE, 2))
def pair_at(builder: Any, address: Any, row: Any) -> Any:
    return cgutils.pack_array(builder, vectors.gather(builder, _rows(builder, address, row)))


@instruction(types.none)
def keep_pair(builder: Any, address: Any, row: Any, first: Any, second: Any) -> None:
    vectors.scatter(builder, (first, second), _rows(builder, address, row))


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
