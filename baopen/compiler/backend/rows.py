"""The LLVM IR of `baopen.compiler.rows`, which explains how a row is laid out."""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from baopen.compiler.backend.built_ins import family, instruction, intrinsic_of
from baopen.compiler.backend.by_target import HALF_ROW, ROW, SHORT, dot_product, in_order, joined
from baopen.compiler.backend.lanes import HALF_WORDS, NARROW, WORD, VectorType, call_llvm, like, widest
from baopen.compiler.lanes import LANES
from baopen.compiler.rows import LOW_BIAS, ROW_BYTES, WIDTH
from baopen.compiler.structs import CACHE_LINE

FactSizes = tuple[tuple[str, int], ...]

_INT = ir.IntType(32)
_BYTES = ir.VectorType(ir.IntType(8), WIDTH)
_SUM = types.UniTuple(VectorType(HALF_ROW), 2)
_SUM_IN_MEMORY = ir.ArrayType(HALF_ROW, 2)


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
        mixed = in_order(builder, builder.add(mixed, words))
        highs = in_order(builder, builder.add(highs, builder.ashr(words, _each(8))))
        bias += LOW_BIAS
    return cgutils.pack_array(builder, [builder.sub(mixed, _each(bias)), highs])


def _add_byte_rows(builder: Any, total: Any, net: Any, offsets: Iterable[Any]) -> Any:
    """The bytes take the place of the first vector."""
    units = builder.extract_value(total, 0)
    for offset in offsets:
        row = builder.load(_pointer(builder, _BYTES, net, offset), align=CACHE_LINE)
        added = call_llvm(builder, "sadd.sat", builder.bitcast(units, _BYTES), row)
        units = in_order(builder, builder.bitcast(added, HALF_ROW))
    return builder.insert_value(total, units, 0)


@instruction(_SUM)
def add_rows(builder: Any, total: Any, net: Any, rows: Any) -> Any:
    return _add_word_rows(builder, total, net, cgutils.unpack_tuple(builder, rows))


@family
def lane_adder(tables: int, is_coarse: bool) -> Any:
    add = _add_byte_rows if is_coarse else _add_word_rows

    def emit(builder: Any, total: Any, net: Any, address: Any, lane: Any) -> Any:
        first = builder.gep(builder.inttoptr(address, _INT.as_pointer()), [lane])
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
    units = joined(builder, lows, highs)
    head = builder.load(_pointer(builder, ROW, net), align=CACHE_LINE)
    return builder.sext(dot_product(builder, units, head), WORD)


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
def row_finder(tables: tuple[tuple[int, FactSizes], ...]) -> Any:

    def typer(_context: Any, groups: Any) -> Any:
        is_plain = widest(*(fact for group in groups for fact in group)) == types.int64
        return types.UniTuple(types.int64 if is_plain else NARROW, len(tables))(groups), emit

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        kind = call.return_type.dtype
        facts = {
            name: context.cast(builder, builder.extract_value(values[0], [g, f]), group[f], kind)
            for g, group in enumerate(call.args[0])
            for f, name in enumerate(group.fields)
        }
        rows = [_find_row(builder, first, table, facts) for first, table in tables]
        return context.make_tuple(builder, call.return_type, rows)

    return intrinsic(typer)


def _find_row(builder: Any, first: int, table: FactSizes, facts: dict[str, Any]) -> Any:
    row, stride = like(facts[table[0][0]], ROW_BYTES * first), ROW_BYTES
    for name, size in reversed(table):
        capped = call_llvm(builder, "umin", facts[name], like(row, size - 1))
        row = builder.add(row, builder.mul(capped, like(row, stride)))
        stride *= size
    return row
