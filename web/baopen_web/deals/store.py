"""All that the page keeps, a file each. Nothing is held in memory, so a restart changes nothing."""

import hashlib
import os
import re
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

from baopen.errors import BaopenError
from baopen.files.drafts import discard
from baopen.files.reading import read_bytes
from baopen.files.writing import check_folder, write_text
from baopen.messages import Message
from baopen.quoting import printable
from baopen_web.deals.formats import Kept
from baopen_web.deals.played import PlayedDeal
from baopen_web.replies import Refusal

ID_BYTES = 8
_ID = re.compile(f"[0-9a-f]{{{2 * ID_BYTES}}}")
_Kind = TypeVar("_Kind", bound=Kept)


def new_id() -> str:
    return secrets.token_hex(ID_BYTES)


def id_from(source: str) -> str:
    """The same id for the same source."""
    return hashlib.sha256(source.encode(errors="surrogatepass")).digest()[:ID_BYTES].hex()


class Store:
    """Each kind is in `FOLDER/ID.state`. A finished deal against the bots also has `played/ID.jsonl`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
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
        return self._path(kind, kept_id).exists()

    def load(self, kind: type[_Kind], kept_id: str) -> _Kind:
        if not self.has(kind, kept_id):
            raise Refusal("web.no_such_deal", HTTPStatus.NOT_FOUND)
        return _read(kind, self._path(kind, kept_id))

    def all(self, kind: type[_Kind], on_damage: Callable[[Message], object] = lambda _: None) -> list[_Kind]:
        """All that can be read, the oldest first."""
        found = []
        for path in sorted((self._folder / kind.FOLDER).glob("*.state")):
            try:
                found.append(_read(kind, path))
            except BaopenError as error:
                on_damage(error.message)
        return sorted(found, key=lambda kept: kept.started)

    def saved_at(self, kept: Kept) -> float:
        return self._path(type(kept), kept.id).stat().st_mtime

    def save(self, kept: Kept) -> None:
        """The record goes first, so that no deal is ever finished without one."""
        if isinstance(kept, PlayedDeal) and kept.ending:
            _write(self._folder / "played" / f"{kept.id}.jsonl", kept.record().to_json() + "\n")
        _write(self._path(type(kept), kept.id), kept.to_json())

    def remove(self, kept: Kept) -> None:
        discard(self._path(type(kept), kept.id))

    def _path(self, kind: type[Kept], kept_id: str) -> Path:
        if not _ID.fullmatch(kept_id):
            raise Refusal("web.no_such_deal", HTTPStatus.NOT_FOUND)
        return self._folder / kind.FOLDER / f"{kept_id}.state"


def _read(kind: type[_Kind], path: Path) -> _Kind:
    file = printable(str(path))
    kept = kind.from_json(read_bytes(path), file)
    if kept.id != path.stem:
        raise BaopenError("web.copied", file=file, name=printable(f"{kept.id}{path.suffix}"))
    return kept


def _write(path: Path, text: str) -> None:
    if not path.parent.is_dir():
        _sync(check_folder(path.parent).parent)
    write_text(path, text)
    _sync(path.parent)


def _sync(folder: Path) -> None:
    """Makes the folder's new names outlast a power cut. Windows and some file systems have no way to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
