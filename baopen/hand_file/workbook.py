"""The rows of an .xlsx workbook, from its values alone.

Neither openpyxl nor calamine can read them as promised; docs/input.md says why.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time
from itertools import islice
from typing import IO, NamedTuple
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.cell import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel
from openpyxl.utils.escape import unescape

from baopen.files.archives import check_archive, reporting_damage
from baopen.files.spool import Spool
from baopen.hand_file.grid import Row, filled_rows
from baopen.hand_file.xml_parts import XmlParts
from baopen.limits import MAX_COLUMNS
from baopen.messages import Message

# Chinese versions of Excel and WPS number their own date formats so, without spelling them out.
_CHINESE_DATE_FORMATS = frozenset(map(str, (*range(27, 37), *range(50, 59))))


class _Merge(NamedTuple):
    """A merged cell. Rows are numbered from 1 and columns from 0, as in `Row`."""

    top: int
    bottom: int
    left: int
    width: int


class WorkbookReader:
    """Reads a workbook. `sheets` has the part that holds each visible sheet, by its title."""

    def __init__(self, stream: IO[bytes], name: Message | str) -> None:
        check_archive(stream, name)
        self._name = name
        with reporting_damage(name):
            self._parts = XmlParts(ZipFile(stream))
            book = {kind: path for _, kind, path in self._parts.links("")}["officeDocument"]
            links = list(self._parts.links(book))
            self._read_contents(book, {link: path for link, kind, path in links if kind == "worksheet"})
            part_of = {kind: path for _, kind, path in links}
            shared = (
                self._parts.elements(part_of["sharedStrings"], "si") if "sharedStrings" in part_of else ()
            )
            self._strings = Spool(map(_string, shared))
            self._date_styles = self._read_date_styles(part_of["styles"]) if "styles" in part_of else set()

    def preview(self, title: str) -> Iterator[Row]:
        """Yields the filled rows as they come, cut to the limit of columns and without their merged cells."""
        with reporting_damage(self._name):
            for row in self._rows(title, []):
                if row.cells:
                    yield Row(row.number, dict(islice(row.cells.items(), MAX_COLUMNS)))

    def rows(self, title: str) -> Iterator[Row]:
        """Returns the filled rows. A sheet lists its merged cells last, so the rows wait for them."""
        merges: list[_Merge] = []
        with reporting_damage(self._name):
            rows = Spool(filled_rows(self._rows(title, merges), self._name))
        return filled_rows(_with_merges(rows, merges), self._name)

    def _read_contents(self, book: str, worksheets: dict[str, str]) -> None:
        self.sheets: dict[str, str] = {}
        self._epoch = WINDOWS_EPOCH
        for element in self._parts.elements(book, "sheet", "workbookPr"):
            link = next((value for key, value in element.items() if key.endswith(":id")), None)
            if element.get("date1904") in ("1", "true"):
                self._epoch = MAC_EPOCH
            if link in worksheets and element.get("state", "visible") == "visible":
                self.sheets[element.get("name", "")] = worksheets[link]
        if not worksheets:
            raise ValueError("a document of another kind")

    def _read_date_styles(self, part: str) -> set[str]:
        """Finds the styles that make a number a date."""
        codes: dict[str | None, str | None] = {str(number): code for number, code in BUILTIN_FORMATS.items()}
        styles: list[str | None] = []
        for group in self._parts.elements(part, "numFmts", "cellXfs"):
            codes |= {each.get("numFmtId"): each.get("formatCode") for each in group.findall("numFmt")}
            styles += [each.get("numFmtId") for each in group.findall("xf")]
        dates = {number for number, code in codes.items() if code and is_date_format(code)}
        dates |= _CHINESE_DATE_FORMATS - codes.keys()
        return {str(style) for style, number in enumerate(styles) if number in dates}

    def _rows(self, title: str, merges: list[_Merge]) -> Iterator[Row]:
        number = 0
        for element in self._parts.elements(self.sheets[title], "row", "mergeCell"):
            if element.tag == "row":
                number = int(element.get("r") or number + 1)
                yield Row(number, dict(self._cells(element)))
                continue
            left, top, right, bottom = range_boundaries(element.get("ref", ""))
            if left and top and right and bottom:
                merges.append(_Merge(top, bottom, left - 1, right - left + 1))

    def _cells(self, row: Element) -> Iterator[tuple[int, str]]:
        place = -1
        for cell in row.findall("c"):
            letters = cell.get("r", "").rstrip("0123456789")
            place = column_index_from_string(letters) - 1 if letters else place + 1
            if text := self._text(cell).replace("\r", "").strip():
                yield place, text

    def _text(self, cell: Element) -> str:
        kind, value, formula = cell.get("t", "n"), cell.findtext("v"), cell.findtext("f")
        if (inline := cell.find("is")) is not None:
            return _string(inline)
        if not value:
            # A saved result of "" has the kind "str". A formula that was never worked out stays text.
            return "" if formula is None or kind == "str" else f"={formula}"
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return str(value == "1")
        return self._number(value, cell.get("s", "0")) if kind == "n" else _unescaped(value)

    def _number(self, value: str, style: str) -> str:
        if style in self._date_styles:
            with suppress(OverflowError, ValueError):  # shown as #### in the sheet too
                when = from_excel(float(value), self._epoch)
                return str(when.date() if isinstance(when, datetime) and when.time() == time() else when)
        if re.fullmatch(r"-?\d*\.\d+(?:[eE][+-]?\d+)?", value):
            return f"{float(value):.15g}"  # Excel saves 17 digits, and shows 15
        return value


def _string(item: Element) -> str:
    """Returns plain or formatted text, without the phonetic guide that may lie beside it."""
    return _unescaped("".join(text.text or "" for text in (*item.findall("t"), *item.findall("r/t"))))


def _unescaped(text: str) -> str:
    """Decodes escapes such as `_x000D_`. An emoji is escaped as two surrogates, which are joined."""
    return unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _with_merges(rows: Iterable[Row], merges: list[_Merge]) -> Iterator[Row]:
    waiting = sorted(merges, reverse=True)
    current: dict[int, tuple[_Merge, str]] = {}
    for row in rows:
        while waiting and waiting[-1].top <= row.number:
            merge = waiting.pop()
            if merge.top == row.number and merge.left in row.cells:
                current[merge.left] = merge, row.cells[merge.left]
        current = {
            left: (merge, text) for left, (merge, text) in current.items() if merge.bottom >= row.number
        }
        # What a merged cell covers is out of sight, although some programs keep it in the file.
        covered = [range(merge.left, merge.left + merge.width) for merge, _ in current.values()]
        cells = {
            place: text for place, text in row.cells.items() if not any(place in span for span in covered)
        }
        from_above = frozenset(left for left, (merge, _) in current.items() if merge.top < row.number)
        if cells or len(current) > len(from_above):
            cells |= {left: text for left, (_, text) in current.items()}
            widths = {left: merge.width for left, (merge, _) in current.items()}
            yield replace(row, cells=dict(sorted(cells.items())), widths=widths, from_above=from_above)
