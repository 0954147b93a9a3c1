"""Structs: mutable groups of named integers for kernels, declared once for the compiler and for mypy."""

from collections.abc import Callable
from typing import Any, TypeVar, get_args

import numpy as np

from baopen.compiler.callees import BuiltIn, built_in

Struct = TypeVar("Struct")
CACHE_LINE = 64  # bytes


def layout_of(declaration: type) -> np.dtype[np.void]:
    """Fields are `int`, or `Annotated[array type, shape]`."""
    fields = [
        (name, np.int64, ()) if hint is int else (name, element_of(get_args(hint)[0]), get_args(hint)[-1])
        for name, hint in declaration.__annotations__.items()
    ]
    return np.dtype(fields, align=True)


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
    """Puts a struct of 64-bit words in one column of an array [word, lane]."""


def lanes_of(declaration: type[Struct]) -> Callable[[int], Struct]:
    """A function that reads such an array, at an address, as one struct whose fields are lanes.

    A field that is a row of words becomes a tuple of lanes.
    """
    return BuiltIn("lanes_of", (declaration,))
