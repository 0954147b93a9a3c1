"""Structs: mutable groups of named integers for kernels, declared once for the compiler and for mypy."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, TypeVar, get_args

import numpy as np
from numpy.typing import DTypeLike, NDArray

from baopen.compiler.callees import BuiltIn, built_in

Struct = TypeVar("Struct")
CACHE_LINE = 64  # bytes
# Fields that take less room than an `int`. As lanes they are narrow.
Int32 = Annotated[int, np.int32]
Int16 = Annotated[int, np.int16]


@cache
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
def address_of(struct: object) -> int:
    """What `at_address` takes."""


def lanes_of(declaration: type[Struct]) -> Callable[[int], Struct]:
    """A function that copies the struct at each lane's address, and gives one struct whose fields are lanes.

    The copy lasts until the caller returns. Fields of two dimensions come last, and stay where they are:
    such a field gives lanes of addresses, for `pair_at`.
    """
    return BuiltIn("lanes_of", (declaration,))


@built_in
def write_back(lanes: object) -> None:
    """Copies a struct of lanes back to where `lanes_of` found it."""
