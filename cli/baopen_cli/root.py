"""The `baopen` command itself, above its subcommands."""

import os

import click
from click.shell_completion import shell_complete

from baopen.version import __version__
from baopen_cli.command import Commands, eager_flag
from baopen_cli.screen import out
from baopen_cli.status import Status

PROGRAM = "baopen"
COMPLETION_VARIABLE = "_BAOPEN_COMPLETE"


@click.pass_context
def _help_without_command(ctx: click.Context) -> None:
    if ctx.invoked_subcommand is None:
        root.show_help(ctx)


root = Commands(
    PROGRAM,
    callback=_help_without_command,
    invoke_without_command=True,
    params=[
        eager_flag(
            "--version", help="option.version", action=lambda _: out().line(f"{PROGRAM} {__version__}")
        )
    ],
)


def dispatch(arguments: list[str]) -> int:
    """Runs a command without click's own handling of errors, which speaks only English."""
    if instruction := os.environ.get(COMPLETION_VARIABLE):
        return shell_complete(root, {}, PROGRAM, COMPLETION_VARIABLE, instruction)
    try:
        with root.make_context(PROGRAM, arguments) as ctx:
            return int(root.invoke(ctx) or Status.SUCCESS)
    except click.exceptions.Exit as early:
        return early.exit_code
