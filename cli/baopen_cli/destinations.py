"""The files that a run writes: checked before it starts, and written when it has ended."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from baopen.errors import InputError
from baopen.files.reading import Source
from baopen.files.writing import check_destination
from baopen.quoting import printable
from baopen.rules_file import rules_file_in_force
from baopen_cli import language
from baopen_cli.options import Options
from baopen_cli.screen import note, warn
from baopen_reports import write_chart, write_report

if TYPE_CHECKING:
    from baopen_reports.wording.summary import Named, Result


def inputs_of(options: Options) -> list[Source | None]:
    """Every file that the run may read, none of which may be overwritten."""
    rules = rules_file_in_force(options.get("rules"))
    return [rules, options.get("file"), options.get("player"), options.get("opponents")]


def announce(path: Path) -> None:
    note(language.say("cli.written", path=printable(str(path))))


class Destinations:
    """Where `--chart`, `--report` and `--record` lead; None for one that was not asked for."""

    def __init__(self, options: Options) -> None:
        names = options.get("chart"), options.get("report"), options.get("record")
        paths = [check_destination(name, inputs_of(options)) if name else None for name in names]
        targets = [path.resolve() for path in paths if path]
        for target in targets:
            if targets.count(target) > 1:
                raise InputError("cli.same_destination", path=printable(str(target)))
        self.chart, self.report, self.record = paths

    def draw(self, results: "Result | Sequence[Named]", *, stopped: bool) -> None:
        """Writes the chart and the report, which take seconds, unless the user has `stopped` the run."""
        for path, write in ((self.chart, write_chart), (self.report, write_report)):
            if path and stopped:
                note(language.say("cli.not_written", path=printable(str(path))))
            elif path:
                warn(write(results, path, language.current()))
                announce(path)
