"""The steps of a dialogue: asking until the answer can be used, and getting advice."""

import io
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any, TypeVar

import click

import baopen
from baopen.coaching.marks import Mark
from baopen.errors import InputError
from baopen.game.view import View
from baopen.limits import MAX_LINE_LENGTH
from baopen.notation.typed import fold
from baopen.quoting import quoted
from baopen_cli.language import say
from baopen_cli.screen import complain, for_console, out, warn
from baopen_cli.simulator import Simulator
from baopen_cli.views import console_voice, show_result
from baopen_reports.wording.coaching import verdict

Reading = TypeVar("Reading")

# Q is not among these: it may be a queen typed without its suit, and quitting would lose the hand.
QUIT_WORDS = frozenset({"quit", "exit", "退出", "结束", "結束"})
UNDO_WORDS = frozenset({"undo", "u", "back", "撤销", "撤銷", "撤回", "返回"})
HELP_WORDS = frozenset({"help", "?", "帮助", "幫助"})
MORE_WORDS = frozenset({"more", "why", "count", "详细", "詳細", "记牌", "記牌"})


class Quit(Exception):
    """The user has finished, by saying so or by ending the input."""


class Undo(Exception):
    """The user takes back the last entry."""


def ask(
    question: str,
    about: Sequence[str],
    read: Callable[[str], Reading],
    more: Callable[[], None] | None = None,
) -> Reading:
    """Prompts until `read` accepts a line, and returns its result. Each InputError is shown to the user.

    `about` is the help for this prompt, and `more` shows the details when the user asks for them.
    """
    while True:
        line = _read_line(f"{question}> ").strip()
        word = fold(line)
        if word in QUIT_WORDS:
            raise Quit
        if word in UNDO_WORDS:
            raise Undo
        if word in HELP_WORDS:
            out().paragraph(*about, indent=2)
        elif word not in MORE_WORDS:
            try:
                return read(line)
            except InputError as error:
                complain(error.message)
        elif more:
            out().line()
            more()
            out().line()
        else:
            out().paragraph(say("coach.no_more"))


def _read_line(prompt: str) -> str:
    screen = out()
    if sys.stdin is None:
        raise Quit
    if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.errors != "replace":
        sys.stdin.reconfigure(errors="replace")
    if not sys.stdin.isatty():
        click.echo(for_console(prompt.rstrip(), screen.encoding), screen.stream, nl=False)
        line = sys.stdin.readline(MAX_LINE_LENGTH)
        screen.line(f" {quoted(line.strip())}")  # No terminal has echoed the line.
        if not line:
            raise Quit
        return line
    with suppress(ImportError):
        import_module("readline")  # Gives `input` editing keys, and the up arrow to mend a typo.
    try:
        return input(for_console(prompt, screen.encoding))
    except EOFError:
        screen.line()
        raise Quit from None


def advise(simulator: Simulator, view: View, heard: set[str] | None = None, **more: Any) -> Any:
    """Runs `baopen.advise` and prints its warnings. Ctrl-C shows the partial advice and ends the dialogue.

    `heard` collects the keys of the warnings printed, so that a series of questions shows each only once.
    """
    advice = simulator.run(partial(baopen.advise, view, **more))
    heard = set() if heard is None else heard
    warn([warning for warning in advice.run.warnings if warning.key not in heard])
    heard.update(warning.key for warning in advice.run.warnings)
    if simulator.runner.cancelled:
        show_result(advice, "brief")
        raise KeyboardInterrupt
    return advice


def show_mark(mark: Mark) -> None:
    """Tells the user how a choice compares with the advice."""
    say = console_voice()
    out().paragraph(verdict(mark, say), bold=True, colour="green" if mark.is_right else "yellow")
    out().paragraph(*map(say, mark.misjudged), indent=2)
