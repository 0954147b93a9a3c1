"""A file of hands as rows to answer. A bad row spoils only itself."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise
from typing import IO, TypeVar

from baopen.cards import HAND_SIZE, KITTY_SIZE, SUITS
from baopen.errors import InputError
from baopen.files.decoding import SAMPLE_BYTES
from baopen.files.reading import Source, copy_of, source_name
from baopen.files.spool import Spool
from baopen.hand_file.delimited import text_rows
from baopen.hand_file.grid import HEADER_DEPTH, Row, column_letters, filled_rows
from baopen.hand_file.headings import column_named, columns_named, names_hand_column, nearest_heading
from baopen.hand_file.layout import POSITION_COLUMNS, HandRow, Layout, count_cards
from baopen.limits import MAX_ROWS
from baopen.messages import Message, message
from baopen.quoting import quoted

_Answer = TypeVar("_Answer")
_ZIP_MARK = b"PK\x03\x04"
_OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0"
_CARDS_LIKE_A_HAND = HAND_SIZE - KITTY_SIZE  # so that a hand with a few cards left out still counts as one
_RANK = re.compile("[2-9AKQJT]|10")
_SUIT_WITH_RANK = re.compile(r"[SHCD♠♥♣♦桃心花块塊片]\W{0,2}[1-9AKQJT](?![a-z])")


@dataclass(frozen=True)
class HandFile:
    name: Message | str
    rows: Sequence[HandRow]
    warnings: tuple[Message, ...]

    def answers(self, answer: Callable[[HandRow], _Answer]) -> Iterator[tuple[HandRow, _Answer | InputError]]:
        """Yields each row with its answer, or with the error that names it by number."""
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


def read_hand_file(source: Source, columns: Collection[str] = POSITION_COLUMNS) -> HandFile:
    """Reads a text file, CSV, TSV or .xlsx, told apart by content; `-` is standard input.

    `columns` are those that the question uses, besides the hand and the name. A warning names any other.
    """
    name = source_name(source)
    with copy_of(source) as stream:
        sample = stream.read(SAMPLE_BYTES)
        stream.seek(0)
        if sample.startswith(_OLD_OFFICE_MARK):
            raise InputError("hand_file.old_workbook", file=name)
        if is_workbook := sample.startswith(_ZIP_MARK):
            rows, warnings = _best_sheet(stream, name)
        else:
            rows, warnings = filled_rows(text_rows(stream, sample, name), name), []
        table = _TableReader(name, columns, ragged=not is_workbook)
        hands = Spool(islice(table.hands(rows), MAX_ROWS + 1))
    if not hands:
        raise InputError("hand_file.no_hands", file=name)
    if len(hands) > MAX_ROWS:
        raise InputError("hand_file.too_many_rows", file=name, limit=MAX_ROWS)
    return HandFile(name, hands, (*warnings, *table.warnings()))


def _best_sheet(stream: IO[bytes], name: Message | str) -> tuple[Iterator[Row], list[Message]]:
    """Returns the rows of the sheet most like a table of hands, and warns of any other with hands."""
    from baopen.hand_file.workbook import WorkbookReader

    book = WorkbookReader(stream, name)
    signs = {title: _signs(list(islice(book.preview(title), HEADER_DEPTH + 1))) for title in book.sheets}
    if not signs:
        return iter(()), []
    best = max(signs, key=signs.__getitem__)
    skipped = [title for title in signs if title != best and any(signs[title][:-2])]
    warnings = [
        message("hand_file.sheet_skipped", sheet=quoted(title), used=quoted(best)) for title in skipped
    ]
    return book.rows(best), warnings


def _signs(top: Sequence[Row]) -> tuple[bool, ...]:
    """Lists the signs of hands in a sheet, the surest first. A sheet of notes may have the last two."""
    headers = [row for row in top if names_hand_column(row)]
    places = {place for row in headers for place, cell in row.cells.items() if column_named(cell) == "hand"}
    beneath = [row.cells[place] for row in top for place in places & row.cells.keys()]
    return (
        any(map(_is_hand, beneath)),
        any(map(_holds_hand, top)),
        any(map(count_cards, beneath)),
        any(len(columns_named(row)) > 1 for row in headers),
        bool(headers),
        bool(top),
    )


def _holds_hand(row: Row) -> bool:
    return any(map(_is_hand, (" ".join(row.cells.values()), *row.cells.values())))


def _is_hand(text: str) -> bool:
    """Says whether a text is meant as a hand, even if a slip keeps it from being read."""
    if len(text) < _CARDS_LIKE_A_HAND:
        return False
    if count_cards(text) >= _CARDS_LIKE_A_HAND:
        return True
    suits = {found[0] for found in _SUIT_WITH_RANK.findall(text)}
    return len(suits) >= len(SUITS) - 1 and len(_RANK.findall(text)) >= _CARDS_LIKE_A_HAND


class _TableReader:
    """Reads rows under the nearest header above them, as two tables may have been pasted together."""

    def __init__(self, name: Message | str, columns: Collection[str], *, ragged: bool) -> None:
        self._name = name
        self._columns = columns
        self._ragged = ragged
        self._unused: dict[str | int, None] = {}  # headings, or the places that have none, in order

    def hands(self, rows: Iterator[Row]) -> Iterator[HandRow]:
        top = list(islice(rows, HEADER_DEPTH))
        start = _first_header(top)
        if start is not None:
            above = message("hand_file.above_header", header=top[start].number)
            yield from (HandRow(row.number, "", problem=above) for row in top[:start] if _holds_hand(row))
            yield from self._under_headers(top[start], chain(top[start + 1 :], rows))
        elif any(map(columns_named, top)):
            raise InputError("hand_file.no_hand_column", file=self._name)
        else:
            for row in chain(top, rows):
                yield HandRow(row.number, " ".join(row.cells.values()), problem=row.problem)

    def warnings(self) -> Iterator[Message]:
        if self._unused:
            yield message("hand_file.columns_unused", columns=tuple(map(_column_label, self._unused)))

    def _under_headers(self, header: Row, rows: Iterable[Row]) -> Iterator[HandRow]:
        layout = self._layout(header)
        for row, following in pairwise(chain(rows, [Row(0, {})])):
            if _is_header(row, layout):
                self._note_unused(layout)
                layout = self._layout(self._stacked(layout.header, row))
            elif not (_is_header(following, layout) and _is_title(row)):
                yield layout.read(row)
        self._note_unused(layout)

    def _layout(self, header: Row) -> Layout:
        return Layout(header, self._columns, self._name, ragged=self._ragged)

    def _stacked(self, upper: Row, row: Row) -> Row:
        """Returns `row` as a header, joined to `upper` if the hand's heading is merged over both."""
        if not any(column_named(row.cells[place]) == "hand" for place in row.from_above):
            return row
        cells, widths = dict(row.cells), dict(row.widths)
        for place, heading in upper.cells.items():
            width = upper.widths.get(place, 1)
            parts = [part for at, part in row.cells.items() if place <= at < place + width]
            if not parts:
                cells[place], widths[place] = heading, width
            elif column_named(heading) and not any(map(column_named, parts)):
                found = quoted(parts[0])
                raise InputError("hand_file.heading_split", file=self._name, row=row.number, found=found)
        return replace(row, cells=cells, widths=widths)

    def _note_unused(self, layout: Layout) -> None:
        self._unused |= dict.fromkeys(
            layout.header.cells.get(place, place) for place in sorted(layout.unused)
        )


def _first_header(top: Sequence[Row]) -> int | None:
    """Returns the place of the first header. The bare word 手牌 may be a title, unless cards follow it."""
    headers = [index for index, row in enumerate(top) if names_hand_column(row)]
    for index, end in pairwise(headers):
        beneath = [cell for row in top[index + 1 : end] for cell in row.cells.values()]
        if len(columns_named(top[index])) > 1 or top[end].from_above or any(map(_is_cards, beneath)):
            return index
    return headers[-1] if headers else None


def _is_header(row: Row, layout: Layout) -> bool:
    return names_hand_column(row) and not _is_cards(layout.hand_in(row))


def _is_title(row: Row) -> bool:
    return len(row.cells) == 1 and not any(map(_is_cards, row.cells.values()))


def _is_cards(text: str) -> bool:
    return bool(count_cards(text)) or _is_hand(text)


def _column_label(heading: str | int) -> Message:
    if isinstance(heading, int):
        return message("hand_file.column_without_heading", column=column_letters(heading))
    if not column_named(heading) and (near := nearest_heading(heading)):
        return message("hand_file.column_misspelt", found=quoted(heading), name=near)
    return message("hand_file.column", found=quoted(heading))
