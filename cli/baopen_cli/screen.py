"""Laying out text for people. Nothing here reads markup, so a user's `[red]` stays as it was typed."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple, TextIO

import click
from rich.cells import cell_len

from baopen.messages import Message
from baopen_cli.columns import GAP, align, padded
from baopen_cli.language import say, translate
from baopen_cli.printable import printable, wrap
from baopen_cli.streams import obeys_escape_codes

PAGE_WIDTH = 80
NARROWEST = 40
MARGIN, MARK = "  ", "> "
USUAL_COLOUR = click.style("", fg="reset", reset=False)


class TableRow(NamedTuple):
    """`best` marks the row in the margin, and `note` goes beneath it."""

    cells: Sequence[str]
    best: bool = False
    note: str = ""


class Screen:
    """Writes wrapped, aligned text to a stream: in bold and colour on a terminal, plain anywhere else."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.encoding = stream.encoding or "utf-8"
        self.is_terminal = stream.isatty()
        columns = shutil.get_terminal_size().columns if self.is_terminal else PAGE_WIDTH
        self.width = max(NARROWEST, min(columns, PAGE_WIDTH))
        self.styled = self.is_terminal and not os.environ.get("NO_COLOR") and obeys_escape_codes(stream)

    def line(
        self, text: str = "", *, bold: bool = False, dim: bool = False, colour: str | None = None
    ) -> None:
        """One line as it is, however long."""
        text = printable(text, self.encoding).rstrip()
        if self.styled and not colour:
            text = re.sub(
                "[♥♦]", lambda suit: click.style(suit[0], fg="red", reset=False) + USUAL_COLOUR, text
            )
        if self.styled and text and (bold or dim or colour):
            text = click.style(text, fg=colour, bold=bold or None, dim=dim or None)
        click.echo(text, file=self.stream, color=self.styled)

    def paragraph(
        self, text: str, *, indent: int = 0, bold: bool = False, dim: bool = False, colour: str | None = None
    ) -> None:
        for line in self._wrap(text, self.width - indent):
            self.line(" " * indent + line, bold=bold, dim=dim, colour=colour)

    def heading(self, text: str) -> None:
        self.line()
        self.paragraph(text, bold=True)

    def fields(self, pairs: Iterable[tuple[str, str]], *, indent: int = 0) -> None:
        """Labels, each with a text that wraps beside it."""
        rows = [(printable(label, self.encoding), text) for label, text in pairs]
        fitting = [cell_len(label) for label, _ in rows if cell_len(label) < self.width // 2]
        label_width = max(fitting, default=0)
        for label, text in rows:
            if cell_len(label) > label_width:
                self.paragraph(label, indent=indent)
                label = ""
            for line in self._wrap(text, self.width - indent - label_width - len(GAP)):
                self.line(" " * indent + padded(label, label_width) + GAP + line)
                label = ""

    def table(self, header: Sequence[str], rows: Sequence[TableRow]) -> None:
        titles, *cells = [
            [printable(cell, self.encoding) for cell in row] for row in (header, *(row.cells for row in rows))
        ]
        titles, rule, *bodies = align(titles, cells, self.width - len(MARGIN))
        for line in titles + rule:
            self.line(MARGIN + line, dim=True)
        for row, lines in zip(rows, bodies, strict=True):
            for index, line in enumerate(lines):
                self.line((MARK if row.best and not index else MARGIN) + line, bold=row.best)
            if row.note:
                self.paragraph(row.note, indent=len(MARGIN) + rule[0].index(GAP) + len(GAP), dim=True)

    def _wrap(self, text: str, width: int) -> list[str]:
        return wrap(printable(text, self.encoding), width)


def out() -> Screen:
    return Screen(sys.stdout)


def err() -> Screen:
    return Screen(sys.stderr)


def note(text: str) -> None:
    _tell(text, None)


def warn(messages: Sequence[Message]) -> None:
    for message in messages:
        _tell(say("cli.warning", message=translate(message)), "yellow")


def complain(message: Message) -> None:
    _tell(say("cli.error", message=translate(message)), "red")


def _tell(text: str, colour: str | None) -> None:
    """A log or a program gets each message on one line, where it can be searched for."""
    screen = err()
    write = screen.paragraph if screen.is_terminal else screen.line
    with suppress(OSError):  # That nobody is listening is no reason to stop the work.
        write(text, dim=not colour, colour=colour)
