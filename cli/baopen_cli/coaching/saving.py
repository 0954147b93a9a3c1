"""Adding the coach's deals to a file of records, one a line."""

import io
import os
import re
import shlex
from contextlib import suppress
from datetime import date
from pathlib import Path

from baopen.data_folder import data_folder
from baopen.errors import BaopenError, InputError
from baopen.files.reading import read_bytes
from baopen.files.writing import check_destination, check_folder, write_bytes
from baopen.game.record import parse_record
from baopen.game.record_files import RecordStream
from baopen.game.replay import Replay
from baopen.quoting import printable
from baopen.rules import Rules
from baopen_cli.language import say
from baopen_cli.screen import complain, note, out
from baopen_cli.views import console_voice
from baopen_reports.wording.replay import typed_deal_lines


class Saver:
    """Tries the file that the user named, then today's in the data folder, and last of all the screen."""

    def __init__(self, name: str | None) -> None:
        self._todays = os.fspath(data_folder() / f"coach-{date.today()}.jsonl")
        self._files = [self._todays]
        self._lines: dict[tuple[str, str], bytes] = {}  # that it has saved, by file and deal
        try:
            if name:
                _count_records(_read(name), name)
                self._files.insert(0, name)
        except BaopenError as error:
            complain(error.message)
            note(say("coach.saving_elsewhere", file=printable(self._todays)))

    def save(self, deal: str, replay: Replay) -> None:
        for file in self._files:
            try:
                number = self._add(file, deal, replay.record.to_json().encode() + b"\n")
            except BaopenError as error:
                complain(error.message)
                continue
            out().paragraph("", say("coach.saved" if replay.deal else "coach.saved_unfinished"))
            out().line(f"  baopen review {_for_the_shell(Path(file).expanduser())} --deal {number}")
            return
        out().paragraph("", say("coach.not_saved"), "")
        for line in typed_deal_lines(replay, console_voice()):
            out().line(line)

    def _add(self, file: str, deal: str, line: bytes) -> int:
        """Adds a record, in place of any that it saved for the same `deal`, and returns its number.

        What else the file holds stays byte for byte, and a failed write changes nothing.
        """
        if file == self._todays:
            check_folder(Path(file).parent)
        held, saved = _read(file), self._lines.get((file, deal))  # Another coach may be adding to it too.
        before, old, after = held.rpartition(saved) if saved else (b"", b"", b"")
        if not old:
            before, after = held + b"\n" * (held[-1:] not in b"\n"), b""
        number = _count_records(before, file) + 1
        write_bytes(file, before + line + after)
        self._lines[file, deal] = line
        return number


def _read(file: str) -> bytes:
    """Refuses a file that cannot be written."""
    path = check_destination(file)
    return read_bytes(path) if path.is_file() else b""


def _count_records(data: bytes, file: str) -> int:
    """Refuses a file that holds anything but records."""
    with suppress(UnicodeError, InputError):
        text = data.decode("utf-8-sig").lstrip()
        if text[:1] in "{":  # Nothing can follow an array, nor join typed deals.
            return len([parse_record(value, Rules()) for _, value in RecordStream(io.StringIO(text), file)])
    raise InputError("coach.not_records", file=printable(file))


def _for_the_shell(path: Path) -> str:
    name = os.fspath(path)
    if re.fullmatch(r"\w[\w./-]*|/[\w./-]*", name):
        return name
    name = os.fspath(path.absolute())
    return f'"{name}"' if os.name == "nt" else shlex.quote(name)
