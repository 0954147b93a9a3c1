"""Reads a file of hands as rows to answer. A bad row gets its own error, and does not affect the others."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain, count, islice, pairwise, takewhile
from typing import IO, TypeVar

from baopen.cards import HAND_SIZE, KITTY_SIZE, SUITS
from baopen.errors import InputError, or_none
from baopen.files.reading import SAMPLE_BYTES, Source, copy_of, encoding_of, name_as_read, source_name
from baopen.files.spool import Spool
from baopen.hand_file import grid
from baopen.hand_file.grid import BID_OR_CALLS, HEADER_DEPTH, REPEATABLE, Row, column_letters, column_named
from baopen.limits import MAX_ROWS, MAX_TEXT_LENGTH
from baopen.messages import Message, message
from baopen.notation import PASS, Call, parse_bid, parse_calls, parse_cards
from baopen.notation.typed import fold
from baopen.quoting import quoted

POSITION_COLUMNS = ("auction", "high", "passed", "kitty", "trump", "bid", "try", "given")
# How people and other programs write an empty cell.
_BLANK = re.compile(r"[-—]{0,2}|/|[无無]|[没沒]有|none|na|#?n/a|nan|null|\\n")
# Under these headings a number is expected, so it is not taken for a call that spilled from the auction.
_COLUMNS_OF_NUMBERS = ("name", "high", "bid", BID_OR_CALLS)
_HEADING_OF_NUMBERS = re.compile("score|point|result|ceiling|limit|bid|[分数數号號]|[结結]果|上限")
_ZIP_MARK = b"PK\x03\x04"
_OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0"
_CARDS_LIKE_A_HAND = HAND_SIZE - KITTY_SIZE  # so that a hand with a few cards left out still counts as one
_RANK = re.compile("[2-9AKQJT]|10")
_SUIT_WITH_RANK = re.compile(r"[SHCD♠♥♣♦桃心花块塊片]\W{0,2}[1-9AKQJT](?![a-z])")
_Answer = TypeVar("_Answer")


@dataclass(frozen=True)
class HandRow:
    """The cells of one row, as text for `evaluate`, `advise_bid` or `advise_bury`; None where empty."""

    number: int
    hand: str
    name: str | None = None
    auction: str | None = None
    kitty: str | None = None
    trump: str | None = None
    bid: str | None = None
    problem: Message | None = None
    high: str | None = None
    passed: str | None = None
    tries: tuple[str, ...] = ()
    given: tuple[str, ...] = ()


def _count_cards(text: str) -> int:
    """Says how many cards a cell holds; 0 if it holds anything else."""
    return len(or_none(parse_cards, text) or ())


class _Layout:
    """Reads the `wanted` columns of the rows under `header`, and notes which filled columns go unused."""

    def __init__(self, header: Row, wanted: Collection[str], name: Message | str, *, ragged: bool) -> None:
        """In a `ragged` (text) file, a cell beyond the header's last means a separator was not quoted."""
        self.header = header
        self.unused: set[int] = set()
        self._wanted = {"hand", "name", *wanted}
        self._width = max(header.cells) + 1 if ragged else None
        self._named = header.columns_named()
        self._spans: dict[str, list[range]] = {}  # of the columns that are read
        for place, heading in header.cells.items():
            column = column_named(heading) or ""
            if ("auction" if column == BID_OR_CALLS else column) in self._wanted:
                spans = self._spans.setdefault(column, [])
                if not spans or column in REPEATABLE:
                    spans.append(range(place, place + header.widths.get(place, 1)))
                elif column != "name":  # a second name changes no answer
                    first = quoted(header.cells[spans[0].start])
                    raise InputError("hand_file.column_twice", file=name, first=first, second=quoted(heading))
        self._places_read = {place for spans in self._spans.values() for span in spans for place in span}

    def hand_in(self, row: Row) -> str:
        return _joined(row, self._spans["hand"][0])

    def read(self, row: Row) -> HandRow:
        hand = self.hand_in(row)
        name = _joined(row, self._spans["name"][0]) if "name" in self._spans else ""
        if len(name) > MAX_TEXT_LENGTH:
            problem = message("notation.too_long", length=len(name), limit=MAX_TEXT_LENGTH)
            return HandRow(row.number, hand, problem=problem)
        try:
            cells = self._position(row)
        except InputError as error:
            return HandRow(row.number, hand, name or None, problem=error.message)
        buries = tuple(bury for text in self._each(row, "try") for bury in _buries(text))
        facts = self._each(row, "given")
        return HandRow(
            row.number, hand, name or None, **cells, problem=row.problem, tries=buries, given=facts
        )

    def _each(self, row: Row, column: str) -> tuple[str, ...]:
        """Returns the filled cells of a column that may be repeated."""
        return tuple(text for span in self._spans.get(column, ()) if (text := _filled(row, span)))

    def _position(self, row: Row) -> dict[str, str]:
        """Returns the single cells that describe the position, by the option that each stands for."""
        spans = {column: spans[0] for column, spans in self._spans.items()}
        cells = {column: text for column, span in spans.items() if (text := _filled(row, span))}
        for column in cells.keys() & {"auction", BID_OR_CALLS}:
            self._refuse_spilled_calls(row, spans[column])
        if self._width and max(row.cells, default=0) >= self._width:
            raise InputError("hand_file.extra_cells", columns=self._width)
        if BID_OR_CALLS in cells:
            text = cells.pop(BID_OR_CALLS)
            column = self._bid_or_calls(text, cells)
            if column not in self._wanted:
                self.unused.add(spans[BID_OR_CALLS].start)
            elif _calls(cells.setdefault(column, text)) != _calls(text):
                first, second = (quoted(self.header.cells[spans[c].start]) for c in (column, BID_OR_CALLS))
                raise InputError("hand_file.columns_differ", first=first, second=second)
        others = row.cells.keys() - self.unused - self._places_read
        self.unused.update(place for place in others if not _is_blank(row.cells[place]))
        return {column: text for column, text in cells.items() if column not in ("hand", "name", *REPEATABLE)}

    def _bid_or_calls(self, text: str, cells: Mapping[str, str]) -> str:
        """Says which column a cell under `bid` or 叫分 stands for, as it may hold the calls or one bid.

        When the question is what to call, a single bid is the auction so far, unless other columns say more.
        """
        calls = _calls(text)
        if len(calls) != 1 or calls == (PASS,) or re.search("[我家]|me|seat|opposite", fold(text)):
            return "auction"
        if "bid" in self._wanted or self._named & {"auction", "high", "kitty", "trump"}:
            return "bid"
        return "high" if "passed" in cells else "auction"

    def _refuse_spilled_calls(self, row: Row, span: range) -> None:
        """Refuses `85,pass,150` without quotes, whose first call alone would be taken for the auction."""
        own = _calls(_joined(row, span))
        after = list(takewhile(bool, (_calls(row.cells.get(place, "")) for place in count(span.stop))))
        if not own or not after:
            return
        later = [call for calls in after for call in calls]
        bids = [call for call in (*own, *after[0]) if call != PASS]
        heading = self.header.cells.get(span.stop, "")
        column = column_named(heading)
        if bids != sorted(set(bids)) or (column in ("auction", BID_OR_CALLS) and len(after[0]) > 1):
            return  # not the same auction going on
        if "bid" in self._wanted and heading and set(later) == {PASS}:
            return  # closing passes tell a declarer nothing, and 过 may be a result
        holds_numbers = column in _COLUMNS_OF_NUMBERS or _HEADING_OF_NUMBERS.search(fold(heading))
        if not holds_numbers or (len(own) == 1 and PASS in later):
            calls = " ".join(row.cells.get(place, "") for place in range(span.start, span.stop + len(after)))
            raise InputError("hand_file.calls_run_on", column=column_letters(span.stop), calls=quoted(calls))


