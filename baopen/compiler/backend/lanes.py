"""Teaches numba the types of lanes and their operators, and registers the code of each `built_in`."""

import operator
from collections.abc import Callable
from functools import cache, partial, wraps
from inspect import signature
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.core.registry import cpu_target
from numba.core.typeconv import Conversion
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    models,
    register_model,
    type_callable,
    typeof_impl,
)

from baopen.compiler.backend import vectors
from baopen.compiler.backend.vectors import HALF_WORDS, by_halves
from baopen.compiler.callees import BuiltIn


class VectorType(types.Type):  # type: ignore[misc]
    """Numba's name for a value that lives in vector registers."""

    def __init__(self, name: str, vector: Any) -> None:
        self.vector = vector
        super().__init__(f"baopen_{name}")

    def can_convert_from(self, _context: Any, other: Any) -> Any:
        is_smaller = isinstance(other, types.Integer | types.Boolean) or other == NARROW
        return Conversion.safe if self in (WIDE, NARROW) and is_smaller else None


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, numba_type.vector)


WIDE, NARROW = VectorType("wide_lanes", vectors.WIDE_FORM), VectorType("narrow_lanes", HALF_WORDS)


def widest(*given: Any) -> Any:
    """The type that holds numbers of all these types."""
    return next((kind for kind in (WIDE, NARROW) if kind in given), types.int64)


@lower_cast(types.Integer, VectorType)  # type: ignore[untyped-decorator]
@lower_cast(types.Boolean, VectorType)  # type: ignore[untyped-decorator]
def _spread(context: Any, builder: Any, given: Any, wanted: Any, value: Any) -> Any:
    return vectors.spread(builder, context.cast(builder, value, given, types.int64), wanted.vector)


@lower_cast(VectorType, VectorType)  # type: ignore[untyped-decorator]
def _resize(_context: Any, builder: Any, _given: Any, wanted: Any, value: Any) -> Any:
    return (vectors.widened if wanted == WIDE else vectors.narrowed)(builder, value)


def _define(operation: Callable[..., Any], arity: int, emit: Callable[..., Any], gives: Any = None) -> None:
    def typer(*given: Any) -> Any:
        kind = widest(*given)
        if kind == NARROW != given[0] and operation in (operator.lshift, operator.rshift):
            kind = WIDE
        return None if kind == types.int64 else (gives or kind)(*[kind] * arity)

    fixed = (lambda a: typer(a)) if arity == 1 else (lambda a, b: typer(a, b))
    type_callable(operation)(lambda _context: fixed)
    lower_builtin(operation, *[VectorType] * arity)(
        lambda _context, builder, _call, values: emit(builder, *values)
    )


def _comparison(sign: str, builder: Any, *both: Any) -> Any:
    return builder.zext(vectors.compared(builder, sign, *both), HALF_WORDS)


def _extreme(sign: str, builder: Any, *both: Any) -> Any:
    return vectors.picked(builder, vectors.compared(builder, sign, *both), *both)


def _bitwise(emit: Callable[..., Any]) -> Callable[..., Any]:
    return lambda builder, *values: by_halves(builder, emit, *values)


_BINARY: dict[str, Callable[..., Any]] = {
    "and": _bitwise(ir.IRBuilder.and_),
    "or": _bitwise(ir.IRBuilder.or_),
    "xor": _bitwise(ir.IRBuilder.xor),
    "add": vectors.added,
    "sub": vectors.subtracted,
    "mul": vectors.multiplied,
    "lshift": partial(vectors.shifted, up=True),
    "rshift": partial(vectors.shifted, up=False),
}
for _name, _emit in _BINARY.items():
    _define(getattr(operator, f"__{_name}__"), 2, _emit)
    _define(getattr(operator, f"__i{_name}__"), 2, _emit)
for _name, _sign in {"eq": "==", "ne": "!=", "gt": ">", "ge": ">=", "lt": "<", "le": "<="}.items():
    _define(getattr(operator, _name), 2, partial(_comparison, _sign), gives=NARROW)
_define(min, 2, partial(_extreme, "<"))
_define(max, 2, partial(_extreme, ">"))
_define(operator.invert, 1, _bitwise(ir.IRBuilder.not_))
_define(operator.neg, 1, lambda builder, value: vectors.subtracted(builder, value.type(None), value))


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
