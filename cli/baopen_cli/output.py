"""Where results go: to standard output in the format asked for, and to the files that were named."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from baopen.errors import InputError
from baopen.files.writing import check_destination, check_folder
from baopen.messages import Message, message
from baopen.quoting import printable
from baopen.rules import Rules
from baopen.version import __version__
from baopen_cli import language
from baopen_cli.options import Options
from baopen_cli.screen import for_console, is_utf8, note, out, warn
from baopen_reports import write_chart, write_report
from baopen_reports.csv_text import BOM, csv_lines

if TYPE_CHECKING:
    from baopen.simulation.settings import RunInfo
    from baopen_reports.wording import AnyResult
    from baopen_reports.wording.phrases import NamedResult, Result


def present(result: "AnyResult", options: Options) -> None:
    """Prints a result's warnings and then the result. A command without `--details` prints all of it."""
    warn(warnings_of(result.run, options.format))
    if options.format == "json":
        print_json(result.to_dict())
    elif options.format == "csv":
        print_csv(result.to_rows())
    else:
        print_text(result, options.details)


def print_text(result: "AnyResult", details: bool) -> None:
    from baopen_cli.views import show_result  # This loads most of the library, which `--help` does not need.

    show_result(result, "whole" if details else "short")


def warnings_of(run: "RunInfo", form: str) -> list[Message]:
    """Lists a run's warnings. JSON and CSV get one more if the run is partial; text says so itself."""
    return [*run.warnings, message("cli.partial")] if run.partial and form != "table" else list(run.warnings)


def print_json(value: Mapping[str, object], *, one_line: bool = False) -> None:
    """Prints JSON in UTF-8. If the console cannot show that safely, all but ASCII is escaped."""
    screen = out()
    text = json.dumps(value, indent=None if one_line else 2, ensure_ascii=False, allow_nan=False)
    if not is_utf8(screen.encoding) or for_console(text, screen.encoding) != text:
        text = json.dumps(value, indent=None if one_line else 2)
    print(text, flush=True)


def print_csv(rows: Iterable[Mapping[str, object]], *, has_names: bool = False) -> None:
    """Prints CSV. A file with users' names gets a byte-order mark, so that Excel reads their Chinese."""
    screen = out()
    starts_file = sys.stdout.seekable() and not screen.is_terminal and sys.stdout.tell() == 0
    mark = BOM if has_names and starts_file and is_utf8(screen.encoding) else ""
    for line in csv_lines(rows):
        print(mark + (for_console(line, screen.encoding) if screen.is_terminal else line), end="", flush=True)
        mark = ""


def without_run(rules: Rules, deals: int = 0) -> dict[str, object]:
    """Returns the keys that every JSON result has, for a command that simulates nothing."""
    return {"deals": deals, "seed": None, "player": None, "rules": rules.to_dict(), "version": __version__}


def checked_folder(out: str, names: Iterable[str], options: Options) -> Path:
    """Makes the folder `out`, and checks that files with these names can be written in it."""
    folder = check_folder(out)
    for name in names:
        check_destination(folder / name, options.inputs)
    return folder


def announce(path: Path) -> None:
    note(language.say("cli.written", path=printable(str(path))))


def announce_folder(folder: Path, names: Sequence[str], page: str) -> None:
    note(language.say("cli.table_files", count=len(names), folder=printable(str(folder)), report=page))


class Destinations:
    """The checked paths of `--chart`, `--report` and `--record`; None for an option that was not given."""

    def __init__(self, options: Options) -> None:
        names = options.chart, options.report, options.record
        paths = [check_destination(name, options.inputs) if name else None for name in names]
        targets = [path.resolve() for path in paths if path]
        for target in targets:
            if targets.count(target) > 1:
                raise InputError("cli.same_destination", path=printable(str(target)))
        self.chart, self.report, self.record = paths

    def draw(self, results: "Result | Sequence[NamedResult]", *, stopped: bool) -> None:
        """Writes the chart and the report, which take seconds, unless the user has `stopped` the run."""
        for path, write in ((self.chart, write_chart), (self.report, write_report)):
            if path and stopped:
                note(language.say("cli.not_written", path=printable(str(path))))
            elif path:
                warn(write(results, path, language.current()))
                announce(path)