def _joined(row: Row, span: range) -> str:
    """Returns the text under one heading, which may be merged over several columns."""
    if len(span) == 1:
        return row.cells.get(span.start, "")
    return " ".join(text for place, text in row.cells.items() if place in span and not _is_blank(text))


def _filled(row: Row, span: range) -> str:
    text = _joined(row, span)
    return "" if _is_blank(text) else text


def _is_blank(text: str) -> bool:
    return bool(_BLANK.fullmatch(fold(text)))


@lru_cache(maxsize=64)  # each row asks several times
def _calls(text: str) -> tuple[Call, ...]:
    bid = or_none(parse_bid, text)  # alone, a bid may be spelled in more ways, such as 1.00E+02
    return (bid,) if bid else or_none(parse_calls, text) or ()


def _buries(text: str) -> list[str]:
    """Splits a cell into its buries, which are on separate lines or between `;`, `|` or `/`."""
    parts = [part for part in re.split(r"[\n;；|/]", text) if part.strip()]
    return parts if all(_count_cards(part) == KITTY_SIZE for part in parts) else [text]


@dataclass(frozen=True)
class HandFile:
    name: Message | str
    rows: Sequence[HandRow]
    warnings: tuple[Message, ...]

    def answers(self, answer: Callable[[HandRow], _Answer]) -> Iterator[tuple[HandRow, _Answer | InputError]]:
        """Yields each row with its answer, or with an error that gives the row's number."""
        for row in self.rows:
            try:
                yield row, self.error_in(row, row.problem) if row.problem else answer(row)
            except InputError as error:
                yield row, self.error_in(row, error.message)

    def error_in(self, row: HandRow, problem: Message) -> InputError:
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
            name = name_as_read(name, encoding := encoding_of(sample))
            rows, warnings = grid.filled_rows(grid.text_rows(stream, encoding, name), name), []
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
    evidence = {title: _evidence_of_hands(book.preview(title, HEADER_DEPTH + 1)) for title in book.sheets}
    if not evidence:
        return iter(()), []
    best = max(evidence, key=evidence.__getitem__)
    skipped = [quoted(title) for title in evidence if title != best and any(evidence[title][:-2])]
    warnings = [message("hand_file.sheet_skipped", sheet=title, used=quoted(best)) for title in skipped]
    return book.rows(best), warnings


