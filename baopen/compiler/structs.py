"""Structs: mutable groups of named integers for kernels, declared once for numba and for mypy."""

from collections import namedtuple
from collections.abc import Callable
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
    """Fields are `int`, or `Annotated[Ints, shape]` for an array."""
    fields = [
        (name, np.int64, get_args(hint)[1] if get_args(hint) else ())
        for name, hint in declaration.__annotations__.items()
    ]
    return np.dtype(fields, align=True)


def on_stack(declaration: type[Struct]) -> Callable[[], Struct]:
    """A function that gives a kernel an unfilled struct, which lasts until that kernel returns."""
    struct = numba.from_dtype(layout_of(declaration))

    def emit(context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
        with builder.goto_entry_block():
            memory = builder.alloca(context.get_data_type(struct))
        memory.align = CACHE_LINE
        return memory

    return cast(Callable[[], Struct], intrinsic(lambda _context: (struct(), emit)))


@instruction(types.none)
def copy_to_lane(builder: Any, address: Any, lane: Any, struct: Any) -> Any:
    """Puts a struct of plain ints in one column of an array [field, lane]."""
    fields = builder.bitcast(struct, WORD.as_pointer())
    column = builder.gep(builder.inttoptr(address, WORD.as_pointer()), [lane])
    for field in range(struct.type.pointee.count // 8):
        builder.store(
            builder.load(builder.gep(fields, [WORD(field)])), builder.gep(column, [WORD(field * LANES)])
        )
    return cgutils.get_null_value(cgutils.voidptr_t)


def lanes_of(declaration: type[Struct]) -> Callable[[int], Struct]:
    """A function that reads such an array, at an address, as one struct whose fields are lanes."""
    names = list(declaration.__annotations__)
    fields = types.NamedUniTuple(LANES_TYPE, len(names), namedtuple("Lanes", names))

    def emit(builder: Any, address: Any) -> Any:
        first = builder.inttoptr(address, WORDS.as_pointer())
        rows = [builder.load(builder.gep(first, [WORD(field)]), align=8) for field in range(len(names))]
        return cgutils.pack_array(builder, rows)

    return cast(Callable[[int], Struct], instruction(fields)(emit))
