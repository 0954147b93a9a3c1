"""Results as people read them in a terminal: the answer first, then the evidence."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Literal

from baopen.cards import Cards
from baopen_cli import language
from baopen_cli.screen import GAP, align, can_encode, for_console, out
from baopen_reports.wording import AnyResult, summarize
from baopen_reports.wording.cards import WIDE_GAP
from baopen_reports.wording.phrases import TextTable, Voice, rules_in_brief, short_footer

if TYPE_CHECKING:
    from baopen.game.replay import Replay

MARGIN, BEST_MARK = "  ", "> "


def console_voice() -> Voice:
    """Returns a voice for this run's language that uses only characters the console can show."""
    return Voice(language.current(), partial(can_encode, encoding=out().encoding))


def show_fields(pairs: Iterable[tuple[str, str | Cards]], trump: str | None = None, indent: int = 2) -> None:
    """Shows labels, each beside its text or cards."""
    spell = partial(console_voice().cards, trump=trump, gap=WIDE_GAP)
    texts = ((label, spell(what) if isinstance(what, Cards) else what) for label, what in pairs)
    out().fields(texts, indent=indent)


def show_result(result: AnyResult, length: Literal["brief", "short", "whole"] = "whole") -> None:
    """A `short` answer has one table, and a `brief` one has none, for a prompt that must stay near it."""
    summary = summarize(result, say := console_voice())
    screen = out()
    screen.paragraph(summary.headline, bold=True)
    if summary.pick:
        screen.paragraph(say.cards(summary.pick, gap=WIDE_GAP), indent=4, bold=True)
    if summary.partial:
        screen.paragraph(say("cli.partial"), colour="yellow")
    screen.line()
    screen.paragraph(*summary.remarks, *(summary.details if length == "whole" else ()))
    if length == "brief":
        screen.paragraph(summary.footer[-1], dim=True)
        return
    if summary.hands:
        screen.line()
        show_fields(summary.hands, summary.trump, indent=0)
    for table in summary.tables if length == "whole" else summary.tables[:1]:
        show_table(table if length == "whole" else table.without_notes(), summary.trump)
    screen.line()
    screen.paragraph(*(summary.footer if length == "whole" else short_footer(result.run, say)), dim=True)


def show_table(table: TextTable, trump: str | None = None) -> None:
    def text(cell: str | Cards) -> str:
        words = say.cards(cell, trump) if isinstance(cell, Cards) else cell
        return for_console(words, screen.encoding)

    screen, say = out(), console_voice()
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


def show_replay(replay: "Replay", number: int, checked: int, faulty: int) -> None:
    """Shows deal `number` of a file, and how many of the file's deals were checked and found faulty."""
    from baopen_reports.wording import replay as words

    screen, say, record = out(), console_voice(), replay.record
    screen.paragraph(words.headline(replay, number, say), bold=True)
    screen.line()
    for remark in words.remarks(replay, say):
        screen.paragraph(remark, "")
    calls = [(say("replay.auction"), words.all_calls(replay.auction, say))] if replay.auction else []
    show_fields([*words.piles(record, say), *calls], record.trump, indent=0)
    if replay.history:
        show_table(words.tricks_table(replay, say), record.trump)
    if replay.deal:
        screen.heading(say("replay.scoring"))
        show_fields(words.scoring_lines(replay.deal, record, say))
    key = "replay.checked_with_faults" if faulty else "replay.checked"
    rules = rules_in_brief(record.rules, say)
    screen.paragraph("", say(key, count=checked, faulty=faulty, rules=rules), dim=True)
