"""The decorators that make kernels.

`@kernel` marks what Python calls; `@inlined` and `@outlined` mark what only kernels call. No kernel
allocates or counts references: callers own the buffers. A kernel is object code with one plain entry,
`run(words, result)`, which gives 0 unless a bounds check failed.
"""

import ctypes
import hashlib
import os
import struct
import threading
from collections.abc import Callable, Hashable
from functools import cache, cached_property, wraps
from pathlib import Path
from typing import Any, ParamSpec, cast

from baopen.compiler import loader
from baopen.compiler.bits import LANES
from baopen.compiler.building import object_code
from baopen.compiler.cache import kernel_path
from baopen.compiler.callees import BuiltIn, Function, inlined, instead_of, lane_by_lane, outlined
from baopen.compiler.signatures import converters, signature_in, signature_of

__all__ = [
    "Kernel",
    "by_address",
    "inlined",
    "instead_of",
    "kernel",
    "kernel_family",
    "kernels_in",
    "lane_by_lane",
    "outlined",
]

Arguments = ParamSpec("Arguments")
Entry = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_char_p, ctypes.c_void_p)

declared_kernels: list["Kernel"] = []  # of the modules imported so far, without the members of families


class Kernel:
    """Compiled at its first use, cached on disk, and run without the GIL.

    A member of a `kernel_family` has an `origin`: the function that made it, and that function's arguments.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        origin: tuple[Callable[..., "Kernel"], tuple[Hashable, ...]] | None = None,
    ) -> None:
        self.function, self._origin = function, origin
        self.__module__, self.__doc__ = function.__module__, function.__doc__
        self._loading = threading.Lock()

    def __reduce__(self) -> str | tuple[Any, ...]:
        return self._origin or self.function.__qualname__

    def __call__(self, *arguments: Any) -> Any:
        pack, read, room, entry = self._calling
        try:
            words, result = pack(*arguments), room()
        except (TypeError, ValueError, struct.error) as error:
            raise TypeError(f"{self.function.__name__} got a wrong argument: {error}") from None
        if entry(words, result):
            raise IndexError(f"{self.function.__name__} went out of bounds")
        return read(result)

    @cached_property
    def _calling(self) -> tuple[Callable[..., Any], ...]:
        signature = signature_of(self.function)
        room = ctypes.c_char * struct.calcsize(signature.result.format)
        return *converters(signature), room, Entry(self.address)

    @property
    def path(self) -> Path:
        variant = f"{loader.this_processor()} {LANES} {os.environ.get('NUMBA_BOUNDSCHECK')}"
        return kernel_path(self.function, variant)

    @property
    def symbol(self) -> str:
        return f"baopen_{self.path.stem.replace('-', '_')}"

    @property
    def prebuilt_symbol(self) -> str:
        """Unlike `symbol`, it depends on neither the machine nor the source files."""
        settings = self._origin and self._origin[1]
        identity = f"{self.__module__} {self.function.__qualname__} {settings}"
        return f"baopen_{self.function.__name__}_{hashlib.sha256(identity.encode()).hexdigest()[:16]}"

    @property
    def address(self) -> int:
        """The address of the kernel's entry, which other kernels can call through `by_address`."""
        if loader.has_library():
            return loader.address_in_library(self.prebuilt_symbol)
        with self._loading:
            if "_address" not in vars(self):
                self._address = loader.load(object_code(self), self.symbol)
            return self._address

    def compile(self) -> bytes:
        from baopen.compiler.backend.compiling import compile_kernel

        return compile_kernel(self.function, self.symbol, loader.target_machine())


def kernel(function: Function) -> Function:
    declared_kernels.append(Kernel(function))
    return cast(Function, declared_kernels[-1])


def kernels_in(*modules: str) -> list[Kernel]:
    """The kernels of these modules or packages, in the order given, as far as they have been imported."""
    return [
        each for name in modules for each in declared_kernels if f"{each.__module__}.".startswith(f"{name}.")
    ]


def kernel_family(make: Callable[Arguments, Any]) -> Callable[Arguments, Kernel]:
    """Marks a function that makes a closure from constant settings. Each closure is a kernel of its own."""

    @cache
    @wraps(make)
    def member(*settings: Any) -> Kernel:
        return Kernel(cast(Any, make)(*settings), (member, settings))

    return cast(Callable[Arguments, Kernel], member)


def by_address(callable_type: object) -> Callable[..., Any]:
    """Lets kernels call any kernel of a `Callable` type, chosen at run time. Its address comes first."""
    return BuiltIn("by_address", (signature_in(callable_type),))
