"""Structs: mutable groups of named integers for kernels, declared once for numba and for mypy."""

from collections import namedtuple
from collections.abc import Callable
from itertools import count, islice
from typing import Any, TypeVar, cast, get_args

import numba
import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic

from baopen.compiler.jit import instruction
from baopen.compiler.lanes import LANES, LANES_TYPE, WORD, WORDS

Struct = TypeVar("Struct")
CACHE_LINE = 64  # bytes


def layout_of(declaration: type) -> np.dtype[np.void]:
    """Fields are `int`, or `Annotated[array type, shape]`."""
    fields = [(name, *_type_and_shape(hint)) for name, hint in declaration.__annotations__.items()]
    return np.dtype(fields, align=True)


def _type_and_shape(hint: Any) -> tuple[Any, tuple[int, ...]]:
    if hint is int:
        return np.int64, ()
    element, shape = get_args(hint)
    # The element type is innermost, and how deep that is depends on numpy's version.
    while inner := get_args(element):
        element = inner[-1]
    return element, shape


def on_stack(declaration: type[Struct]) -> Callable[[], Struct]:
    """A function that gives a kernel an unfilled struct, which lasts until that kernel returns."""
    struct = numba.from_dtype(layout_of(declaration))

    def emit(context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
        with builder.goto_entry_block():
            memory = builder.alloca(context.get_data_type(struct))
        memory.align = CACHE_LINE
        return memory

    return cast(Callable[[], Struct], intrinsic(lambda _context: (struct(), emit)))


def at_address(declaration: type[Struct]) -> Callable[[int], Struct]:
    """A function that gives a kernel the struct at an address."""
    struct = numba.from_dtype(layout_of(declaration))

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(struct))

    return cast(Callable[[int], Struct], intrinsic(lambda _context, _address: (struct(types.int64), emit)))


@instruction(types.none)
def copy_to_lane(builder: Any, address: Any, lane: Any, struct: Any) -> Any:
    """Puts a struct of 64-bit words in one column of an array [word, lane]."""
    fields = builder.bitcast(struct, WORD.as_pointer())
    column = builder.gep(builder.inttoptr(address, WORD.as_pointer()), [lane])
    for field in range(struct.type.pointee.count // 8):
        builder.store(
            builder.load(builder.gep(fields, [WORD(field)])), builder.gep(column, [WORD(field * LANES)])
        )
    return cgutils.get_null_value(cgutils.voidptr_t)


def lanes_of(declaration: type[Struct]) -> Callable[[int], Struct]:
    """A function that reads such an array, at an address, as one struct whose fields are lanes.

    A field that is a row of words becomes a tuple of lanes.
    """
    layout = layout_of(declaration)
    shapes = {name: layout[name].shape for name in declaration.__annotations__}
    kinds = [types.UniTuple(LANES_TYPE, *shape) if shape else LANES_TYPE for shape in shapes.values()]
    fields = types.NamedTuple(kinds, namedtuple("Lanes", list(shapes)))

    def emit(builder: Any, address: Any) -> Any:
        first = builder.inttoptr(address, WORDS.as_pointer())
        rows = (builder.load(builder.gep(first, [WORD(word)]), align=8) for word in count())
        values = [
            cgutils.pack_array(builder, [*islice(rows, *shape)]) if shape else next(rows)
            for shape in shapes.values()
        ]
        return cgutils.pack_struct(builder, values)

    return cast(Callable[[int], Struct], instruction(fields)(emit))
