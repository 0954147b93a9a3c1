"""`baopen compare`: a duplicate match between two players."""

from typing import Unpack

import click

import baopen
from baopen_cli.command import command
from baopen_cli.options import PLAYER, RULE_OPTIONS, Options, shared
from baopen_cli.output import present
from baopen_cli.process import Status
from baopen_cli.simulator import Simulator


@command
@click.argument("first", metavar="PLAYER", type=PLAYER)
@click.argument("second", metavar="PLAYER", type=PLAYER)
@shared("deals", "seconds", "seed", *RULE_OPTIONS, "format", "threads", "scheduler")
def compare(first: str, second: str, **options: Unpack[Options]) -> Status:
    options["player"], options["opponents"] = first, second
    with Simulator(options) as simulator:
        match = simulator.run(lambda player, opponents, **rest: baopen.compare(player, opponents, **rest))
    present(match, options)
    return simulator.status
