"""Kernels that come linked into one shared library, for where LLVM cannot run: in a browser."""

import ctypes
from pathlib import Path

_libraries: list[ctypes.CDLL] = []


def use_library(path: Path) -> None:
    """From now on every kernel comes from there, and none is compiled."""
    _libraries.append(ctypes.CDLL(str(path)))


def is_in_use() -> bool:
    return bool(_libraries)


def address_of(symbol: str) -> int:
    address = ctypes.cast(_libraries[-1][symbol], ctypes.c_void_p).value
    assert address
    return address
