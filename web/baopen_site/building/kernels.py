"""Every kernel that the page can reach, as one WebAssembly library."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

from baopen.compiler.jit import Kernel, kernels_in
from baopen.players.styles import STYLES, shipped_weights

PACKAGES = (
    "baopen.engine",
    "baopen.game",
    "baopen.endings",
    "baopen.players",
    "baopen.simulation",
    "baopen.advice",
)
NEEDS_DASK = "baopen.simulation.cluster"
LINKER = (sys.executable, "-m", "ziglang", "wasm-ld")
# Pyodide itself has what the kernels import, such as `log`.
LINK_OPTIONS = ("-shared", "--experimental-pic", "--unresolved-symbols=import-dynamic", "--strip-debug")


def page_kernels() -> list[Kernel]:
    for package in PACKAGES:
        for module in walk_packages(import_module(package).__path__, f"{package}."):
            if module.name != NEEDS_DASK:
                import_module(module.name)
    of_nets = [code for style in STYLES for code in shipped_weights(style).layout.kernels]
    return sorted({*kernels_in(*PACKAGES), *of_nets}, key=lambda kernel: kernel.prebuilt_symbol)


def link_kernels(objects: list[Path], library: Path) -> None:
    subprocess.run([*LINKER, *LINK_OPTIONS, "-o", library, *objects], check=True)


def compile_to(kernel: Kernel, file: Path) -> None:
    from baopen.compiler.backend.compiling import compile_kernel, webassembly_machine

    file.write_bytes(compile_kernel(kernel.function, kernel.prebuilt_symbol, webassembly_machine()))
