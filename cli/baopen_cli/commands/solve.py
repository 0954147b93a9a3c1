"""`baopen solve`: the exact score of an ending with all hands open."""

from functools import partial
from typing import Any, cast

import click

import baopen
from baopen.cards import SUITS
from baopen.notation import parse_bid, parse_suit
from baopen_cli.command import command
from baopen_cli.options import RUN_OPTIONS, SEAT, Options, Parsed, count, filled, one_position, path, shared
from baopen_cli.output import present
from baopen_cli.process import Status
from baopen_cli.screen import warn
from baopen_cli.simulator import Simulator, wait_for

TYPED = ("trump", "bid", "points", "trump_points", "bury", "lead")
WITHOUT_EFFECT = dict.fromkeys(
    ("seed", "player", "opponents", "boldness", "scheduler"), "endings.option_unused"
)


@command
@click.argument("hands", nargs=-1, metavar="HAND HAND HAND HAND")
@click.option("--trump", metavar="SUIT", type=Parsed(parse_suit, SUITS), help="playing.option_trump")
@click.option("--bid", metavar="N", type=Parsed(parse_bid), help="endings.option_bid")
@click.option("--points", metavar="N", type=count(0), help="endings.option_points")
@click.option("--trump-points", metavar="N", type=count(0), help="endings.option_trump_points")
@click.option("--bury", metavar="CARDS", help="endings.option_bury")
@click.option("--lead", metavar="SEAT", type=SEAT, help="endings.option_lead")
@click.option("--from", "source", metavar="FILE", type=path(), help="playing.option_from")
@click.option("--deal", metavar="K", type=count(), help="playing.option_deal")
@click.option("--trick", metavar="T", type=count(), help="endings.option_trick")
@click.option("--seat", metavar="SEAT", type=SEAT, help="endings.option_seat")
@click.option("--plays", metavar="PLAYS", help="endings.option_plays")
@click.option("--top", metavar="N", type=count(), help="endings.option_top")
@shared(
    *RUN_OPTIONS, "format", deals="endings.option_deals", seconds="endings.option_seconds", **WITHOUT_EFFECT
)
def solve(hands: tuple[str, ...], source: str | None, **options: Any) -> Status:
    typed, in_file = one_position(options, TYPED, bool(hands), source, "endings.no_position")
    asked = filled(options, "top", "plays", "seconds")
    untimed = cast(Options, options | {"seconds": None})
    with Simulator(untimed) as simulator:
        position: Any = hands
        if source:
            from baopen.game.position import open_deal_from_file

            read = partial(open_deal_from_file, source, rules=simulator.settings["rules"], **in_file)
            position, assumed = wait_for(read)
            warn(assumed)
            simulator.settings["rules"] = None
        solution = simulator.run(partial(baopen.solve, position, **typed, **asked))
    present(solution, untimed)
    return simulator.status
