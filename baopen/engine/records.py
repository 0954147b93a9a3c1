"""Mutable groups of named integers for kernels, declared once for numba and for mypy."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin

import numba
import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic

Record = TypeVar("Record")


def layout_of(declaration: type) -> np.dtype[np.void]:
    """Fields are `int`, or `Annotated[Ints, shape]` for an array."""
    fields = [
        (name, np.int64, get_args(hint)[1] if get_origin(hint) is Annotated else ())
        for name, hint in declaration.__annotations__.items()
    ]
    return np.dtype(fields, align=True)


def on_stack(declaration: type[Record]) -> Callable[[], Record]:
    """A function that gives a kernel an unfilled record, which lasts until that kernel returns."""
    record = numba.from_dtype(layout_of(declaration))

    def emit(context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
        with builder.goto_entry_block():
            memory = builder.alloca(context.get_data_type(record))
        memory.align = 8
        return memory

    return cast(Callable[[], Record], intrinsic(lambda _context: (record(), emit)))


def _copy_record(_context: Any, target: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> None:
        cgutils.raw_memcpy(builder, *values, context.get_constant(types.intp, target.size), 1)

    return (types.none(target, source), emit) if target == source else None


copy_record: Callable[[Any, Any], None] = intrinsic(_copy_record)
