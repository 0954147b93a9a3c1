"""Results and recorded deals as people read them in a terminal: the answer first, then the evidence."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from baopen.advice.review.result import Review
from baopen.advice.review.totals import SeatTotals, TableReview
from baopen.cards import Cards
from baopen.game.replay import Replay
from baopen.rules import Rules
from baopen.simulation.settings import RunInfo
from baopen_cli import language
from baopen_cli.screen import GAP, align, can_encode, for_console, out
from baopen_reports.wording.cards import spell_cards
from baopen_reports.wording.phrases import Voice, footer, rules_in_brief
from baopen_reports.wording.replay import checked_line, summarize_replay, typed_deal_lines
from baopen_reports.wording.review import totals_tables, verdict_of, who_lost

if TYPE_CHECKING:
    from baopen.advice.compare import Comparison
    from baopen.advice.playbook.result import Playbook
    from baopen_reports.wording.phrases import Result, TextTable, Voice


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


def show_replay(replay: Replay, number: int, checked: int, faulty: int) -> None:
    screen, say, trump = out(), console_voice(), replay.record.trump
    summary = summarize_replay(replay, number, say)
    screen.paragraph(summary.headline, bold=True)
    screen.line()
    for remark in summary.remarks:
        screen.paragraph(remark)
        screen.line()
    piles = [(label, show_cards(cards, trump)) for label, cards in summary.piles]
    screen.fields([*piles, summary.auction] if summary.auction else piles)
    if summary.tricks:
        show_table(summary.tricks, trump)
    if summary.scoring:
        screen.heading(summary.scoring_title)
        screen.fields(summary.scoring, indent=2)
    screen.line()
    screen.paragraph(checked_line(checked, faulty, replay.record, say), dim=True)


def show_typed_deal(replay: Replay) -> None:
    spell = partial(spell_cards, say=console_voice(), trump=replay.record.trump, gap=" ")
    for line in typed_deal_lines(replay, Voice(language.current()), spell):
        out().line(line)


def show_review(review: Review, usual: Rules) -> None:
    """Shows one review. It names its rules if they differ from the `usual` ones."""
    screen, verdict = out(), verdict_of(review, console_voice())
    screen.paragraph(verdict.title, dim=True)
    screen.paragraph(verdict.headline, bold=True)
    screen.line()
    for remark in verdict.remarks:
        screen.paragraph(remark)
    if review.run.rules != usual:
        screen.paragraph(rules_in_brief(review.run.rules, console_voice()), dim=True)
    for moment in verdict.costliest:
        screen.heading(moment.title)
        fields = (
            (label, show_cards(what, verdict.trump) if isinstance(what, Cards) else what)
            for label, what in moment.position
        )
        screen.fields(fields, indent=2)
        screen.paragraph(moment.reason, indent=2)
    if review.decisions:
        show_table(verdict.decisions)
    screen.line()


def show_who_lost(of_deal: Sequence[Review]) -> None:
    """Shows nothing until all four seats of a finished deal have been reviewed."""
    if table := TableReview.of(of_deal):
        show_table(who_lost(table, console_voice()))
        out().line()


def show_ending(totals: Mapping[int, SeatTotals], run: RunInfo) -> None:
    """Shows the totals of each seat that has several deals, and how it was all made."""
    screen, say = out(), console_voice()
    several = [(seat, of_seat) for seat, of_seat in sorted(totals.items()) if of_seat.deals > 1]
    for seat, of_seat in several:
        for table in totals_tables(seat, of_seat, say):
            show_table(table)
    if several:
        screen.line()
    for line in footer(run, say):
        screen.paragraph(line, dim=True)
