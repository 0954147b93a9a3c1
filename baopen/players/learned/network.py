"""A network of one hidden layer, in 16-bit integers so that every CPU computes the same.

A net is a block of rows of WIDTH weights. Its first row is the head; the others form tables, each with a row
for every combination of a few facts. The value of some facts is `head . relu(sum of their rows)`. Rows that
all candidates share are summed once.
"""

from collections.abc import Callable
from functools import reduce
from math import prod
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from baopen.engine.jit import instruction
from baopen.engine.lanes import LANES_TYPE, WORD, WORDS, VectorType, call_llvm, like
from baopen.engine.records import CACHE_LINE

WIDTH = 64
ROW_BYTES = 2 * WIDTH
WEIGHT_UNIT = 256
VALUE_UNIT = WEIGHT_UNIT**2
MAX_WEIGHT = 1000  # keeps the product with the head within 32 bits

Sum = int  # to Python; in a kernel, a whole row in vector registers
Rows = tuple[int, ...]  # each in bytes from the start of its net
FactTable = dict[str, int]  # each fact's name, and how many values it takes; higher ones count as the last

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
    """`net` is the address of a net's first row."""
    for offset in cgutils.unpack_tuple(builder, rows):
        total = builder.add(total, builder.load(_row_at(builder, net, offset), align=CACHE_LINE))
    return total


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
    active = builder.sext(call_llvm(builder, "smax", total, _ROW(None)), _WIDE_ROW)
    head = builder.sext(builder.load(_row_at(builder, net, WORD(0)), align=CACHE_LINE), _WIDE_ROW)
    return builder.sext(
        call_llvm(builder, "vector.reduce.add", builder.mul(active, head), returns=_INT), WORD
    )


class Net:
    """The layout of a net: the rows that each of its tables takes."""

    def __init__(self) -> None:
        self.tables = {"head": range(1)}
        self.size = 1
        self.group_sizes: list[int] = []  # how many tables each call of `add` gave

    def add(self, *tables: FactTable) -> Callable[[tuple[tuple[int, ...], ...]], Rows]:
        """Adds tables, and returns a function that finds a kernel their rows from named tuples of facts."""
        self.group_sizes.append(len(tables))
        placed = [(self._place(table), table) for table in tables]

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
            rows = [_find_row(builder, first, table, facts) for first, table in placed]
            return context.make_tuple(builder, call.return_type, rows)

        finder: Callable[..., Rows] = intrinsic(typer)
        return finder

    def _place(self, table: FactTable) -> int:
        name = " ".join(f"{fact}:{size}" for fact, size in table.items())
        first = self.size
        self.size += prod(table.values())
        self.tables[name] = range(first, self.size)
        return first


def _find_row(builder: Any, first: int, table: FactTable, facts: dict[str, Any]) -> Any:
    terms, stride = [], ROW_BYTES
    for name, size in reversed(table.items()):
        capped = call_llvm(builder, "umin", facts[name], like(facts[name], size - 1))
        terms.append(builder.mul(capped, like(capped, stride)))
        stride *= size
    return reduce(builder.add, terms, like(terms[0], ROW_BYTES * first))
