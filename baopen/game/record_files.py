"""Files of deal records: written and read as streams, and replayed under the rules."""

import json
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from io import StringIO
from typing import TextIO

from baopen.errors import InputError
from baopen.files.reading import Source, streamed_text
from baopen.files.writing import writing_text
from baopen.game.record import DealRecord, parse_record
from baopen.game.replay import DealError, Replay, replay_record
from baopen.game.typed_deals import read_typed_deals
from baopen.limits import MAX_LINE_LENGTH, MAX_NESTING
from baopen.messages import Message
from baopen.notation.deal_notes import is_key_line
from baopen.notation.marks import FENCE
from baopen.rules import Rules, checked_rules

_BEGINS_AS_JSON = re.compile(rf"[\s\ufeff]*(?:{FENCE.pattern}\s*)?([{{\[]|\Z)")
# Joined files have a byte-order mark at each joint.
_GAP = re.compile(rf"\n+|(?:[^\S\n]|\ufeff)+|{FENCE.pattern}")
# It only finds where a value ends. int() would raise on thousands of digits.
_SCANNER = json.JSONDecoder(parse_int=str)


def write_records(path: Source, records: Iterable[DealRecord]) -> int:
    """Write records as they come, and return how many. The file appears only when it is complete."""
    count = 0
    with recording(path) as write:
        for record in records:
            write(record)
            count += 1
    return count


@contextmanager
def recording(path: Source) -> Iterator[Callable[[DealRecord], object]]:
    """A function that writes one record. The file appears when the block ends."""
    with writing_text(path) as stream:
        yield lambda record: stream.write(record.to_json() + "\n")


def read_records(source: Source, rules: Rules | None = None) -> Iterator[Replay]:
    """Read and check a file's records or typed deals one by one, stopping with an error at a broken one.

    `rules` are for the deals that name none.
    """
    with closing(replays_and_errors(source, rules)) as deals:
        yield from map(sound, deals)


def replays_and_errors(
    source: Source, rules: Rules | None = None
) -> Generator[Replay | DealError, None, None]:
    """`read_records`, but a faulty deal gives its error, and the reading goes on."""
    with streamed_text(source) as (text, beginning, name):
        yield from read_deals(text, beginning, name, rules)


def parse_records(text: str, name: Message | str, rules: Rules | None = None) -> Iterator[Replay | DealError]:
    """`replays_and_errors` for a text in memory, which errors call by `name`."""
    return read_deals(StringIO(text.removeprefix("\N{BYTE ORDER MARK}"), newline=None), text, name, rules)


def deal_numbered(
    number: int, replays: Iterable[Replay | DealError], name: Message | str, *, forgive: bool = False
) -> Replay:
    """Finds a deal, counting from 1, and reads no further. An error calls the deals by `name`.

    To `forgive` a revoke is to end the replay before it.
    """
    count = 0
    for count, replay in enumerate(replays, 1):
        if count == number:
            return replay.up_to_revoke() if forgive and isinstance(replay, DealError) else sound(replay)
    raise InputError("replay.no_such_deal", number=number, file=name, count=count)


def sound(deal: Replay | DealError) -> Replay:
    if isinstance(deal, DealError):
        raise deal
    return deal


def _is_json(beginning: str) -> bool:
    """The title of a typed deal may begin with a square bracket too."""
    start = _BEGINS_AS_JSON.match(beginning)
    return bool(start) and not (
        start and start[1] == "[" and any(map(is_key_line, beginning.splitlines()[:20]))
    )


def read_deals(
    text: TextIO, beginning: str, name: Message | str, rules: Rules | None
) -> Iterator[Replay | DealError]:
    read, empty = _read_json if _is_json(beginning) else read_typed_deals, True
    for replay in read(text, name, checked_rules(rules)):
        empty = False
        yield replay
    if empty:
        raise InputError("record.no_records", file=name)


def _read_json(text: TextIO, name: Message | str, rules: Rules) -> Iterator[Replay | DealError]:
    def replayed(value: str, line: int, *, forgive: bool = False) -> Replay:
        return replay_record(parse_record(value, rules), line, forgive=forgive)

    for found in RecordStream(text, name).with_errors():
        if isinstance(found, InputError):
            yield DealError(found.key, **found.arguments)
            continue
        line, value = found
        try:
            yield replayed(value, line)
        except InputError as error:
            faulty = DealError("files.in_line", file=name, line=line, problem=error.message)
            yield faulty.with_revoke(partial(replayed, value, line, forgive=True))


class RecordStream:
    """Gives each record's first line and text. Records may be a line each, indented, or in an array."""

    def __init__(self, text: TextIO, name: Message | str) -> None:
        self._text = text
        self._name = name
        self._buffer = ""
        self._at = 0
        self._line = self._column = 1

    def __iter__(self) -> Iterator[tuple[int, str]]:
        for found in self.with_errors():
            if isinstance(found, InputError):
                raise found
            yield found

    def with_errors(self) -> Iterator[tuple[int, str] | InputError]:
        """Broken JSON gives its error. Outside an array, the next line that opens a record goes on."""
        in_array = False
        while mark := self._next_mark():
            if mark == ("]" if in_array else "["):
                in_array = not in_array
                self._advance(self._at + 1)
            elif mark == ",":
                self._advance(self._at + 1)
            else:
                start = self._at, self._line
                try:
                    yield self._line, self._value()
                except InputError as error:
                    yield error
                    self._at, self._line = start
                    if in_array or (following := self._buffer.find("\n{", self._at)) < 0:
                        return
                    self._advance(following)
        if in_array:
            raise self._error("record.array_unclosed")

    def _next_mark(self) -> str:
        """The next character that is no gap, with room behind it for a whole record; "" at the end."""
        while True:
            if len(self._buffer) - self._at <= 2 * MAX_LINE_LENGTH:
                self._buffer, self._at = self._buffer[self._at :] + self._text.read(4 * MAX_LINE_LENGTH), 0
            gap = _GAP.match(self._buffer, self._at)
            if not gap:
                return self._buffer[self._at : self._at + 1]
            if len(gap[0].strip("\n")) > MAX_LINE_LENGTH:
                raise InputError("files.long_line", file=self._name, line=self._line, limit=MAX_LINE_LENGTH)
            self._advance(gap.end())

    def _value(self) -> str:
        start = self._at
        try:
            end = _SCANNER.raw_decode(self._buffer, start)[1]
        except RecursionError:
            raise self._error("files.too_deep", limit=MAX_NESTING) from None
        except json.JSONDecodeError as error:
            end = error.pos + len(
                self._buffer[error.pos : error.pos + 2 * MAX_LINE_LENGTH].partition("\n")[0]
            )
            if end - start <= MAX_LINE_LENGTH:
                # A missing comma or bracket shows only at the next line, but belongs to the end of this one.
                self._advance(start + len(self._buffer[start : error.pos].rstrip()))
                raise self._error("record.not_json", column=self._column) from None
        if end - start > MAX_LINE_LENGTH:
            raise self._error("record.too_long", limit=MAX_LINE_LENGTH)
        self._advance(end)
        return self._buffer[start:end]

    def _advance(self, end: int) -> None:
        last_break = self._buffer.rfind("\n", self._at, end)
        self._line += self._buffer.count("\n", self._at, end)
        self._column = self._column + end - self._at if last_break < 0 else end - last_break
        self._at = end

    def _error(self, key: str, /, **arguments: object) -> InputError:
        problem = Message(key, arguments)
        return InputError("files.in_line", file=self._name, line=self._line, problem=problem)
