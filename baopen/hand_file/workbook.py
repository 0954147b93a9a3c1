"""The rows of an .xlsx workbook."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import datetime, time
from typing import Any

from baopen.errors import InputError
from baopen.files import check_archive
from baopen.hand_file.grid import Row, filled_rows
from baopen.messages import Message


def workbook_sheets(data: bytes, name: Message | str) -> dict[str, list[Row]]:
    """The filled rows of each visible sheet, by its title."""
    check_archive(data, name)
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl remarks on styles that it would not keep
            sheets = _read(data, name, results=False)
            if not any(
                cell.startswith("=") for rows in sheets.values() for row in rows for cell in row.cells
            ):
                return sheets
            results = _read(data, name, results=True)
    except InputError:
        raise
    except Exception:  # openpyxl lets through whatever its XML and zip readers raise
        raise InputError("files.damaged", file=name) from None
    return {title: _with_results(rows, results[title]) for title, rows in sheets.items()}


def _read(data: bytes, name: Message | str, results: bool) -> dict[str, list[Row]]:
    from openpyxl import load_workbook

    with closing(
        load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)
    ) as book:
        visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
        return {sheet.title: filled_rows(_rows(sheet), name) for sheet in visible}


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state a sheet's size wrongly
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        yield Row(number, [_text(value) for value in values])


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    elif isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else str(value).replace("_x000D_", "").strip()


def _with_results(rows: list[Row], result_rows: list[Row]) -> list[Row]:
    """Formulas give the result that was saved with them; one saved without any stays text."""
    results = {row.number: row.cells for row in result_rows}
    return [Row(row.number, _merged(row.cells, results.get(row.number, ()))) for row in rows]


def _merged(cells: Sequence[str], results: Sequence[str]) -> list[str]:
    return [(results[index] if index < len(results) else "") or cell for index, cell in enumerate(cells)]
