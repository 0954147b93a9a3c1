"""Every kernel that the page can reach, as one WebAssembly library."""

import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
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
LIBRARY = "kernels.so"
BROWSER_LANES = {"BAOPEN_LANES": "4"}  # A browser's vectors hold four numbers of 32 bits.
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


def made(path: Path, make: Callable[[Path], object]) -> Path:
    """Makes a file unless it is there. A build that is interrupted leaves nothing half made."""
    if not path.exists():
        print(f"Making {path.name}", flush=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        make(draft := path.with_name(f"draft-{path.name}"))
        draft.replace(path)
    return path


def kernel_library(folder: Path) -> Path:
    """It is made by a process of its own, since the number of lanes is fixed when a process starts."""
    subprocess.run([sys.executable, "-m", __name__, folder], env=os.environ | BROWSER_LANES, check=True)
    return folder / LIBRARY


def _compile(kernel: Kernel, file: Path) -> None:
    from baopen.compiler.backend.compiling import compile_kernel, webassembly_machine

    file.write_bytes(compile_kernel(kernel.function, kernel.prebuilt_symbol, webassembly_machine()))


def _compile_and_link(folder: Path) -> None:
    """A kernel's path in the usual cache names all that its code depends on."""
    objects = [
        made(folder / f"{kernel.prebuilt_symbol}-{kernel.path.stem}.o", partial(_compile, kernel))
        for kernel in page_kernels()
    ]
    subprocess.run([*LINKER, *LINK_OPTIONS, "-o", folder / LIBRARY, *objects], check=True)


if __name__ == "__main__":
    _compile_and_link(Path(sys.argv[1]))
