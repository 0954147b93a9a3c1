"""A recorded deal, trick by trick, with its scoring."""

from functools import partial

from baopen.game.replay import Replay
from baopen_cli import language
from baopen_cli.screen import out
from baopen_cli.views.cards import show_cards
from baopen_cli.views.summary import show_table
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.replay import checked_line, summarize_replay
from baopen_reports.wording.typed_deal import typed_deal_lines


def show_replay(replay: Replay, number: int, checked: int) -> None:
    screen, say, trump = out(), Voice(language.current()), replay.record.trump
    summary = summarize_replay(replay, number, say, partial(show_cards, gap=" "))
    screen.paragraph(summary.headline, bold=True)
    screen.line()
    piles = [(label, show_cards(cards, trump)) for label, cards in summary.piles]
    screen.fields([*piles, summary.auction] if summary.auction else piles)
    if summary.tricks:
        show_table(summary.tricks, trump)
    if summary.scoring:
        screen.heading(summary.scoring_title)
        screen.fields(summary.scoring, indent=2)
    screen.line()
    screen.paragraph(checked_line(checked, replay.record, say), dim=True)


def show_typed_deal(replay: Replay) -> None:
    spell = partial(show_cards, trump=replay.record.trump, gap=" ")
    for line in typed_deal_lines(replay, Voice(language.current()), spell):
        out().line(line)