def _evidence_of_hands(top: Sequence[Row]) -> tuple[bool, ...]:
    """Tests a sheet's top rows for hands, the surest test first. Mere notes may pass the last two."""
    headers = [row for row in top if row.names_hand_column()]
    places = {place for row in headers for place, cell in row.cells.items() if column_named(cell) == "hand"}
    beneath = [row.cells[place] for row in top for place in places & row.cells.keys()]
    return (
        any(map(_is_hand, beneath)),
        any(map(_holds_hand, top)),
        any(map(_count_cards, beneath)),
        any(len(row.columns_named()) > 1 for row in headers),
        bool(headers),
        bool(top),
    )


def _holds_hand(row: Row) -> bool:
    return any(map(_is_hand, (" ".join(row.cells.values()), *row.cells.values())))


def _is_hand(text: str) -> bool:
    """Says whether a text is meant as a hand, even if a typo keeps it from being parsed."""
    if len(text) < _CARDS_LIKE_A_HAND:
        return False
    if _count_cards(text) >= _CARDS_LIKE_A_HAND:
        return True
    suits = {found[0] for found in _SUIT_WITH_RANK.findall(text)}
    return len(suits) >= len(SUITS) - 1 and len(_RANK.findall(text)) >= _CARDS_LIKE_A_HAND


class _TableReader:
    """Reads rows under the nearest header above them, as two tables may have been pasted together."""

    def __init__(self, name: Message | str, columns: Collection[str], *, ragged: bool) -> None:
        self._name = name
        self._layout = partial(_Layout, wanted=columns, name=name, ragged=ragged)
        self._unused: dict[str | int, None] = {}  # in order: each heading, or else the column's index

    def hands(self, rows: Iterator[Row]) -> Iterator[HandRow]:
        top = list(islice(rows, HEADER_DEPTH))
        start = _first_header(top)
        if start is not None:
            above = message("hand_file.above_header", header=top[start].number)
            yield from (HandRow(row.number, "", problem=above) for row in top[:start] if _holds_hand(row))
            yield from self._under_headers(top[start], chain(top[start + 1 :], rows))
        elif any(map(Row.columns_named, top)):
            raise InputError("hand_file.no_hand_column", file=self._name)
        else:
            for row in chain(top, rows):
                yield HandRow(row.number, " ".join(row.cells.values()), problem=row.problem)

    def warnings(self) -> Iterator[Message]:
        if self._unused:
            yield message("hand_file.columns_unused", columns=tuple(map(grid.column_label, self._unused)))

    def _under_headers(self, header: Row, rows: Iterable[Row]) -> Iterator[HandRow]:
        layout = self._layout(header)
        for row, following in pairwise(chain(rows, [Row(0, {})])):
            if _is_header(row, layout):
                self._note_unused(layout)
                layout = self._layout(self._stacked(layout.header, row))
            elif not (_is_header(following, layout) and _is_title(row)):
                yield layout.read(row)
        self._note_unused(layout)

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

    def _note_unused(self, layout: _Layout) -> None:
        for place in sorted(layout.unused):
            self._unused[layout.header.cells.get(place, place)] = None


def _first_header(top: Sequence[Row]) -> int | None:
    """Returns the index of the first header. The word 手牌 alone may be a title, unless cards follow it."""
    headers = [index for index, row in enumerate(top) if row.names_hand_column()]
    for index, end in pairwise(headers):
        beneath = [cell for row in top[index + 1 : end] for cell in row.cells.values()]
        if len(top[index].columns_named()) > 1 or top[end].from_above or any(map(_is_cards, beneath)):
            return index
    return headers[-1] if headers else None


def _is_header(row: Row, layout: _Layout) -> bool:
    return row.names_hand_column() and not _is_cards(layout.hand_in(row))


def _is_title(row: Row) -> bool:
    return len(row.cells) == 1 and not any(map(_is_cards, row.cells.values()))


def _is_cards(text: str) -> bool:
    return bool(_count_cards(text)) or _is_hand(text)
