"""Cards in the language of this run, and in what its console can show."""

from functools import partial

from baopen.cards import Cards
from baopen_cli import language
from baopen_cli.printable import can_encode
from baopen_cli.screen import out


def show_cards(cards: Cards, trump: str | None = None, *, gap: str = "  ") -> str:
    from baopen_reports.wording.cards import spell_cards
    from baopen_reports.wording.phrases import Voice

    can_show = partial(can_encode, encoding=out().encoding)
    return spell_cards(cards, Voice(language.current()), trump, gap=gap, can_show=can_show)
