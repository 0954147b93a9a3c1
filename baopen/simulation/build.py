"""What tells one copy of the library from another, so that their results are never mixed."""

import hashlib
from functools import cache
from pathlib import Path

from baopen.version import __version__

PACKAGE = Path(__file__).parents[1]


@cache
def build_name() -> str:
    """The version, and a digest of the code and shipped weights: installs from git can share a version."""
    files = {path.as_posix(): path for pattern in ("*.py", "*.npz") for path in PACKAGE.rglob(pattern)}
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(files[name].read_bytes().replace(b"\r\n", b"\n"))  # Git on Windows changes line ends.
    return f"{__version__}+{digest.hexdigest()[:8]}"
