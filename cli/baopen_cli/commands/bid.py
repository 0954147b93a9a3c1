"""`baopen bid`: what do I call now, and how high do I go?"""

from typing import Any, Unpack

import click

import baopen
from baopen.cards import SEATS
from baopen.errors import InputError
from baopen.game.auction import auction_for_bid
from baopen.hand_file import HandRow
from baopen.notation import parse_bid, parse_count
from baopen_cli.answering import HandResult, answer
from baopen_cli.command import command
from baopen_cli.options import EVERY_OPTION, Options, Parsed, count, given_option, joined_cards, shared
from baopen_cli.process import Status


@command
@click.argument("hand", nargs=-1, metavar="HAND", callback=joined_cards)
@click.option("--auction", metavar="CALLS", help="option.auction_so_far")
@click.option("--high", metavar="N", type=Parsed(parse_bid), help="option.high")
@click.option("--passed", metavar="K", type=count(0, SEATS - 1), help="option.passed")
@given_option()
@shared(*EVERY_OPTION)
def bid(
    hand: str,
    auction: str | None,
    high: int | None,
    passed: int | None,
    given: tuple[str, ...],
    **options: Unpack[Options],
) -> Status:
    def ask(row: HandRow, **settings: Any) -> HandResult:
        settings["given"] = given + row.given
        if row.auction:
            _check_agreement(row)
            return baopen.advise_bid(row.hand, row.auction, **settings)
        calls = None if row.high else auction
        return baopen.advise_bid(
            row.hand, calls, high=row.high or high, passed=row.passed or passed, **settings
        )

    return answer(ask, hand, options, columns=("auction", "high", "passed", "given"))


def _check_agreement(row: HandRow) -> None:
    """Refuses a row whose high bid or passes do not follow from its calls."""
    auction = auction_for_bid(row.auction)
    high_differs = row.high and parse_bid(row.high) != auction.high
    if high_differs or (row.passed and parse_count(row.passed) != len(auction.passed)):
        raise InputError("hand_file.high_differs")
