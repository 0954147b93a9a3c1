"""`baopen bury`: which trump, and which 8 cards?"""

from typing import Any

import baopen
from baopen.hand_file import HandRow
from baopen_cli.answering import HandResult, answer
from baopen_cli.options import ADVICE_OPTIONS, BID, Options, command, hand_argument, option
from baopen_cli.process import Status


@command(*ADVICE_OPTIONS, "file", given="given.option_bury")
@hand_argument("CARDS")
@option("--kitty", "CARDS", "option.kitty")
@option("--trump", "SUIT", "option.trump")
@option("--bid", "N", "option.bid", BID)
@option("--auction", "CALLS", "option.auction_won")
@option("--try", "CARDS", "option.try", multiple=True)
@option("--top", "N", "option.top")
def bury(options: Options, hand: str, top: int | None, **for_every_row: Any) -> Status:
    def ask(row: HandRow, **settings: Any) -> HandResult:
        settings |= {name: getattr(row, name) or value for name, value in for_every_row.items()}
        return baopen.advise_bury(row.hand, top=top, given=options.given + row.given, **settings)

    return answer(ask, hand, options, columns=("kitty", "trump", "bid", "auction", "try", "given"))
