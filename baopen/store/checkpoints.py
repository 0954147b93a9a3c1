"""The checkpoint of a table or playbook, in three lines: the settings, the progress, and a digest of both."""

import hashlib
import json
import os
import time
from collections.abc import Iterable
from dataclasses import replace
from typing import Generic, TypeVar

from baopen.errors import InputError
from baopen.files.reading import Source, read_bytes, source_name
from baopen.files.writing import check_destination, write_bytes
from baopen.limits import MAX_CHECKPOINT_BYTES, MAX_LINE_LENGTH
from baopen.messages import message
from baopen.players.styles import was_shipped_as
from baopen.quoting import quoted
from baopen.rules import Rules
from baopen.simulation.count import COUNTABLE, count_for, count_in
from baopen.simulation.playout import play_signature
from baopen.simulation.settings import RunInfo, Settings
from baopen.store.fields import from_stored, to_stored
from baopen.store.formats import Format, Stored

Progress = TypeVar("Progress")
OUTDATED = "table.outdated_checkpoint"
SAVE_EVERY_SECONDS = 2.0  # the most work that a crash loses
# A slow disk or a huge table makes saves rarer, so that they take at most this share of the time.
SAVING_SHARE = 0.05
# A checkpoint is still read if these settings differ, since each release has its own.
RELEASE_KEYS = ("play", "checked_among", "count")


class Checkpoint(Generic[Progress]):
    """The file at `path`, if there is a path. It is only ever read or replaced if its settings are ours.

    `own` holds the settings that only this kind of run has. A run keeps the `count` with which it began.
    """

    def __init__(
        self, path: Source | None, form: Format, kind: type[Progress], settings: Settings, **own: object
    ) -> None:
        self._path, self._form = None if path is None else check_destination(path), form
        self._file = source_name(self._path or "")
        self._names = {"player": settings.player.name, "opponents": settings.opponents.name}
        self._ours: Stored = {
            "format": form.name,
            **own,
            "count": count_for(settings).weights,
            "deals": settings.deals,
            "seed": settings.seed,
            "player": settings.player.fingerprint,
            "opponents": settings.opponents.fingerprint,
            "boldness": settings.boldness,
            **settings.rules.to_dict(),
            # Not the version: a later release may go on, as long as it deals and plays the same.
            "play": path and f"{play_signature(settings.player)} {play_signature(settings.opponents)}",
        }
        self._begun_with = self._ours  # the settings, which may be those of an earlier release
        self.progress: Progress | None = None
        if self._path and self._path.exists():
            data = read_bytes(self._path, MAX_CHECKPOINT_BYTES)
            self._begun_with, self.progress = self._checked_settings(data), self._progress_in(data, kind)
        self.count = count_in(self._begun_with, settings)

    @property
    def is_outdated(self) -> bool:
        """Whether it comes from a release that played differently, so that today's cannot go on with it."""
        return any(value != self._ours[name] for name, value in self._begun_with.items() if name != "count")

    def noted_in(self, run: RunInfo) -> RunInfo:
        """An outdated checkpoint makes the run partial, and adds a warning."""
        note = message(OUTDATED, file=self._file, deals=run.deals)
        return replace(run, partial=True, warnings=(*run.warnings, note)) if self.is_outdated else run

    def follow(self, steps: Iterable[Progress]) -> None:
        """Takes each step as the `progress`, and saves that now and then, and however the steps end."""
        due, unsaved = 0.0, False
        try:
            for self.progress in steps:
                if not (unsaved := (start := time.monotonic()) < due):
                    self._save()
                    due = start + max(SAVE_EVERY_SECONDS, (time.monotonic() - start) / SAVING_SHARE)
        finally:
            if unsaved:
                self._save()

    def _save(self) -> None:
        if self._path is None:
            return
        if os.access(self._path, os.R_OK):  # Another run may have started in the same folder since this one.
            with self._path.open("rb") as stream:
                theirs = self._checked_settings(stream.readline(MAX_LINE_LENGTH))
            for name in RELEASE_KEYS:
                if theirs.get(name) != self._begun_with.get(name):
                    raise self._of_another_run(name, theirs.get(name), self._begun_with.get(name))
        body = f"{json.dumps(self._begun_with)}\n{json.dumps(to_stored(self.progress))}".encode()
        write_bytes(self._path, b"%b\n%b\n" % (body, _digest(body)))

    def _progress_in(self, data: bytes, kind: type[Progress]) -> Progress:
        body, _, digest = data.removesuffix(b"\n").rpartition(b"\n")
        try:
            if digest != _digest(body):
                raise ValueError
            progress: Progress = from_stored(kind, json.loads(body.partition(b"\n")[2]))
        except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
            raise InputError("table.damaged_checkpoint", file=self._file) from None
        return progress

    def _checked_settings(self, data: bytes) -> Stored:
        """Refuses other settings. RELEASE_KEYS may differ, and so may a shipped player's weights."""
        try:
            theirs = json.loads(data[:MAX_LINE_LENGTH].partition(b"\n")[0])
            name = theirs["format"]
        except (ValueError, LookupError, TypeError, RecursionError):
            raise InputError("table.damaged_checkpoint", file=self._file) from None
        if name not in self._form.names:
            raise self._of_another_run("format", name, self._form.name)
        # A rule option that did not exist yet was played as its default.
        settings = Rules().to_dict() | self._form.upgraded(name, theirs) | {"format": self._form.name}
        for name in settings.keys() - self._ours.keys():
            raise self._of_another_run(name, settings[name], "-")
        for name, ours in self._ours.items():
            same = settings.get(name) == ours or was_shipped_as(settings.get(name), self._names.get(name, ""))
            if not same and name not in RELEASE_KEYS:
                raise self._of_another_run(name, settings.get(name), ours)
        count = settings.get("count")
        if not (isinstance(count, dict) and count.keys() <= set(COUNTABLE)):
            raise self._of_another_run("count", count, self._ours["count"])
        return {name: settings.get(name) for name in self._ours}

    def _of_another_run(self, name: str, theirs: object, ours: object) -> InputError:
        return InputError(
            "table.other_checkpoint", file=self._file, name=quoted(name), theirs=quoted(theirs), ours=ours
        )


def _digest(body: bytes) -> bytes:
    return json.dumps({"sha256": hashlib.sha256(body).hexdigest()}).encode()
