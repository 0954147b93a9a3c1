"""`baopen replay`: check recorded deals, and show one."""

from functools import partial
from typing import TYPE_CHECKING

import click

from baopen.errors import InputError
from baopen.files import source_name
from baopen_cli.command import command
from baopen_cli.options import shared
from baopen_cli.output import print_csv, print_json, without_run
from baopen_cli.values import count, path
from baopen_cli.waiting import wait_for

if TYPE_CHECKING:
    from baopen.game.replay import Replay


@command
@click.argument("file", type=path())
@click.option("--deal", "number", metavar="K", type=count(), default="1", help="option.deal")
@shared("format")
def replay(file: str, number: int, format: str) -> None:
    checked, chosen = wait_for(partial(_check_all, file, number))
    from baopen_cli.views.replay import show_replay
    from baopen_reports.replay_rows import outcome_fields, trick_rows

    if format == "json":
        shown = {"deal": number, "record": chosen.record.to_dict(), "tricks": trick_rows(chosen)}
        print_json(shown | outcome_fields(chosen) | without_run(chosen.record.rules, checked))
    elif format == "csv":
        print_csv(trick_rows(chosen))
    else:
        show_replay(chosen, number, checked)


def _check_all(file: str, number: int) -> "tuple[int, Replay]":
    """How many deals the file holds, all of them sound, and the one with this number."""
    from baopen.game.record_files import read_records

    checked, chosen = 0, None
    for checked, replayed in enumerate(read_records(file), 1):
        if checked == number:
            chosen = replayed
    if chosen is None:
        raise InputError("replay.no_such_deal", number=number, file=source_name(file), count=checked)
    return checked, chosen
