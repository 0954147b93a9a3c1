"""Where compiled kernels are kept between runs."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from baopen.messages import Message
from baopen.sources import PACKAGE, source_digest

# A kernel holds the code of all that it calls, so an edit to any of these outdates it.
KERNEL_SOURCES = (
    "cards.py",
    "rules.py",
    "advice/playbook/bury_ways.py",
    "compiler/*.py",
    "compiler/backend/*.py",
    "engine/*.py",
    "players/*.py",
    "players/guessing/*.py",
    "players/learned/*.py",
    "players/search/*.py",
)
DIGEST_SIZE = hashlib.sha256().digest_size

_listeners: list[Callable[[Message | None], object]] = []


def on_compile(callback: Callable[[Message | None], object]) -> None:
    """Calls back whenever a kernel is missing from the cache, with its name for users if it is a slow one."""
    _listeners.append(callback)


def announce_compile(part: Message | None) -> None:
    for listener in _listeners:
        listener(part)


def kernel_path(source: Path, name: str, variant: str) -> Path:
    """The file for a kernel of the module at `source`, which may also call the helpers beside that.

    `variant` names whatever else its code depends on.
    """
    root = Path(os.environ.get("BAOPEN_CACHE_DIR") or user_cache_path("baopen", appauthor=False))
    identity = f"{source.name} {source_digest(source.parent, '*.py')} {variant}"
    tag = hashlib.sha256(identity.encode()).hexdigest()[:16]
    return root / source_digest(PACKAGE, *KERNEL_SOURCES) / f"{name}-{tag}.kernel"


def read_kernel(path: Path) -> bytes | None:
    """What `write_kernel` stored, or None if it is missing or damaged: damaged machine code would crash."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    digest, code = content[:DIGEST_SIZE], content[DIGEST_SIZE:]
    return code if hashlib.sha256(code).digest() == digest else None


def write_kernel(path: Path, code: bytes) -> None:
    """Stores object code if the disk allows; otherwise the next run compiles again."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder) / path.name
            draft.write_bytes(hashlib.sha256(code).digest() + code)
            draft.replace(path)
