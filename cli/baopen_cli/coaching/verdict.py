"""Telling the user how a choice compares with the advice."""

from baopen.advice.coaching.marks import Mark
from baopen_cli.screen import out
from baopen_cli.views.cards import console_voice
from baopen_reports.wording.coaching import misjudgements, verdict


def show_mark(mark: Mark, trump: str | None = None) -> None:
    say = console_voice()
    out().paragraph(verdict(mark, say), bold=True, colour="green" if mark.best or mark.tied else "yellow")
    for line in misjudgements(mark, trump, say):
        out().paragraph(line, indent=2)
