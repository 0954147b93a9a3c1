"""Results on standard output, in the format asked for."""

import json
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from baopen.messages import Message, message
from baopen.rules import Rules
from baopen.version import __version__
from baopen_cli.printable import is_utf8, printable
from baopen_cli.screen import out, warn
from baopen_cli.views.summary import show_result
from baopen_reports.csv_text import BOM, csv_lines

if TYPE_CHECKING:
    from baopen.simulation.settings import RunInfo
    from baopen_reports.wording.summary import Result


def present(result: "Result", form: str, rows: Iterable[Mapping[str, object]]) -> None:
    """Prints a result after its warnings. `rows` are its CSV."""
    warn(warnings_of(result.run, form))
    if form == "json":
        print_json(result.to_dict())
    elif form == "csv":
        print_csv(rows)
    else:
        show_result(result)


def warnings_of(run: "RunInfo", form: str) -> list[Message]:
    """The table says for itself that it is partial; the other formats may go where nobody reads them."""
    return [*run.warnings, message("cli.partial")] if run.partial and form != "table" else list(run.warnings)


def print_json(value: Mapping[str, object], *, one_line: bool = False) -> None:
    """JSON is UTF-8, so any other console gets it in escapes, which read the same in every encoding."""
    screen = out()
    text = json.dumps(value, indent=None if one_line else 2, ensure_ascii=False, allow_nan=False)
    if not is_utf8(screen.encoding) or printable(text, screen.encoding) != text:
        text = json.dumps(value, indent=None if one_line else 2)
    print(text, flush=True)


def print_csv(rows: Iterable[Mapping[str, object]], *, has_names: bool = False) -> None:
    """Users' names may be Chinese, which Excel reads from a redirected file only after a byte-order mark."""
    screen = out()
    starts_file = sys.stdout.seekable() and not screen.is_terminal and sys.stdout.tell() == 0
    mark = BOM if has_names and starts_file and is_utf8(screen.encoding) else ""
    for line in csv_lines(rows):
        print(mark + (printable(line, screen.encoding) if screen.is_terminal else line), end="", flush=True)
        mark = ""


def without_run(rules: Rules, deals: int = 0) -> dict[str, object]:
    """The keys that all JSON results have, for one that simulates nothing."""
    return {"deals": deals, "seed": None, "player": None, "rules": rules.to_dict(), "version": __version__}
