"""The LLVM IR of `baopen.compiler.structs`."""

from typing import Any

import numba
from numba.core import cgutils, types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from baopen.compiler.backend import vectors
from baopen.compiler.backend.lanes import NARROW, WIDE, family, instruction
from baopen.compiler.backend.vectors import HALF_WORDS, WIDE_FORM, WORD, like
from baopen.compiler.structs import CACHE_LINE, layout_of

WORD_BYTES = 8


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


@instruction(types.int64)
def address_of(builder: Any, struct: Any) -> Any:
    return builder.ptrtoint(struct, WORD)


class StructInLanes(types.Type):  # type: ignore[misc]
    """A pointer to lanes: first the structs' own addresses, and then each word that was copied from them."""

    def __init__(self, declaration: type) -> None:
        layout: Any = layout_of(declaration)
        self.fields = layout.fields
        rows = [offset for field, offset in self.fields.values() if field.ndim == 2]
        self.words = min(rows, default=layout.itemsize) // WORD_BYTES
        assert self.words % 2 == 0, "words are copied in pairs"
        super().__init__(f"baopen_lanes_of_{declaration.__name__}")

    def type_of(self, name: str) -> Any:
        field = self.fields[name][0]
        return types.CPointer(WIDE) if field.ndim == 1 else NARROW if field.itemsize < WORD_BYTES else WIDE


@register_model(StructInLanes)
class _StructModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, WIDE_FORM.as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = StructInLanes

    def generic_resolve(self, struct: StructInLanes, name: str) -> Any:
        return struct.type_of(name)


def _word(builder: Any, lanes: Any, number: int) -> Any:
    return builder.gep(lanes, [WORD(1 + number)])


@lower_getattr_generic(StructInLanes)  # type: ignore[untyped-decorator]
def _read_field(_context: Any, builder: Any, struct: StructInLanes, lanes: Any, name: str) -> Any:
    field, offset = struct.fields[name]
    if field.ndim == 2:
        return vectors.added(builder, builder.load(lanes), vectors.spread(builder, WORD(offset), WIDE_FORM))
    place = _word(builder, lanes, offset // WORD_BYTES)
    if field.itemsize >= WORD_BYTES:
        return place if field.ndim else builder.load(place)
    half = vectors.as_halves(builder, builder.load(place))[offset % WORD_BYTES // 4]
    return builder.and_(builder.lshr(half, like(half, 8 * (offset % 4))), like(half, 256**field.itemsize - 1))


@lower_setattr_generic(StructInLanes)  # type: ignore[untyped-decorator]
def _write_field(context: Any, builder: Any, call: Any, values: Any, name: str) -> None:
    """A small field's value must fit it, and cannot be negative."""
    field, offset = call.args[0].fields[name]
    place = _word(builder, values[0], offset // WORD_BYTES)
    value = context.cast(builder, values[1], call.args[1], call.args[0].type_of(name))
    if value.type == HALF_WORDS:
        halves, (half, byte) = vectors.as_halves(builder, builder.load(place)), divmod(offset % WORD_BYTES, 4)
        others = builder.and_(halves[half], like(value, ~((256**field.itemsize - 1) << 8 * byte)))
        halves[half] = builder.or_(others, builder.shl(value, like(value, 8 * byte)))
        value = vectors.from_halves(builder, *halves)
    builder.store(value, place)


@family
def lanes_of(declaration: type) -> Any:
    struct = StructInLanes(declaration)

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        lanes = cgutils.alloca_once(builder, WIDE_FORM, size=1 + struct.words)
        builder.store(values[0], lanes)
        firsts = vectors.pointers(builder, vectors.as_words(builder, values[0]))
        for first in range(0, struct.words, 2):
            for number, word in enumerate(vectors.gather(builder, firsts, first // 2), first):
                builder.store(word, _word(builder, lanes, number))
        return lanes

    return intrinsic(lambda _context, _addresses: (struct(WIDE), emit))


@family
def write_back() -> Any:
    def emit(_context: Any, builder: Any, call: Any, values: Any) -> None:
        firsts = vectors.pointers(builder, vectors.as_words(builder, builder.load(values[0])))
        for first in range(0, call.args[0].words, 2):
            words = [builder.load(_word(builder, values[0], number)) for number in (first, first + 1)]
            vectors.scatter(builder, words, firsts, first // 2)

    return intrinsic(lambda _context, struct: (types.none(struct), emit))
