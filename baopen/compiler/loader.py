"""Putting object code into this process. That takes LLVM's linker, but no compiler.

A browser has no LLVM, so there the kernels come linked into one shared library.
"""

import ctypes
import os
import threading
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from baopen.errors import BaopenError

_linking = threading.Lock()


class Processor(NamedTuple):
    triple: str
    name: str
    features: str


@cache
def this_processor() -> Processor:
    """The machine's own, unless numba's settings name another."""
    import llvmlite.binding as llvm

    name = os.environ.get("NUMBA_CPU_NAME")
    features = os.environ.get("NUMBA_CPU_FEATURES", "" if name else llvm.get_host_cpu_features().flatten())
    return Processor(llvm.get_process_triple(), name or llvm.get_host_cpu_name(), features)


def target_machine() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, name, features = this_processor()
    relocation = "static" if triple.startswith("x86") else "default"
    return llvm.Target.from_triple(triple).create_target_machine(name, features, 3, relocation, jit=True)


@cache
def _engine() -> Any:
    import llvmlite.binding as llvm

    try:
        llvm.check_jit_execution()
    except OSError:  # Otherwise the first kernel would crash the process.
        raise BaopenError("compiler.no_executable_memory") from None
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())


def load(code: bytes, symbol: str) -> int:
    """The address of a function in object code, which stays for as long as the process."""
    import llvmlite.binding as llvm

    with _linking:
        _engine().add_object_file(llvm.ObjectFileRef.from_data(code))
        _engine().finalize_object()
        return int(_engine().get_function_address(symbol))


_libraries: list[ctypes.CDLL] = []


def use_library(path: Path) -> None:
    """From now on every kernel comes from there, and none is compiled."""
    _libraries.append(ctypes.CDLL(str(path)))


def has_library() -> bool:
    return bool(_libraries)


def address_in_library(symbol: str) -> int:
    address = ctypes.cast(_libraries[-1][symbol], ctypes.c_void_p).value
    assert address
    return address
