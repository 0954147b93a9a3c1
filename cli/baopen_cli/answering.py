"""The steps that the advice commands share: answer one hand or a file of hands, print, and write files."""

from collections import deque
from collections.abc import Callable, Collection, Generator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from inspect import GEN_CLOSED, getgeneratorstate
from typing import TypeAlias

import baopen
from baopen.errors import InputError
from baopen.files.spool import Spool
from baopen.hand_file import HandRow, read_hand_file
from baopen.messages import message
from baopen.quoting import printable
from baopen_cli.language import say
from baopen_cli.options import Options
from baopen_cli.output import Destinations, announce, present, print_csv, print_json, print_text, warnings_of
from baopen_cli.process import Status
from baopen_cli.screen import complain, out, warn
from baopen_cli.simulator import Simulator

HandResult: TypeAlias = "baopen.Evaluation | baopen.BidAdvice | baopen.BuryAdvice | baopen.PlayAdvice"
# Called with a row, and with `records` and the RunOptions as keywords.
Ask: TypeAlias = "Callable[..., HandResult]"
Answers: TypeAlias = "Generator[tuple[HandRow, HandResult], None, None]"

RECORDS_PER_ANSWER = 100


def answer(ask: Ask, hand: str, options: Options, columns: Collection[str]) -> Status:
    """Answers one hand or a file of hands. `columns` are those that `ask` reads, besides hand and name."""
    if options.file and hand:
        raise InputError("cli.hand_and_file")
    if options.file:
        return _Batch(ask, options.file, columns, options).answer()
    if not hand.strip():
        raise InputError("cli.no_hand")
    return answer_one(partial(ask, HandRow(1, hand)), options)


def answer_one(ask: Ask, options: Options) -> Status:
    """Answers a single question, for which `ask` takes no row."""
    files, simulator = _destinations(options), Simulator(options)
    result = _run(ask, simulator, files)
    try:
        present(result, options)
    finally:
        if files.record:
            from baopen.game.record_files import write_records

            write_records(files.record, result.records)
            announce(files.record)
        files.draw(result, stopped=simulator.runner.cancelled)
    return simulator.status


def _destinations(options: Options) -> Destinations:
    if (options.record or "").lower().endswith(".csv"):
        raise InputError("cli.record_is_no_csv")
    return Destinations(options)


def _run(ask: Ask, simulator: Simulator, files: Destinations) -> HandResult:
    return simulator.run(partial(ask, records=RECORDS_PER_ANSWER if files.record else 0), pilot=ask)


class _Batch:
    """Answers a file row by row. A bad row is reported and sets the exit status, but the run goes on."""

    def __init__(self, ask: Ask, source: str, columns: Collection[str], options: Options) -> None:
        self.ask, self.options, self.files = ask, options, _destinations(options)
        self.file = read_hand_file(source, columns)
        self.simulator = Simulator(options)
        self.bad_rows = 0
        self.drawn: Spool[tuple[str, HandResult]] = Spool()
        self.open_files = ExitStack()
        self.write_record: Callable[[baopen.DealRecord], object] | None = None

    def answer(self) -> Status:
        warn(self.file.warnings)
        ending: BaseException | None
        with self.open_files:
            try:
                ending = self._print(self._answers())
            except KeyboardInterrupt as interruption:  # The rows already answered keep their records.
                ending = interruption
        if self.files.record and self.write_record:
            announce(self.files.record)
        if self.drawn:
            stopped = self.simulator.runner.cancelled or isinstance(ending, KeyboardInterrupt)
            self.files.draw(self.drawn, stopped=stopped)
        if self.bad_rows:
            complain(message("cli.bad_rows", bad=self.bad_rows, total=len(self.file.rows)))
        if ending:
            raise ending
        return self.simulator.status or (Status.BAD_INPUT if self.bad_rows else Status.SUCCESS)

    def _print(self, answers: Answers) -> OSError | None:
        """Prints the answers, and returns the error if printing fails.

        After such a failure the remaining rows are still answered, if a chart, report or record needs them.
        """
        try:
            _print_rows(answers, self.options)
        except OSError as error:
            answering_failed = getgeneratorstate(answers) == GEN_CLOSED
            if answering_failed or not (self.files.chart or self.files.report or self.files.record):
                raise
            deque(answers, maxlen=0)
            return error
        return None

    def _answers(self) -> Answers:
        answers = self.file.answers(lambda row: _run(partial(self.ask, row), self.simulator, self.files))
        for row, result in answers:
            if isinstance(result, InputError):
                self.bad_rows += 1
                complain(result.message)
                continue
            warnings = warnings_of(result.run, self.options.format)
            warn([self.file.error_in(row, warning).message for warning in warnings])
            self._keep(row, result)
            yield row, result
            if self.simulator.runner.cancelled:
                return

    def _keep(self, row: HandRow, result: HandResult) -> None:
        if self.files.record and not self.write_record:
            from baopen.game.record_files import recording

            # Opened late, so that a file without one good row leaves an old record file as it was.
            self.write_record = self.open_files.enter_context(recording(self.files.record))
        if self.write_record:
            for record in result.records:
                self.write_record(record)
        if self.files.chart or self.files.report:
            self.drawn.append((_title(row), replace(result, records=())))


def _print_rows(answers: Answers, options: Options) -> None:
    if options.format == "csv":
        print_csv((line for row, result in answers for line in _csv_rows(row, result)), has_names=True)
        return
    for row, result in answers:
        if options.format == "json":
            print_json({"name": row.name, **result.to_dict()}, one_line=True)
        else:
            out().paragraph(f"== {_title(row)} ==", bold=True)
            print_text(result, options.details)
            out().line()


def _csv_rows(row: HandRow, result: HandResult) -> list[dict[str, object]]:
    fields = result.to_dict()
    return [
        {"name": row.name, "hand": fields.get("hand") or fields["cards"], **line} for line in result.to_rows()
    ]


def _title(row: HandRow) -> str:
    return printable(row.name) if row.name else say("cli.row", row=row.number)
