"""Types of option values. They read what players type, and their errors name the option."""

from collections.abc import Callable, Sequence
from functools import partial

import click
from click.shell_completion import CompletionItem

from baopen.errors import InputError
from baopen.limits import MAX_SECONDS, MAX_SEED
from baopen.notation import parse_count, parse_number, parse_seat
from baopen.quoting import quoted
from baopen_cli.command import label_of


class Parsed(click.ParamType):  # type: ignore[type-arg]
    """Text read by `parse`. The shell completes it from `words`, and from file names if it `is_path`."""

    name = "text"

    def __init__(
        self, parse: Callable[[str], object] = str, words: Sequence[str] = (), *, is_path: bool = False
    ) -> None:
        self.parse = parse
        self.words = words
        self.is_path = is_path

    def convert(self, value: object, param: click.Parameter | None, ctx: click.Context | None) -> object:
        try:
            return self.parse(str(value))
        except InputError as error:
            raise InputError("cli.in_option", option=label_of(param), problem=error.message) from None

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        words = [CompletionItem(word) for word in self.words if word.startswith(incomplete)]
        return words or [CompletionItem(incomplete, type="file")] * self.is_path


def count(lowest: int = 1, highest: int = MAX_SEED) -> Parsed:
    return Parsed(partial(parse_count, lowest=lowest, highest=highest))


def parse_seconds(text: str) -> float:
    seconds = parse_number(text.removesuffix("s").removesuffix("秒"))
    if not 0 < seconds <= MAX_SECONDS:
        raise InputError("runs.seconds", value=quoted(text), high=MAX_SECONDS)
    return seconds


def one_of(*words: str) -> Parsed:
    def parse(text: str) -> str:
        if text.lower() not in words:
            raise InputError("cli.not_a_choice", text=quoted(text), choices=words)
        return text.lower()

    return Parsed(parse, words)


def path(*suffixes: str) -> Parsed:
    """Takes the name of a file or folder, which must have one of the `suffixes`, if any are given."""

    def parse(text: str) -> str:
        if not text.strip():
            raise InputError("cli.empty_name")
        if suffixes and not text.lower().endswith(suffixes):
            raise InputError("cli.wrong_suffix", path=quoted(text), suffixes=suffixes)
        return text

    return Parsed(parse, is_path=True)


SEAT = Parsed(parse_seat, ("me", "next", "opposite", "previous"))
