"""`baopen compare`: a duplicate match between two players."""

from typing import Unpack

import click

from baopen_cli import language
from baopen_cli.command import command
from baopen_cli.options import PLAYER, RULE_OPTIONS, Options, shared
from baopen_cli.output import print_csv, print_json, warnings_of
from baopen_cli.screen import warn
from baopen_cli.simulator import Simulator
from baopen_cli.status import Status
from baopen_cli.views.summary import show_summary


@command
@click.argument("first", metavar="PLAYER", type=PLAYER)
@click.argument("second", metavar="PLAYER", type=PLAYER)
@shared("deals", "seconds", "seed", *RULE_OPTIONS, "format", "threads", "scheduler")
def compare(first: str, second: str, **options: Unpack[Options]) -> Status:
    options["player"], options["opponents"] = first, second
    with Simulator(options) as simulator:
        from baopen.advice.compare import compare as play_match
        from baopen_reports.wording.comparison import summarize_comparison
        from baopen_reports.wording.phrases import Voice

        match = simulator.run(lambda player, opponents, **settings: play_match(player, opponents, **settings))
    warn(warnings_of(match.run, options["format"]))
    if options["format"] == "json":
        print_json(match.to_dict())
    elif options["format"] == "csv":
        print_csv(match.to_rows())
    else:
        show_summary(summarize_comparison(match, Voice(language.current())))
    return simulator.status
