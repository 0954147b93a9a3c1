"""Laying out text for a terminal, by display width. Nothing here reads markup, so `[red]` stays as typed."""

import codecs
import os
import re
import shutil
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import TextIO

import click
from rich.cells import cell_len, chop_cells

from baopen.messages import Message
from baopen_cli.language import say
from baopen_cli.process import obeys_escape_codes

GLUE = "\N{NO-BREAK SPACE}"
GAP = "  "
PAGE_WIDTH = 80
NARROWEST = 40
RED, USUAL_COLOUR = (click.style("", fg=colour, reset=False) for colour in ("red", "reset"))
STAND_INS = {"±": "+/-", "–": "-", "—": "-", "−": "-", "·": "|", "…": "...", "×": "x", "≥": ">=", "≤": "<="}
STAND_INS |= {"“": '"', "”": '"', "‘": "'", "’": "'", "→": "->", "♠": "S", "♥": "H", "♣": "C", "♦": "D"}
# With control characters, or marks that reorder or break a line, a user's text could imitate our output.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_OPENING, _CLOSING = "（“「『", "，。、；：！？）”」』,.;:!?)"
# Chinese may break between any two characters, but punctuation stays with the word that it belongs to.
_GLUED = f"[^ {_CLOSING}]{{0,8}}{GLUE}[^ {_CLOSING}]*"
_WORD = re.compile(f" *[{_OPENING}]*(?:{_GLUED}|[{_WIDE}]|[^ {_WIDE}]+)[{_CLOSING}]*")


def can_encode(text: str, encoding: str) -> bool:
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return False
    return True


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name == "utf-8"


def for_console(text: str, encoding: str) -> str:
    """Returns the text with control characters spelled out, and stand-ins for whatever the encoding lacks."""
    text = _UNSAFE.sub(lambda found: _escaped(found[0]), text)
    if can_encode(text, encoding):
        return text
    is_chinese = bool(re.search(f"[{_WIDE}]", text))
    return "".join(_stand_in(character, encoding, is_chinese) for character in text)


def _stand_in(character: str, encoding: str, is_chinese: bool) -> str:
    if character == GLUE or can_encode(character, encoding):
        return character
    plain = STAND_INS.get(character) or unicodedata.normalize("NFKC", character)
    if is_chinese and character in "♠♥♣♦":  # Chinese readers know a suit by its name, not by its letter.
        name = say(f"answers.suit_{plain}")
        plain = name if not name.isascii() and can_encode(name, encoding) else plain
    return plain if can_encode(plain, encoding) else _escaped(character)


def _escaped(character: str) -> str:
    return character.encode("unicode_escape").decode("ascii")


def wrap(text: str, width: int) -> list[str]:
    """Wraps text at `width` cells, but never at GLUE or inside a word, which may be a path."""
    lines: list[str] = []
    for paragraph in text.replace(" ±", f"{GLUE}±").split("\n"):
        line = ""
        for word in _WORD.findall(paragraph):
            if line and cell_len(line + word) > width:
                lines.append(line)
                line, word = "", word.lstrip(" ")
            line += word
        lines.append(line)
    return [line.replace(GLUE, " ") for line in lines]


def _padded(text: str, width: int, right: bool = False) -> str:
    padding = " " * (width - cell_len(text))
    return padding + text if right else text + padding


def align(header: Sequence[str], rows: Sequence[Sequence[str]], width: int) -> list[list[str]]:
    """Lays out a table as the lines of its header, of a rule and of each row. Figures are right-aligned."""
    columns = list(zip(header, *rows, strict=True))
    widths = _fit(columns, width - len(GAP) * (len(columns) - 1))
    right = [_holds_figures(cells) for _, *cells in columns]

    def lines(cells: Sequence[str], *, from_bottom: bool = False) -> list[str]:
        step = -1 if from_bottom else 1
        wrapped = [cell[::step] for cell in map(_cell_lines, cells, widths)]
        across = zip_longest(*wrapped, fillvalue="")
        return [GAP.join(map(_padded, parts, widths, right)) for parts in across][::step]

    rule = GAP.join("-" * cell_width for cell_width in widths)
    return [lines(header, from_bottom=True), [rule], *map(lines, rows)]


def _cell_lines(cell: str, width: int) -> list[str]:
    """Wraps a cell between words if that is enough, then at GLUE, and as a last resort anywhere."""
    lines = wrap("\n".join(wrap(cell, width)), width)
    return [piece for line in lines for piece in chop_cells(line, width) or [""]]


def _holds_figures(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    figures = [cell for cell in filled if not any(sign.isalpha() or sign in "♠♥♣♦" for sign in cell)]
    return 2 * len(figures) >= len(filled)


def _fit(columns: Sequence[Sequence[str]], room: int) -> list[int]:
    """Chooses column widths that total at most `room`. Headers wrap first, and then the widest cells."""
    widths = [max(1, *map(cell_len, column)) for column in columns]
    unbroken = ([*cells, *filter(str.isascii, title.split())] for title, *cells in columns)
    needed = [max(2, *map(cell_len, texts)) for texts in unbroken]
    while sum(widths) > room:
        spare = [width - least for width, least in zip(widths, needed, strict=True)]
        ranked = spare if max(spare) > 0 else widths
        widths[ranked.index(max(ranked))] -= 1
    return widths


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
            text = re.sub("([♥♦])", rf"{RED}\1{USUAL_COLOUR}", text)
        if self.styled and text and (bold or dim or colour):
            text = click.style(text, fg=colour, bold=bold or None, dim=dim or None)
        click.echo(text, file=self.stream, color=self.styled)

    def paragraph(
        self, *texts: str, indent: int = 0, bold: bool = False, dim: bool = False, colour: str | None = None
    ) -> None:
        """Writes each text wrapped, starting on a new line."""
        for text in texts:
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
                self.line(" " * indent + _padded(label, label_width) + GAP + line)
                label = ""

    def _wrap(self, text: str, width: int) -> list[str]:
        return wrap(for_console(text, self.encoding), width)


def out() -> Screen:
    return Screen(sys.stdout)


def note(text: str) -> None:
    _tell(text, None)


def warn(messages: Sequence[Message]) -> None:
    for message in messages:
        _tell(say("cli.warning", message=message), "yellow")


def complain(message: Message) -> None:
    _tell(say("cli.error", message=message), "red")


def _tell(text: str, colour: str | None) -> None:
    """Writes to standard error. Off a terminal the message stays on one line, so that a search finds it."""
    screen = Screen(sys.stderr)
    write = screen.paragraph if screen.is_terminal else screen.line
    with suppress(OSError):  # A closed standard error must not stop the work.
        write(text, dim=not colour, colour=colour)
