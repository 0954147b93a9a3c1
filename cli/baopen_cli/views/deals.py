"""Recorded deals in a terminal: replayed trick by trick, typed out, or reviewed."""

from collections.abc import Mapping, Sequence
from functools import partial

from baopen.advice.review.result import Review
from baopen.advice.review.totals import SeatTotals
from baopen.advice.review.whole_table import TableReview
from baopen.cards import Cards
from baopen.game.replay import Replay
from baopen.rules import Rules
from baopen.simulation.settings import RunInfo
from baopen_cli import language
from baopen_cli.screen import out
from baopen_cli.views.summary import console_voice, show_cards, show_table
from baopen_reports.wording.cards import spell_cards
from baopen_reports.wording.phrases import Voice, footer, rules_in_brief
from baopen_reports.wording.replay import checked_line, summarize_replay
from baopen_reports.wording.review import totals_tables, verdict_of, who_lost
from baopen_reports.wording.typed_deal import typed_deal_lines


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
