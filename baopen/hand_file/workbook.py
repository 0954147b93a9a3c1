"""The rows of an .xlsx workbook, from its values alone.

xlsx2csv reads them: it streams, and it copes with the odd styling and far cells that defeat other readers.
"""

import posixpath
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import IO, NamedTuple

import xlsx2csv
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape

from baopen.errors import InputError
from baopen.files.reading import check_archive, reporting_damage
from baopen.files.spool import Spool
from baopen.hand_file.grid import Row, filled_rows
from baopen.limits import MAX_COLUMNS, MAX_ROW_NUMBER
from baopen.messages import Message

# Chinese versions of Excel and WPS refer to their date formats by these numbers, without defining them.
xlsx2csv.STANDARD_FORMATS |= dict.fromkeys((*range(27, 37), *range(50, 59)), "yyyy-mm-dd")


class _Merge(NamedTuple):
    """A merged cell. Rows are numbered from 1 and columns from 0, as in `Row`."""

    top: int
    bottom: int
    left: int
    width: int
    text: str = ""


class _Enough(Exception):
    """All the rows that are wanted have been read."""


class _Sheet(xlsx2csv.Sheet):  # type: ignore[misc]
    """Keeps what a CSV would lose: the numbers of the rows, merged cells, and formulas with no result."""

    def read(self, most_rows: int) -> tuple[Spool[Row], list[_Merge]]:
        self._rows, self._most_rows = Spool[Row](), most_rows
        self._merges: list[_Merge] = []
        self.set_dateformat("%Y-%m-%d %H:%M:%S")
        self.set_skip_empty_lines(True)
        with suppress(_Enough):
            self.to_csv(self)
        return self._rows, self._merges

    def handleStartElement(self, name: str, attrs: dict[str, str]) -> None:  # noqa: N802
        tag = name.rpartition(":")[2]
        self._in_formula = tag == "f"
        if tag in ("c", "f"):
            self._formula = "=" * self._in_formula
        elif tag == "mergeCell":
            left, top, right, bottom = range_boundaries(attrs["ref"])
            if left and top and right and bottom:
                self._merges.append(_Merge(top, bottom, left - 1, right - left + 1))
        if tag != "dimension":  # One far cell would pad every row to its width.
            super().handleStartElement(name, attrs)

    def handleCharData(self, data: str) -> None:  # noqa: N802
        if self._in_formula:
            self._formula += data
        super().handleCharData(data)

    def handleEndElement(self, name: str) -> None:  # noqa: N802
        self._in_formula = False
        # A formula with no saved result stays as text. A saved result of "" has the type "str".
        if name.rpartition(":")[2] == "c" and self.colType != "str":
            self.data: str = self.data or self._formula
        super().handleEndElement(name)

    def writerow(self, _padded: list[str]) -> None:
        texts = ((place, _plain(text)) for place, text in sorted(self.columns.items()))
        if cells := {place: text for place, text in texts if text}:
            self._rows.append(Row(int(self.rowNum), cells))
        if len(self._rows) == self._most_rows:
            raise _Enough


class WorkbookReader:
    """Reads the visible sheets of a workbook. `sheets` maps each title to the link to that sheet's XML."""

    def __init__(self, stream: IO[bytes], name: Message | str) -> None:
        check_archive(stream, name)
        self._name = name
        with reporting_damage(name):
            self._book = xlsx2csv.Xlsx2csv(stream)
            links, listed = self._book.workbook.relationships.relationships, self._book.workbook.sheets
            visible = (each for each in listed if each["state"] in (None, "visible"))
            tabs = {each["name"]: links[each["relation_id"]] for each in visible}
            self.sheets = {title: link for title, link in tabs.items() if link["type"].endswith("/worksheet")}
        if not listed:
            raise InputError("files.damaged", file=name)

    def preview(self, title: str, count: int) -> list[Row]:
        """The first filled rows, cut to the limit of columns and without their merged cells."""
        rows, _ = self._read(title, count)
        return [Row(row.number, dict(islice(row.cells.items(), MAX_COLUMNS))) for row in rows]

    def rows(self, title: str) -> Iterator[Row]:
        """The filled rows. Reading stops once there are too many."""
        rows, merges = self._read(title, MAX_ROW_NUMBER + 1)
        return filled_rows(_with_merges(filled_rows(rows, self._name), merges), self._name)

    def _read(self, title: str, most_rows: int) -> tuple[Spool[Row], list[_Merge]]:
        book, path = self._book, posixpath.join("/xl", self.sheets[title]["target"]).lstrip("/").lower()
        with reporting_damage(self._name):
            part = next(name for name in book.ziphandle.namelist() if name.lower() == path)
            with book.ziphandle.open(part) as stream:
                return _Sheet(book.workbook, book.shared_strings, book.styles, stream).read(most_rows)


def _plain(text: str) -> str:
    """Decodes escapes such as `_x000D_`, rejoins surrogate pairs, and drops 00:00:00 from a date."""
    decoded = unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return decoded.replace("\r", "").strip().removesuffix(" 00:00:00")


def _with_merges(rows: Iterable[Row], merges: list[_Merge]) -> Iterator[Row]:
    waiting = sorted(merges, reverse=True)
    current: dict[int, _Merge] = {}
    for row in rows:
        while waiting and waiting[-1].top <= row.number:
            merge = waiting.pop()
            if merge.top == row.number and merge.left in row.cells:
                current[merge.left] = merge._replace(text=row.cells[merge.left])
        current = {left: merge for left, merge in current.items() if merge.bottom >= row.number}
        # The cells under a merged cell are hidden, although some programs keep their text in the file.
        covered = [range(left, left + merge.width) for left, merge in current.items()]
        cells = {at: text for at, text in row.cells.items() if not any(at in span for span in covered)}
        from_above = frozenset(left for left, merge in current.items() if merge.top < row.number)
        if cells or len(current) > len(from_above):
            cells |= {left: merge.text for left, merge in current.items()}
            widths = {left: merge.width for left, merge in current.items()}
            yield replace(row, cells=dict(sorted(cells.items())), widths=widths, from_above=from_above)
