"""Digests of source files, which tell one copy of the code from another."""

import hashlib
from functools import cache
from pathlib import Path

from baopen.version import __version__

PACKAGE = Path(__file__).parent


@cache
def source_digest(folder: Path, *patterns: str) -> str:
    """A hash of the files in `folder` that match, which is the same on every system."""
    files = {path.as_posix(): path for pattern in patterns for path in folder.glob(pattern)}
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(files[name].read_bytes().replace(b"\r\n", b"\n"))  # Git on Windows changes line ends.
    return digest.hexdigest()[:16]


def build_name() -> str:
    """The version, and a digest of the code and shipped weights: installs from git can share a version."""
    return f"{__version__}+{source_digest(PACKAGE, '**/*.py', '**/*.npz')[:8]}"
