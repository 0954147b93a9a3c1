"""`baopen table`: bid-success tables, charts and a report."""

from functools import partial

from baopen.advice.table.build import CHECKPOINT_NAME, DEFAULT_FEATURES, FEATURES, bid_table, parse_features
from baopen.files.writing import discard
from baopen_cli import language
from baopen_cli.options import RUN_OPTIONS, Options, Parsed, command, option
from baopen_cli.output import announce, announce_folder, checked_folder, present
from baopen_cli.process import Status
from baopen_cli.screen import warn
from baopen_cli.simulator import Simulator
from baopen_reports import REPORT, TABLE_FILES, write_table_files
from baopen_reports.csv_text import write_csv

# A stopped run writes only this file, which is quick, and leaves any finished table in the folder alone.
PARTIAL_CSV = "bid_success.partial.csv"


@command(*RUN_OPTIONS, "format", given="given.option_whole_deals")
@option("--out", "DIR", "option.out", required=True)
@option("--by", "FEATURE,...", "option.by", Parsed(parse_features, FEATURES))
def table(options: Options, out: str, by: tuple[str, ...] | None) -> Status:
    simulator = Simulator(options)
    folder = checked_folder(out, (*TABLE_FILES, PARTIAL_CSV, CHECKPOINT_NAME), options)
    pilot = partial(bid_table, by or DEFAULT_FEATURES, given=options.given)
    result = simulator.run(partial(pilot, checkpoint=folder / CHECKPOINT_NAME), pilot=pilot)
    try:
        present(result, options)
    finally:
        if result.run.partial:
            write_csv(result.rows(), folder / PARTIAL_CSV)
            announce(folder / PARTIAL_CSV)
        else:
            warn(write_table_files(result, folder, language.current()))
            discard(folder / PARTIAL_CSV)
            announce_folder(folder, TABLE_FILES, REPORT)
            discard(folder / CHECKPOINT_NAME)
        status = simulator.status_of_resumable(result.run)
    return status
