"""`baopen solve`: the exact score of an ending with all hands open."""

from dataclasses import replace
from functools import partial
from typing import Any

import baopen
from baopen_cli.options import BID, RUN_OPTIONS, Options, argument, command, count, one_position, option
from baopen_cli.output import present
from baopen_cli.process import Status
from baopen_cli.screen import warn
from baopen_cli.simulator import Simulator, wait_for

TYPED = ("trump", "bid", "points", "trump_points", "bury", "lead")
UNUSED = dict.fromkeys(("seed", "player", "opponents", "boldness", "scheduler"), "endings.option_unused")


@command(*RUN_OPTIONS, "format", deals="endings.option_deals", seconds="endings.option_seconds", **UNUSED)
@argument("hands", "HAND HAND HAND HAND", nargs=-1)
@option("--trump", "SUIT", "playing.option_trump")
@option("--bid", "N", "endings.option_bid", BID)
@option("--points", "N", "endings.option_points", count(0))
@option("--trump-points", "N", "endings.option_trump_points", count(0))
@option("--bury", "CARDS", "endings.option_bury")
@option("--lead", "SEAT", "endings.option_lead")
@option("--from", "FILE", "playing.option_from")
@option("--deal", "K", "playing.option_deal")
@option("--trick", "T", "endings.option_trick")
@option("--seat", "SEAT", "endings.option_seat")
@option("--plays", "PLAYS", "endings.option_plays")
@option("--top", "N", "endings.option_top")
def solve(options: Options, hands: tuple[str, ...], **values: Any) -> Status:
    typed, in_file = one_position(values, TYPED, bool(hands), options.file, "endings.no_position")
    asked = {"top": values["top"], "plays": values["plays"], "seconds": options.seconds}
    typed |= {name: value for name, value in asked.items() if value is not None}
    simulator = Simulator(replace(options, seconds=None))
    position: Any = hands
    if options.file:
        from baopen.game.position import open_deal_from_file

        read = partial(open_deal_from_file, options.file, rules=simulator.settings["rules"], **in_file)
        position, assumed = wait_for(read)
        warn(assumed)
        simulator.settings["rules"] = None
    present(simulator.run(partial(baopen.solve, position, **typed)), options)
    return simulator.status
