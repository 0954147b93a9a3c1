"""The decorators that compile kernels, with their options and their cache.

`@kernel` marks what Python calls; `@inlined` and `@outlined` mark what only kernels call. No kernel
allocates or counts references: callers own the buffers.
"""

from collections.abc import Callable
from functools import cache, wraps
from inspect import getfile, signature
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import serialize, types
from numba.core.caching import NullCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompileResult, Flags, compile_extra
from numba.core.registry import cpu_target
from numba.extending import intrinsic, lower_builtin, type_callable

from baopen.compiler.cache import announce_compile, kernel_path, read_kernel, write_kernel
from baopen.compiler.lanes import LANES_TYPE
from baopen.errors import BaopenError
from baopen.messages import Message

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "no_rewrites": True}
# The environment's settings (NUMBA_ and then the name) that change the machine code.
_SETTINGS = ("BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE", "ENABLE_AVX")


class _KernelCache(NullCache):  # type: ignore[misc]
    """Replaces numba's cache, which misses edits to callees and trusts damaged files."""

    def __init__(self, function: Callable[..., Any], part: Message | None) -> None:
        self._function = function
        self._part = part

    def _path(self, argument_types: Any, codegen: Any) -> Any:
        settings = [getattr(numba.config, name) for name in _SETTINGS]
        variant = f"{argument_types} {numba.__version__} {settings} {codegen.magic_tuple()}"
        variant += f" {self._function.__qualname__}"
        return kernel_path(Path(getfile(self._function)), self._function.__name__, variant)

    def load_overload(self, argument_types: Any, context: Any) -> Any:
        stored: Any = read_kernel(self._path(argument_types, context.codegen()))
        if stored is None:
            announce_compile(self._part)
            return None
        return CompileResult._rebuild(context, *stored)

    def save_overload(self, argument_types: Any, result: Any) -> None:
        write_kernel(self._path(argument_types, result.codegen), serialize.dumps(result._reduce()))


def kernel(function: Function, part: Message | None = None) -> Function:
    """Compiled at its first call, cached on disk, and run without the GIL."""
    if numba.config.DISABLE_JIT:
        return cast(Function, _refuse_to_interpret)
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher._cache = _KernelCache(function, part)
    return cast(Function, dispatcher)


def large_kernel(part: Message) -> Callable[[Function], Function]:
    """A kernel that takes seconds to compile, so that users are told which `part` they are waiting for."""
    return lambda function: kernel(function, part)


def _refuse_to_interpret(*_arguments: object) -> None:
    raise BaopenError("compiler.jit_disabled")


class _HelperLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Code that is only linked into kernels. Optimising and assembling it too would treble compile time."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def _helper(function: Function, forceinline: bool) -> Function:
    @cache
    def compiled(argument_types: tuple[Any, ...]) -> Any:
        flags = Flags()
        cpu_target.options.parse_as_flags(flags, _OPTIONS | {"nopython": True, "forceinline": forceinline})
        flags.no_compile = flags.no_cpython_wrapper = True
        context = cpu_target.target_context
        library = _HelperLibrary(context.codegen(), function.__name__)
        return compile_extra(
            cpu_target.typing_context, context, function, argument_types, None, flags, {}, library
        )

    def typer(*argument_types: Any) -> Any:
        return compiled(tuple(map(types.unliteral, argument_types))).signature

    def emit(context: Any, builder: Any, call: Any, values: Any) -> Any:
        helper = compiled(call.args)
        context.add_linking_libs([helper.library])
        return context.call_internal(builder, helper.fndesc, call, values)

    typer.__signature__ = signature(function)  # type: ignore[attr-defined]
    type_callable(function)(lambda _context: typer)
    lower_builtin(function, types.VarArg(types.Any))(emit)
    return function


def inlined(function: Function) -> Function:
    """Becomes part of each kernel that calls it."""
    return _helper(function, forceinline=True)


def outlined(function: Function) -> Function:
    """A rare or large helper, which its callers need not absorb."""
    return _helper(function, forceinline=False)


def instruction(returns: Any = None) -> Callable[[Callable[..., Any]], Callable[..., int]]:
    """Makes a function for kernels out of `emit(builder, *values)`, which writes LLVM IR.

    Integers and booleans reach `emit` as 64-bit words, or as lanes if any argument is. Unless `returns`
    says otherwise, the result is of that type too.
    """

    def define(emit: Callable[..., Any]) -> Callable[..., int]:
        @wraps(emit)
        def typer(_context: Any, *given: Any) -> Any:
            number = LANES_TYPE if LANES_TYPE in given else types.int64
            taken = [number if isinstance(t, types.Integer | types.Boolean) else t for t in given]
            return (returns or number)(*taken), lambda _context, builder, _call, values: emit(
                builder, *values
            )

        typer.__signature__ = signature(emit)  # type: ignore[attr-defined]
        return cast(Callable[..., int], intrinsic(typer))

    return define
