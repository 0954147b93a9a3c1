"""Rows of cells, whatever file they came from."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from baopen.errors import InputError
from baopen.limits import MAX_COLUMNS, MAX_ROW_NUMBER, MAX_ROWS
from baopen.messages import Message

HEADER_DEPTH = 100  # how many rows of titles and notes may stand above the header


@dataclass(frozen=True)
class Row:
    """The filled cells, trimmed, by their place from 0. `number` is what an editor or a spreadsheet shows.

    `problem` is why the row is unusable. A merged cell stands at its left edge in each of its rows: `widths`
    says how many columns it covers, and `from_above` lists those that began in an earlier row.
    """

    number: int
    cells: Mapping[int, str]
    problem: Message | None = None
    widths: Mapping[int, int] = field(default_factory=dict)
    from_above: frozenset[int] = frozenset()


def filled_rows(rows: Iterable[Row], name: Message | str) -> Iterator[Row]:
    """Yields the rows that hold something, within the limits."""
    for row in rows:
        check_width(len(row.cells), row.number, name)
        if row.number > MAX_ROW_NUMBER:
            raise InputError("hand_file.too_many_rows", file=name, limit=MAX_ROWS)
        if row.problem or row.cells:
            yield row


def check_width(columns: int, number: int, name: Message | str) -> None:
    if columns > MAX_COLUMNS:
        raise InputError("hand_file.too_wide", file=name, row=number, limit=MAX_COLUMNS)


def column_letters(place: int) -> str:
    """Returns what a spreadsheet calls a column: A for 0, AA for 26."""
    earlier, last = divmod(place, 26)
    return (column_letters(earlier - 1) if earlier else "") + chr(ord("A") + last)
