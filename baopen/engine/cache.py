"""Where compiled kernels are kept between runs. This module imports no numba."""

import hashlib
import os
import pickle
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

PACKAGE = Path(__file__).parent.parent
# A kernel holds the code of all that it calls, so an edit to any of these outdates it.
KERNEL_SOURCES = (
    "cards.py",
    "rules.py",
    "engine/*.py",
    "players/**/*.py",
    "simulation/dealing.py",
    "simulation/side_by_side.py",
)
TRAINING_SOURCES = "training/*.py"
DIGEST_SIZE = hashlib.sha256().digest_size

_listeners: list[Callable[[], object]] = []


def on_first_compile(callback: Callable[[], object]) -> None:
    """Calls back once, when a kernel is missing from the cache and compiling starts."""
    _listeners.append(callback)


def announce_compile() -> None:
    while _listeners:
        _listeners.pop()()


@cache
def source_digest(*patterns: str) -> str:
    digest = hashlib.sha256(sys.version.encode())
    for pattern in patterns:
        for path in sorted(PACKAGE.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def kernel_path(module: str, name: str, variant: str) -> Path:
    """The file for one kernel; `variant` names its argument types, the compiler and the CPU."""
    root = Path(os.environ.get("BAOPEN_CACHE_DIR") or user_cache_path("baopen", appauthor=False))
    if module.startswith("baopen.training."):
        variant += source_digest(TRAINING_SOURCES)
    tag = hashlib.sha256(f"{module} {variant}".encode()).hexdigest()[:16]
    return root / source_digest(*KERNEL_SOURCES) / f"{name}-{tag}.kernel"


def read_kernel(path: Path) -> object | None:
    """What `write_kernel` stored, or None if it is missing or damaged: damaged machine code would crash."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    digest, payload = content[:DIGEST_SIZE], content[DIGEST_SIZE:]
    return pickle.loads(payload) if hashlib.sha256(payload).digest() == digest else None


def write_kernel(path: Path, payload: bytes) -> None:
    """Stores a pickled kernel if the disk allows; otherwise the next run compiles again."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder) / path.name
            draft.write_bytes(hashlib.sha256(payload).digest() + payload)
            draft.replace(path)
