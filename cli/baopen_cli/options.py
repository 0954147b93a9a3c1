"""The options that commands share, and the parsers that read their values as players type them."""

from collections.abc import Callable, Sequence, Sized
from functools import partial
from itertools import takewhile
from typing import Any, TypedDict, TypeVar

import click
from click.shell_completion import CompletionItem

from baopen.cards import KITTY_SIZE
from baopen.errors import InputError
from baopen.limits import MAX_BOLDNESS, MAX_DEALS, MAX_SECONDS, MAX_SEED, MAX_THREADS
from baopen.notation import parse_calls, parse_cards, parse_count, parse_number, parse_seat
from baopen.notation.facts import parse_facts
from baopen.notation.plays import END_OF_PLAY
from baopen.quoting import printable, quoted
from baopen.rules import Rules
from baopen.rules_file import with_settings
from baopen_cli.command import TYPED_ARGUMENTS, label_of
from baopen_reports import CHART_SUFFIXES

Function = TypeVar("Function", bound=Callable[..., Any])


class Parsed(click.ParamType):  # type: ignore[type-arg]
    """A value that `parse` reads. The shell completes it from `words`, or else file names if `is_path`."""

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


def _parse_seconds(text: str) -> float:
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


def _checked_by(check: Callable[[str], object]) -> Parsed:
    """Takes any text for which `check` raises no error, and keeps it as text."""

    def parse(text: str) -> str:
        check(text)
        return text

    return Parsed(parse)


SEAT = Parsed(parse_seat, ("me", "next", "opposite", "previous"))
STYLES = ("default", "counter", "daring", "careful")
PLAYER = Parsed(
    words=("varied", *STYLES, "level1", "level2", "level3", "level4", "basic", "random"), is_path=True
)


class Options(TypedDict, total=False):
    """The values of the shared options that a command takes; None for an option that was left out."""

    file: str | None
    deals: int | None
    seconds: float | None
    seed: int | None
    player: str | None
    opponents: str | None
    boldness: int | None
    rules: str | None
    rule: tuple[str, ...]
    details: bool
    format: str
    chart: str | None
    report: str | None
    record: str | None
    threads: int | None
    scheduler: str | None


_SHARED: dict[str, dict[str, Any]] = {
    "file": {"metavar": "FILE", "type": path()},
    "deals": {"metavar": "N", "type": count(1, MAX_DEALS)},
    "seconds": {"metavar": "S", "type": Parsed(_parse_seconds)},
    "seed": {"metavar": "N", "type": count(0)},
    "player": {"metavar": "PLAYER", "type": PLAYER},
    "opponents": {"metavar": "PLAYER", "type": PLAYER},
    "boldness": {"metavar": "N", "type": count(-MAX_BOLDNESS, MAX_BOLDNESS)},
    "rules": {"metavar": "FILE.toml", "type": path()},
    "rule": {"metavar": "KEY=VALUE", "multiple": True},
    "format": {"metavar": "FORMAT", "type": one_of("table", "json", "csv"), "default": "table"},
    "details": {"is_flag": True},
    "chart": {"metavar": "FILE", "type": path(*CHART_SUFFIXES)},
    "report": {"metavar": "FILE.html", "type": path(".html", ".htm")},
    "record": {"metavar": "FILE", "type": path()},
    "threads": {"metavar": "N", "type": count(1, MAX_THREADS)},
    "scheduler": {"metavar": "ADDRESS"},
}
EVERY_OPTION = tuple(_SHARED)
RULE_OPTIONS = ("rules", "rule")
RUN_OPTIONS = (
    "deals",
    "seconds",
    "seed",
    "player",
    "opponents",
    "boldness",
    *RULE_OPTIONS,
    "threads",
    "scheduler",
)


def given_option(help_key: str = "given.option") -> Callable[[Function], Function]:
    """Adds `--given`. Its facts are checked at once, so that a mistake is not reported for every row."""
    facts = _checked_by(parse_facts)
    return click.option("--given", metavar='"SEAT: FACT"', type=facts, multiple=True, help=help_key)


