"""Putting object code into this process. That takes LLVM's linker, but no compiler.

LLVM is imported only when it is needed, since a browser has none.
"""

import os
import threading
from functools import cache
from typing import Any, NamedTuple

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

    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())


def load(code: bytes, symbol: str) -> int:
    """The address of a function in object code, which stays for as long as the process."""
    import llvmlite.binding as llvm

    with _linking:
        _engine().add_object_file(llvm.ObjectFileRef.from_data(code))
        _engine().finalize_object()
        return int(_engine().get_function_address(symbol))
