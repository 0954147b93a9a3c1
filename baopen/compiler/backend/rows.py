"""The LLVM IR of `baopen.compiler.rows`, which explains how a row is laid out.

A few steps need different code in WebAssembly, so their bodies are linked in once the target is known.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from baopen.compiler.backend.lanes import (
    NARROW,
    VectorType,
    family,
    instruction,
    intrinsic_of,
    widest,
)
from baopen.compiler.backend.vectors import HALF_WORD, HALF_WORDS, WORD, call_llvm, joined, like, shuffled
from baopen.compiler.bits import LANES
from baopen.compiler.rows import LOW_BIAS, ROW_BYTES, WIDTH
from baopen.compiler.structs import CACHE_LINE

SHORT = ir.IntType(16)
ROW, HALF_ROW = ir.VectorType(SHORT, WIDTH), ir.VectorType(SHORT, WIDTH // 2)
_WASM_VECTOR = ir.VectorType(SHORT, 8)
_BYTES = ir.VectorType(ir.IntType(8), WIDTH)
_SUM = types.UniTuple(VectorType("half_row", HALF_ROW), 2)
_SUM_IN_MEMORY = ir.ArrayType(HALF_ROW, 2)

FeatureSizes = tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class _TargetStep:
    name: str
    signature: Any
    native: Callable[..., Any]
    wasm: Callable[..., Any]

    def __call__(self, builder: Any, *values: Any) -> Any:
        return builder.call(cgutils.get_or_insert_function(builder.module, self.signature, self.name), values)


def _wasm_vectors(builder: Any, shorts: Any) -> list[Any]:
    starts = range(0, shorts.type.count, _WASM_VECTOR.count)
    return [shuffled(builder, shorts, range(first, first + _WASM_VECTOR.count)) for first in starts]


def _dot(builder: Any, *rows: Any) -> Any:
    products = builder.mul(*(builder.sext(row, ir.VectorType(HALF_WORD, WIDTH)) for row in rows))
    return call_llvm(builder, "vector.reduce.add", products, returns=HALF_WORD)


def _wasm_dot(builder: Any, *rows: Any) -> Any:
    """LLVM does not find this instruction by itself."""
    sums = ir.VectorType(HALF_WORD, _WASM_VECTOR.count // 2)
    dot = ir.Function(builder.module, ir.FunctionType(sums, [_WASM_VECTOR] * 2), "llvm.wasm.dot")
    pairs = zip(*(_wasm_vectors(builder, row) for row in rows), strict=True)
    terms = reduce(builder.add, (builder.call(dot, pair) for pair in pairs))
    return call_llvm(builder, "vector.reduce.add", terms, returns=HALF_WORD)


def _fence(builder: Any, total: Any) -> Any:
    """Stops LLVM from regrouping a long sum, which spills every row. The only such fence is for floats."""
    floats = builder.bitcast(total, ir.VectorType(ir.FloatType(), HALF_ROW.count // 2))
    return builder.bitcast(call_llvm(builder, "arithmetic.fence", floats), HALF_ROW)


def _wasm_fence(builder: Any, total: Any) -> Any:
    """LLVM would sum one vector of all the rows at a time, and spill. It cannot see past empty assembly."""
    keep = ir.InlineAsm(ir.FunctionType(_WASM_VECTOR, [_WASM_VECTOR]), "", "=r,0", side_effect=True)
    return joined(builder, [builder.call(keep, [part]) for part in _wasm_vectors(builder, total)])


_dot_product = _TargetStep("baopen_dot_product", ir.FunctionType(HALF_WORD, [ROW, ROW]), _dot, _wasm_dot)
_in_order = _TargetStep("baopen_in_order", ir.FunctionType(HALF_ROW, [HALF_ROW]), _fence, _wasm_fence)


def steps_module(*, for_wasm: bool) -> Any:
    module = ir.Module()
    for step in _dot_product, _in_order:
        function = ir.Function(module, step.signature, step.name)
        function.attributes.add("alwaysinline")
        builder = ir.IRBuilder(function.append_basic_block())
        builder.ret((step.wasm if for_wasm else step.native)(builder, *function.args))
    return module


def _pointer(builder: Any, kind: Any, address: Any, offset: Any = None) -> Any:
    first = builder.inttoptr(address, ir.IntType(8).as_pointer())
    return builder.bitcast(builder.gep(first, [offset or WORD(0)]), kind.as_pointer())


def _each(number: int) -> Any:
    return HALF_ROW([SHORT(number)] * HALF_ROW.count)


@instruction(_SUM)
def no_rows(builder: Any) -> Any:
    return _SUM_IN_MEMORY(None)


def _add_word_rows(builder: Any, total: Any, net: Any, offsets: Iterable[Any]) -> Any:
    (mixed, highs), bias = cgutils.unpack_tuple(builder, total), 0
    for offset in offsets:
        words = builder.load(_pointer(builder, HALF_ROW, net, offset), align=CACHE_LINE)
        mixed = _in_order(builder, builder.add(mixed, words))
        highs = _in_order(builder, builder.add(highs, builder.ashr(words, _each(8))))
        bias += LOW_BIAS
    return cgutils.pack_array(builder, [builder.sub(mixed, _each(bias)), highs])


def _add_byte_rows(builder: Any, total: Any, net: Any, offsets: Iterable[Any]) -> Any:
    """A sum in bytes uses only the first of the two vectors."""
    units = builder.extract_value(total, 0)
    for offset in offsets:
        row = builder.load(_pointer(builder, _BYTES, net, offset), align=CACHE_LINE)
        added = call_llvm(builder, "sadd.sat", builder.bitcast(units, _BYTES), row)
        units = _in_order(builder, builder.bitcast(added, HALF_ROW))
    return builder.insert_value(total, units, 0)


@instruction(_SUM)
def add_rows(builder: Any, total: Any, net: Any, rows: Any) -> Any:
    return _add_word_rows(builder, total, net, cgutils.unpack_tuple(builder, rows))


@family
def lane_adder(tables: int, is_quantized: bool) -> Any:
    add = _add_byte_rows if is_quantized else _add_word_rows

    def emit(builder: Any, total: Any, net: Any, address: Any, lane: Any) -> Any:
        first = builder.gep(builder.inttoptr(address, HALF_WORD.as_pointer()), [lane])
        places = (builder.gep(first, [WORD(LANES * table)], inbounds=True) for table in range(tables))
        # A generator reads each offset just before its row. Read all at once, they spill in WebAssembly.
        return add(builder, total, net, (builder.zext(builder.load(place), WORD) for place in places))

    return intrinsic_of(emit, _SUM)


@instruction(types.none)
def keep_sum(builder: Any, address: Any, total: Any) -> None:
    builder.store(total, _pointer(builder, _SUM_IN_MEMORY, address), align=CACHE_LINE)


@instruction(_SUM)
def kept_sum(builder: Any, address: Any) -> Any:
    return builder.load(_pointer(builder, _SUM_IN_MEMORY, address), align=CACHE_LINE)


@instruction(types.none)
def keep_rows(builder: Any, address: Any, rows: Any) -> None:
    first = builder.inttoptr(address, HALF_WORDS.as_pointer())
    for table, lanes in enumerate(cgutils.unpack_tuple(builder, rows)):
        builder.store(lanes, builder.gep(first, [WORD(table)]), align=4)


def _times_head(builder: Any, lows: Any, highs: Any, net: Any) -> Any:
    units = joined(builder, [lows, highs])
    head = builder.load(_pointer(builder, ROW, net), align=CACHE_LINE)
    return builder.sext(_dot_product(builder, units, head), WORD)


@instruction()
def value_of(builder: Any, total: Any, net: Any) -> Any:
    mixed, highs = cgutils.unpack_tuple(builder, total)
    halves = builder.sub(mixed, builder.shl(highs, _each(8))), highs
    lows, highs = (call_llvm(builder, "smax", half, HALF_ROW(None)) for half in halves)
    return _times_head(builder, lows, highs, net)


@instruction()
def value_of_bytes(builder: Any, total: Any, net: Any) -> Any:
    units = builder.bitcast(builder.extract_value(total, 0), _BYTES)
    words = builder.bitcast(call_llvm(builder, "smax", units, _BYTES(None)), HALF_ROW)
    return _times_head(builder, builder.and_(words, _each(255)), builder.lshr(words, _each(8)), net)


@instruction(types.none)
def add_float_row(builder: Any, target: Any, source: Any) -> None:
    row = ir.VectorType(ir.FloatType(), WIDTH).as_pointer()
    places = [builder.inttoptr(address, row) for address in (target, source)]
    builder.store(builder.fadd(*(builder.load(place, align=4) for place in places)), places[0], align=4)


@family
def row_finder(tables: tuple[tuple[int, FeatureSizes], ...]) -> Any:
    def typer(_context: Any, groups: Any) -> Any:
        is_plain = widest(*(feature for group in groups for feature in group)) == types.int64
        return types.UniTuple(types.int64 if is_plain else NARROW, len(tables))(groups), emit

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        kind = call.return_type.dtype
        features = {
            name: context.cast(builder, builder.extract_value(values[0], [g, f]), group[f], kind)
            for g, group in enumerate(call.args[0])
            for f, name in enumerate(group.fields)
        }
        rows = [_find_row(builder, first, table, features) for first, table in tables]
        return context.make_tuple(builder, call.return_type, rows)

    return intrinsic(typer)


def _find_row(builder: Any, first: int, table: FeatureSizes, features: dict[str, Any]) -> Any:
    row, stride = like(features[table[0][0]], ROW_BYTES * first), ROW_BYTES
    for name, size in reversed(table):
        capped = call_llvm(builder, "umin", features[name], like(row, size - 1))
        row = builder.add(row, builder.mul(capped, like(row, stride)))
        stride *= size
    return row
