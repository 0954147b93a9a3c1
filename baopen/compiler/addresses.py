"""Kernels that other kernels call by address. Each is compiled once, and can be chosen at run time.

Their types come from their annotations: `int`, structs, and named tuples of those.
"""

import hashlib
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar, cast, get_type_hints

import numba
from numba.core import cgutils, types
from numba.extending import intrinsic

from baopen.compiler.jit import kernel
from baopen.compiler.structs import layout_of
from baopen.messages import Message

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_compiled: list[object] = []  # An address is good only while its code lives.


def _numba_type(hint: Any) -> Any:
    if hint is int:
        return types.int64
    if hint is type(None):
        return types.none
    if issubclass(hint, tuple):
        return types.BaseTuple.from_types(list(map(_numba_type, get_type_hints(hint).values())), hint)
    return numba.from_dtype(layout_of(hint))


def _signature(function: Callable[..., object]) -> Any:
    *arguments, result = map(_numba_type, get_type_hints(function).values())
    return result(*arguments)


def address_of(function: Callable[..., object], variant: object, part: Message | None) -> int:
    """Compiles or loads a closure. The `variant` must spell out all that it has captured."""
    function.__qualname__ += f"_{hashlib.sha256(repr(variant).encode()).hexdigest()[:16]}"
    dispatcher: Any = kernel(function, part)
    dispatcher.compile(_signature(function))
    (result,) = dispatcher.overloads.values()
    _compiled.append(result)
    return cast(int, result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def by_address(prototype: Callable[Arguments, Result]) -> Callable[Concatenate[int, Arguments], Result]:
    """Gives kernels a way to call any function with these annotations. Its address is the first argument."""
    callee = _signature(prototype)

    def emit(context: Any, builder: Any, _call: Any, values: Any) -> Any:
        kind = context.call_conv.get_function_type(callee.return_type, callee.args)
        address, *arguments = cgutils.unpack_tuple(builder, values[0])
        function = builder.inttoptr(address, kind.as_pointer())
        status, result = context.call_conv.call_function(
            builder, function, callee.return_type, callee.args, arguments
        )
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return result

    def typer(_context: Any, *_given: Any) -> Any:
        return callee.return_type(types.StarArgTuple.from_types([types.int64, *callee.args])), emit

    return cast(Callable[Concatenate[int, Arguments], Result], intrinsic(typer))
