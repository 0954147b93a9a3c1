"""Declaring a command and its options, whose values are read as players type them."""

from collections.abc import Callable, Sequence, Sized
from dataclasses import dataclass, field, fields
from functools import partial, wraps
from itertools import takewhile
from typing import Any

import click
from click.shell_completion import CompletionItem

from baopen import notation
from baopen.cards import KITTY_SIZE, SUITS
from baopen.errors import InputError
from baopen.files.reading import Source
from baopen.limits import MAX_BOLDNESS, MAX_DEALS, MAX_SECONDS, MAX_SEED, MAX_THREADS
from baopen.messages import Message, message
from baopen.notation.facts import parse_facts
from baopen.notation.plays import END_OF_PLAY
from baopen.quoting import printable, quoted
from baopen.rules import Rules
from baopen.rules_file import load_rules, rules_file_in_force, with_settings
from baopen_cli.command import TYPED_ARGUMENTS, Command, label_of
from baopen_cli.process import Status
from baopen_reports import CHART_SUFFIXES

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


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
    return Parsed(partial(notation.parse_count, lowest=lowest, highest=highest))


def _parse_seconds(text: str) -> float:
    seconds = notation.parse_number(text.removesuffix("s").removesuffix("秒"))
    if not 0 < seconds <= MAX_SECONDS:
        raise InputError("runs.seconds", value=quoted(text), high=MAX_SECONDS)
    return seconds


def _parse_setting(text: str) -> Rules:
    return with_settings(Rules(), [text])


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


STYLES = ("default", "counter", "daring", "careful")
PLAYERS = ("varied", *STYLES, "level1", "level2", "level3", "level4", "basic", "random")
# How a value is read, by the word that stands for it in the help.
KINDS = {
    **dict.fromkeys(("N", "K", "T"), count()),
    **dict.fromkeys(("FILE", "FILE.toml", "DIR"), path()),
    "SUIT": Parsed(notation.parse_suit, SUITS),
    "SEAT": Parsed(notation.parse_seat, ("me", "next", "opposite", "previous")),
    "PLAYER": Parsed(words=PLAYERS, is_path=True),
}
BID = Parsed(notation.parse_bid)
# Python reserves these two names. As `Options.file`, the value of `--from` is safe from being overwritten.
_PARAMETERS = {"--from": "file", "--try": "tries"}


def option(name: str, metavar: str | None, help: str, kind: Parsed | None = None, **more: Any) -> Decorator:
    """Adds an option, which is a flag if it has no `metavar`. Its `help` is a key of the catalogue."""
    names = name, _PARAMETERS.get(name, name.removeprefix("--").replace("-", "_"))
    if metavar is None:
        return click.option(*names, is_flag=True, help=help)
    return click.option(*names, metavar=metavar, type=kind or KINDS.get(metavar), help=help, **more)


def argument(name: str, metavar: str, **more: Any) -> Decorator:
    return click.argument(name, metavar=metavar, type=KINDS.get(metavar), **more)


def _shared(metavar: str | None, kind: Parsed | None = None, *, absent: object = None, **more: Any) -> Any:
    """Declares a field of `Options`. It is `absent` for a command that does not take the option."""
    return field(default=absent, metadata={"metavar": metavar, "kind": kind, **more})


@dataclass(frozen=True)
class Options:
    """The options that commands share, in the order of the help. One that was left out is None or empty."""

    # Facts and settings are checked at once, so that a mistake is not reported for every row.
    given: tuple[str, ...] = _shared('"SEAT: FACT"', _checked_by(parse_facts), absent=(), multiple=True)
    versus: tuple[str, ...] = _shared("KEY=VALUE", _checked_by(_parse_setting), absent=(), multiple=True)
    file: str | None = _shared("FILE")
    deals: int | None = _shared("N", count(1, MAX_DEALS))
    seconds: float | None = _shared("S", Parsed(_parse_seconds))
    seed: int | None = _shared("N", count(0))
    player: str | None = _shared("PLAYER")
    opponents: str | None = _shared("PLAYER")
    boldness: int | None = _shared("N", count(-MAX_BOLDNESS, MAX_BOLDNESS))
    rules: str | None = _shared("FILE.toml")
    rule: tuple[str, ...] = _shared("KEY=VALUE", absent=(), multiple=True)
    format: str = _shared("FORMAT", one_of("table", "json", "csv"), absent="table", default="table")
    details: bool = _shared(None, absent=True)
    chart: str | None = _shared("FILE", path(*CHART_SUFFIXES))
    report: str | None = _shared("FILE.html", path(".html", ".htm"))
    record: str | None = _shared("FILE")
    threads: int | None = _shared("N", count(1, MAX_THREADS))
    scheduler: str | None = _shared("ADDRESS")

    @property
    def inputs(self) -> list[Source | None]:
        """Every file that the run may read, none of which may be overwritten."""
        return [rules_file_in_force(self.rules), self.file, self.player, self.opponents]

    def load_rules(self) -> Rules:
        return load_rules(self.rules, self.rule)

    def own_rules_warning(self, own: Rules, asked: Rules | None, number: int) -> list[Message]:
        """Warns if the command line has `asked` for rules, but deal `number` of a file keeps its `own`."""
        is_overruled = (self.rules or self.rule) and own != asked
        return [message("replay.own_rules", number=number)] if is_overruled else []


