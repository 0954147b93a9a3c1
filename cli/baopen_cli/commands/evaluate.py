"""`baopen evaluate`: how good are these 25 cards?"""

from typing import Any

import baopen
from baopen.hand_file import HandRow
from baopen_cli.answering import HandResult, answer
from baopen_cli.options import ADVICE_OPTIONS, Options, command, hand_argument
from baopen_cli.process import Status


@command(*ADVICE_OPTIONS, "file", given="given.option", versus="versus.option")
@hand_argument()
def evaluate(options: Options, hand: str) -> Status:
    def ask(row: HandRow, **settings: Any) -> HandResult:
        return baopen.evaluate(row.hand, given=options.given + row.given, versus=options.versus, **settings)

    return answer(ask, hand, options, columns=("given",))
