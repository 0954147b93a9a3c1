"""CSV that a spreadsheet opens safely, with nothing heavier than the standard library."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from baopen.files import writing_text

Record = Mapping[str, object]

# Without it Excel reads UTF-8 in the system's code page, and garbles Chinese.
BOM = "\ufeff"
DECIMALS = 6
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def csv_lines(records: Iterable[Record]) -> Iterator[str]:
    """The header, taken from the first record, and then a line for each record."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)

    def line(values: Iterable[object]) -> str:
        buffer.seek(0)
        buffer.truncate()
        writer.writerow(map(_cell, values))
        return buffer.getvalue().removesuffix("\r\n") + "\n"

    columns: list[str] = []
    for record in records:
        if not columns:
            columns = list(record)
            yield line(columns)
        yield line(record.get(column) for column in columns)


def csv_text(records: Iterable[Record]) -> str:
    return "".join(csv_lines(records))


def write_csv(records: Iterable[Record], path: Path) -> None:
    with writing_text(path) as file:
        file.write(BOM + csv_text(records))


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return round(value, DECIMALS) + 0.0  # adding 0.0 turns -0.0 into 0.0
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return "'" + value
    return value
