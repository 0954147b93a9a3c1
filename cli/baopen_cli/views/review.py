"""A review: the verdict first, then the costliest decisions, then all of them."""

from collections.abc import Mapping

from baopen.advice.review.result import Review
from baopen.advice.review.totals import SeatTotals
from baopen.cards import Cards
from baopen.rules import Rules
from baopen.simulation.settings import RunInfo
from baopen_cli.screen import out
from baopen_cli.views.cards import console_voice, show_cards
from baopen_cli.views.summary import show_table
from baopen_reports.wording.phrases import footer, rules_in_brief
from baopen_reports.wording.review import totals_tables, verdict_of


def show_review(review: Review, usual: Rules) -> None:
    """The rules are named if they differ from the `usual` ones, which the ending names."""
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


def show_ending(totals: Mapping[int, SeatTotals], run: RunInfo) -> None:
    """The totals of each seat that has several deals, and how it was all made."""
    screen, say = out(), console_voice()
    several = [(seat, of_seat) for seat, of_seat in sorted(totals.items()) if of_seat.deals > 1]
    for seat, of_seat in several:
        for table in totals_tables(seat, of_seat, say):
            show_table(table)
    if several:
        screen.line()
    for line in footer(run, say):
        screen.paragraph(line, dim=True)
