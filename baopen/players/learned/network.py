"""A network of one hidden layer, in 16-bit integers so that every CPU computes the same.

A net is a block of rows of WIDTH weights. Its first row is the head; the others form tables, each with a row
for every combination of a few facts. The value of some facts is `head . relu(sum of their rows)`. Rows that
all candidates share are summed once.
"""

from collections.abc import Callable
from math import prod
from typing import Any, NewType

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic, models, register_model

from baopen.engine.bits import WORD
from baopen.engine.jit import instruction

WIDTH = 64
ROW_BYTES = 2 * WIDTH
ALIGNMENT = 64
WEIGHT_UNIT = 256
VALUE_UNIT = WEIGHT_UNIT**2
MAX_WEIGHT = 1000  # keeps the product with the head within 32 bits

Sum = NewType("Sum", object)
Rows = tuple[int, ...]
FactTable = dict[str, int]  # each fact's name, and how many values it may take; higher ones count as the last

_ROW = ir.VectorType(ir.IntType(16), WIDTH)
_WIDE_ROW = ir.VectorType(ir.IntType(32), WIDTH)


class _SumType(types.Type):  # type: ignore[misc]
    """A row that lives in vector registers."""


@register_model(_SumType)
class _SumModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _ROW)


_SUM = _SumType("baopen_row_sum")


def _load_row(builder: Any, net: Any, row: Any) -> Any:
    first = builder.inttoptr(net, _ROW.as_pointer())
    return builder.load(builder.gep(first, [row]), align=ALIGNMENT)


@instruction(_SUM)
def no_rows(builder: Any) -> Any:
    return _ROW(None)


@instruction(_SUM)
def add_rows(builder: Any, total: Any, net: Any, rows: Any) -> Any:
    """`net` is the address of a net's first row."""
    for i in range(rows.type.count):
        total = builder.add(total, _load_row(builder, net, builder.extract_value(rows, i)))
    return total


@instruction()
def value_of(builder: Any, total: Any, net: Any) -> Any:
    active = builder.select(builder.icmp_signed(">", total, _ROW(None)), total, _ROW(None))
    head = _load_row(builder, net, WORD(0))
    products = builder.mul(builder.sext(active, _WIDE_ROW), builder.sext(head, _WIDE_ROW))
    name = f"llvm.vector.reduce.add.v{WIDTH}i32"
    add_up = builder.module.globals.get(name) or ir.Function(
        builder.module, ir.FunctionType(ir.IntType(32), [_WIDE_ROW]), name
    )
    return builder.sext(builder.call(add_up, [products]), WORD)


class Net:
    """The layout of a net: the rows that each of its tables takes."""

    def __init__(self) -> None:
        self.tables = {"head": range(1)}
        self.size = 1

    def add(self, *tables: FactTable) -> Callable[[tuple[tuple[int, ...], ...]], Rows]:
        """Adds tables, and returns a function that finds a kernel their rows from named tuples of facts."""
        placed = [(self._place(table), table) for table in tables]
        result = types.UniTuple(types.int64, len(tables))

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            facts = {
                name: context.cast(builder, builder.extract_value(values[0], [g, f]), group[f], types.int64)
                for g, group in enumerate(signature.args[0])
                for f, name in enumerate(group.fields)
            }
            rows = [builder.add(WORD(first), _row_within(builder, table, facts)) for first, table in placed]
            return context.make_tuple(builder, result, rows)

        finder: Callable[..., Rows] = intrinsic(lambda _context, groups: (result(groups), emit))
        return finder

    def _place(self, table: FactTable) -> int:
        name = " ".join(f"{fact}:{size}" for fact, size in table.items())
        first = self.size
        self.size += prod(table.values())
        self.tables[name] = range(first, self.size)
        return first


def _row_within(builder: Any, table: FactTable, facts: dict[str, Any]) -> Any:
    row = WORD(0)
    for name, size in table.items():
        capped = builder.select(
            builder.icmp_unsigned("<", facts[name], WORD(size)), facts[name], WORD(size - 1)
        )
        row = builder.add(builder.mul(row, WORD(size)), capped)
    return row
