"""The LLVM IR of arithmetic on lanes.

Narrow lanes are one vector of 32-bit numbers. With AVX-512, wide lanes are one vector of words. Other
processors need two vectors, and these then hold the low and the high halves of the words:

    low     a0 b0 c0 d0 e0 f0 g0 h0
    high    a1 b1 c1 d1 e1 f1 g1 h1

So wide and narrow lanes mix without any shuffle, and a constant mask often makes one half vanish.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from llvmlite import ir
from numba.core.cgutils import alloca_once, pack_array, unpack_tuple

from baopen.compiler.bits import LANES
from baopen.compiler.loader import this_processor

HALF_BITS = 32
FLAG, WORD, HALF_WORD = ir.IntType(1), ir.IntType(64), ir.IntType(HALF_BITS)
WORDS, HALF_WORDS = ir.VectorType(WORD, LANES), ir.VectorType(HALF_WORD, LANES)
HALVES = ir.ArrayType(HALF_WORDS, 2)
HAS_AVX512 = LANES == 8 and "+avx512vpopcntdq" in this_processor().features
WIDE_FORM = WORDS if HAS_AVX512 else HALVES
BLOCK = ir.VectorType(WORD, 2) if HAS_AVX512 else ir.VectorType(HALF_WORD, 4)  # what a lane reads at a time


def like(value: Any, number: int) -> Any:
    """A constant of the same type as a word or a vector."""
    kind = value.type
    return kind([kind.element(number)] * kind.count) if isinstance(kind, ir.VectorType) else kind(number)


def call_llvm(builder: Any, name: str, *values: Any, returns: Any = None) -> Any:
    """Calls the form of an LLVM intrinsic that suits its first value."""
    kind = values[0].type
    form = f"v{kind.count}{kind.element.intrinsic_name}" if isinstance(kind, ir.VectorType) else kind
    name, signature = f"llvm.{name}.{form}", ir.FunctionType(returns or kind, [each.type for each in values])
    function = builder.module.globals.get(name) or ir.Function(builder.module, signature, name)
    return builder.call(function, values)


def shuffled(builder: Any, first: Any, places: Iterable[int], second: Any = None) -> Any:
    """Picks elements from one vector, or from two that are numbered as one."""
    places = list(places)
    return builder.shuffle_vector(first, second or first, ir.VectorType(HALF_WORD, len(places))(places))


def joined(builder: Any, parts: Sequence[Any]) -> Any:
    if len(parts) == 1:
        return parts[0]
    low, high = joined(builder, parts[: len(parts) // 2]), joined(builder, parts[len(parts) // 2 :])
    return shuffled(builder, low, range(2 * low.type.count), high)


def as_words(builder: Any, wide: Any) -> Any:
    """Wide lanes as they lie in memory, word after word."""
    if HAS_AVX512:
        return wide
    low, high = unpack_tuple(builder, wide)
    places = (lane + half for lane in range(LANES) for half in (0, LANES))
    return builder.bitcast(shuffled(builder, low, places, high), WORDS)


def from_words(builder: Any, words: Any) -> Any:
    if HAS_AVX512:
        return words
    mixed = builder.bitcast(words, ir.VectorType(HALF_WORD, 2 * LANES))
    return pack_array(builder, [shuffled(builder, mixed, range(half, 2 * LANES, 2)) for half in (0, 1)])


def as_halves(builder: Any, wide: Any) -> Any:
    if HAS_AVX512:
        return [builder.trunc(half, HALF_WORDS) for half in (wide, builder.lshr(wide, like(wide, HALF_BITS)))]
    return unpack_tuple(builder, wide)


def from_halves(builder: Any, *halves: Any) -> Any:
    if HAS_AVX512:
        low, high = (builder.zext(half, WORDS) for half in halves)
        return builder.or_(low, builder.shl(high, like(high, HALF_BITS)))
    return pack_array(builder, halves)


def narrowed(builder: Any, value: Any) -> Any:
    return as_halves(builder, value)[0] if value.type == WIDE_FORM else value


def widened(builder: Any, narrow: Any) -> Any:
    if HAS_AVX512:
        return builder.sext(narrow, WORDS)
    return from_halves(builder, narrow, builder.ashr(narrow, like(narrow, HALF_BITS - 1)))


def spread(builder: Any, word: Any, form: Any) -> Any:
    """The same number in every lane."""
    if form == HALVES:
        halves = word, builder.lshr(word, WORD(HALF_BITS))
        return from_halves(builder, *(spread(builder, half, HALF_WORDS) for half in halves))
    first = builder.insert_element(form(None), builder.trunc(word, form.element), WORD(0))
    return shuffled(builder, first, [0] * LANES)


def by_halves(builder: Any, emit: Callable[..., Any], *values: Any) -> Any:
    """Applies `emit(builder, *values)` to each half, if the values are wide lanes."""
    if values[0].type != HALVES:
        return emit(builder, *values)
    halves = zip(*(unpack_tuple(builder, value) for value in values), strict=True)
    return pack_array(builder, [emit(builder, *half) for half in halves])


def in_lane(builder: Any, value: Any, lane: Any) -> Any:
    """One lane as a word. A word is the same in every lane."""
    if value.type == WORD:
        return value
    vector = as_words(builder, value) if value.type == HALVES else value
    return builder.sext(builder.extract_element(vector, WORD(lane) if isinstance(lane, int) else lane), WORD)


def is_set(builder: Any, value: Any) -> Any:
    """Whether a word, or each lane, is not 0."""
    bits = builder.or_(*unpack_tuple(builder, value)) if value.type == HALVES else value
    return builder.icmp_unsigned("!=", bits, like(bits, 0))


def is_any_set(builder: Any, value: Any) -> Any:
    flags = is_set(builder, value)
    return flags if value.type == WORD else call_llvm(builder, "vector.reduce.or", flags, returns=FLAG)


def picked(builder: Any, flags: Any, chosen: Any, otherwise: Any) -> Any:
    def pick(builder: Any, *both: Any) -> Any:
        value = builder.select(flags, *both)
        value.set_metadata("unpredictable", builder.module.add_metadata([]))
        return value

    return by_halves(builder, pick, chosen, otherwise)


def compared(builder: Any, sign: str, left: Any, right: Any) -> Any:
    if left.type != HALVES:
        return builder.icmp_signed(sign, left, right)
    if sign in ("==", "!="):
        differ = is_set(builder, by_halves(builder, ir.IRBuilder.xor, left, right))
        return differ if sign == "!=" else builder.not_(differ)
    lows, highs = zip(unpack_tuple(builder, left), unpack_tuple(builder, right), strict=True)
    by_lows = builder.and_(builder.icmp_signed("==", *highs), builder.icmp_unsigned(sign, *lows))
    return builder.or_(builder.icmp_signed(sign[0], *highs), by_lows)


def added(builder: Any, left: Any, right: Any) -> Any:
    total = by_halves(builder, ir.IRBuilder.add, left, right)
    if total.type != HALVES:
        return total
    low, high = unpack_tuple(builder, total)
    carry = builder.icmp_unsigned("<", low, narrowed(builder, left))
    return pack_array(builder, [low, builder.add(high, builder.zext(carry, HALF_WORDS))])


def subtracted(builder: Any, left: Any, right: Any) -> Any:
    difference = by_halves(builder, ir.IRBuilder.sub, left, right)
    if difference.type != HALVES:
        return difference
    low, high = unpack_tuple(builder, difference)
    borrow = builder.icmp_unsigned("<", narrowed(builder, left), narrowed(builder, right))
    return pack_array(builder, [low, builder.sub(high, builder.zext(borrow, HALF_WORDS))])


def multiplied(builder: Any, left: Any, right: Any) -> Any:
    if left.type != HALVES:
        return builder.mul(left, right)
    return from_words(builder, builder.mul(as_words(builder, left), as_words(builder, right)))


def shifted(builder: Any, value: Any, steps: Any, *, up: bool) -> Any:
    """A shift down fills with zeros."""
    forth, back = (builder.shl, builder.lshr) if up else (builder.lshr, builder.shl)
    if value.type != HALVES:
        return forth(value, steps)

    def moved(shift: Any, half: Any, steps: Any) -> Any:
        return builder.select(builder.icmp_unsigned("<", steps, size), shift(half, steps), like(half, 0))

    steps, order = narrowed(builder, steps), 1 if up else -1
    size, (giver, taker) = like(steps, HALF_BITS), unpack_tuple(builder, value)[::order]
    given = builder.or_(
        moved(back, giver, builder.sub(size, steps)), moved(forth, giver, builder.sub(steps, size))
    )
    halves = moved(forth, giver, steps), builder.or_(moved(forth, taker, steps), given)
    return pack_array(builder, halves[::order])


def _interleaved(builder: Any, first: Any, second: Any, size: int, run: int) -> list[Any]:
    """Takes a `run` from each vector by turns, in groups of `size`: abcd and ABCD give aAbB and cCdD."""
    early = [
        group + start + other + step
        for group in range(0, LANES, size)
        for start in range(0, size // 2, run)
        for other in (0, LANES)
        for step in range(run)
    ]
    return [shuffled(builder, first, (place + shift for place in early), second) for shift in (0, size // 2)]


def _transposed(builder: Any, rows: Sequence[Any]) -> list[Any]:
    """The same block of each vector is a row of a square, and this turns the rows into columns."""
    if HAS_AVX512:
        return _interleaved(builder, rows[0], rows[1], size=2, run=1)
    tops, bottoms = (_interleaved(builder, rows[at], rows[at + 1], size=4, run=1) for at in (0, 2))
    pairs = zip(tops, bottoms, strict=True)
    return [row for top, bottom in pairs for row in _interleaved(builder, top, bottom, size=4, run=2)]


def pointers(builder: Any, words: Any) -> list[Any]:
    """Each lane's address. A way through memory is the quickest, and atomic loads keep LLVM to it."""
    room = alloca_once(builder, WORDS)
    builder.store(words, room)
    places = (builder.gep(builder.bitcast(room, WORD.as_pointer()), [WORD(lane)]) for lane in range(LANES))
    return [builder.inttoptr(builder.load_atomic(at, "monotonic", 8), BLOCK.as_pointer()) for at in places]


def gather(builder: Any, firsts: Sequence[Any], number: int = 0) -> list[Any]:
    """Reads two words as wide lanes, from the block that lies `number` past each lane's pointer."""
    blocks = [builder.load(builder.gep(first, [WORD(number)]), align=8) for first in firsts]
    rows = _transposed(builder, [joined(builder, blocks[row :: BLOCK.count]) for row in range(BLOCK.count)])
    return rows if HAS_AVX512 else [from_halves(builder, *rows[:2]), from_halves(builder, *rows[2:])]


def scatter(builder: Any, words: Sequence[Any], firsts: Sequence[Any], number: int = 0) -> None:
    """Writes what `gather` reads."""
    columns = words if HAS_AVX512 else [half for word in words for half in as_halves(builder, word)]
    rows = _transposed(builder, columns)
    for lane, first in enumerate(firsts):
        row = lane % BLOCK.count
        block = shuffled(builder, rows[row], range(lane - row, lane - row + BLOCK.count))
        builder.store(block, builder.gep(first, [WORD(number)]), align=8)
