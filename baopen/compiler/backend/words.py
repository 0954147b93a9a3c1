"""The LLVM IR of a kernel's entry, which converts values to and from 64-bit words."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from baopen.compiler.backend.lanes import family
from baopen.compiler.backend.vectors import WORD
from baopen.compiler.signatures import Array, Kind, Number, Parts, Signature, StructAddress

STATUS = ir.IntType(32)
ENTRY = ir.FunctionType(STATUS, [WORD.as_pointer()] * 2)
_NUMBERS = {int: types.int64, bool: types.boolean, float: types.float64, np.float32: types.float32}


def numba_type(kind: Kind) -> Any:
    match kind:
        case Number():
            return _NUMBERS[kind.type]
        case Array():
            return types.Array(numba.from_dtype(kind.element), kind.dimensions, "C")
        case StructAddress():
            return numba.from_dtype(kind.layout)
        case Parts():
            parts = list(map(numba_type, kind.parts))
            return types.BaseTuple.from_types(parts, kind.type) if parts else types.none


def _words_at(builder: Any, first: Any) -> Iterator[Any]:
    return (builder.gep(first, [WORD(number)]) for number in count())


def _read(context: Any, builder: Any, kind: Kind, words: Iterator[Any]) -> Any:
    wanted = numba_type(kind)
    if isinstance(kind, Parts):
        parts = [_read(context, builder, part, words) for part in kind.parts]
        return context.make_tuple(builder, wanted, parts) if parts else context.get_dummy_value()
    # The load is atomic so that LLVM cannot merge it with the next: a merged load stalls on recent stores.
    word = builder.load_atomic(next(words), "unordered", 8)
    if isinstance(kind, StructAddress):
        return builder.inttoptr(word, context.get_value_type(wanted))
    if isinstance(kind, Number):
        if kind.format == "d":
            return context.cast(builder, builder.bitcast(word, ir.DoubleType()), types.float64, wanted)
        return context.cast(builder, word, types.int64, wanted)
    shape = [builder.load(next(words)) for _ in range(kind.dimensions)]
    strides = [WORD(kind.element.itemsize)]
    for size in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], size))
    array = context.make_array(wanted)(context, builder)
    data = builder.inttoptr(word, array.data.type)
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None)
    return array._getvalue()


def _write(context: Any, builder: Any, kind: Kind, value: Any, words: Iterator[Any]) -> None:
    if isinstance(kind, Parts):
        for place, part in enumerate(kind.parts):
            _write(context, builder, part, builder.extract_value(value, place), words)
    elif isinstance(kind, StructAddress):
        builder.store(builder.ptrtoint(value, WORD), next(words))
    else:
        wide = types.float64 if kind.format == "d" else types.int64
        builder.store(
            builder.bitcast(context.cast(builder, value, numba_type(kind), wide), WORD), next(words)
        )


def entry_module(context: Any, compiled: Any, signature: Signature, symbol: str) -> Any:
    """A module with `run(words, result)` for a function that numba has compiled."""
    module = context.create_module(symbol)
    entry = ir.Function(module, ENTRY, symbol)
    builder = ir.IRBuilder(entry.append_basic_block())
    words, result = (_words_at(builder, first) for first in entry.args)
    arguments = [_read(context, builder, kind, words) for kind in signature.arguments.parts]
    status, value = context.call_internal_no_propagate(
        builder, compiled.fndesc, compiled.signature, arguments
    )
    _write(context, builder, signature.result, value, result)
    builder.ret(builder.zext(status.is_error, STATUS))
    return module


@family
def by_address(signature: Signature) -> Any:
    taken, given = signature

    def emit(context: Any, builder: Any, _call: Any, values: Any) -> Any:
        address, *arguments = cgutils.unpack_tuple(builder, values[0])
        rooms = [cgutils.alloca_once(builder, WORD, size=len(kind.format) + 1) for kind in signature]
        words = _words_at(builder, rooms[0])
        for kind, value in zip(taken.parts, arguments, strict=True):
            _write(context, builder, kind, value, words)
        failed = builder.call(builder.inttoptr(address, ENTRY.as_pointer()), rooms)
        if context.enable_boundscheck:
            with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, failed)):
                context.call_conv.return_user_exc(builder, IndexError)
        return _read(context, builder, given, _words_at(builder, rooms[1]))

    def typer(_context: Any, *_given: Any) -> Any:
        arguments = types.StarArgTuple.from_types([types.int64, *map(numba_type, taken.parts)])
        return numba_type(given)(arguments), emit

    return intrinsic(typer)
