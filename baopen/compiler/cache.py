"""Where compiled kernels are kept between runs, each under a digest of all that it uses.

The digest follows a kernel's bytecode through its helpers, constants and structs. So an edit outdates only
the kernels that it changes, and an edit to a docstring or a comment outdates none.
"""

import hashlib
import opcode
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType, NoneType
from typing import Any, get_args, get_origin

import numpy as np
from platformdirs import user_cache_path

from baopen.compiler.callees import BuiltIn
from baopen.sources import source_digest
from baopen.version import __version__

# The code that turns Python into object code. Every kernel depends on all of it.
COMPILER_SOURCES = ("backend/*.py", "rows.py", "signatures.py", "structs.py")
LOAD_GLOBAL = opcode.opmap["LOAD_GLOBAL"]
UNUSED_SECONDS = 30 * 24 * 60 * 60
DIGEST_SIZE = hashlib.sha256().digest_size


def kernel_path(function: Callable[..., Any], variant: str) -> Path:
    """The file for a kernel. `variant` names whatever its code depends on besides the source."""
    root = Path(os.environ.get("BAOPEN_CACHE_DIR") or user_cache_path("baopen", appauthor=False))
    compiler = source_digest(Path(__file__).parent, *COMPILER_SOURCES), sys.implementation.cache_tag
    tag = _digest(f"{compiler} {variant} {_kernel_described(function)}")
    return root / __version__ / f"{function.__name__}-{tag}.kernel"


@cache
def _kernel_described(function: Callable[..., Any]) -> str:
    return f"{_described(function)} {_described(function.__annotations__)}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _described(value: Any) -> str:
    """A text that is the same in every process, and differs if the value would compile differently."""
    if isinstance(value, (int, float, str, NoneType)):
        return repr(value)
    if isinstance(value, FunctionType):
        return _function_digest(value)
    if isinstance(value, CodeType):
        return f"{value.co_code.hex()} {value.co_names} {_described(value.co_consts)}"
    if isinstance(value, BuiltIn):
        return _built_in_digest(value)
    if isinstance(value, tuple | list):
        return f"{_described(type(value))}({','.join(map(_described, value))})"
    if isinstance(value, dict):
        return _described(list(value.items()))
    if isinstance(value, np.ndarray):
        return f"{value.dtype} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    if get_origin(value):  # an annotation
        return f"{getattr(get_origin(value), '__name__', '')}{_described(get_args(value))}"
    if isinstance(value, type):
        return _class_digest(value)
    if isinstance(value, ModuleType):
        return value.__name__
    assert " at 0x" not in repr(value), f"a kernel cannot be cached by {value!r}"
    return repr(value)


@cache
def _built_in_digest(built_in: BuiltIn) -> str:
    settings = built_in.settings  # A row finder's are long, and hold only names and numbers.
    return _digest(f"{built_in.name} {settings if built_in.name == 'row_finder' else _described(settings)}")


@cache
def _class_digest(kind: type) -> str:
    """Of a struct or a named tuple."""
    fields = getattr(kind, "__annotations__", {}), getattr(kind, "_field_defaults", {})
    return _digest(f"{kind.__name__} {_described(fields)}") if fields[0] else kind.__name__


@cache
def _function_digest(function: FunctionType) -> str:
    if not function.__module__.startswith(("baopen", "tests", "__main__")):
        return function.__qualname__
    code, known = function.__code__, function.__globals__
    used = {name: known[name] for name in _globals_in(code) if name in known}
    for module in filter(_is_ours, list(used.values())):
        used |= {
            f"{module.__name__}.{name}": vars(module)[name] for name in code.co_names if name in vars(module)
        }
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    constants = code.co_consts[function.__doc__ is not None :]
    parts = constants, function.__defaults__, cells, *vars(function).values(), *used.values()
    names = code.co_varnames[: code.co_argcount], code.co_names, list(vars(function)), list(used)
    return _digest(f"{code.co_code.hex()} {names} {_described(parts)}")


def _globals_in(code: CodeType) -> Iterator[str]:
    """Reads the bytecode directly, since `dis` would add a tenth of a second to every run."""
    assert len(code.co_names) <= 128, "an index would no longer fit in one byte"
    steps = zip(code.co_code[::2], code.co_code[1::2], strict=True)
    yield from (code.co_names[index >> 1] for step, index in steps if step == LOAD_GLOBAL)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_in(inner)


def _is_ours(value: object) -> bool:
    return isinstance(value, ModuleType) and value.__name__.startswith("baopen")


def read_kernel(path: Path) -> bytes | None:
    """What `write_kernel` stored, or None if it is missing or damaged: damaged machine code would crash."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(path)  # for `prune_cache`
    digest, code = content[:DIGEST_SIZE], content[DIGEST_SIZE:]
    return code if _checksum(path, code) == digest else None


def write_kernel(path: Path, code: bytes) -> None:
    """Stores object code if the disk allows; otherwise the next run compiles again."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder) / path.name
            draft.write_bytes(_checksum(path, code) + code)
            draft.replace(path)


def prune_cache(root: Path) -> None:
    """Removes the kernels of any version that no run has read for a month. Nothing else there is touched."""
    stale = time.time() - UNUSED_SECONDS
    for kernel in root.glob("*/*.kernel"):
        with suppress(OSError):
            if kernel.stat().st_mtime < stale:
                kernel.unlink()
                kernel.with_suffix(".lock").unlink(missing_ok=True)
                kernel.parent.rmdir()  # which fails until it is empty


def _checksum(path: Path, code: bytes) -> bytes:
    """It covers the name too, since another kernel's code lacks the symbol that this one is called by."""
    return hashlib.sha256(path.name.encode() + code).digest()
