"""`baopen table`: bid-success tables, charts and a report."""

from functools import partial
from typing import Unpack

import click

from baopen.advice.table.build import CHECKPOINT_NAME, DEFAULT_FEATURES, FEATURES, bid_table, parse_features
from baopen.files.writing import discard
from baopen.quoting import printable
from baopen_cli import language
from baopen_cli.command import command
from baopen_cli.language import say
from baopen_cli.options import RUN_OPTIONS, Options, Parsed, given_option, path, shared
from baopen_cli.output import announce, checked_folder, present
from baopen_cli.process import Status
from baopen_cli.screen import note, warn
from baopen_cli.simulator import Simulator
from baopen_reports import REPORT, TABLE_FILES, write_table_files
from baopen_reports.csv_text import write_csv

# A stopped run writes only this file, which is quick, and leaves any finished table in the folder alone.
PARTIAL_CSV = "bid_success.partial.csv"


@command
@click.option("--out", metavar="DIR", required=True, type=path(), help="option.out")
@click.option(
    "--by",
    metavar="FEATURE,...",
    type=Parsed(parse_features, FEATURES),
    default=",".join(DEFAULT_FEATURES),
    help="option.by",
)
@given_option("given.option_whole_deals")
@shared(*RUN_OPTIONS, "format")
def table(out: str, by: tuple[str, ...], given: tuple[str, ...], **options: Unpack[Options]) -> Status:
    with Simulator(options) as simulator:
        folder = checked_folder(out, (*TABLE_FILES, PARTIAL_CSV, CHECKPOINT_NAME), options)
        checkpoint = folder / CHECKPOINT_NAME
        pilot = partial(bid_table, by, given=given)
        result = simulator.run(partial(pilot, checkpoint=checkpoint), pilot=pilot)
    status = simulator.status
    try:
        present(result, options)
    finally:
        if result.run.partial:
            write_csv(result.rows(), folder / PARTIAL_CSV)
            announce(folder / PARTIAL_CSV)
            status = simulator.say_how_to_resume(result.run)
        else:
            warn(write_table_files(result, folder, language.current()))
            discard(folder / PARTIAL_CSV)
            note(say("cli.table_files", count=len(TABLE_FILES), folder=printable(str(folder)), report=REPORT))
            discard(checkpoint)
    return status
