"""Where the page's deals are kept: on disk, unless a browser keeps them."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from baopen.files.drafts import discard
from baopen.files.reading import read_bytes
from baopen.files.writing import check_folder, write_text


class FileSystem(Protocol):
    def exists(self, path: Path) -> bool: ...

    def find(self, folder: Path, suffix: str) -> list[Path]: ...

    def read(self, path: Path) -> bytes: ...

    def saved_at(self, path: Path) -> float: ...

    def write(self, path: Path, text: str) -> None: ...

    def remove(self, path: Path) -> None: ...


class Disk:
    """What it writes outlasts a power cut."""

    def exists(self, path: Path) -> bool:
        return path.exists()

    def find(self, folder: Path, suffix: str) -> list[Path]:
        return list(folder.glob(f"*{suffix}"))

    def read(self, path: Path) -> bytes:
        return read_bytes(path)

    def saved_at(self, path: Path) -> float:
        return path.stat().st_mtime

    def write(self, path: Path, text: str) -> None:
        if not path.parent.is_dir():
            _sync(check_folder(path.parent).parent)
        write_text(path, text)
        _sync(path.parent)

    def remove(self, path: Path) -> None:
        discard(path)


def _sync(folder: Path) -> None:
    """Makes the folder's new names last. Windows and some file systems have no way to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
