"""Any result: the answer first, then the evidence, then how it was made."""

from functools import partial
from typing import TYPE_CHECKING

from baopen.cards import Cards
from baopen_cli import language
from baopen_cli.columns import GAP, align
from baopen_cli.printable import can_encode, for_console
from baopen_cli.screen import out

if TYPE_CHECKING:
    from baopen.advice.compare import Comparison
    from baopen.advice.playbook.result import Playbook
    from baopen_reports.wording.phrases import Voice
    from baopen_reports.wording.summary import Result, TextTable


MARGIN, BEST_MARK = "  ", "> "


def console_voice() -> "Voice":
    """Speaks the language of this run, in the characters that its console can show."""
    from baopen_reports.wording.phrases import Voice

    return Voice(language.current(), partial(can_encode, encoding=out().encoding))


def show_cards(cards: Cards, trump: str | None = None, *, gap: str = "  ") -> str:
    from baopen_reports.wording.cards import spell_cards

    return spell_cards(cards, console_voice(), trump, gap=gap)


def show_result(result: "Result | Comparison | Playbook", *, brief: bool = False) -> None:
    """Shows a result. `brief` leaves out the tables, for a prompt that must stay near the answer."""
    from baopen_reports.wording import summarize

    summary = summarize(result, console_voice())
    screen = out()
    screen.paragraph(summary.headline, bold=True)
    if summary.pick:
        screen.paragraph(show_cards(summary.pick), indent=4, bold=True)
    if summary.partial:
        screen.paragraph(language.say("cli.partial"), colour="yellow")
    screen.line()
    for remark in summary.remarks:
        screen.paragraph(remark)
    if brief:
        screen.paragraph(summary.footer[-1], dim=True)
        return
    if summary.hands:
        screen.line()
        screen.fields((label, show_cards(cards, summary.trump)) for label, cards in summary.hands)
    for table in summary.tables:
        show_table(table, summary.trump)
    screen.line()
    for line in summary.footer:
        screen.paragraph(line, dim=True)


def show_table(table: "TextTable", trump: str | None = None) -> None:
    def text(cell: str | Cards) -> str:
        words = show_cards(cell, trump, gap=" ") if isinstance(cell, Cards) else cell
        return for_console(words, screen.encoding)

    screen = out()
    screen.heading(table.title)
    cells = [[*map(text, row.cells)] for row in table.rows]
    titles, rule, *bodies = align([*map(text, table.columns)], cells, screen.width - len(MARGIN))
    for line in titles + rule:
        screen.line(MARGIN + line, dim=True)
    for row, lines in zip(table.rows, bodies, strict=True):
        for index, line in enumerate(lines):
            screen.line((BEST_MARK if row.best and not index else MARGIN) + line, bold=row.best)
        if row.note:
            screen.paragraph(row.note, indent=len(MARGIN) + rule[0].index(GAP) + len(GAP), dim=True)
    if table.note:
        screen.paragraph(table.note, indent=2, dim=True)
