"""Reviews a file's deals as they are read, and keeps the finished reviews however the run ends."""

from collections import deque
from collections.abc import Iterator
from functools import partial

import baopen
from baopen.advice.review.result import Review
from baopen.advice.review.totals import SeatTotals, TableReview
from baopen.errors import InputError
from baopen.files.reading import source_name
from baopen.files.spool import Spool
from baopen.game.record_files import replays_and_errors
from baopen.game.replay import DealError, Replay
from baopen.game.view import assumed_in_words
from baopen.messages import Message, message
from baopen.rules import Rules
from baopen.simulation.settings import RunInfo
from baopen_cli import language
from baopen_cli.options import Options
from baopen_cli.output import Destinations, announce, print_csv, print_json
from baopen_cli.process import Status
from baopen_cli.screen import complain, out, warn
from baopen_cli.simulator import Simulator, wait_for
from baopen_cli.views import console_voice, show_fields, show_table
from baopen_reports import write_review_report
from baopen_reports.wording.phrases import footer, joined_run, rules_in_brief, short_footer
from baopen_reports.wording.review import other_errors, totals_tables, verdict_of, who_lost


class Reviewing:
    """One run of `review`. A faulty deal or seat only sets the exit status; an unreadable file ends it."""

    def __init__(self, source: str, number: int | None, seats: list[int], options: Options) -> None:
        self.source, self.number, self.seats, self.options = source, number, seats, options
        self.report, self.simulator = Destinations(options).report, Simulator(options)
        self.kept: Spool[Review] = Spool()
        self.totals: dict[int, SeatTotals] = {}
        self.whole_run: RunInfo | None = None
        self.warned: list[Message] = []
        self.ending: BaseException | None = None
        self.skipped = False

    def run(self) -> Status:
        reviews = self._until_stopped()
        try:
            self._print(reviews)
        except OSError as error:  # Standard output has closed; the report is still wanted.
            self.ending = error
            deque(reviews if self.report else (), maxlen=0)
        if self.report and self.kept:
            warn(write_review_report(self.kept, self.report, language.current()))
            announce(self.report)
        if self.ending:
            raise self.ending
        return Status.BAD_INPUT if self.skipped else Status.SUCCESS

    def _print(self, reviews: Iterator[Review]) -> None:
        if self.options.format == "csv":
            print_csv(row for review in reviews for row in review.to_rows())
            return
        if self.options.format == "json":
            for review in reviews:
                totals = self.totals[review.seat]
                summary = {"summary": totals.to_dict()} if totals.deals > 1 else {}
                print_json(review.to_dict() | summary, one_line=True)
            return
        of_deal: list[Review] = []
        for review in reviews:
            _show_review(review, (self.whole_run or review.run).rules, self.options.details)
            of_deal = [*(other for other in of_deal if other.deal == review.deal), review]
            if table := TableReview.of(of_deal):  # once all four seats of a finished deal are reviewed
                show_table(who_lost(table, console_voice()))
                out().line()
        if self.whole_run:
            self._show_ending(self.whole_run)

    def _show_ending(self, run: RunInfo) -> None:
        """Shows the totals of each seat that has several deals, and then the run's settings."""
        say, several = console_voice(), sorted(seat for seat, its in self.totals.items() if its.deals > 1)
        for seat in several:
            for table in totals_tables(seat, self.totals[seat], say):
                show_table(table)
        if several:
            out().line()
        out().paragraph(*(footer(run, say) if self.options.details else short_footer(run, say)), dim=True)

    def _until_stopped(self) -> Iterator[Review]:
        try:
            for number, replay in self._deals():
                for seat in self.seats:
                    if review := self._review(replay, number, seat):
                        self._keep(review)
                        yield review
        except (InputError, KeyboardInterrupt) as error:
            self.ending = error

    def _deals(self) -> Iterator[tuple[int, Replay]]:
        rules, file = self.simulator.settings["rules"], source_name(self.source)
        replays, count = replays_and_errors(self.source, rules), 0
        while count != self.number and (deal := wait_for(partial(next, replays, None))):
            count += 1
            if self.number not in (None, count):
                continue
            try:
                replay = wait_for(deal.up_to_revoke) if isinstance(deal, DealError) else deal
            except InputError as error:
                self._skip(error.message)
            else:
                warn(self.options.own_rules_warning(replay.record.rules, rules, count))
                yield count, replay
        if self.number and count < self.number:
            raise InputError("replay.no_such_deal", number=self.number, file=file, count=count)

    def _review(self, replay: Replay, number: int, seat: int) -> Review | None:
        work = partial(baopen.review, replay, seat, number=number)
        try:
            return self.simulator.run(lambda rules, **settings: work(**settings))  # A deal has its own rules.
        except InputError as error:
            if error.key == "playing.search_too_slow":
                raise
            file = source_name(self.source)
            self._skip(message("position.in_deal", problem=error.message, file=file, number=number))
            return None

    def _skip(self, problem: Message) -> None:
        complain(problem)
        self.skipped = True

    def _keep(self, review: Review) -> None:
        if self.options.format == "csv" and (review.replay.revoke or review.assumed):
            warn([*review.notes, *assumed_in_words(review.assumed)])  # CSV has no column for these.
        news = [warning for warning in review.run.warnings if warning not in self.warned]
        warn(news)
        self.warned += news
        self.totals.setdefault(review.seat, SeatTotals()).add(review)
        self.whole_run = joined_run(self.whole_run, review.run) if self.whole_run else review.run
        if self.report:
            self.kept.append(review)


def _show_review(review: Review, usual: Rules, details: bool) -> None:
    """Without `details` it explains one error and lists the rest. It names any but the `usual` rules."""
    screen, verdict = out(), verdict_of(review, console_voice())
    screen.paragraph(verdict.title, dim=True)
    screen.paragraph(verdict.headline, bold=True)
    screen.line()
    screen.paragraph(*verdict.remarks)
    if review.run.rules != usual:
        screen.paragraph(rules_in_brief(review.run.rules, console_voice()), dim=True)
    for moment in verdict.costliest if details else verdict.costliest[:1]:
        screen.heading(moment.title)
        show_fields(moment.position, verdict.trump)
        screen.paragraph(moment.reason, indent=2)
    if details and review.decisions:
        show_table(verdict.decisions)
    elif len(review.errors) > 1:
        show_table(other_errors(review, console_voice()))
    screen.line()
