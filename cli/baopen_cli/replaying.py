"""A recorded deal as people read it in a terminal."""

from functools import partial

from baopen.game.replay import Replay
from baopen_cli import language
from baopen_cli.screen import out
from baopen_cli.views import console_voice, show_fields, show_table
from baopen_reports.wording import replay as replay_words
from baopen_reports.wording.cards import spell_cards
from baopen_reports.wording.phrases import Voice, rules_in_brief


def show_replay(replay: Replay, number: int, checked: int, faulty: int) -> None:
    """Shows deal `number` of a file, and how many of the file's deals were checked and found faulty."""
    screen, say, record = out(), console_voice(), replay.record
    screen.paragraph(replay_words.headline(replay, number, say), bold=True)
    screen.line()
    for remark in replay_words.remarks(replay, say):
        screen.paragraph(remark)
        screen.line()
    calls = [(say("replay.auction"), replay_words.all_calls(replay.auction, say))] if replay.auction else []
    show_fields([*replay_words.piles(record, say), *calls], record.trump, indent=0)
    if replay.history:
        show_table(replay_words.tricks_table(replay, say), record.trump)
    if replay.deal:
        screen.heading(say("replay.scoring"))
        screen.fields(replay_words.scoring_lines(replay.deal, record, say), indent=2)
    screen.line()
    key = "replay.checked_with_faults" if faulty else "replay.checked"
    screen.paragraph(
        say(key, count=checked, faulty=faulty, rules=rules_in_brief(record.rules, say)), dim=True
    )


def show_typed_deal(replay: Replay) -> None:
    spell = partial(spell_cards, say=console_voice(), trump=replay.record.trump)
    for line in replay_words.typed_deal_lines(replay, Voice(language.current()), spell):
        out().line(line)
