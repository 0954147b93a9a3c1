"""`baopen review`: bad luck, or bad play?"""

from baopen.cards import SEATS
from baopen.notation import parse_seat
from baopen.notation.typed import fold
from baopen_cli.options import KINDS, RUN_OPTIONS, Options, Parsed, argument, command, option
from baopen_cli.process import Status

ALL_SEATS = ("all", "全部", "四家")
SEAT_WORDS = (*KINDS["SEAT"].words, "all")
UNTIMED_OPTIONS = [*(name for name in RUN_OPTIONS if name != "seconds"), "format", "details", "report"]


def _parse_seats(text: str) -> range:
    return range(SEATS) if fold(text).strip() in ALL_SEATS else range(seat := parse_seat(text), seat + 1)


@command(*UNTIMED_OPTIONS, deals="review.option_deals", rules="option.rules_of_typed_deals")
@argument("file", "FILE")
@option("--deal", "K", "review.option_deal")
@option("--seat", "SEAT", "review.option_seat", Parsed(_parse_seats, SEAT_WORDS), multiple=True)
def review(options: Options, deal: int | None, seat: tuple[range, ...]) -> Status:
    from baopen_cli.reviewing import Reviewing

    seats = list(dict.fromkeys(each for some in seat for each in some)) or [0]
    return Reviewing(str(options.file), deal, seats, options).run()