def versus_option() -> Callable[[Function], Function]:
    setting = _checked_by(lambda text: with_settings(Rules(), [text]))
    return click.option("--versus", metavar="KEY=VALUE", type=setting, multiple=True, help="versus.option")


def shared(*names: str, **help_keys: str) -> Callable[[Function], Function]:
    """Adds shared options to a command, in a fixed order. A keyword adds one with another help text."""

    def add(function: Function) -> Function:
        for name in sorted({*names, *help_keys}, key=EVERY_OPTION.index, reverse=True):
            help_key = help_keys.get(name, f"option.{name}")
            function = click.option(f"--{name}", help=help_key, **_SHARED[name])(function)
        return function

    return add


def filled(options: dict[str, Any], *names: str) -> dict[str, Any]:
    """Returns those of the named options that were given."""
    return {name: options[name] for name in names if options[name] is not None}


def one_position(
    options: dict[str, Any], names: Sequence[str], has_hand: bool, source: str | None, if_none: str
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Returns the given options that type a position, among `names`, and those that pick one from a file.

    A position is either typed or taken from a file. `if_none` is the key of the message for neither.
    """
    typed, in_file = filled(options, *names), filled(options, "deal", "trick", "seat")
    if source and (has_hand or typed):
        second = f"--{next(iter(typed))}".replace("_", "-") if typed else "HAND"
        raise InputError("cli.not_together", first="--from", second=second)
    if not source and in_file:
        raise InputError("playing.needs_from", option=f"--{next(iter(in_file))}")
    if not source and not (has_hand and "trump" in typed):
        raise InputError(if_none)
    return typed, in_file


_MOST_WORDS = 120  # in the longest auction, with a seat's name before each call


def joined_cards(ctx: click.Context, _argument: click.Parameter, words: Sequence[str]) -> str:
    """Joins the words of a hand, after checking that none is part of an option's unquoted value."""
    if not ctx.resilient_parsing:
        _refuse_unquoted_values(ctx.meta[TYPED_ARGUMENTS])
    return " ".join(words)


def _refuse_unquoted_values(arguments: Sequence[str]) -> None:
    for at, argument in enumerate(arguments):
        option, joined, value = argument.partition("=")
        if option in _WORDS_THAT_BELONG:
            following = takewhile(lambda word: not word.startswith("--"), arguments[at + 1 :])
            words = [value, *following] if joined else list(following)
            belong = _WORDS_THAT_BELONG[option](words)
            if len(belong) > 1:
                first, whole = printable(belong[0]), printable(" ".join(belong))
                raise InputError("cli.spilled", option=option, first=first, words=whole)


def _calls(words: list[str]) -> list[str]:
    """Returns the shortest run of words that holds the most calls. A seat's name alone holds no call."""
    sizes = [_size(parse_calls, " ".join(words[:end])) for end in range(min(len(words), _MOST_WORDS) + 1)]
    return words[: sizes.index(max(sizes))]


def _eight_cards(words: list[str]) -> list[str]:
    """Returns the first words that make up 8 cards, or else the most words that make up fewer."""
    belong = words[:1]
    for end in range(1, min(len(words), 4 * KITTY_SIZE) + 1):
        size = _size(parse_cards, " ".join(words[:end]))
        if size > KITTY_SIZE:
            break
        if size:
            belong = words[:end]
        if size == KITTY_SIZE:
            break
    return belong


def _plays(words: list[str]) -> list[str]:
    """Returns the words up to the last mark that ends a play, and the next word if it is one more play."""
    ends = [at for at, word in enumerate(words) if END_OF_PLAY.search(word)]
    if not ends:
        return words[:1]
    return words[: ends[-1] + 1 + bool(END_OF_PLAY.match(words[ends[-1]][-1]) and len(words[0].split()) == 1)]


def _size(parse: Callable[[str], Sized], text: str) -> int:
    """Returns how many items `parse` finds in the text, or 0 if it refuses the text."""
    try:
        return len(parse(text))
    except InputError:
        return 0


# For each option, a function that picks which of the words after it were meant as its value.
_WORDS_THAT_BELONG = {
    "--auction": _calls,
    "--kitty": _eight_cards,
    "--bury": _eight_cards,
    "--try": _eight_cards,
    "--plays": _plays,
}
