"""Cards in the language of this run, and in what its console can show."""

from functools import partial
from typing import TYPE_CHECKING

from baopen.cards import Cards
from baopen_cli import language
from baopen_cli.printable import can_encode
from baopen_cli.screen import out

if TYPE_CHECKING:
    from baopen_reports.wording.phrases import Voice


def console_voice() -> "Voice":
    from baopen_reports.wording.phrases import Voice

    return Voice(language.current(), partial(can_encode, encoding=out().encoding))


def show_cards(cards: Cards, trump: str | None = None, *, gap: str = "  ") -> str:
    from baopen_reports.wording.cards import spell_cards

    return spell_cards(cards, console_voice(), trump, gap=gap)
