"""A user's deals, each in a file of its own. Nothing is held in memory, so a restart changes nothing.

Merging keeps exactly the *latest* versions of a deal: those whose history is part of no other's. So the
result is the same in any order and however often it is done, and a change is only dropped for one that was
made in full view of it. A deletion is a version like any other.
"""

import hashlib
import os
import secrets
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, Protocol, TypeVar

from baopen.errors import BaopenError
from baopen.files.reading import read_bytes
from baopen.files.writing import check_folder, discard, write_text
from baopen.messages import Message
from baopen.quoting import printable
from baopen.store.deals import ID, KINDS, Deletion, FollowedDeal, Kept, OwnDeal, PlayedDeal, read_line


class NoSuchDeal(BaopenError):
    """Nothing is stored under the id that was asked for."""


class FileSystem(Protocol):
    """The disk, or the storage of a browser."""

    def exists(self, path: Path) -> bool: ...

    def find(self, folder: Path, suffix: str) -> list[Path]: ...

    def read(self, path: Path) -> bytes: ...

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
UNDO_SECONDS = 30 * 24 * 60 * 60  # for how long a deletion can be undone
_Kind = TypeVar("_Kind", bound=Kept)
_Own = TypeVar("_Own", bound=OwnDeal)
Merged = Literal["added", "updated", "known", "removed", "deleted"]  # The last stays deleted here.


def new_id() -> str:
    return secrets.token_hex(ID_BYTES)


def id_from(source: str) -> str:
    """The same id for the same source."""
    return hashlib.sha256(source.encode(errors="surrogatepass")).digest()[:ID_BYTES].hex()


