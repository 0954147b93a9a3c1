"""`baopen bury`: which trump, and which 8 cards?"""

from typing import Any, cast

import click

import baopen
from baopen.cards import SUITS
from baopen.hand_file import HandRow
from baopen.notation import parse_bid, parse_suit
from baopen_cli.answering import HandResult, answer
from baopen_cli.command import command
from baopen_cli.options import EVERY_OPTION, Options, Parsed, count, given_option, joined_cards, shared
from baopen_cli.process import Status


@command
@click.argument("cards", nargs=-1, metavar="CARDS", callback=joined_cards)
@click.option("--kitty", metavar="CARDS", help="option.kitty")
@click.option("--trump", metavar="SUIT", type=Parsed(parse_suit, SUITS), help="option.trump")
@click.option("--bid", metavar="N", type=Parsed(parse_bid), help="option.bid")
@click.option("--auction", metavar="CALLS", help="option.auction_won")
@click.option("--try", "tries", metavar="CARDS", multiple=True, help="option.try")
@click.option("--top", metavar="N", type=count(), help="option.top")
@given_option("given.option_bury")
@shared(*EVERY_OPTION)
def bury(cards: str, top: int | None, given: tuple[str, ...], **options: Any) -> Status:
    def ask(row: HandRow, **settings: Any) -> HandResult:
        for name in "kitty", "trump", "bid", "auction", "tries":
            settings[name] = getattr(row, name) or options[name]
        return baopen.advise_bury(row.hand, top=top, given=given + row.given, **settings)

    columns = "kitty", "trump", "bid", "auction", "try", "given"
    return answer(ask, cards, cast(Options, options), columns)
