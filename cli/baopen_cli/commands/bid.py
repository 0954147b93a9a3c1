"""`baopen bid`: what do I call now, and how high do I go?"""

from typing import Any

import baopen
from baopen.cards import SEATS
from baopen.errors import InputError
from baopen.game.auction import auction_for_bid
from baopen.hand_file import HandRow
from baopen.notation import parse_bid, parse_count
from baopen_cli.answering import HandResult, answer
from baopen_cli.options import ADVICE_OPTIONS, BID, Options, command, count, hand_argument, option
from baopen_cli.process import Status


@command(*ADVICE_OPTIONS, "file", given="given.option")
@hand_argument()
@option("--auction", "CALLS", "option.auction_so_far")
@option("--high", "N", "option.high", BID)
@option("--passed", "K", "option.passed", count(0, SEATS - 1))
def bid(options: Options, hand: str, auction: str | None, high: int | None, passed: int | None) -> Status:
    def ask(row: HandRow, **settings: Any) -> HandResult:
        settings["given"] = options.given + row.given
        if row.auction:
            _check_agreement(row)
            return baopen.advise_bid(row.hand, row.auction, **settings)
        calls = None if row.high else auction
        settings |= {"high": row.high or high, "passed": row.passed or passed}
        return baopen.advise_bid(row.hand, calls, **settings)

    return answer(ask, hand, options, columns=("auction", "high", "passed", "given"))


def _check_agreement(row: HandRow) -> None:
    """Refuses a row whose high bid or passes do not follow from its calls."""
    auction = auction_for_bid(row.auction)
    high_differs = row.high and parse_bid(row.high) != auction.high
    if high_differs or (row.passed and parse_count(row.passed) != len(auction.passed)):
        raise InputError("hand_file.high_differs")
