"""All that the page keeps, a file each. Nothing is held in memory, so a restart changes nothing."""

import hashlib
import re
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

from baopen.errors import BaopenError
from baopen.messages import Message
from baopen.quoting import printable
from baopen_web.deals.disk import Disk, FileSystem
from baopen_web.deals.formats import Kept
from baopen_web.deals.played import PlayedDeal
from baopen_web.replies import Refusal

ID_BYTES = 8
SUFFIX = ".state"
_ID = re.compile(f"[0-9a-f]{{{2 * ID_BYTES}}}")
_Kind = TypeVar("_Kind", bound=Kept)


def new_id() -> str:
    return secrets.token_hex(ID_BYTES)


def id_from(source: str) -> str:
    """The same id for the same source."""
    return hashlib.sha256(source.encode(errors="surrogatepass")).digest()[:ID_BYTES].hex()


class Store:
    """Each kind is in `FOLDER/ID.state`. A finished deal against the bots also has `played/ID.jsonl`."""

    def __init__(self, folder: Path, files: FileSystem | None = None) -> None:
        self._folder, self._files = folder, files or Disk()
        self._locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._finding_lock = threading.Lock()

    @contextmanager
    def locked(self, kept_id: str) -> Iterator[None]:
        """No other request can change what has this id until the block ends."""
        with self._finding_lock:
            lock = self._locks.setdefault(kept_id, threading.Lock())
        with lock:
            yield

    def has(self, kind: type[Kept], kept_id: str) -> bool:
        return self._files.exists(self._path(kind, kept_id))

    def load(self, kind: type[_Kind], kept_id: str) -> _Kind:
        if not self.has(kind, kept_id):
            raise Refusal("web.no_such_deal", HTTPStatus.NOT_FOUND)
        return self._read(kind, self._path(kind, kept_id))

    def all(self, kind: type[_Kind], on_damage: Callable[[Message], object] = lambda _: None) -> list[_Kind]:
        """All that can be read, the oldest first."""
        found = []
        for path in self._paths(kind):
            try:
                found.append(self._read(kind, path))
            except BaopenError as error:
                on_damage(error.message)
        return sorted(found, key=lambda kept: kept.started)

    def as_stored(self, kind: type[Kept]) -> list[str]:
        """The text of each file on one line, whether or not it can be read."""
        texts = (self._files.read(path).decode(errors="replace") for path in self._paths(kind))
        return [" ".join(text.splitlines()) for text in texts]

    def saved_at(self, kept: Kept) -> float:
        return self._files.saved_at(self._path(type(kept), kept.id))

    def save(self, kept: Kept) -> None:
        """The record goes first, so that no deal is ever finished without one."""
        if isinstance(kept, PlayedDeal) and kept.ending:
            self._files.write(self._folder / "played" / f"{kept.id}.jsonl", kept.record().to_json() + "\n")
        self._files.write(self._path(type(kept), kept.id), kept.to_json())

    def remove(self, kept: Kept) -> None:
        self._files.remove(self._path(type(kept), kept.id))

    def _path(self, kind: type[Kept], kept_id: str) -> Path:
        if not _ID.fullmatch(kept_id):
            raise Refusal("web.no_such_deal", HTTPStatus.NOT_FOUND)
        return self._folder / kind.FOLDER / f"{kept_id}{SUFFIX}"

    def _paths(self, kind: type[Kept]) -> list[Path]:
        return sorted(self._files.find(self._folder / kind.FOLDER, SUFFIX))

    def _read(self, kind: type[_Kind], path: Path) -> _Kind:
        file = printable(str(path))
        kept = kind.from_json(self._files.read(path), file)
        if kept.id != path.stem:
            raise BaopenError("web.copied", file=file, name=printable(f"{kept.id}{SUFFIX}"))
        return kept
