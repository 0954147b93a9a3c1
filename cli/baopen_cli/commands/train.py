"""`baopen train`: learning a player by self-play."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import baopen
from baopen.files.writing import check_destination
from baopen.notation import parse_number
from baopen.quoting import printable
from baopen_cli.language import say
from baopen_cli.options import STYLES, Options, Parsed, command, one_of, option
from baopen_cli.output import print_json
from baopen_cli.process import Status
from baopen_cli.screen import out as screen
from baopen_cli.simulator import Simulator

ROLES = ("all", "declarer", "defenders", "bids", "guesses")


@command("deals", "seconds", "seed", "rules", "rule", "threads")
@option("--out", "FILE", "players.option_out", required=True)
@option("--from", "PLAYER", "players.option_from")
@option("--roles", "ROLES", "players.option_roles", one_of(*ROLES), default="all")
@option("--rate", "R", "players.option_rate", Parsed(parse_number))
@option("--trim", None, "players.option_trim")
@option("--style", "STYLE", "players.option_style", one_of(*STYLES), default="default")
@option("--against", "PLAYER", "players.option_against", multiple=True)
@option("--format", "FORMAT", "players.option_format", one_of("table", "json"), default="table")
def train(options: Options, out: str, against: tuple[str, ...], **method: Any) -> Status:
    check_destination(out, [*options.inputs, *against])
    simulator, work = Simulator(options), partial(baopen.train, start=options.file, against=against, **method)
    with TemporaryDirectory() as scratch:
        training = simulator.run(partial(work, out), pilot=partial(work, Path(scratch, "pilot")))
    if options.format == "json":
        print_json(training.to_dict())
    else:
        _show(training)
    return Status.INTERRUPTED if training.run.partial else Status.SUCCESS


def _show(training: "baopen.Training") -> None:
    file, run = printable(str(training.file)), training.run
    if run.partial:
        screen().paragraph(say("players.stopped", file=file, deals=run.deals), bold=True)
        return
    screen().paragraph(say("players.trained", file=file, deals=run.deals, seed=run.seed), bold=True)
    if training.resumed:
        screen().paragraph(say("players.resumed", deals=training.resumed))
    screen().paragraph(say("players.try_it", file=file))
