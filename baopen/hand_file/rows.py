"""A file of hands as rows to answer. A bad row spoils only itself."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TypeVar

from baopen.errors import InputError
from baopen.files import Source, decode, read_bytes, source_name
from baopen.hand_file.delimited import text_rows
from baopen.hand_file.grid import COLUMNS, HEADER_DEPTH, Row, column_named, find_header
from baopen.hand_file.workbook import workbook_sheets
from baopen.limits import MAX_ROWS, MAX_TEXT_LENGTH
from baopen.messages import Message, message
from baopen.quoting import quoted

_Answer = TypeVar("_Answer")
_ZIP_MARK = b"PK\x03\x04"
_OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0"
_BLANKS = ("", "-", "—", "na", "n/a", "#n/a", "nan", "null", "\\n")  # how other programs write an empty cell


@dataclass(frozen=True)
class HandRow:
    """The cells of one row, as text for `evaluate`, `advise_bid` or `advise_bury`; None where empty."""

    number: int
    hand: str
    name: str | None = None
    auction: str | None = None
    kitty: str | None = None
    trump: str | None = None
    bid: str | None = None
    problem: Message | None = None


@dataclass(frozen=True)
class HandFile:
    name: Message | str
    rows: tuple[HandRow, ...]
    warnings: tuple[Message, ...]

    def answers(self, answer: Callable[[HandRow], _Answer]) -> Iterator[tuple[HandRow, _Answer | InputError]]:
        """Each row with its answer, or with the error that names it by number."""
        for row in self.rows:
            if row.problem:
                yield row, self._bad_row(row, row.problem)
                continue
            try:
                yield row, answer(row)
            except InputError as error:
                yield row, self._bad_row(row, error.message)

    def _bad_row(self, row: HandRow, problem: Message) -> InputError:
        return InputError("hand_file.in_row", file=self.name, row=row.number, problem=problem)


def read_hand_file(source: Source) -> HandFile:
    """Read a text file, CSV, TSV or .xlsx, told apart by content; `-` is standard input."""
    name, data = source_name(source), read_bytes(source)
    if data.startswith(_OLD_OFFICE_MARK):
        raise InputError("hand_file.old_workbook", file=name)
    if data.startswith(_ZIP_MARK):
        rows, warnings = _choose_sheet(workbook_sheets(data, name))
    else:
        rows, warnings = text_rows(decode(data, name), name), []
    if header := find_header(rows):
        places = _column_places(header, name)
        warnings += _misspelt_headings(header, places)
        below = (row for row in rows if row.number > header.number and row.cells != header.cells)
        hands = [_hand_row(row, places) for row in below]
    elif any(column_named(cell) for row in rows[:HEADER_DEPTH] for cell in row.cells):
        raise InputError("hand_file.no_hand_column", file=name)
    else:
        hands = [HandRow(row.number, " ".join(row.cells).strip(), problem=row.problem) for row in rows]
    if not hands:
        raise InputError("hand_file.no_hands", file=name)
    if len(hands) > MAX_ROWS:
        raise InputError("hand_file.too_many_rows", file=name, limit=MAX_ROWS)
    return HandFile(name, tuple(hands), tuple(warnings))


def _choose_sheet(sheets: Mapping[str, list[Row]]) -> tuple[list[Row], list[Message]]:
    titles = [title for title, rows in sheets.items() if find_header(rows)]
    titles = titles or [title for title, rows in sheets.items() if rows]
    if not titles:
        return [], []
    first, *others = titles
    skipped = [
        message("hand_file.sheet_skipped", sheet=quoted(other), used=quoted(first)) for other in others
    ]
    return sheets[first], skipped


def _column_places(header: Row, name: Message | str) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, heading in enumerate(header.cells):
        column = column_named(heading)
        if column and places.setdefault(column, place) != place:
            first = quoted(header.cells[places[column]])
            raise InputError("hand_file.column_twice", file=name, first=first, second=quoted(heading))
    return places


def _misspelt_headings(header: Row, places: Mapping[str, int]) -> list[Message]:
    absent = [column for column in COLUMNS if column not in places]
    return [
        message("hand_file.column_ignored", found=quoted(heading), name=near)
        for heading in header.cells
        if not column_named(heading)
        for near in get_close_matches(quoted(heading).lower(), absent, n=1, cutoff=0.7)
    ]


def _hand_row(row: Row, places: Mapping[str, int]) -> HandRow:
    cells = {column: _cell(row.cells, place) for column, place in places.items()}
    hand, name = cells.pop("hand"), cells.pop("name", "")
    if len(name) > MAX_TEXT_LENGTH:
        return HandRow(
            row.number, hand, problem=message("notation.too_long", length=len(name), limit=MAX_TEXT_LENGTH)
        )
    given = {column: cell for column, cell in cells.items() if cell.lower() not in _BLANKS}
    return HandRow(row.number, hand, name or None, **given, problem=row.problem)


def _cell(cells: Sequence[str], place: int) -> str:
    return cells[place] if place < len(cells) else ""
