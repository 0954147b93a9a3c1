"""Teaches numba the types of lanes and their operators, and registers the code of each `built_in`."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import cache, wraps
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

from baopen.compiler.bits import LANES
from baopen.compiler.callees import BuiltIn

WORD, HALF_WORD = ir.IntType(64), ir.IntType(32)
WORDS, HALF_WORDS = ir.VectorType(WORD, LANES), ir.VectorType(HALF_WORD, LANES)
HAS_AVX512 = "baopen_has_avx512"


class VectorType(types.Type):  # type: ignore[misc]
    """Numba's name for a value that lives in vector registers."""

    def __init__(self, vector: Any) -> None:
        self.vector = vector
        super().__init__(f"baopen_{vector.count}_of_{vector.element}")

    def can_convert_from(self, _context: Any, other: Any) -> Any:
        is_smaller = isinstance(other, types.Integer | types.Boolean) or other == NARROW
        return Conversion.safe if self in (WIDE, NARROW) and is_smaller else None


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, numba_type.vector)


WIDE, NARROW = VectorType(WORDS), VectorType(HALF_WORDS)


def widest(*given: Any) -> Any:
    """The type that holds numbers of all these types."""
    return next((kind for kind in (WIDE, NARROW) if kind in given), types.int64)


def like(value: Any, number: int) -> Any:
    """A constant of the same type as a word, or lanes."""
    kind = value.type
    return kind([kind.element(number)] * LANES) if isinstance(kind, ir.VectorType) else kind(number)


def narrowed(builder: Any, value: Any) -> Any:
    return builder.trunc(value, HALF_WORDS) if value.type == WORDS else value


def in_lane(builder: Any, value: Any, lane: Any) -> Any:
    """One lane as a word. A word is the same in every lane."""
    if not isinstance(value.type, ir.VectorType):
        return value
    return builder.sext(builder.extract_element(value, WORD(lane) if isinstance(lane, int) else lane), WORD)


def flags_of(builder: Any, value: Any) -> Any:
    """A number with a bit for each lane that is not 0."""
    flags = builder.icmp_unsigned("!=", value, like(value, 0))
    return flags if value.type == WORD else builder.bitcast(flags, ir.IntType(LANES))


def shuffled(builder: Any, first: Any, places: Iterable[int], second: Any = None) -> Any:
    """Picks elements from one vector, or from two that are numbered as one."""
    places = list(places)
    return builder.shuffle_vector(first, second or first, ir.VectorType(HALF_WORD, len(places))(places))


def joined(builder: Any, parts: Sequence[Any]) -> Any:
    if len(parts) == 1:
        return parts[0]
    low, high = joined(builder, parts[: len(parts) // 2]), joined(builder, parts[len(parts) // 2 :])
    return shuffled(builder, low, range(2 * low.type.count), high)


def swapped(builder: Any, first: Any, second: Any, step: int) -> list[Any]:
    """One step of a transposition. With a step of 1, abcd and ABCD become aAcC and bBdD."""
    places = [lane + (LANES - step) * bool(lane & step) for lane in range(LANES)]
    return [shuffled(builder, first, (place + shift for place in places), second) for shift in (0, step)]


def by_processor(builder: Any, with_avx512: Any, otherwise: Any) -> Any:
    """Picks one of two ways to a value, by a flag that is linked in once the target is known."""
    flag = builder.module.globals.get(HAS_AVX512) or ir.GlobalVariable(
        builder.module, ir.IntType(1), HAS_AVX512
    )
    return builder.select(builder.load(flag), with_avx512, otherwise)


def call_llvm(builder: Any, name: str, *values: Any, returns: Any = None) -> Any:
    """Calls the form of an LLVM intrinsic that suits its first value."""
    kind = values[0].type
    name = (
        f"llvm.{name}.v{kind.count}{kind.element.intrinsic_name}"
        if isinstance(kind, ir.VectorType)
        else f"llvm.{name}.{kind}"
    )
    signature = ir.FunctionType(returns or kind, [value.type for value in values])
    return builder.call(
        builder.module.globals.get(name) or ir.Function(builder.module, signature, name), values
    )


@lower_cast(types.Integer, VectorType)  # type: ignore[untyped-decorator]
@lower_cast(types.Boolean, VectorType)  # type: ignore[untyped-decorator]
def _spread(context: Any, builder: Any, given: Any, wanted: Any, value: Any) -> Any:
    word = context.cast(builder, value, given, types.int64 if wanted == WIDE else types.int32)
    first = builder.insert_element(wanted.vector(None), word, WORD(0))
    return builder.shuffle_vector(first, first, HALF_WORDS(None))


@lower_cast(VectorType, VectorType)  # type: ignore[untyped-decorator]
def _resize(_context: Any, builder: Any, _given: Any, wanted: Any, value: Any) -> Any:
    return builder.sext(value, WORDS) if wanted == WIDE else narrowed(builder, value)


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


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, left, right: builder.zext(builder.icmp_signed(sign, left, right), HALF_WORDS)


_BINARY: dict[Any, Callable[..., Any]] = {
    operator.and_: ir.IRBuilder.and_,
    operator.or_: ir.IRBuilder.or_,
    operator.xor: ir.IRBuilder.xor,
    operator.add: ir.IRBuilder.add,
    operator.sub: ir.IRBuilder.sub,
    operator.mul: ir.IRBuilder.mul,
    operator.lshift: ir.IRBuilder.shl,
    operator.rshift: ir.IRBuilder.lshr,  # Without AVX-512, no instruction keeps the sign of 64 bits.
    min: lambda builder, left, right: call_llvm(builder, "smin", left, right),
    max: lambda builder, left, right: call_llvm(builder, "smax", left, right),
}
for _operation, _emit in _BINARY.items():
    _define(_operation, 2, _emit)
for _name in "and_", "or_", "xor", "add", "sub":
    _define(getattr(operator, f"i{_name.strip('_')}"), 2, getattr(ir.IRBuilder, _name))
for _name, _sign in {"eq": "==", "ne": "!=", "gt": ">", "ge": ">=", "lt": "<", "le": "<="}.items():
    _define(getattr(operator, _name), 2, _comparison(_sign), gives=NARROW)
_define(operator.invert, 1, lambda builder, value: builder.xor(value, like(value, -1)))
_define(operator.neg, 1, lambda builder, value: builder.sub(like(value, 0), value))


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
