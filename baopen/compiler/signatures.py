"""A kernel's arguments and result as 64-bit words. Its annotations fix their types, so it is compiled once.

    int, bool, float     one word
    an array             its address, and then its shape
    a struct             its address
    a tuple              its parts in order

An array has one dimension unless it is `Annotated` with a number of dimensions. An array of structs is
`Annotated` with the struct's class.
"""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from types import NoneType
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

import numpy as np

from baopen.compiler.structs import element_of, layout_of


@dataclass(frozen=True)
class Number:
    type: type

    @property
    def format(self) -> str:
        """As the module `struct` writes it."""
        return "q" if self.type in (int, bool) else "d"

    def put(self, value: Any, words: list[Any]) -> None:
        words.append(bool(value) if self.type is bool else value)

    def take(self, words: Iterator[Any]) -> Any:
        return self.type(next(words))


_INT = Number(int)  # It is by far the commonest kind, and needs no converting.


@dataclass(frozen=True)
class Array:
    element: np.dtype[Any]
    dimensions: int

    @property
    def format(self) -> str:
        return "Q" * (1 + self.dimensions)

    def put(self, value: Any, words: list[Any]) -> None:
        if not (
            isinstance(value, np.ndarray) and value.dtype == self.element and value.ndim == self.dimensions
        ):
            raise TypeError(f"not an array of {self.element} in {self.dimensions} dimensions")
        if not ((flags := value.flags).c_contiguous and flags.aligned):
            raise TypeError("not a contiguous, aligned array")
        # An array's address is its first field, as numpy's C API promises. `value.ctypes` is far slower.
        words.append(ctypes.c_size_t.from_address(id(value) + object.__basicsize__).value)
        words += value.shape


@dataclass(frozen=True)
class StructAddress:
    """A struct as an argument, which only another kernel can pass."""

    layout: np.dtype[np.void]
    format = "Q"

    def put(self, _value: Any, _words: list[Any]) -> None:
        raise TypeError("a struct cannot come from Python")


@dataclass(frozen=True)
class Parts:
    """A plain or named tuple. None is a tuple with no parts."""

    type: type
    parts: "tuple[Kind, ...]"

    @property
    def format(self) -> str:
        return "".join(part.format for part in self.parts)

    @cached_property
    def _are_ints(self) -> bool:
        return all(part is _INT for part in self.parts)

    def put(self, value: Any, words: list[Any]) -> None:
        kind: Any = self.type
        if not isinstance(value, kind) or len(value) != len(self.parts):
            raise TypeError(f"not a {self.type.__name__} of {len(self.parts)} parts")
        if self._are_ints:
            words += value
            return
        for part, item in zip(self.parts, value, strict=True):
            if part is _INT:
                words.append(item)
            else:
                part.put(item, words)

    def take(self, words: Iterator[Any]) -> Any:
        parts: Any = self.parts
        items = islice(words, len(parts)) if self._are_ints else [part.take(words) for part in parts]
        return tuple(items) if self.type is tuple else self.type(*items)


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
        return _INT if hint is int else Number(hint)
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