class Store:
    """Each kind is in `FOLDER/ID.state`. A finished deal against the bots also has `played/ID.jsonl`."""

    def __init__(self, folder: Path, files: FileSystem | None = None) -> None:
        self._folder, self._files = folder, Disk() if files is None else files
        self.lock = threading.RLock()  # Hold it from loading a deal until its change is saved.

    def has(self, kind: type[Kept], kept_id: str) -> bool:
        return self._files.exists(self._path(kind, kept_id))

    def load(self, kind: type[_Kind], kept_id: str) -> _Kind:
        if not self.has(kind, kept_id):
            raise NoSuchDeal("web.no_such_deal")
        return self._read(kind, self._path(kind, kept_id))

    def all(self, kind: type[_Kind], on_damage: Callable[[Message], object] = lambda _: None) -> list[_Kind]:
        """Every version that can be read, the oldest first."""
        found = []
        for path in self._paths(kind):
            try:
                found.append(self._read(kind, path))
            except BaopenError as error:
                on_damage(error.message)
        return sorted(found, key=lambda kept: (kept.started, kept.history))

    def running(self, kind: type[_Own]) -> _Own | None:
        return running_among(self.all(kind))

    def save(self, kept: _Kind) -> _Kind:
        """Stores a change as a new version, and returns that."""
        self.put(version := kept.after_a_change())
        return version

    def put(self, kept: Kept) -> None:
        """Stores a version as it is. The record goes first, so that no deal is ever finished without one."""
        if isinstance(kept, PlayedDeal) and kept.ending:
            self._files.write(self._record_path(kept), kept.record().to_json() + "\n")
        self._files.write(self._path(type(kept), kept.id), kept.to_json())

    def read_review(self, deal_id: str, name: str) -> bytes:
        return self._files.read(self._folder / "reviews" / f"{name}.{deal_id}.json")

    def keep_review(self, deal_id: str, name: str, text: str) -> None:
        self._files.write(self._folder / "reviews" / f"{name}.{deal_id}.json", text)

    def delete(self, identities: Collection[str] | None = None) -> None:
        """Deletes every version of these deals, or of all. One `undo_deletion` brings them back."""
        now = time.time()
        with self.lock:
            for identity, versions in self._versions().items():
                deals = [version for version in versions if not isinstance(version, Deletion)]
                if deals and (identities is None or identity in identities):
                    lines = [deal.to_json() for deal in deals]
                    deletion = Deletion(id=new_id(), identity=identity, started=now, lines=lines)
                    self._supersede(versions, deletion.after_a_change(*versions))
            for deletion in self.all(Deletion):
                if deletion.lines and deletion.started < now - UNDO_SECONDS:
                    self.put(replace(deletion, lines=[]))

    def last_deleted(self) -> list[Deletion]:
        """Those that the next `undo_deletion` brings back."""
        earliest = time.time() - UNDO_SECONDS
        recent = [each for each in self.all(Deletion) if each.lines and each.started >= earliest]
        return [deletion for deletion in recent if deletion.started == recent[-1].started]

    def undo_deletion(self) -> None:
        with self.lock:
            for deletion in self.last_deleted():
                for line in deletion.lines:
                    self.put(self._with_a_free_id(read_line(line, deletion.id).after_a_change(deletion)))
                self._remove(deletion)

    def exported(self) -> Iterator[str]:
        """Each file as a line, even if it cannot be read here. What was deleted does not go along."""
        for kind in (kind for kind in KINDS if kind is not Deletion):
            for path in self._paths(kind):
                yield " ".join(self._files.read(path).decode(errors="replace").splitlines())
        yield from (replace(deletion, lines=[]).to_json() for deletion in self.all(Deletion))

    def merge(self, incoming: Iterable[Kept], *, restore: bool = False) -> Counter[Merged]:
        """Takes in the versions of another device. To `restore` is to take even deleted deals."""
        outcomes: Counter[Merged] = Counter()
        with self.lock:
            by_identity = self._versions()
            for version in incoming:
                ours = by_identity[version.identity]
                later = [own for own in ours if version.marks <= own.marks]
                is_deleted = bool(later) and all(isinstance(own, Deletion) for own in ours)
                if restore and is_deleted and not isinstance(version, Deletion):
                    version, later, is_deleted = version.after_a_change(*later), [], False
                outcome = self._outcome(version, ours, is_new=not later)
                if outcome and not (isinstance(version, FollowedDeal) and version.is_blank):
                    outcomes["deleted" if is_deleted else outcome] += 1
                if not later or any(_is_better_copy(version, own) for own in later):
                    earlier = [own for own in ours if own.marks <= version.marks]
                    ours[:] = [*(own for own in ours if own not in earlier), self._take_in(version, earlier)]
        return outcomes

    @staticmethod
    def _outcome(version: Kept, ours: Sequence[Kept], *, is_new: bool) -> Merged | None:
        replaced = [own for own in ours if own.marks < version.marks and not isinstance(own, Deletion)]
        if isinstance(version, Deletion):
            return "removed" if replaced else None
        return "known" if not is_new else "updated" if replaced else "added"

    def _take_in(self, version: Kept, earlier: Sequence[Kept]) -> Kept:
        """It takes the file of any earlier version, and never changes which deal is running."""
        same_kind = (each for each in earlier if type(each) is type(version))
        before = max(same_kind, key=lambda each: getattr(each, "touched", 0.0), default=None)
        if isinstance(version, OwnDeal):
            # A tab that still shows the earlier version must find that it is behind.
            revision = max(version.revision, before.revision + 1 if isinstance(before, OwnDeal) else 0)
            version = replace(version, revision=revision, touched=getattr(before, "touched", 0.0))
        version = replace(version, id=before.id) if before else self._with_a_free_id(version)
        self._supersede(earlier, version)
        return version

    def _with_a_free_id(self, kept: _Kind) -> _Kind:
        """A damaged file gives way to a backup of its deal, and is kept under another name."""
        path = self._path(type(kept), kept.id)
        if not self._files.exists(path):
            return kept
        try:
            self._read(type(kept), path)
        except BaopenError as error:
            if error.key == "web.damaged":
                damaged = self._files.read(path).decode(errors="replace")
                self._files.write(path.with_suffix(".damaged"), damaged)
                return kept
        return replace(kept, id=new_id())

    def _supersede(self, earlier: Iterable[Kept], version: Kept) -> None:
        self.put(version)
        for each in earlier:
            if (type(each), each.id) != (type(version), version.id):
                self._remove(each)

    def _versions(self) -> defaultdict[str, list[Kept]]:
        return _by_identity(version for kind in KINDS for version in self.all(kind))

    def _remove(self, kept: Kept) -> None:
        self._files.remove(self._path(type(kept), kept.id))
        if isinstance(kept, PlayedDeal):
            self._files.remove(self._record_path(kept))
        for review in self._files.find(self._folder / "reviews", f".{kept.id}.json"):
            self._files.remove(review)

    def _path(self, kind: type[Kept], kept_id: str) -> Path:
        if not ID.fullmatch(kept_id):
            raise NoSuchDeal("web.no_such_deal")
        return self._folder / kind.FOLDER / f"{kept_id}{SUFFIX}"

    def _record_path(self, deal: PlayedDeal) -> Path:
        return self._folder / "played" / f"{deal.id}.jsonl"

    def _paths(self, kind: type[Kept]) -> list[Path]:
        return sorted(self._files.find(self._folder / kind.FOLDER, SUFFIX))

    def _read(self, kind: type[_Kind], path: Path) -> _Kind:
        file = printable(str(path))
        kept = kind.from_json(self._files.read(path), file)
        if kept.id != path.stem:
            raise BaopenError("web.copied", file=file, name=printable(f"{kept.id}{SUFFIX}"))
        return kept


