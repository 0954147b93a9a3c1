"""The LLVM IR of `baopen.compiler.structs`."""

from collections import namedtuple
from itertools import count, islice
from typing import Any

import numba
from numba.core import cgutils, types
from numba.extending import intrinsic

from baopen.compiler.backend.built_ins import family, instruction, intrinsic_of
from baopen.compiler.backend.lanes import LANES_TYPE, WORD, WORDS
from baopen.compiler.lanes import LANES
from baopen.compiler.structs import CACHE_LINE, layout_of


@family
def on_stack(declaration: type) -> Any:
    struct = numba.from_dtype(layout_of(declaration))

    def emit(context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
        with builder.goto_entry_block():
            memory = builder.alloca(context.get_data_type(struct))
        memory.align = CACHE_LINE
        return memory

    return intrinsic(lambda _context: (struct(), emit))


@family
def at_address(declaration: type) -> Any:
    struct = numba.from_dtype(layout_of(declaration))

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(struct))

    return intrinsic(lambda _context, _address: (struct(types.int64), emit))


@instruction(types.none)
def copy_to_lane(builder: Any, address: Any, lane: Any, struct: Any) -> None:
    fields = builder.bitcast(struct, WORD.as_pointer())
    column = builder.gep(builder.inttoptr(address, WORD.as_pointer()), [lane])
    for field in range(struct.type.pointee.count // 8):
        builder.store(
            builder.load(builder.gep(fields, [WORD(field)])), builder.gep(column, [WORD(field * LANES)])
        )


@family
def lanes_of(declaration: type) -> Any:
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

    return intrinsic_of(emit, fields)
