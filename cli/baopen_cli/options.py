"""The options that mean the same wherever they apply."""

from collections.abc import Callable
from typing import Any, TypedDict, TypeVar

import click

from baopen.limits import MAX_BOLDNESS, MAX_DEALS, MAX_THREADS
from baopen.notation.facts import parse_facts
from baopen.rules import Rules
from baopen.rules_file import with_settings
from baopen_cli.values import Parsed, count, one_of, parse_seconds, path
from baopen_reports import CHART_SUFFIXES

Function = TypeVar("Function", bound=Callable[..., Any])

STYLES = ("default", "counter", "daring", "careful")
PLAYER = Parsed(
    words=("varied", *STYLES, "level1", "level2", "level3", "level4", "basic", "random"), is_path=True
)


class Options(TypedDict, total=False):
    """What a command receives for the shared options that it takes; None where one was left out."""

    file: str | None
    deals: int | None
    seconds: float | None
    seed: int | None
    player: str | None
    opponents: str | None
    boldness: int | None
    rules: str | None
    rule: tuple[str, ...]
    format: str
    chart: str | None
    report: str | None
    record: str | None
    threads: int | None
    scheduler: str | None


_SHARED: dict[str, dict[str, Any]] = {
    "file": {"metavar": "FILE", "type": path()},
    "deals": {"metavar": "N", "type": count(1, MAX_DEALS)},
    "seconds": {"metavar": "S", "type": Parsed(parse_seconds)},
    "seed": {"metavar": "N", "type": count(0)},
    "player": {"metavar": "PLAYER", "type": PLAYER},
    "opponents": {"metavar": "PLAYER", "type": PLAYER},
    "boldness": {"metavar": "N", "type": count(-MAX_BOLDNESS, MAX_BOLDNESS)},
    "rules": {"metavar": "FILE.toml", "type": path()},
    "rule": {"metavar": "KEY=VALUE", "multiple": True},
    "format": {"metavar": "FORMAT", "type": one_of("table", "json", "csv"), "default": "table"},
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
    """Adds `--given`. Its facts are read at once, so that a slip is not reported for every row."""

    def checked(text: str) -> str:
        parse_facts(text)
        return text

    return click.option("--given", metavar='"SEAT: FACT"', type=Parsed(checked), multiple=True, help=help_key)


def versus_option() -> Callable[[Function], Function]:
    def checked(setting: str) -> str:
        with_settings(Rules(), [setting])
        return setting

    return click.option(
        "--versus", metavar="KEY=VALUE", type=Parsed(checked), multiple=True, help="versus.option"
    )


def shared(*names: str, **help_keys: str) -> Callable[[Function], Function]:
    """Adds shared options to a command, always in the same order. A keyword gives one another help text."""

    def add(function: Function) -> Function:
        for name in sorted({*names, *help_keys}, key=EVERY_OPTION.index, reverse=True):
            help_key = help_keys.get(name, f"option.{name}")
            function = click.option(f"--{name}", help=help_key, **_SHARED[name])(function)
        return function

    return add
