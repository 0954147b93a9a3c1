"""The LLVM IR of `baopen.compiler.structs`."""

from collections.abc import Iterator
from typing import Any

import numba
from llvmlite import ir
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

from baopen.compiler.backend.lanes import (
    HALF_WORDS,
    NARROW,
    WIDE,
    WORD,
    WORDS,
    family,
    in_lane,
    instruction,
    like,
    swapped,
)
from baopen.compiler.bits import LANES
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
        assert self.words % LANES == 0, "whole cache lines are copied"
        super().__init__(f"baopen_lanes_of_{declaration.__name__}")

    def type_of(self, name: str) -> Any:
        field = self.fields[name][0]
        return types.CPointer(WIDE) if field.ndim == 1 else NARROW if field.itemsize < WORD_BYTES else WIDE


@register_model(StructInLanes)
class _StructModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, WORDS.as_pointer())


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
        return builder.add(builder.load(lanes), WORDS([offset] * LANES))
    place = _word(builder, lanes, offset // WORD_BYTES)
    if field.ndim == 1:
        return place
    words = builder.load(place)
    if field.itemsize == WORD_BYTES:
        return words
    bits = builder.trunc(builder.lshr(words, like(words, 32 * (offset % 8 // 4))), HALF_WORDS)
    bits = builder.lshr(bits, like(bits, 8 * (offset % 4)))
    return builder.and_(bits, like(bits, (1 << 8 * field.itemsize) - 1))


@lower_setattr_generic(StructInLanes)  # type: ignore[untyped-decorator]
def _write_field(context: Any, builder: Any, call: Any, values: Any, name: str) -> None:
    """A small field's value must fit it, and cannot be negative."""
    field, offset = call.args[0].fields[name]
    place, shift = _word(builder, values[0], offset // WORD_BYTES), 8 * (offset % WORD_BYTES)
    words = context.cast(builder, values[1], call.args[1], call.args[0].type_of(name))
    if words.type == HALF_WORDS:
        others = builder.and_(builder.load(place), WORDS([~((256**field.itemsize - 1) << shift)] * LANES))
        words = builder.or_(others, builder.shl(builder.zext(words, WORDS), WORDS([shift] * LANES)))
    builder.store(words, place)


def _transposed(builder: Any, rows: list[Any]) -> list[Any]:
    for step in 4, 2, 1:
        for row in (row for row in range(LANES) if not row & step):
            rows[row], rows[row + step] = swapped(builder, rows[row], rows[row + step], step)
    return rows


def _lines(builder: Any, struct: StructInLanes, lanes: Any) -> Iterator[tuple[list[Any], list[Any]]]:
    """For each cache line of the structs: pointers to its copies in memory, and to its words in lanes."""
    addresses = [in_lane(builder, builder.load(lanes), lane) for lane in range(LANES)]
    firsts = [builder.inttoptr(address, WORDS.as_pointer()) for address in addresses]
    for line in range(struct.words // LANES):
        words = [_word(builder, lanes, LANES * line + word) for word in range(LANES)]
        yield [builder.gep(first, [WORD(line)]) for first in firsts], words


def _copy_transposed(builder: Any, sources: list[Any], targets: list[Any]) -> None:
    rows = [builder.load(source, align=WORD_BYTES) for source in sources]
    for row, target in zip(_transposed(builder, rows), targets, strict=True):
        builder.store(row, target, align=WORD_BYTES)


@family
def lanes_of(declaration: type) -> Any:
    struct = StructInLanes(declaration)

    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        lanes = builder.bitcast(
            cgutils.alloca_once(builder, ir.ArrayType(WORDS, 1 + struct.words)), WORDS.as_pointer()
        )
        builder.store(values[0], lanes)
        for in_memory, in_lanes in _lines(builder, struct, lanes):
            _copy_transposed(builder, in_memory, in_lanes)
        return lanes

    return intrinsic(lambda _context, _addresses: (struct(WIDE), emit))


@family
def write_back() -> Any:
    def emit(_context: Any, builder: Any, call: Any, values: Any) -> None:
        for in_memory, in_lanes in _lines(builder, call.args[0], values[0]):
            _copy_transposed(builder, in_lanes, in_memory)

    return intrinsic(lambda _context, struct: (types.none(struct), emit))
