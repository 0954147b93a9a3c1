"""A table's checkpoint, which an earlier release may have begun with another count."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from baopen.advice.checkpoint import Checkpoint
from baopen.advice.table.count import FIRST_WEIGHED, SECOND_WEIGHED, WEIGHED
from baopen.advice.table.tallies import TableTally
from baopen.simulation.settings import Settings

FORMAT = "baopen-table-checkpoint/1"


class TableCheckpoint(Checkpoint[TableTally]):
    RELEASE_KEYS = ("play", "weighed")

    def __init__(self, path: Path, settings: Settings, by: tuple[str, ...]) -> None:
        own = {"format": FORMAT, "by": ",".join(by), "weighed": ",".join(WEIGHED)}
        super().__init__(path, TableTally, settings, own)

    @property
    def weighed(self) -> tuple[str, ...]:
        """The features of the count that the tally was made with."""
        return tuple(str(self._header["weighed"]).split(","))

    def _completed(self, header: dict[str, Any]) -> dict[str, Any]:
        counts = [",".join(weighed) for weighed in (FIRST_WEIGHED, SECOND_WEIGHED, WEIGHED)]
        if header.setdefault("weighed", counts[0]) not in counts:
            raise self._of_another_run("weighed", header["weighed"], self._header["weighed"])
        return super()._completed(header)

    def _adopt(self, header: Mapping[str, object]) -> None:
        self._header["weighed"] = header["weighed"]
