"""What `evaluate`, `bid` and `bury` share: one hand or a file of them, in any format, with any files."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from baopen.errors import InputError
from baopen.hand_file import HandFile, HandRow, read_hand_file
from baopen.messages import Message, message
from baopen.quoting import printable
from baopen_cli.destinations import Destinations, announce
from baopen_cli.language import say
from baopen_cli.options import Options
from baopen_cli.output import present, print_csv, print_json, warnings_of
from baopen_cli.screen import complain, out, warn
from baopen_cli.simulator import Simulator
from baopen_cli.status import Status
from baopen_cli.views.summary import show_result

if TYPE_CHECKING:
    from baopen.advice.results import BidAdvice, BuryAdvice, Evaluation

Answer: TypeAlias = "Evaluation | BidAdvice | BuryAdvice"
# Called with a row, and with `records` and the RunOptions as keywords.
Ask: TypeAlias = "Callable[..., Answer]"

RECORDS_AN_ANSWER = 100


def answer(ask: Ask, hand: str, options: Options) -> Status:
    source = options["file"]
    if source and hand:
        raise InputError("cli.hand_and_file")
    if not source and not hand.strip():
        raise InputError("cli.no_hand")
    if (options["record"] or "").lower().endswith(".csv"):
        raise InputError("cli.record_is_no_csv")
    destinations = Destinations(options)
    file = read_hand_file(source) if source else None
    records = RECORDS_AN_ANSWER if destinations.record else 0
    with Simulator(options) as simulator:

        def run(row: HandRow) -> Answer:
            return simulator.run(partial(ask, row, records=records), pilot=partial(ask, row))

        if file:
            return _answer_file(file, run, simulator, destinations, options["format"])
        result = run(HandRow(1, hand))
    try:
        present(result, options["format"], result.to_rows())
    finally:
        _save_records([result], destinations)
        destinations.draw(result, stopped=simulator.runner.cancelled)
    return simulator.status


def _answer_file(
    file: HandFile, run: "Callable[[HandRow], Answer]", simulator: Simulator, files: Destinations, form: str
) -> Status:
    """Answers each row as it comes. A bad row is reported, and spoils only the exit status."""
    kept: list[tuple[str, Answer]] = []
    bad_rows = 0

    def answered() -> Iterator[tuple[HandRow, Answer]]:
        nonlocal bad_rows
        for row, result in file.answers(run):
            if isinstance(result, InputError):
                bad_rows += 1
                complain(result.message)
                continue
            warn([_in_row(file, row, warning) for warning in warnings_of(result.run, form)])
            if files.chart or files.report or files.record:
                kept.append((_title(row), result))
            yield row, result
            if simulator.runner.cancelled:
                return

    warn(file.warnings)
    _print_rows(answered(), form)
    if kept:
        _save_records([result for _, result in kept], files)
        files.draw(kept, stopped=simulator.runner.cancelled)
    if bad_rows:
        complain(message("cli.bad_rows", bad=bad_rows, total=len(file.rows)))
    return simulator.status or (Status.BAD_INPUT if bad_rows else Status.SUCCESS)


def _print_rows(answers: "Iterable[tuple[HandRow, Answer]]", form: str) -> None:
    if form == "csv":
        print_csv((line for row, result in answers for line in _csv_rows(row, result)), has_names=True)
        return
    for row, result in answers:
        if form == "json":
            print_json({"name": row.name, **result.to_dict()}, one_line=True)
        else:
            out().paragraph(f"== {_title(row)} ==", bold=True)
            show_result(result)
            out().line()


def _csv_rows(row: HandRow, result: Answer) -> list[dict[str, object]]:
    fields = result.to_dict()
    return [
        {"name": row.name, "hand": fields.get("hand") or fields["cards"], **line} for line in result.to_rows()
    ]


def _title(row: HandRow) -> str:
    return printable(row.name) if row.name else say("cli.row", row=row.number)


def _in_row(file: HandFile, row: HandRow, warning: Message) -> Message:
    return message("hand_file.in_row", file=file.name, row=row.number, problem=warning)


def _save_records(results: "Iterable[Answer]", destinations: Destinations) -> None:
    if destinations.record:
        from baopen.game.record_files import write_records

        write_records(destinations.record, (record for result in results for record in result.records))
        announce(destinations.record)
