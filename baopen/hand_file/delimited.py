"""The rows of a text file: a hand a line, or columns under a header."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO

from baopen.files.decoding import as_text
from baopen.files.reading import checked_lines
from baopen.hand_file.grid import HEADER_DEPTH, Row, check_width
from baopen.hand_file.headings import column_named
from baopen.limits import MAX_COLUMNS, MAX_ROW_NUMBER
from baopen.messages import Message, message

_SEPARATORS = ",\t;|，；"
_MOST_LINES_IN_ROW = 40  # a quoted cell may hold line breaks: at most one card a line
_FILLER = re.compile(r"[\s,;|，；\"'\-=:+\u200b\ufeff]*|\"?sep=.\"?\s*|```\w*\s*", re.IGNORECASE)


def text_rows(stream: IO[bytes], sample: bytes, name: Message | str) -> Iterator[Row]:
    with as_text(stream, sample) as text:
        separator = _separator(line for _, line in islice(checked_lines(text, name), MAX_ROW_NUMBER))
        text.seek(0)
        # With a single column nothing needs separating, and a comma is one more gap between cards.
        yield from _split(checked_lines(text, name), separator or "\0", name)


def _separator(lines: Iterable[str]) -> str | None:
    """Returns the separator that reveals the most known headings in one line; None for a single column."""
    best, most = None, (False, 0, False)
    for line in islice((line for line in lines if not _FILLER.fullmatch(line)), HEADER_DEPTH):
        for separator in _SEPARATORS:
            cells = line.split(separator)
            columns = set(map(column_named, cells[:MAX_COLUMNS])) - {None}
            known = ("hand" in columns, len(columns), len(cells) > 1)
            if columns and known > most:
                best, most = separator if len(cells) > 1 else None, known
    return best


def _split(lines: Iterator[tuple[int, str]], separator: str, name: Message | str) -> Iterator[Row]:
    ahead = deque(islice(lines, _MOST_LINES_IN_ROW))
    while ahead:
        number, line = ahead[0]
        skipped = _FILLER.fullmatch(line) or _is_comment(line, separator)
        cells, used = ([], 1) if skipped else _cells(line, (text for _, text in ahead), separator)
        if cells is None:
            yield Row(number, {}, message("hand_file.open_quote"))
        else:
            check_width(len(cells), number, name)
            yield Row(number, {place: cell for place, cell in enumerate(map(str.strip, cells)) if cell})
        for _ in range(used):
            ahead.popleft()
        ahead.extend(islice(lines, used))


def _is_comment(line: str, separator: str) -> bool:
    """Says whether a line begins with # and has no columns; with them it may be a hand named #1."""
    return line.lstrip().startswith("#") and separator not in line


def _cells(line: str, ahead: Iterable[str], separator: str) -> tuple[list[str] | None, int]:
    """Returns the cells of the row that starts with `line`, and how many of the lines `ahead` it takes."""
    ended = (text + "\n" for text in ahead)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        if line.count('"') % 2:  # a stray quote must not swallow the rows below
            return None, 1
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True)), 1
