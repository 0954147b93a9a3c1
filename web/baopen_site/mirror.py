"""The browser's stored files, as the worker sees them. The page holds the real ones."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict


class StoredFile(TypedDict):
    """`text` is None once the file is removed. `saved` is in milliseconds, and later with every change."""

    name: str
    text: str | None
    saved: int


class Mirror:
    """What a request writes is seen by that request alone, until the page has stored it and sent it back."""

    def __init__(self) -> None:
        self._stored: dict[str, StoredFile] = {}
        self._written: dict[str, str | None] = {}
        self._unsent: dict[str, str | None] = {}

    def update(self, changed: Iterable[StoredFile]) -> None:
        self._stored |= {file["name"]: file for file in changed}

    def take_writes(self) -> dict[str, str | None]:
        """Those that the page has not been given yet."""
        unsent, self._unsent = self._unsent, {}
        return unsent

    def forget_writes(self) -> None:
        self._written, self._unsent = {}, {}

    def exists(self, path: Path) -> bool:
        return self._text(path.as_posix()) is not None

    def find(self, folder: Path, suffix: str) -> list[Path]:
        paths = map(Path, (name for name in {*self._stored, *self._written} if name.endswith(suffix)))
        return [path for path in paths if path.parent == folder and self.exists(path)]

    def read(self, path: Path) -> bytes:
        return (self._text(path.as_posix()) or "").encode()

    def saved_at(self, path: Path) -> float:
        return self._stored[path.as_posix()]["saved"] / 1000

    def write(self, path: Path, text: str | None) -> None:
        if text != self._text(name := path.as_posix()):
            self._written[name] = self._unsent[name] = text

    def remove(self, path: Path) -> None:
        self.write(path, None)

    def _text(self, name: str) -> str | None:
        stored = self._stored.get(name)
        return self._written.get(name, stored["text"] if stored else None)
