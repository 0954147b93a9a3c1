"""Rows of cells, whatever file they came from, and the header that names their columns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from baopen.errors import InputError
from baopen.limits import MAX_COLUMNS, MAX_ROW_NUMBER, MAX_ROWS
from baopen.messages import Message
from baopen.notation.typed import fold

HEADER_DEPTH = 100  # how many rows of titles and notes may stand above the header
_LONGEST_HEADING = 60
_HEADINGS = {
    "hand": "hand hands cards 手牌 牌",
    "name": "name label 名称 名稱 名字 姓名",
    "auction": "auction calls bidding 叫分过程 叫分過程 叫牌过程 叫牌過程 叫分记录 叫分記錄 叫牌",
    "kitty": "kitty 底牌",
    "trump": "trump trumpsuit 主牌 主 主花色 主牌花色",
    "bid": "bid 叫分",
}
COLUMNS = tuple(_HEADINGS)
_COLUMN_OF = {heading: column for column, headings in _HEADINGS.items() for heading in headings.split()}


@dataclass(frozen=True)
class Row:
    """Trimmed cells, numbered as an editor or a spreadsheet shows them. `problem` is why it is unusable."""

    number: int
    cells: Sequence[str]
    problem: Message | None = None


def column_named(heading: str) -> str | None:
    """The column that a heading means: `Hand`, `手牌` and `hand (手牌)` are all `hand`."""
    if len(heading) > _LONGEST_HEADING:
        return None
    first, *notes = re.split("[(/]", re.sub(r"[\s_*#:'\"“”]", "", fold(heading)))
    if any(re.search("[,;|]", note.partition(")")[2]) for note in notes):
        return None  # several headings that have not been split apart
    return _COLUMN_OF.get(first)


def find_header(rows: Iterable[Row]) -> Row | None:
    """The row that names a hand column; the fullest such row, as a title may be the bare word too."""
    named = [(row, set(map(column_named, row.cells)) - {None}) for row in islice(rows, HEADER_DEPTH)]
    headers = [(row, len(columns)) for row, columns in named if "hand" in columns]
    return max(headers, key=lambda header: header[1])[0] if headers else None


def filled_rows(rows: Iterable[Row], name: Message | str) -> list[Row]:
    """The rows that hold something, within the limits."""
    filled = []
    for row in rows:
        if len(row.cells) > MAX_COLUMNS:
            raise InputError("hand_file.too_wide", file=name, row=row.number, limit=MAX_COLUMNS)
        if row.problem or any(row.cells):
            filled.append(row)
        if len(filled) > MAX_ROWS + HEADER_DEPTH or row.number > MAX_ROW_NUMBER:
            raise InputError("hand_file.too_many_rows", file=name, limit=MAX_ROWS)
    return filled
