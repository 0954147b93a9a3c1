"""The one place that sets compiler options and touches numba's private parts.

`@kernel` marks what Python calls; `@inlined` and `@outlined` mark what only kernels call. No kernel
allocates or counts references: callers own the buffers.
"""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, TypeVar, cast

import numba
from numba.core import serialize, types
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.extending import intrinsic, overload

from baopen.engine import cache

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "no_rewrites": True}


class _KernelCache(NullCache):  # type: ignore[misc]
    """Replaces numba's cache, which misses edits to callees and trusts damaged files."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def _path(self, argument_types: Any, codegen: Any) -> Any:
        variant = f"{argument_types} {numba.__version__} {codegen.magic_tuple()}"
        return cache.kernel_path(self._function.__module__, self._function.__name__, variant)

    def load_overload(self, argument_types: Any, context: Any) -> Any:
        stored: Any = cache.read_kernel(self._path(argument_types, context.codegen()))
        if stored is None:
            cache.announce_compile()
            return None
        return CompileResult._rebuild(context, *stored)

    def save_overload(self, argument_types: Any, result: Any) -> None:
        cache.write_kernel(self._path(argument_types, result.codegen), serialize.dumps(result._reduce()))


def kernel(function: Function) -> Function:
    """Compiled at its first call, cached on disk, and run without the GIL."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher._cache = _KernelCache(function)
    return cast(Function, dispatcher)


def _helper(function: Function, **options: bool) -> Function:
    # Unlike njit, an overload is not compiled anew for each constant that it is called with.
    overload(function, jit_options=_OPTIONS | options, strict=False)(lambda *arguments, **named: function)
    return function


def inlined(function: Function) -> Function:
    """Becomes part of each kernel that calls it."""
    return _helper(function, forceinline=True)


def outlined(function: Function) -> Function:
    """A rare or large helper, which its callers need not absorb."""
    return _helper(function)


def instruction(returns: Any = types.int64) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Makes a function for kernels out of `emit(builder, *values)`, which writes LLVM IR.

    Integers and booleans reach `emit` as 64-bit values.
    """

    def define(emit: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(emit)
        def typer(_context: Any, *given: Any) -> Any:
            taken = [types.int64 if isinstance(t, types.Integer | types.Boolean) else t for t in given]
            return returns(*taken), lambda _context, builder, _signature, values: emit(builder, *values)

        typer.__signature__ = signature(emit)  # type: ignore[attr-defined]
        return cast(Callable[..., Any], intrinsic(typer))

    return define
