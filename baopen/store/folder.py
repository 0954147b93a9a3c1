"""A user's deals, each in a file of its own. Nothing is held in memory, so a restart changes nothing."""

import hashlib
import os
import re
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, Protocol, TypeVar
from weakref import WeakValueDictionary

from baopen.errors import BaopenError
from baopen.files.reading import read_bytes
from baopen.files.writing import check_folder, discard, write_text
from baopen.messages import Message
from baopen.quoting import printable
from baopen.store.deals import Kept, OwnDeal, PlayedDeal


class NoSuchDeal(BaopenError):
    """Nothing is stored under the id that was asked for."""


class FileSystem(Protocol):
    """The disk, or the storage of a browser."""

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
            raise NoSuchDeal("web.no_such_deal")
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
            raise NoSuchDeal("web.no_such_deal")
        return self._folder / kind.FOLDER / f"{kept_id}{SUFFIX}"

    def _paths(self, kind: type[Kept]) -> list[Path]:
        return sorted(self._files.find(self._folder / kind.FOLDER, SUFFIX))

    def _read(self, kind: type[_Kind], path: Path) -> _Kind:
        file = printable(str(path))
        kept = kind.from_json(self._files.read(path), file)
        if kept.id != path.stem:
            raise BaopenError("web.copied", file=file, name=printable(f"{kept.id}{SUFFIX}"))
        return kept


Merged = Literal["added", "updated", "known"]


def merge(store: Store, incoming: Kept) -> Merged:
    """Of two copies of a deal, the one that is further on stays. If they went different ways, both do."""
    kind = type(incoming)
    with store.locked(incoming.id):
        if not store.has(kind, incoming.id):
            store.save(incoming)
            return "added"
        stored = store.load(kind, incoming.id)
        if not (isinstance(incoming, OwnDeal) and isinstance(stored, OwnDeal)):
            return "known"
        if _goes_on_from(incoming, stored) and _is_further(incoming, stored):
            store.save(_in_place_of(stored, incoming))
            return "updated"
        if _goes_on_from(stored, incoming):
            return "known"
    return merge(store, _branch(incoming, stored))


def _goes_on_from(later: OwnDeal, earlier: OwnDeal) -> bool:
    return later.course[: len(earlier.course)] == earlier.course


def _is_further(one: OwnDeal, other: OwnDeal) -> bool:
    return (len(one.course), one.losses is not None) > (len(other.course), other.losses is not None)


def _in_place_of(stored: OwnDeal, incoming: OwnDeal) -> OwnDeal:
    """A tab that still shows the stored one must find that it is behind."""
    return replace(incoming, revision=max(stored.revision + 1, incoming.revision))


def _branch(deal: OwnDeal, stored: OwnDeal) -> OwnDeal:
    """Its id follows from where the two part, so a later import finds it. The same cards count only once."""
    steps = enumerate(zip(deal.course, stored.course, strict=False))
    parting = next(f"{place} {step}" for place, (step, other) in steps if step != other)
    branch = replace(deal, id=id_from(f"{deal.id} {parting}"))
    return branch.aided("replay") if isinstance(branch, PlayedDeal) else branch
