"""Structs: mutable groups of named integers for kernels, declared once for the compiler and for mypy."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar, get_args

import numpy as np
from numpy.typing import DTypeLike, NDArray

from baopen.compiler.callees import BuiltIn, built_in

Struct = TypeVar("Struct")
CACHE_LINE = 64  # bytes
# Fields that take less room than an `int`. As lanes they are narrow.
Int32 = Annotated[int, np.int32]
Int16 = Annotated[int, np.int16]


def layout_of(declaration: type) -> np.dtype[np.void]:
    """Fields are `int`, `Int32`, `Int16`, or `Annotated[array type, shape]`."""
    fields: list[Any] = []
    for name, hint in declaration.__annotations__.items():
        kind, detail = get_args(hint) or (int, np.int64)
        fields.append((name, detail) if kind is int else (name, element_of(kind), detail))
    return np.dtype(fields, align=True)


def aligned_array(size: int, element: DTypeLike) -> NDArray[Any]:
    """An unfilled array that begins a cache line."""
    length = size * np.dtype(element).itemsize
    memory = np.empty(length + CACHE_LINE, np.int8)
    return memory[-memory.ctypes.data % CACHE_LINE :][:length].view(element)


def element_of(array: Any) -> Any:
    """The element type is innermost in an array's type, and how deep that is depends on numpy's version."""
    while inner := get_args(array):
        array = inner[-1]
    return array


def on_stack(declaration: type[Struct]) -> Callable[[], Struct]:
    """A function that gives a kernel an unfilled struct, which lasts until that kernel returns."""
    return BuiltIn("on_stack", (declaration,))


def at_address(declaration: type[Struct]) -> Callable[[int], Struct]:
    """A function that gives a kernel the struct at an address."""
    return BuiltIn("at_address", (declaration,))


@built_in
def copy_to_lane(address: int, lane: int, struct: object) -> None:
    """Puts the 64-bit words of a struct in one column of an array [word, lane]."""


def lanes_of(declaration: type[Struct]) -> Callable[[int], Struct]:
    """Makes a function that reads an array [word, lane], by its address, as a struct whose fields are lanes.

    A field that is a row of words becomes a tuple of lanes.
    """
    return BuiltIn("lanes_of", (declaration,))