_SHARED = {each.name: each.metadata for each in fields(Options)}
PLAYER_OPTIONS = ("player", "opponents", "boldness")
RUN_OPTIONS = ("deals", "seconds", "seed", *PLAYER_OPTIONS, "rules", "rule", "threads", "scheduler")
ADVICE_OPTIONS = (*RUN_OPTIONS, "format", "details", "chart", "report", "record")


def shared(name: str, help: str = "") -> Decorator:
    return option(f"--{name}", help=help or f"option.{name}", **_SHARED[name])


def command(*names: str, **help_keys: str) -> Callable[[Callable[..., Status | None]], Command]:
    """Makes a command, with these shared options after its own. A keyword adds one with another help text.

    The function gets the `Options`, and then its other parameters by name. It may return an exit status.
    """

    def make(function: Callable[..., Status | None]) -> Command:
        @wraps(function)
        def run(**values: Any) -> Status | None:
            options = Options(**{name: values.pop(name) for name in _SHARED if name in values})
            return function(options, **values)

        made = click.command(function.__name__, cls=Command)(run)
        for name in sorted({*names, *help_keys}, key=list(_SHARED).index):
            shared(name, help_keys.get(name, ""))(made)
        return made

    return make


def one_position(
    values: dict[str, Any], names: Sequence[str], has_hand: bool, source: str | None, if_none: str
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Returns the given options that type a position, among `names`, and those that pick one from a file.

    A position is either typed or taken from a file. `if_none` is the key of the message for neither.
    """
    typed = {name: values[name] for name in names if values[name] is not None}
    in_file = {name: values[name] for name in ("deal", "trick", "seat") if values[name] is not None}
    if source and (has_hand or typed):
        second = f"--{next(iter(typed))}".replace("_", "-") if typed else "HAND"
        raise InputError("cli.not_together", first="--from", second=second)
    if not source and in_file:
        raise InputError("playing.needs_from", option=f"--{next(iter(in_file))}")
    if not source and not (has_hand and "trump" in typed):
        raise InputError(if_none)
    return typed, in_file


_MOST_WORDS = 120  # in the longest auction, with a seat's name before each call


def _joined_cards(ctx: click.Context, _argument: click.Parameter, hand: Sequence[str]) -> str:
    """Joins the words of a hand, after checking that none is part of an option's unquoted value."""
    arguments = () if ctx.resilient_parsing else ctx.meta[TYPED_ARGUMENTS]
    for at, typed in enumerate(arguments):
        option, joined, value = typed.partition("=")
        if option in _WORDS_THAT_BELONG:
            following = takewhile(lambda word: not word.startswith("--"), arguments[at + 1 :])
            words = [value, *following] if joined else list(following)
            belong = _WORDS_THAT_BELONG[option](words)
            if len(belong) > 1:
                first, whole = printable(belong[0]), printable(" ".join(belong))
                raise InputError("cli.spilled", option=option, first=first, words=whole)
    return " ".join(hand)


def hand_argument(metavar: str = "HAND") -> Decorator:
    return argument("hand", metavar, nargs=-1, callback=_joined_cards)


def _calls(words: list[str]) -> list[str]:
    """Returns the shortest run of words that holds the most calls. A seat's name alone holds no call."""
    sizes = [
        _size(notation.parse_calls, " ".join(words[:end])) for end in range(min(len(words), _MOST_WORDS) + 1)
    ]
    return words[: sizes.index(max(sizes))]


def _eight_cards(words: list[str]) -> list[str]:
    """Returns the first words that make up 8 cards, or else the most words that make up fewer."""
    belong = words[:1]
    for end in range(1, min(len(words), 4 * KITTY_SIZE) + 1):
        size = _size(notation.parse_cards, " ".join(words[:end]))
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
