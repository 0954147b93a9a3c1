"""Aligning cells. rich's tables would split a suit's cards, and start a Chinese line with a comma."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells

from baopen_cli.printable import wrap

GAP = "  "


def padded(text: str, width: int, *, right: bool = False) -> str:
    padding = " " * (width - cell_len(text))
    return padding + text if right else text + padding


def align(header: Sequence[str], rows: Sequence[Sequence[str]], width: int) -> list[list[str]]:
    """Returns the lines of the header, of a rule under it and of each row. Figures stand right."""
    columns = list(zip(header, *rows, strict=True))
    widths = _fit(columns, width - len(GAP) * (len(columns) - 1))
    right = [_holds_figures(cells) for _, *cells in columns]

    def lines(cells: Sequence[str], *, from_bottom: bool = False) -> list[str]:
        step = -1 if from_bottom else 1
        wrapped = [
            _cell_lines(cell, cell_width)[::step] for cell, cell_width in zip(cells, widths, strict=True)
        ]
        return [
            GAP.join(padded(part, w, right=r) for part, w, r in zip(parts, widths, right, strict=True))
            for parts in zip_longest(*wrapped, fillvalue="")
        ][::step]

    rule = GAP.join("-" * cell_width for cell_width in widths)
    return [lines(header, from_bottom=True), [rule], *map(lines, rows)]


def _cell_lines(cell: str, width: int) -> list[str]:
    """Breaks between words if that is enough, then where they were glued, and then anywhere."""
    lines = wrap("\n".join(wrap(cell, width)), width)
    return [piece for line in lines for piece in chop_cells(line, width) or [""]]


def _holds_figures(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    figures = [cell for cell in filled if not any(sign.isalpha() or sign in "♠♥♣♦" for sign in cell)]
    return 2 * len(figures) >= len(filled)


def _fit(columns: Sequence[Sequence[str]], room: int) -> list[int]:
    """Widths that fill at most `room`. Headers wrap first, and only then the widest cells."""
    widths = [max(1, *map(cell_len, column)) for column in columns]
    needed = [max(2, *map(cell_len, [*cells, *_unbreakable(title)])) for title, *cells in columns]
    while sum(widths) > room:
        spare = [width - least for width, least in zip(widths, needed, strict=True)]
        ranked = spare if max(spare) > 0 else widths
        widths[ranked.index(max(ranked))] -= 1
    return widths


def _unbreakable(title: str) -> list[str]:
    return [word for word in title.split() if word.isascii()]
