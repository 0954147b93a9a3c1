"""CSV that a spreadsheet opens safely, with nothing heavier than the standard library."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace

from baopen.files.writing import write_bytes

CsvRecord = Mapping[str, object]

# Without it Excel reads UTF-8 in the system's code page, and garbles Chinese.
BOM = "\ufeff"
DECIMALS = 6
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
# A terminal that shows the file would obey these. Tabs and line breaks are ordinary in a cell.
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def csv_lines(records: Iterable[CsvRecord], columns: Sequence[str] = ()) -> Iterator[str]:
    """Yields the header, by default from the first record, and then a line for each record."""
    writer = csv.writer(SimpleNamespace(write=str))  # `writerow` returns what `write` does: here, the line.

    def line(values: Iterable[object]) -> str:
        return str(writer.writerow(map(_cell, values))).removesuffix("\r\n") + "\n"

    if columns:
        yield line(columns)
    for record in records:
        if not columns:
            columns = list(record)
            yield line(columns)
        yield line(record.get(column) for column in columns)


def csv_bytes(records: Iterable[CsvRecord], columns: Sequence[str] = ()) -> bytes:
    return (BOM + "".join(csv_lines(records, columns))).encode(errors="backslashreplace")


def write_csv(records: Iterable[CsvRecord], path: Path) -> None:
    write_bytes(path, csv_bytes(records))


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return round(value, DECIMALS) + 0.0  # adding 0.0 turns -0.0 into 0.0
    if isinstance(value, str):
        text = _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], value)
        return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) else text
    return value
