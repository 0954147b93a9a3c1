"""Any result: the answer first, then the evidence, then how it was made."""

from typing import TYPE_CHECKING

from baopen.cards import Cards
from baopen_cli import language
from baopen_cli.screen import TableRow, out
from baopen_cli.views.cards import console_voice, show_cards

if TYPE_CHECKING:
    from baopen_reports.wording.summary import Result, Summary, Table


def show_result(result: "Result", *, brief: bool = False) -> None:
    from baopen_reports.wording import summarize

    show_summary(summarize(result, console_voice()), brief=brief)


def show_summary(summary: "Summary", *, brief: bool = False) -> None:
    """`brief` leaves out the tables, for a prompt that has to stay near the answer."""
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


def show_table(table: "Table", trump: str | None = None) -> None:
    def text(cell: str | Cards) -> str:
        return show_cards(cell, trump, gap=" ") if isinstance(cell, Cards) else cell

    screen = out()
    screen.heading(table.title)
    screen.table(table.columns, [TableRow([*map(text, row.cells)], row.best, row.note) for row in table.rows])
    if table.note:
        screen.paragraph(table.note, indent=2, dim=True)
