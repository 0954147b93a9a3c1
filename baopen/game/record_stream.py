"""The JSON values of a file of records, one at a time: a line each, pretty-printed, or in an array."""

import json
import re
from collections.abc import Iterator
from typing import TextIO

from baopen.errors import InputError
from baopen.limits import MAX_LINE_LENGTH, MAX_NESTING
from baopen.messages import Message
from baopen.notation.marks import FENCE

# Joined files have a byte-order mark at each joint.
_GAP = re.compile(rf"\n+|(?:[^\S\n]|\ufeff)+|{FENCE.pattern}")
# It only finds where a value ends. int() would raise on thousands of digits.
_SCANNER = json.JSONDecoder(parse_int=str)


class RecordStream:
    """Iterating gives the text of each record, with the line on which it starts."""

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
            end = len(self._buffer) if error.msg.startswith("Unterminated") else error.pos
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
