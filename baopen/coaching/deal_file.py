"""A file that the coach adds deals to."""

import io
import os
from datetime import date
from pathlib import Path
from typing import Self

from baopen.data_folder import data_folder
from baopen.errors import InputError
from baopen.files.reading import Source, read_bytes
from baopen.files.writing import check_destination, check_folder, write_bytes
from baopen.game.record import DealRecord, parse_record
from baopen.game.record_files import RecordStream
from baopen.quoting import printable
from baopen.rules import Rules


class DealFile:
    """Records, one a line. What the file holds stays byte for byte, and a failed write changes nothing."""

    def __init__(self, path: Source, folder: Path | None = None) -> None:
        """The `folder` is made when it is first needed."""
        self.path = path
        self._folder = folder
        self._lines: dict[str, bytes] = {}

    @classmethod
    def for_today(cls) -> Self:
        folder = data_folder()
        return cls(folder / f"coach-{date.today()}.jsonl", folder)

    def check(self) -> None:
        """Refuses a file that cannot be written, or that holds anything but records."""
        self._count(self._read())

    def save(self, deal: str, record: DealRecord) -> int:
        """Adds a record, in place of any that this object saved for the same `deal`. Returns its number."""
        held, line = self._read(), record.to_json().encode() + b"\n"
        before, old, after = held.rpartition(self._lines[deal]) if deal in self._lines else (b"", b"", b"")
        if not old:
            before, after = held + b"\n" * (held[-1:] not in b"\n"), b""
        number = self._count(before) + 1
        write_bytes(self.path, before + line + after)
        self._lines[deal] = line
        return number

    def _read(self) -> bytes:
        """Read afresh each time, as another coach may be adding to the same file."""
        if self._folder:
            check_folder(self._folder)
        path = check_destination(self.path)
        return read_bytes(path) if path.is_file() else b""

    def _count(self, data: bytes) -> int:
        name = printable(os.fspath(self.path))
        try:
            text = data.decode("utf-8-sig").lstrip()
            if text[:1] in "{":  # Nothing can follow an array, nor join typed deals.
                values = RecordStream(io.StringIO(text), name)
                return len([parse_record(value, Rules()) for _, value in values])
        except (UnicodeError, InputError):
            pass
        raise InputError("coach.not_records", file=name)
