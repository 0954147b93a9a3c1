"""A kernel's arguments and result as 64-bit words. Its annotations fix their types, so it is compiled once.

    int, bool, float     one word
    an array             its address, and then its shape
    a struct             its address
    a tuple              its parts in order

An array has one dimension unless it is `Annotated` with a number of dimensions. An array of structs is
`Annotated` with the struct's class.
"""

import ctypes
import struct
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from types import NoneType
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

import numpy as np

from baopen.compiler.structs import element_of, layout_of

_word_at = ctypes.c_size_t.from_address


@dataclass(frozen=True)
class Number:
    type: type

    @property
    def format(self) -> str:
        """As the module `struct` writes it."""
        return "q" if self.type in (int, bool) else "d"


@dataclass(frozen=True)
class Array:
    element: np.dtype[Any]
    dimensions: int

    @property
    def format(self) -> str:
        return "Q" * (1 + self.dimensions)

    def words_of(self, array: Any) -> tuple[int, ...]:
        if not isinstance(array, np.ndarray) or array.dtype != self.element or array.ndim != self.dimensions:
            raise TypeError(f"not an array of {self.element} in {self.dimensions} dimensions")
        if not ((flags := array.flags).c_contiguous and flags.aligned):
            raise TypeError("not a contiguous, aligned array")
        # An array's address is its first field, as numpy's C API promises. `array.ctypes` is far slower.
        return _word_at(id(array) + object.__basicsize__).value, *array.shape


@dataclass(frozen=True)
class StructAddress:
    """A struct as an argument, which only another kernel can pass."""

    layout: np.dtype[np.void]
    format = "Q"


@dataclass(frozen=True)
class Parts:
    """A plain or named tuple. None is a tuple with no parts."""

    type: type
    parts: "tuple[Kind, ...]"

    @property
    def format(self) -> str:
        return "".join(part.format for part in self.parts)

    def checked(self, value: Any) -> Any:
        if not isinstance(value, self.type):
            raise TypeError(f"not a {self.type.__name__}")
        return value


Kind = Number | Array | StructAddress | Parts


class Signature(NamedTuple):
    arguments: Parts
    result: Kind


def signature_of(function: Callable[..., Any]) -> Signature:
    *arguments, result = _kinds_in(function)
    if len(arguments) != function.__code__.co_argcount:
        raise TypeError(f"{function.__name__} needs all its types annotated")
    return Signature(Parts(tuple, tuple(arguments)), result)


def signature_in(callable_type: object) -> Signature:
    arguments, result = get_args(callable_type)
    return Signature(Parts(tuple, tuple(map(_kind_of, arguments))), _kind_of(result))


def _kinds_in(annotated: Any) -> tuple[Kind, ...]:
    return tuple(map(_kind_of, get_type_hints(annotated, include_extras=True).values()))


def _kind_of(hint: Any) -> Kind:
    if hint in (int, bool, float, np.float32):
        return Number(hint)
    if hint in (None, NoneType):
        return Parts(NoneType, ())
    if get_origin(hint) is tuple:
        return Parts(tuple, tuple(map(_kind_of, get_args(hint))))
    if get_origin(hint) is Annotated:
        array, detail = get_args(hint)
        if isinstance(detail, int):
            return Array(np.dtype(element_of(array)), detail)
        return Array(layout_of(detail), 1)
    if get_origin(hint):
        return Array(np.dtype(element_of(hint)), 1)
    return Parts(hint, _kinds_in(hint)) if issubclass(hint, tuple) else StructAddress(layout_of(hint))


def converters(signature: Signature) -> tuple[Callable[..., bytes], Callable[[Any], Any]]:
    """A function that packs a kernel's arguments into words, and one that reads its result.

    Walking the signature at each call would take longer than a play does. So, as `dataclasses` does, this
    writes both functions out. For `(rows: Ints2D, cards: Planes) -> bool` they come to:

        def pack(*given):
            [given_0, given_1] = given
            [given_1_0, given_1_1] = checked(given_1)
            return pack_words(*words_of(given_0), given_1_0, given_1_1)
        def read(result):
            words = unpack_words(result)
            return bool(words[0])
    """
    known: dict[str, Any] = {}
    lines, places = ["def pack(*given):"], count()

    def call(function: object, *arguments: str) -> str:
        known[name := f"function_{len(known)}"] = function
        return f"{name}({', '.join(arguments)})"

    def words_of(kind: Kind, value: str) -> list[str]:
        if isinstance(kind, Array):
            return [f"*{call(kind.words_of, value)}"]
        if isinstance(kind, Number):
            return [f"bool({value})" if kind.type is bool else value]
        assert isinstance(kind, Parts), "a struct cannot come from Python"
        names = [f"{value}_{place}" for place in range(len(kind.parts))]
        lines.append(f"  [{', '.join(names)}] = {value if value == 'given' else call(kind.checked, value)}")
        return [word for part in zip(kind.parts, names, strict=True) for word in words_of(*part)]

    def value_of(kind: Kind) -> str:
        if isinstance(kind, Number):
            word = f"words[{next(places)}]"
            return word if kind.type is int else call(kind.type, word)
        assert isinstance(kind, Parts), "a kernel returns only numbers"
        parts = map(value_of, kind.parts)
        return f"({', '.join(parts)},)" if kind.type is tuple else call(kind.type, *parts)

    taken, given = signature
    lines.append(f"  return {call(struct.Struct(taken.format).pack, *words_of(taken, 'given'))}")
    lines.append(f"def read(result):\n  words = {call(struct.Struct(given.format).unpack, 'result')}")
    exec("\n".join([*lines, f"  return {value_of(given)}"]), known)
    return known["pack"], known["read"]
