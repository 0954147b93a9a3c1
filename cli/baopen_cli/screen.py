"""Laying out text for people. Nothing here reads markup, so a user's `[red]` stays as it was typed."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TextIO

import click
from rich.cells import cell_len

from baopen.messages import Message
from baopen_cli.columns import GAP, padded
from baopen_cli.language import say
from baopen_cli.printable import for_console, wrap
from baopen_cli.process import obeys_escape_codes

PAGE_WIDTH = 80
NARROWEST = 40
USUAL_COLOUR = click.style("", fg="reset", reset=False)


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
        """Writes one line as it is, however long."""
        text = for_console(text, self.encoding).rstrip()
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
        """Writes labels, each with a text that wraps beside it."""
        rows = [(for_console(label, self.encoding), text) for label, text in pairs]
        fitting = [cell_len(label) for label, _ in rows if cell_len(label) < self.width // 2]
        label_width = max(fitting, default=0)
        for label, text in rows:
            if cell_len(label) > label_width:
                self.paragraph(label, indent=indent)
                label = ""
            for line in self._wrap(text, self.width - indent - label_width - len(GAP)):
                self.line(" " * indent + padded(label, label_width) + GAP + line)
                label = ""

    def _wrap(self, text: str, width: int) -> list[str]:
        return wrap(for_console(text, self.encoding), width)


def out() -> Screen:
    return Screen(sys.stdout)


def err() -> Screen:
    return Screen(sys.stderr)


def note(text: str) -> None:
    _tell(text, None)


def warn(messages: Sequence[Message]) -> None:
    for message in messages:
        _tell(say("cli.warning", message=message), "yellow")


def complain(message: Message) -> None:
    _tell(say("cli.error", message=message), "red")


def _tell(text: str, colour: str | None) -> None:
    """Writes a message. A log or a program gets it on one line, where it can be searched for."""
    screen = err()
    write = screen.paragraph if screen.is_terminal else screen.line
    with suppress(OSError):  # That nobody is listening is no reason to stop the work.
        write(text, dim=not colour, colour=colour)
