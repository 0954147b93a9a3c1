"""The LLVM IR of `baopen.compiler.structs`."""

from collections import namedtuple
from typing import Any

import numba
from numba.core import cgutils, types
from numba.extending import intrinsic

from baopen.compiler.backend.built_ins import family, instruction, intrinsic_of
from baopen.compiler.backend.lanes import HALF_WORDS, NARROW, WIDE, WORD, WORDS, like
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
    fields = {name: layout.fields[name][:2] for name in declaration.__annotations__}  # type: ignore[index]
    kinds = [
        types.UniTuple(WIDE, *field.shape) if field.shape else WIDE if field.itemsize == 8 else NARROW
        for field, _ in fields.values()
    ]

    def emit(builder: Any, address: Any) -> Any:
        def lanes(offset: int, size: int) -> Any:
            row = builder.gep(builder.inttoptr(address, WORDS.as_pointer()), [WORD(offset // 8)])
            words = builder.load(row, align=8)
            if size == 8:
                return words
            bits = builder.trunc(builder.lshr(words, like(words, 32 * (offset % 8 // 4))), HALF_WORDS)
            bits = builder.lshr(bits, like(bits, 8 * (offset % 4)))
            return builder.and_(bits, like(bits, (1 << 8 * size) - 1))

        values = [
            cgutils.pack_array(builder, [lanes(at, 8) for at in range(offset, offset + field.itemsize, 8)])
            if field.shape
            else lanes(offset, field.itemsize)
            for field, offset in fields.values()
        ]
        return cgutils.pack_struct(builder, values)

    return intrinsic_of(emit, types.NamedTuple(kinds, namedtuple("Lanes", list(fields))))
