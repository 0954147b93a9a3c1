"""The deals on disk, a file each. Nothing is held in memory, so a restart changes nothing."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from weakref import WeakValueDictionary

from baopen.errors import BaopenError
from baopen.files.reading import read_bytes
from baopen.files.writing import check_folder, write_text
from baopen.game.record_files import write_records
from baopen.messages import Message
from baopen.quoting import printable
from baopen_web.deals.stored import StoredDeal
from baopen_web.replies import Refusal

ID_BYTES = 8
_ID = re.compile(f"[0-9a-f]{{{2 * ID_BYTES}}}")


class Store:
    """`page/ID.state` is a deal as it stands, and `played/ID.jsonl` the record of a finished one."""

    def __init__(self, folder: Path) -> None:
        self._states, self._records = folder / "page", folder / "played"
        self._locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._finding_lock = threading.Lock()

    def __contains__(self, deal_id: str) -> bool:
        return bool(_ID.fullmatch(deal_id)) and self._path(deal_id).exists()

    @contextmanager
    def editing(self, deal_id: str) -> Iterator[StoredDeal]:
        """The deal, which no other request can change until the block ends."""
        with self._finding_lock:
            lock = self._locks.setdefault(deal_id, threading.Lock())
        with lock:
            yield self.load(deal_id)

    def load(self, deal_id: str) -> StoredDeal:
        if deal_id not in self:
            raise Refusal("web.no_such_deal", HTTPStatus.NOT_FOUND)
        return _read(self._path(deal_id))

    def save(self, deal: StoredDeal) -> None:
        """The record goes first, so that no deal is ever finished without one."""
        if deal.ending:
            write_records(_made(self._records) / f"{deal.id}.jsonl", [deal.record()])
        _made(self._states)
        write_text(self._path(deal.id), deal.to_json())

    def deals(self, on_damage: Callable[[Message], object] = lambda _: None) -> list[StoredDeal]:
        """All that can be read, the oldest first."""
        deals = []
        for path in self._states.glob("*.state"):
            try:
                deals.append(_read(path))
            except BaopenError as error:
                on_damage(error.message)
        return sorted(deals, key=lambda deal: deal.started)

    def _path(self, deal_id: str) -> Path:
        return self._states / f"{deal_id}.state"


def _read(path: Path) -> StoredDeal:
    return StoredDeal.from_json(read_bytes(path), printable(str(path)))


def _made(folder: Path) -> Path:
    return folder if folder.is_dir() else check_folder(folder)
