"""`baopen compare`: a duplicate match between two players."""

import baopen
from baopen_cli.options import Options, argument, command
from baopen_cli.output import present
from baopen_cli.process import Status
from baopen_cli.simulator import Simulator


@command("deals", "seconds", "seed", "rules", "rule", "format", "threads", "scheduler")
@argument("player", "PLAYER")
@argument("opponents", "PLAYER")
def compare(options: Options) -> Status:
    simulator = Simulator(options)
    match = simulator.run(lambda player, opponents, **rest: baopen.compare(player, opponents, **rest))
    present(match, options)
    return simulator.status
