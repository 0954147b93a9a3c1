"""`baopen replay`: check recorded or typed deals, and show one."""

from functools import partial
from typing import TYPE_CHECKING

import click

from baopen.errors import InputError
from baopen.files.reading import source_name
from baopen.messages import message
from baopen.rules import Rules
from baopen.rules_file import load_rules
from baopen_cli.command import command
from baopen_cli.options import count, one_of, path, shared
from baopen_cli.output import print_csv, print_json, without_run
from baopen_cli.process import Status
from baopen_cli.screen import complain, warn
from baopen_cli.simulator import wait_for

if TYPE_CHECKING:
    from baopen.game.replay import Replay

FORMATS = one_of("table", "json", "csv", "text")


@command
@click.argument("file", type=path())
@click.option("--deal", "number", metavar="K", type=count(), default="1", help="option.deal")
@shared("rule", rules="option.rules_of_typed_deals")
@click.option("--format", metavar="FORMAT", type=FORMATS, default="table", help="option.format_of_deal")
def replay(file: str, number: int, rules: str | None, rule: tuple[str, ...], format: str) -> Status:
    in_force = load_rules(rules, rule)
    checked, faulty, chosen = wait_for(partial(_check_all, file, number, in_force))
    if chosen is None:
        return Status.BAD_INPUT
    from baopen.game.view import assumed_in_words
    from baopen.simulation.summaries import plain
    from baopen_cli.replaying import show_replay, show_typed_deal
    from baopen_reports.wording.replay import outcome_fields, trick_rows

    if (rules or rule) and chosen.record.rules != in_force:
        warn([message("replay.own_rules", number=number)])
    if format == "json":
        shown = {"deal": number, "record": chosen.record.to_dict(), "tricks": trick_rows(chosen)}
        state = {"turn": chosen.turn} | outcome_fields(chosen)
        state |= {"assumed": plain(chosen.assumed), "notes": plain(chosen.remarks)}
        print_json(shown | state | without_run(chosen.record.rules, checked))
    elif format == "csv":
        warn(assumed_in_words(chosen.assumed))
        print_csv(trick_rows(chosen))
    elif format == "text":
        show_typed_deal(chosen)
    else:
        show_replay(chosen, number, checked, faulty)
    return Status.BAD_INPUT if faulty else Status.SUCCESS


def _check_all(file: str, number: int, rules: Rules) -> "tuple[int, int, Replay | None]":
    """Reports each faulty deal. Returns the number of deals, the number of faulty ones, and deal `number`."""
    from baopen.game.record_files import replays_and_errors

    checked, faulty, chosen = 0, 0, None
    for checked, deal in enumerate(replays_and_errors(file, rules), 1):
        if isinstance(deal, InputError):
            complain(deal.message)
            faulty += 1
        elif checked == number:
            chosen = deal
    if checked < number:
        raise InputError("replay.no_such_deal", number=number, file=source_name(file), count=checked)
    return checked, faulty, chosen
