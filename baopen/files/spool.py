"""A list that lives in a temporary file, so that memory stays flat however long it grows."""

import pickle
import weakref
from array import array
from collections.abc import Iterable, Sequence
from tempfile import SpooledTemporaryFile
from typing import TypeVar, overload

from baopen.limits import MEGABYTE

_Item = TypeVar("_Item")


class Spool(Sequence[_Item]):
    """Items are appended, and read back as copies. The first megabyte never touches the disk."""

    def __init__(self, items: Iterable[_Item] = ()) -> None:
        self._file = SpooledTemporaryFile(MEGABYTE)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._offsets = array("q", [0])
        self._at_end = True  # seeking would flush every item on its own
        for item in items:
            self.append(item)

    def append(self, item: _Item) -> None:
        if not self._at_end:
            self._file.seek(self._offsets[-1])
            self._at_end = True
        self._offsets.append(self._offsets[-1] + self._file.write(pickle.dumps(item)))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    @overload
    def __getitem__(self, index: int) -> _Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[_Item]: ...
    def __getitem__(self, index: int | slice) -> _Item | list[_Item]:
        place = range(len(self))[index]
        if isinstance(place, range):
            return [self[each] for each in place]
        self._at_end = False
        self._file.seek(self._offsets[place])
        item: _Item = pickle.loads(self._file.read(self._offsets[place + 1] - self._offsets[place]))
        return item
