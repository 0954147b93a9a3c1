"""One header's columns, and a row read under them."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, takewhile

from baopen.cards import KITTY_SIZE
from baopen.errors import InputError
from baopen.hand_file.grid import Row, column_letters
from baopen.hand_file.headings import BID_OR_CALLS, REPEATABLE, column_named
from baopen.limits import MAX_TEXT_LENGTH
from baopen.messages import Message, message
from baopen.notation import PASS, Call, parse_bid, parse_calls, parse_cards
from baopen.notation.typed import fold
from baopen.quoting import quoted

POSITION_COLUMNS = ("auction", "high", "passed", "kitty", "trump", "bid", "try", "given")
# How people and other programs write an empty cell.
_BLANK = re.compile(r"[-—]{0,2}|/|[无無]|[没沒]有|none|na|#?n/a|nan|null|\\n")
# Under such a heading, a number beside the calls is at home.
_COLUMNS_OF_NUMBERS = ("name", "high", "bid", BID_OR_CALLS)
_HEADING_OF_NUMBERS = re.compile("score|point|result|ceiling|limit|bid|[分数數号號]|[结結]果|上限")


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


def count_cards(text: str) -> int:
    """Says how many cards a cell holds; 0 if it holds anything else."""
    try:
        return len(parse_cards(text))
    except InputError:
        return 0


class Layout:
    """Reads the `wanted` columns of the rows under `header`, and notes the filled places that go unused."""

    def __init__(self, header: Row, wanted: Collection[str], name: Message | str, *, ragged: bool) -> None:
        """In a `ragged` file, a cell beyond the header is the sign of a separator that was not quoted."""
        self.header = header
        self.unused: set[int] = set()
        self._wanted = {"hand", "name", *wanted}
        self._width = max(header.cells) + 1 if ragged else None
        self._places: dict[str, list[range]] = {}
        for place, heading in header.cells.items():
            if column := column_named(heading):
                spans = self._places.setdefault(column, [])
                if spans and column == "name":
                    continue  # a second name changes no answer
                if spans and column not in REPEATABLE and self._reads(column):
                    first = quoted(header.cells[spans[0].start])
                    raise InputError("hand_file.column_twice", file=name, first=first, second=quoted(heading))
                spans.append(range(place, place + header.widths.get(place, 1)))
        read = (span for column, spans in self._places.items() if self._reads(column) for span in spans)
        self._places_read = {place for span in read for place in span}

    def hand_in(self, row: Row) -> str:
        return _joined(row, self._places["hand"][0])

    def read(self, row: Row) -> HandRow:
        hand = self.hand_in(row)
        name = _joined(row, self._places["name"][0]) if "name" in self._places else ""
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
        spans = self._places.get(column, ()) if self._reads(column) else ()
        return tuple(text for span in spans if (text := _given(row, span)))

    def _reads(self, column: str) -> bool:
        return ("auction" if column == BID_OR_CALLS else column) in self._wanted

    def _position(self, row: Row) -> dict[str, str]:
        """Returns the single cells that describe the position, by the option that each stands for."""
        spans = {column: spans[0] for column, spans in self._places.items() if self._reads(column)}
        cells = {column: text for column, span in spans.items() if (text := _given(row, span))}
        for column in cells.keys() & {"auction", BID_OR_CALLS}:
            self._check_calls_stay(row, spans[column])
        if self._width and max(row.cells, default=0) >= self._width:
            raise InputError("hand_file.extra_cells", columns=self._width)
        if BID_OR_CALLS in cells:
            text = cells.pop(BID_OR_CALLS)
            column = self._meaning(text, cells)
            if column not in self._wanted:
                self.unused.add(spans[BID_OR_CALLS].start)
            elif _calls(cells.setdefault(column, text)) != _calls(text):
                first, second = (quoted(self.header.cells[spans[c].start]) for c in (column, BID_OR_CALLS))
                raise InputError("hand_file.columns_differ", first=first, second=second)
        others = row.cells.keys() - self.unused - self._places_read
        self.unused.update(place for place in others if not _is_blank(row.cells[place]))
        return {column: text for column, text in cells.items() if column not in ("hand", "name", *REPEATABLE)}

    def _meaning(self, text: str, cells: Mapping[str, str]) -> str:
        """叫分 holds calls or one bid. To a bidder that bid is the auction so far, if no more is told."""
        calls = _calls(text)
        if len(calls) != 1 or calls == (PASS,) or re.search("[我家]|me|seat|opposite", fold(text)):
            return "auction"
        if "bid" in self._wanted or self._places.keys() & {"auction", "high", "kitty", "trump"}:
            return "bid"
        return "high" if "passed" in cells else "auction"

    def _check_calls_stay(self, row: Row, span: range) -> None:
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


def _given(row: Row, span: range) -> str:
    text = _joined(row, span)
    return "" if _is_blank(text) else text


def _is_blank(text: str) -> bool:
    return bool(_BLANK.fullmatch(fold(text)))


@lru_cache(maxsize=64)  # each row asks several times
def _calls(text: str) -> tuple[Call, ...]:
    with suppress(InputError):
        return (parse_bid(text),)  # alone, a bid may be spelled in more ways, such as 1.00E+02
    with suppress(InputError):
        return parse_calls(text)
    return ()


def _buries(text: str) -> Iterator[str]:
    """Splits a cell into its buries, which stand a line each or between semicolons."""
    parts = [part for part in re.split(r"[\n;；|/]", text) if part.strip()]
    if all(count_cards(part) == KITTY_SIZE for part in parts):
        yield from parts
    else:
        yield text
