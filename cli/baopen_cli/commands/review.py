"""`baopen review`: bad luck, or bad play?"""

from typing import Unpack

import click

from baopen.cards import SEATS
from baopen.notation import parse_seat
from baopen.notation.typed import fold
from baopen_cli.command import command
from baopen_cli.options import RUN_OPTIONS, SEAT, Options, Parsed, count, path, shared
from baopen_cli.process import Status

ALL_SEATS = ("all", "全部", "四家")


def _parse_seats(text: str) -> range:
    return range(SEATS) if fold(text).strip() in ALL_SEATS else range(seat := parse_seat(text), seat + 1)


@command
@click.argument("source", metavar="FILE", type=path())
@click.option("--deal", "number", metavar="K", type=count(), help="review.option_deal")
@click.option(
    "--seat",
    "seats",
    metavar="SEAT",
    multiple=True,
    type=Parsed(_parse_seats, (*SEAT.words, "all")),
    help="review.option_seat",
)
@shared(
    *(name for name in RUN_OPTIONS if name != "seconds"),
    "format",
    "details",
    "report",
    deals="review.option_deals",
    rules="option.rules_of_typed_deals",
)
def review(source: str, number: int | None, seats: tuple[range, ...], **options: Unpack[Options]) -> Status:
    from baopen_cli.reviewing import Reviewing

    options["file"] = source  # so that no output overwrites it
    wanted = list(dict.fromkeys(seat for some in seats for seat in some)) or [0]
    return Reviewing(source, number, wanted, options).run()