def _by_identity(versions: Iterable[_Kind]) -> defaultdict[str, list[_Kind]]:
    grouped = defaultdict(list)
    for version in versions:
        grouped[version.identity].append(version)
    return grouped


def _is_better_copy(version: Kept, own: Kept) -> bool:
    """Copies of one version differ only in what can be worked out again, and in when a text was pasted."""

    def rank(kept: Kept) -> tuple[object, ...]:
        if not isinstance(kept, OwnDeal):
            return (-kept.started,)
        was_left = getattr(kept, "left", None) is not None
        return kept.losses is not None, kept.gap is not None, str(kept.losses), was_left

    return version.marks == own.marks and rank(version) > rank(own)


def running_among(deals: Iterable[_Own]) -> _Own | None:
    """The deal that the user last went on with here. On a new device it is the latest that came in."""
    own = (deal for deal in deals if deal.touched or not deal.is_aside)
    return max(own, key=lambda deal: (deal.touched, deal.started), default=None)


def counted_and_others(versions: Iterable[_Own]) -> tuple[list[_Own], list[_Own]]:
    """The one version of each deal that counts, and the versions that went another way than that.

    A version that another only goes on from is in neither list.
    """
    counted, others = [], []
    for same in _by_identity(versions).values():
        kept: list[_Own] = []
        for version in sorted(same, key=lambda each: (len(each.course), each.precedence), reverse=True):
            if not any(longer.course[: len(version.course)] == version.course for longer in kept):
                kept.append(version)
        counted.append(first := max(kept, key=lambda each: each.precedence))
        others += [version for version in kept if version is not first]
    return counted, others


def deals_that_count(
    store: Store, on_damage: Callable[[Message], object] = lambda _: None
) -> list[PlayedDeal | FollowedDeal]:
    """The user's own finished deals, each once, the oldest first."""
    played, followed = store.all(PlayedDeal, on_damage), store.all(FollowedDeal, on_damage)
    return in_totals(counted_and_others(played)[0], counted_and_others(followed)[0])


def in_totals(*lists: Iterable[PlayedDeal | FollowedDeal]) -> list[PlayedDeal | FollowedDeal]:
    """The deals of these lists that count in the user's totals, the oldest first."""
    counted = (deal for deals in lists for deal in deals if deal.is_in_totals)
    return sorted(counted, key=lambda deal: deal.started)
