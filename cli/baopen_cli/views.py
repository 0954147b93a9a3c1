"""Results and recorded deals as people read them in a terminal: the answer first, then the evidence."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Literal

from baopen.advice.review.result import Review
from baopen.advice.review.totals import SeatTotals, TableReview
from baopen.cards import Cards
from baopen.game.replay import Replay
from baopen.rules import Rules
from baopen.simulation.settings import RunInfo
from baopen_cli import language
from baopen_cli.screen import GAP, align, can_encode, for_console, out
from baopen_reports.wording import AnyResult, summarize
from baopen_reports.wording import replay as replay_words
from baopen_reports.wording.cards import WIDE_GAP, spell_cards
from baopen_reports.wording.phrases import TextTable, Voice, footer, rules_in_brief, short_footer
from baopen_reports.wording.review import other_errors, totals_tables, verdict_of, who_lost

MARGIN, BEST_MARK = "  ", "> "


def console_voice() -> Voice:
    """Returns a voice for this run's language that uses only characters the console can show."""
    return Voice(language.current(), partial(can_encode, encoding=out().encoding))


def show_cards(cards: Cards, trump: str | None = None, *, gap: str = WIDE_GAP) -> str:
    return spell_cards(cards, console_voice(), trump, gap=gap)


def show_result(result: AnyResult, length: Literal["brief", "short", "whole"] = "whole") -> None:
    """A `short` answer has one table, and a `brief` one has none, for a prompt that must stay near it."""
    summary = summarize(result, say := console_voice())
    screen = out()
    screen.paragraph(summary.headline, bold=True)
    if summary.pick:
        screen.paragraph(show_cards(summary.pick), indent=4, bold=True)
    if summary.partial:
        screen.paragraph(language.say("cli.partial"), colour="yellow")
    screen.line()
    for remark in *summary.remarks, *(summary.details if length == "whole" else ()):
        screen.paragraph(remark)
    if length == "brief":
        screen.paragraph(summary.footer[-1], dim=True)
        return
    if summary.hands:
        screen.line()
        screen.fields((label, show_cards(cards, summary.trump)) for label, cards in summary.hands)
    for table in summary.tables if length == "whole" else summary.tables[:1]:
        show_table(table if length == "whole" else table.without_notes(), summary.trump)
    screen.line()
    for line in summary.footer if length == "whole" else short_footer(result.run, say):
        screen.paragraph(line, dim=True)


def show_table(table: TextTable, trump: str | None = None) -> None:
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
    """Shows deal `number` of a file, and how many of the file's deals were checked and found faulty."""
    screen, say, record = out(), console_voice(), replay.record
    screen.paragraph(replay_words.headline(replay, number, say), bold=True)
    screen.line()
    for remark in replay_words.remarks(replay, say):
        screen.paragraph(remark)
        screen.line()
    fields = [(label, show_cards(cards, record.trump)) for label, cards in replay_words.piles(record, say)]
    if replay.auction:
        fields.append((say("replay.auction"), replay_words.all_calls(replay.auction, say)))
    screen.fields(fields)
    if replay.history:
        show_table(replay_words.tricks_table(replay, say), record.trump)
    if replay.deal:
        screen.heading(say("replay.scoring"))
        screen.fields(replay_words.scoring_lines(replay.deal, record, say), indent=2)
    screen.line()
    key = "replay.checked_with_faults" if faulty else "replay.checked"
    screen.paragraph(
        say(key, count=checked, faulty=faulty, rules=rules_in_brief(record.rules, say)), dim=True
    )


def show_typed_deal(replay: Replay) -> None:
    spell = partial(spell_cards, say=console_voice(), trump=replay.record.trump)
    for line in replay_words.typed_deal_lines(replay, Voice(language.current()), spell):
        out().line(line)


def show_review(review: Review, usual: Rules, details: bool) -> None:
    """Without `details` it explains one error and lists the rest. It names any but the `usual` rules."""
    screen, verdict = out(), verdict_of(review, console_voice())
    screen.paragraph(verdict.title, dim=True)
    screen.paragraph(verdict.headline, bold=True)
    screen.line()
    for remark in verdict.remarks:
        screen.paragraph(remark)
    if review.run.rules != usual:
        screen.paragraph(rules_in_brief(review.run.rules, console_voice()), dim=True)
    for moment in verdict.costliest if details else verdict.costliest[:1]:
        screen.heading(moment.title)
        fields = (
            (label, show_cards(what, verdict.trump) if isinstance(what, Cards) else what)
            for label, what in moment.position
        )
        screen.fields(fields, indent=2)
        screen.paragraph(moment.reason, indent=2)
    if details and review.decisions:
        show_table(verdict.decisions)
    elif len(review.errors) > 1:
        show_table(other_errors(review, console_voice()))
    screen.line()


def show_who_lost(of_deal: Sequence[Review]) -> None:
    """Shows who lost a finished deal, once `of_deal` holds the reviews of all four seats."""
    if table := TableReview.of(of_deal):
        show_table(who_lost(table, console_voice()))
        out().line()


def show_ending(totals: Mapping[int, SeatTotals], run: RunInfo, details: bool) -> None:
    """Shows the totals of each seat that has several deals, and then the run's settings."""
    screen, say = out(), console_voice()
    several = [(seat, of_seat) for seat, of_seat in sorted(totals.items()) if of_seat.deals > 1]
    for seat, of_seat in several:
        for table in totals_tables(seat, of_seat, say):
            show_table(table)
    if several:
        screen.line()
    for line in footer(run, say) if details else short_footer(run, say):
        screen.paragraph(line, dim=True)
