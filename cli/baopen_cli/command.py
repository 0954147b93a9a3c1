"""The `baopen` command and its subcommands, whose help and usage errors come from the catalogue.

The command NAME has the texts `help.NAME` (one line), `help.NAME_about` and `help.NAME_example`.
The `help` of an option is a catalogue key.
"""

import os
from collections.abc import Callable
from difflib import get_close_matches
from importlib import import_module
from typing import cast

import click
from click.shell_completion import CompletionItem, shell_complete

from baopen.errors import InputError
from baopen.messages import LANGUAGES, language_of, message
from baopen.quoting import quoted
from baopen.version import __version__
from baopen_cli.language import say
from baopen_cli.process import Status
from baopen_cli.screen import out

# The command NAME is the function NAME in `commands/NAME.py`, which is imported only when it is needed.
COMMANDS = (
    "evaluate",
    "bid",
    "bury",
    "play",
    "solve",
    "review",
    "coach",
    "serve",
    "playbook",
    "table",
    "simulate",
    "replay",
    "compare",
    "train",
    "rules",
)
PROGRAM = "baopen"
NAME_AND_VERSION = f"{PROGRAM} {__version__}"
COMPLETION_VARIABLE = "_BAOPEN_COMPLETE"
TYPED_ARGUMENTS = "baopen.typed_arguments"


class Command(click.Command):
    """A command that takes `--lang` and `--help` besides its own options."""

    allow_extra_args = True

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*self.params, _LANGUAGE, _HELP]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[TYPED_ARGUMENTS] = tuple(args)
        try:
            extra = super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            names = [name for option in self._options(ctx) for name in option.opts]
            raise _unknown_word(ctx, "cli.no_such_option", error.option_name, names) from None
        except click.BadOptionUsage as error:
            flags = [name for option in self._options(ctx) if option.is_flag for name in option.opts]
            key = "cli.takes_no_value" if error.option_name in flags else "cli.needs_value"
            raise _usage_error(ctx, key, option=error.option_name) from None
        except click.MissingParameter as error:
            raise _usage_error(ctx, "cli.missing", what=label_of(error.param)) from None
        if extra and not ctx.resilient_parsing and not isinstance(self, click.Group):
            raise _usage_error(ctx, "cli.extra_arguments", words=quoted(" ".join(extra)))
        return extra

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        options = click.Command.shell_complete(self, ctx, incomplete)
        return [CompletionItem(option.value, help=say(str(option.help))) for option in options]

    def _options(self, ctx: click.Context) -> list[click.Option]:
        return [param for param in self.get_params(ctx) if isinstance(param, click.Option)]

    def show_help(self, ctx: click.Context) -> None:
        screen = out()
        arguments = [param.make_metavar(ctx) for param in self.params if isinstance(param, click.Argument)]
        if isinstance(self, click.Group):
            arguments = ["COMMAND"]
        screen.paragraph(say("cli.usage", words=" ".join([ctx.command_path, *arguments])), bold=True)
        screen.line()
        screen.paragraph(say(f"help.{self.name}"))
        screen.line()
        screen.paragraph(say(f"help.{self.name}_about"))
        screen.heading(say("cli.examples"))
        for example in say(f"help.{self.name}_example").splitlines():
            screen.line(f"  {example}")
        if isinstance(self, click.Group):
            screen.heading(say("cli.commands"))
            screen.fields([(name, say(f"help.{name}")) for name in COMMANDS], indent=2)
        screen.heading(say("cli.options"))
        screen.fields([(_synopsis(each), say(str(each.help))) for each in self._options(ctx)], indent=2)


class Commands(Command, click.Group):
    """The `baopen` command, which loads only the command that is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            loaded: click.Command = getattr(import_module(f"baopen_cli.commands.{cmd_name}"), cmd_name)
            return loaded
        if ctx.resilient_parsing:
            return None
        raise _unknown_word(ctx, "cli.no_such_command", cmd_name, list(COMMANDS))

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        names = [name for name in COMMANDS if name.startswith(incomplete)]
        commands = [CompletionItem(name, help=say(f"help.{name}")) for name in names]
        return commands + super().shell_complete(ctx, incomplete)


def _eager_flag(*names: str, help: str, action: Callable[[click.Context], None]) -> click.Option:
    """Makes a flag such as `--help`, which acts before other options are checked and ends the run."""

    def act(ctx: click.Context, _option: click.Parameter, given: bool) -> None:
        if given and not ctx.resilient_parsing:
            action(ctx)
            ctx.exit()

    return click.Option(names, is_flag=True, is_eager=True, expose_value=False, help=help, callback=act)


def label_of(param: click.Parameter | None) -> str:
    """Returns what the user calls a parameter: `--deals`, or `FILE`."""
    if param is None:
        return ""
    return param.opts[-1] if isinstance(param, click.Option) else param.human_readable_name


def _usage_error(ctx: click.Context, key: str, /, **arguments: object) -> InputError:
    return InputError("cli.see_help", problem=message(key, **arguments), command=ctx.command_path)


def _unknown_word(ctx: click.Context, key: str, word: str, known: list[str]) -> InputError:
    bare = {name.lstrip("-"): name for name in known}
    if close := get_close_matches(word.lower().lstrip("-"), bare, n=1, cutoff=0.65):
        return InputError("cli.did_you_mean", problem=message(key, word=quoted(word)), name=bare[close[0]])
    return _usage_error(ctx, key, word=quoted(word))


def _synopsis(option: click.Option) -> str:
    return " ".join(filter(None, [", ".join(option.opts), option.metavar]))


def _check_language(_context: click.Context, _option: click.Parameter, tag: str | None) -> None:
    if tag is not None and language_of(tag) is None:
        problem = message("cli.not_a_choice", text=quoted(tag), choices=LANGUAGES)
        raise InputError("cli.in_option", option="--lang", problem=problem)


def _show_help(ctx: click.Context) -> None:
    if ctx.invoked_subcommand is None:
        cast(Command, ctx.command).show_help(ctx)


_LANGUAGE = click.Option(
    ["--lang"],
    metavar="|".join(LANGUAGES),
    help="option.lang",
    expose_value=False,
    callback=_check_language,
    shell_complete=lambda _context, _option, start: [lang for lang in LANGUAGES if lang.startswith(start)],
)
_HELP = _eager_flag("-h", "--help", help="option.help", action=_show_help)
_VERSION = _eager_flag("--version", help="option.version", action=lambda _: out().line(NAME_AND_VERSION))
root = Commands(PROGRAM, params=[_VERSION], invoke_without_command=True)
root.callback = click.pass_context(_show_help)


def dispatch(arguments: list[str]) -> int:
    """Runs a command line. Click's own error handling is bypassed, as its messages are only in English."""
    if instruction := os.environ.get(COMPLETION_VARIABLE):
        return shell_complete(root, {}, PROGRAM, COMPLETION_VARIABLE, instruction)
    try:
        with root.make_context(PROGRAM, arguments) as ctx:
            return int(root.invoke(ctx) or Status.SUCCESS)
    except click.exceptions.Exit as early:
        return early.exit_code
