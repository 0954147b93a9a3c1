"""The rows of a text file: a hand a line, or columns under a header."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from baopen.errors import InputError
from baopen.files.reading import check_line_length
from baopen.hand_file.grid import HEADER_DEPTH, Row, column_named, filled_rows, find_header
from baopen.limits import MAX_COLUMNS, MAX_ROW_NUMBER, MAX_ROWS
from baopen.messages import Message, message

_SEPARATORS = ",\t;|，；"
_MOST_LINES_IN_ROW = 40  # a quoted cell may hold line breaks: at most one card a line
_FILLER = re.compile(r"[\s,;|，；\"'\-=:+\u200b\ufeff]*|\"?sep=.\"?\s*|```\w*\s*", re.IGNORECASE)


def text_rows(text: str, name: Message | str) -> list[Row]:
    if text.count("\n") > MAX_ROW_NUMBER:
        raise InputError("hand_file.too_many_rows", file=name, limit=MAX_ROWS)
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        check_line_length(line, number, name)
    separator = _separator(lines)
    # With a single column nothing needs separating, and a comma is one more gap between cards.
    rows = filled_rows(_split(lines, separator or "\0"), name)
    header = find_header(rows)
    return [_checked_width(row, header) for row in rows] if header else rows


def _separator(lines: Sequence[str]) -> str | None:
    """The separator that reveals the most known headings in one line; None for a single column."""
    best, most = None, (False, 0, False)
    for line in islice((line for line in lines if not _FILLER.fullmatch(line)), HEADER_DEPTH):
        for separator in _SEPARATORS:
            cells = line.split(separator)
            columns = set(map(column_named, cells[:MAX_COLUMNS])) - {None}
            known = ("hand" in columns, len(columns), len(cells) > 1)
            if columns and known > most:
                best, most = separator if len(cells) > 1 else None, known
    return best


def _split(lines: Sequence[str], separator: str) -> Iterator[Row]:
    index = 0
    while index < len(lines):
        line, used = lines[index], 1
        if not _FILLER.fullmatch(line) and not _is_comment(line, separator):
            row, used = _row_at(lines, index, separator)
            yield row
        index += used


def _is_comment(line: str, separator: str) -> bool:
    """A line that begins with #, unless it has columns: then it may be a hand named #1."""
    return line.lstrip().startswith("#") and separator not in line


def _row_at(lines: Sequence[str], index: int, separator: str) -> tuple[Row, int]:
    """The row that starts at `lines[index]`, and how many lines it takes."""
    ahead = (line + "\n" for line in lines[index : index + _MOST_LINES_IN_ROW])
    reader = csv.reader(ahead, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        cells, used = next(reader), reader.line_num
    except csv.Error:
        if lines[index].count('"') % 2:  # a stray quote must not swallow the rows below
            return Row(index + 1, [], message("hand_file.open_quote")), 1
        cells, used = next(csv.reader([lines[index]], delimiter=separator, skipinitialspace=True)), 1
    return Row(index + 1, [cell.strip() for cell in cells]), used


def _checked_width(row: Row, header: Row) -> Row:
    width = max(index for index, heading in enumerate(header.cells, 1) if heading)
    if any(row.cells[width:]):
        return replace(row, problem=message("hand_file.extra_cells", columns=width))
    return row
