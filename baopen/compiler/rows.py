"""Rows of a net's weights as vectors, and the lookup of a row from facts."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from baopen.compiler.jit import instruction
from baopen.compiler.lanes import LANES_TYPE, WORD, WORDS, VectorType, call_llvm, like
from baopen.compiler.structs import CACHE_LINE

WIDTH = 64
ROW_BYTES = 2 * WIDTH

Sum = int  # to Python; in a kernel, a whole row in vector registers
Rows = tuple[int, ...]  # each in bytes from the start of its net
FactTable = dict[str, int]  # each fact's name, and how many values it takes; higher ones count as the last
RowFinder = Callable[[tuple[tuple[int, ...], ...]], Rows]

_SHORT, _INT = ir.IntType(16), ir.IntType(32)
_ROW, _WIDE_ROW = ir.VectorType(_SHORT, WIDTH), ir.VectorType(_INT, WIDTH)
_SUM = VectorType(_ROW)


def _row_at(builder: Any, net: Any, offset: Any) -> Any:
    first = builder.inttoptr(net, ir.IntType(8).as_pointer())
    return builder.bitcast(builder.gep(first, [offset]), _ROW.as_pointer())


@instruction(_SUM)
def no_rows(builder: Any) -> Any:
    return _ROW(None)


@instruction(_SUM)
def add_rows(builder: Any, total: Any, net: Any, rows: Any) -> Any:
    """`net` is the address of a net's first row. The sum wraps, so the caller must know that it fits."""
    for offset in cgutils.unpack_tuple(builder, rows):
        total = builder.add(total, builder.load(_row_at(builder, net, offset), align=CACHE_LINE))
    return total


@instruction(_SUM)
def add_sums(builder: Any, first: Any, second: Any) -> Any:
    """Stops at the ends of the 16-bit range."""
    return call_llvm(builder, "sadd.sat", first, second)


@instruction(types.none)
def keep_sum(builder: Any, address: Any, total: Any) -> Any:
    builder.store(total, _row_at(builder, address, WORD(0)), align=CACHE_LINE)
    return cgutils.get_null_value(cgutils.voidptr_t)


@instruction(types.none)
def keep_rows(builder: Any, address: Any, rows: Any) -> Any:
    """Stores rows that were found for all lanes at once, table after table."""
    first = builder.inttoptr(address, WORDS.as_pointer())
    for table, lanes in enumerate(cgutils.unpack_tuple(builder, rows)):
        builder.store(lanes, builder.gep(first, [WORD(table)]), align=CACHE_LINE)
    return cgutils.get_null_value(cgutils.voidptr_t)


@instruction()
def value_of(builder: Any, total: Any, net: Any) -> Any:
    """The dot product of a net's first row with the positive part of a sum."""
    active = builder.sext(call_llvm(builder, "smax", total, _ROW(None)), _WIDE_ROW)
    head = builder.sext(builder.load(_row_at(builder, net, WORD(0)), align=CACHE_LINE), _WIDE_ROW)
    return builder.sext(
        call_llvm(builder, "vector.reduce.add", builder.mul(active, head), returns=_INT), WORD
    )


@instruction()
def add_float_row(builder: Any, target: Any, source: Any) -> Any:
    """Adds the row of floats at one address to that at another, many times faster than a loop."""
    row = ir.VectorType(ir.FloatType(), WIDTH).as_pointer()
    places = [builder.inttoptr(address, row) for address in (target, source)]
    builder.store(builder.fadd(*(builder.load(place, align=4) for place in places)), places[0], align=4)
    return target


def row_finder(tables: Sequence[tuple[int, FactTable]]) -> RowFinder:
    """A function that finds a kernel one row of each table, from a tuple of named tuples of facts.

    Each table comes with the number of its first row.
    """

    def typer(_context: Any, groups: Any) -> Any:
        kind = LANES_TYPE if any(LANES_TYPE in group.types for group in groups) else types.int64
        return types.UniTuple(kind, len(tables))(groups), emit

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        kind = call.return_type.dtype
        facts = {
            name: context.cast(builder, builder.extract_value(values[0], [g, f]), group[f], kind)
            for g, group in enumerate(call.args[0])
            for f, name in enumerate(group.fields)
        }
        rows = [_find_row(builder, first, table, facts) for first, table in tables]
        return context.make_tuple(builder, call.return_type, rows)

    finder: RowFinder = intrinsic(typer)
    return finder


def _find_row(builder: Any, first: int, table: FactTable, facts: dict[str, Any]) -> Any:
    terms, stride = [], ROW_BYTES
    for name, size in reversed(table.items()):
        capped = call_llvm(builder, "umin", facts[name], like(facts[name], size - 1))
        terms.append(builder.mul(capped, like(capped, stride)))
        stride *= size
    return reduce(builder.add, terms, like(terms[0], ROW_BYTES * first))
