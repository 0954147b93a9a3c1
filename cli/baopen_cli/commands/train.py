"""`baopen train`: learning a player by self-play."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Literal, Unpack

import click

import baopen
from baopen.files.writing import check_destination
from baopen.notation import parse_number
from baopen.quoting import printable
from baopen_cli.command import command
from baopen_cli.language import say
from baopen_cli.options import PLAYER, RULE_OPTIONS, STYLES, Options, Parsed, one_of, path, shared
from baopen_cli.output import inputs_of, print_json
from baopen_cli.process import Status
from baopen_cli.screen import out as screen
from baopen_cli.simulator import Simulator

if TYPE_CHECKING:
    from baopen.training.self_play import Roles


@command
@click.option("--out", metavar="FILE", type=path(), required=True, help="players.option_out")
@click.option("--from", "start", metavar="PLAYER", type=PLAYER, help="players.option_from")
@click.option(
    "--roles",
    metavar="ROLES",
    type=one_of("all", "declarer", "defenders", "bids", "guesses"),
    default="all",
    help="players.option_roles",
)
@click.option("--rate", metavar="R", type=Parsed(parse_number), help="players.option_rate")
@click.option("--trim", is_flag=True, help="players.option_trim")
@click.option(
    "--style", metavar="STYLE", type=one_of(*STYLES), default="default", help="players.option_style"
)
@click.option("--against", metavar="PLAYER", type=PLAYER, multiple=True, help="players.option_against")
@click.option(
    "--format", metavar="FORMAT", type=one_of("table", "json"), default="table", help="players.option_format"
)
@shared("deals", "seconds", "seed", *RULE_OPTIONS, "threads")
def train(
    out: str,
    start: str | None,
    roles: "Roles | Literal['bids', 'guesses']",
    rate: float | None,
    trim: bool,
    style: str,
    against: tuple[str, ...],
    **options: Unpack[Options],
) -> Status:
    check_destination(out, [*inputs_of(options), start, *against])
    with Simulator(options) as simulator, TemporaryDirectory() as scratch:
        work = partial(
            baopen.train, start=start, roles=roles, rate=rate, trim=trim, style=style, against=against
        )
        training = simulator.run(partial(work, out), pilot=partial(work, Path(scratch, "pilot")))
    if options["format"] == "json":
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
