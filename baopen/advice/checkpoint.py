"""A long run's progress on disk, in three lines: the settings, the tally so far, and a digest of both."""

import hashlib
import json
import os
import time
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar, get_args, get_origin, get_type_hints

import numpy as np

from baopen.errors import InputError
from baopen.files.reading import read_bytes, source_name
from baopen.files.writing import check_destination, write_bytes
from baopen.limits import MAX_CHECKPOINT_BYTES, MAX_LINE_LENGTH
from baopen.messages import message
from baopen.players.styles import was_shipped_as
from baopen.quoting import quoted
from baopen.rules import Rules
from baopen.simulation.playout import play_signature
from baopen.simulation.settings import RunInfo, Settings
from baopen.simulation.summaries import plain

Progress = TypeVar("Progress")
OUTDATED = "table.outdated_checkpoint"
SAVE_EVERY_SECONDS = 2.0  # the most work that a crash loses
# A slow disk or a huge table makes saves rarer, so that they take at most this share of the time.
SAVING_SHARE = 0.05


class Checkpoint(Generic[Progress]):
    """The file at `path`, which is only ever read or replaced if it was made with these very settings.

    `own` holds its `format`, and any settings that only this `kind` of run has.
    """

    # These may differ between releases, whatever the settings.
    RELEASE_KEYS: ClassVar[tuple[str, ...]] = ("play", "checked_among")

    def __init__(
        self, path: Path, kind: type[Progress], settings: Settings, own: Mapping[str, object]
    ) -> None:
        self._path, self._kind = check_destination(path), kind
        self._due = 0.0
        self.outdated = False  # It was loaded from a release that played differently.
        self.player = ""  # the fingerprint of the player that began the run
        self._names = {"player": settings.player.name, "opponents": settings.opponents.name}
        self._header: dict[str, object] = {
            **own,
            "deals": settings.deals,
            "seed": settings.seed,
            "player": settings.player.fingerprint,
            "opponents": settings.opponents.fingerprint,
            "boldness": settings.boldness,
            **settings.rules.to_dict(),
            # Not the version: a later release may go on, as long as it deals and plays the same.
            "play": f"{play_signature(settings.player)} {play_signature(settings.opponents)}",
        }

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def load(self) -> Progress | None:
        if not self._path.exists():
            return None
        data = read_bytes(self._path, MAX_CHECKPOINT_BYTES)
        header = self._checked_header(data)
        self._adopt(header)
        self.outdated, self.player = header != self._header, str(header["player"])
        body, _, digest = data.removesuffix(b"\n").rpartition(b"\n")
        try:
            if digest != _digest(body):
                raise ValueError
            tally: Progress = restored(self._kind, json.loads(body.partition(b"\n")[2]))
        except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
            raise InputError("table.damaged_checkpoint", file=source_name(self._path)) from None
        return tally

    def as_outdated(self, run: RunInfo) -> RunInfo:
        """Marks the run of a checkpoint that today's players cannot go on with."""
        note = message(OUTDATED, file=source_name(self._path), deals=run.deals)
        return replace(run, partial=True, warnings=(*run.warnings, note))

    def save(self, tally: Progress) -> None:
        start = time.monotonic()
        if os.access(self._path, os.R_OK):  # Another run may have started in the same folder since this one.
            with self._path.open("rb") as stream:
                header = self._checked_header(stream.readline(MAX_LINE_LENGTH))
            for name in self.RELEASE_KEYS:
                if header.get(name) != self._header[name]:
                    raise self._of_another_run(name, header.get(name), self._header[name])
        body = f"{json.dumps(self._header)}\n{json.dumps(plain(tally), default=_array_as_json)}".encode()
        write_bytes(self._path, b"%b\n%b\n" % (body, _digest(body)))
        self._due = start + max(SAVE_EVERY_SECONDS, (time.monotonic() - start) / SAVING_SHARE)

    def _checked_header(self, data: bytes) -> dict[str, object]:
        """Refuses other settings. RELEASE_KEYS may differ, and so may a shipped player's weights."""
        file = source_name(self._path)
        try:
            header = json.loads(data[:MAX_LINE_LENGTH].partition(b"\n")[0])
        except (ValueError, RecursionError):
            header = None
        if not isinstance(header, dict) or "format" not in header:
            raise InputError("table.damaged_checkpoint", file=file)
        header = self._completed(header)
        for name in header.keys() - self._header.keys():
            raise self._of_another_run(name, header[name], "-")
        for name, ours in self._header.items():
            same = header.get(name) == ours or was_shipped_as(header.get(name), self._names.get(name, ""))
            if not same and name not in self.RELEASE_KEYS:
                raise self._of_another_run(name, header.get(name), ours)
        return header

    def _completed(self, header: dict[str, Any]) -> dict[str, Any]:
        """An option that did not exist yet was played as its default."""
        return Rules().to_dict() | header

    def _adopt(self, header: Mapping[str, object]) -> None:
        """Takes over what the run must do as it was begun."""

    def _of_another_run(self, name: str, theirs: object, ours: object) -> InputError:
        file = source_name(self._path)
        return InputError(
            "table.other_checkpoint", file=file, name=quoted(name), theirs=quoted(theirs), ours=ours
        )


def _digest(body: bytes) -> bytes:
    return json.dumps({"sha256": hashlib.sha256(body).hexdigest()}).encode()


def _array_as_json(part: object) -> dict[str, Any]:
    array = np.asarray(part)
    return {"shape": array.shape, "values": array.ravel().tolist()}


def restored(kind: Any, data: Any) -> Any:
    """A tally of this kind, from its JSON."""
    if get_origin(kind) is dict:
        return {name: restored(get_args(kind)[1], part) for name, part in dict(data).items()}
    if kind is int:
        return int(data)
    if isinstance(kind, type) and is_dataclass(kind):
        kinds = get_type_hints(kind)
        return kind(*(restored(kinds[part.name], data[part.name]) for part in fields(kind)))
    return np.array(data["values"], np.int64).reshape(data["shape"])
