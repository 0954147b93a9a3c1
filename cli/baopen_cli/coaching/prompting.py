"""The steps of a dialogue: asking until the answer can be used, and getting advice."""

import io
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from baopen.errors import InputError
from baopen.limits import MAX_LINE_LENGTH
from baopen.notation.typed import fold
from baopen.quoting import quoted
from baopen_cli.printable import printable
from baopen_cli.screen import complain, out, warn
from baopen_cli.simulator import Simulator
from baopen_cli.views.summary import show_result

if TYPE_CHECKING:
    from baopen.advice.results import BidAdvice, BuryAdvice

Reading = TypeVar("Reading")
Advice = TypeVar("Advice", "BidAdvice", "BuryAdvice")

# A lone Q is a queen that lacks its suit, and must not cost the user the hand.
QUIT_WORDS = frozenset({"quit", "exit", "退出", "结束", "結束"})
UNDO_WORDS = frozenset({"undo", "u", "back", "撤销", "撤銷", "撤回", "返回"})


class Quit(Exception):
    """The user has finished, by saying so or by ending the input."""


class Undo(Exception):
    """The user takes back the last entry."""


def ask(question: str, read: Callable[[str], Reading]) -> Reading:
    """What `read` makes of a line. Any InputError is shown, and the question is put again."""
    while True:
        line = _read_line(f"{question}> ").strip()
        if fold(line) in QUIT_WORDS:
            raise Quit
        if fold(line) in UNDO_WORDS:
            raise Undo
        try:
            return read(line)
        except InputError as error:
            complain(error.message)


def _read_line(prompt: str) -> str:
    screen = out()
    if sys.stdin is None:
        raise Quit
    if isinstance(sys.stdin, io.TextIOWrapper) and sys.stdin.errors != "replace":
        sys.stdin.reconfigure(errors="replace")
    if not sys.stdin.isatty():
        line = sys.stdin.readline(MAX_LINE_LENGTH)
        screen.paragraph(prompt + quoted(line.strip()))  # Nobody typed it, so the dialogue would lack it.
        if not line:
            raise Quit
        return line
    with suppress(ImportError):
        import_module("readline")  # Gives `input` editing keys, and the up arrow to mend a typo.
    try:
        return input(printable(prompt, screen.encoding))
    except EOFError:
        screen.line()
        raise Quit from None


def advise(simulator: Simulator, work: Callable[..., Advice]) -> Advice:
    """The advice, after its warnings. Ctrl-C shows what there is so far, and ends the dialogue."""
    advice = simulator.run(work)
    warn(advice.run.warnings)
    if simulator.runner.cancelled:
        show_result(advice, brief=True)
        raise KeyboardInterrupt
    return advice
