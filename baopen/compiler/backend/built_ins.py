"""Telling numba what the functions marked `built_in` do."""

from collections.abc import Callable
from functools import cache, wraps
from inspect import signature
from typing import Any

from numba.core import types
from numba.core.registry import cpu_target
from numba.extending import intrinsic, typeof_impl

from baopen.compiler.backend.lanes import NARROW, widest
from baopen.compiler.callees import BuiltIn

Maker = Callable[..., Any]
_makers: dict[str, Maker] = {}


def family(make: Maker) -> Maker:
    """Defines the built-ins of this name. `make` takes their settings, and gives a numba intrinsic."""
    _makers[make.__name__] = make
    return make


def intrinsic_of(emit: Callable[..., Any], returns: Any = None) -> Any:
    """Makes a function for kernels out of `emit(builder, *values)`, which writes LLVM IR.

    Numbers reach `emit` as 64-bit words, or as the widest lanes among them. Unless `returns` says otherwise,
    the result is of that type too. NARROW stands for a plain int where no argument is lanes.
    """

    def lower(context: Any, builder: Any, _call: Any, values: Any) -> Any:
        value = emit(builder, *values)
        return context.get_dummy_value() if returns is types.none else value

    @wraps(emit)
    def typer(_context: Any, *given: Any) -> Any:
        number = widest(*given)
        taken = [number if isinstance(t, types.Integer | types.Boolean) or t == NARROW else t for t in given]
        is_number = returns is None or (returns == NARROW and number == types.int64)
        return (number if is_number else returns)(*taken), lower

    typer.__signature__ = signature(emit)  # type: ignore[attr-defined]
    return intrinsic(typer)


def instruction(returns: Any = None) -> Callable[[Maker], Maker]:
    """Defines the built-in of this name, as `intrinsic_of` does."""

    def define(emit: Maker) -> Maker:
        _makers[emit.__name__] = lambda: intrinsic_of(emit, returns)
        return emit

    return define


@cache
def _intrinsic_for(declared: BuiltIn) -> Any:
    made = _makers[declared.name](*declared.settings)
    cpu_target.typing_context.refresh()
    return made


@typeof_impl.register(BuiltIn)  # type: ignore[untyped-decorator]
def _type_of(declared: BuiltIn, _purpose: Any) -> Any:
    return cpu_target.typing_context.resolve_value_type(_intrinsic_for(declared))
