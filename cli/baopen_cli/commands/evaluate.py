"""`baopen evaluate`: how good are these 25 cards?"""

from typing import Any, Unpack

import click

import baopen
from baopen.hand_file import HandRow
from baopen_cli.answering import HandResult, answer
from baopen_cli.command import command
from baopen_cli.options import EVERY_OPTION, Options, given_option, joined_cards, shared, versus_option
from baopen_cli.process import Status


@command
@click.argument("hand", nargs=-1, metavar="HAND", callback=joined_cards)
@given_option()
@versus_option()
@shared(*EVERY_OPTION)
def evaluate(
    hand: str, given: tuple[str, ...], versus: tuple[str, ...], **options: Unpack[Options]
) -> Status:
    def ask(row: HandRow, **settings: Any) -> HandResult:
        return baopen.evaluate(row.hand, given=given + row.given, versus=versus, **settings)

    return answer(ask, hand, options, columns=("given",))
