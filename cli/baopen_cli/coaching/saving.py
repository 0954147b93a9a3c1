"""Saving a deal wherever that can be done, and saying how to review it."""

import os
import re
import shlex
from pathlib import Path

from baopen.advice.coaching.deal_file import DealFile
from baopen.errors import BaopenError
from baopen.game.replay import Replay
from baopen.quoting import printable
from baopen_cli.language import say
from baopen_cli.screen import complain, note, out
from baopen_cli.views.deals import show_typed_deal


class Saver:
    """Tries the file that the user named, then the data folder, and last of all the screen."""

    def __init__(self, name: str | None) -> None:
        self._files = [DealFile.for_today()]
        if name:
            try:
                (named := DealFile(name)).check()
                self._files.insert(0, named)
            except BaopenError as error:
                complain(error.message)
                note(say("coach.saving_elsewhere", file=printable(os.fspath(self._files[0].path))))

    def save(self, deal: int, replay: Replay) -> None:
        for file in self._files:
            try:
                number = file.save(deal, replay.record)
            except BaopenError as error:
                complain(error.message)
                continue
            out().line()
            out().paragraph(say("coach.saved" if replay.deal else "coach.saved_unfinished"))
            out().line(f"  baopen review {_for_the_shell(Path(file.path).expanduser())} --deal {number}")
            return
        out().line()
        out().paragraph(say("coach.not_saved"))
        out().line()
        show_typed_deal(replay)


def _for_the_shell(path: Path) -> str:
    name = os.fspath(path)
    if re.fullmatch(r"\w[\w./-]*|/[\w./-]*", name):
        return name
    name = os.fspath(path.absolute())
    return f'"{name}"' if os.name == "nt" else shlex.quote(name)
