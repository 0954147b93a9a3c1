"""`baopen replay`: check recorded or typed deals, and show one."""

from functools import partial
from typing import TYPE_CHECKING

from baopen.errors import InputError
from baopen.files.reading import source_name
from baopen.rules import Rules
from baopen_cli.options import Options, argument, command, one_of, option, shared
from baopen_cli.output import print_csv, print_json, without_run
from baopen_cli.process import Status
from baopen_cli.screen import complain, out, warn
from baopen_cli.simulator import wait_for

if TYPE_CHECKING:
    from baopen.game.replay import Replay

FORMATS = one_of("table", "json", "csv", "text")


@command()
@argument("file", "FILE")
@option("--deal", "K", "option.deal", default="1")
@shared("rules", "option.rules_of_typed_deals")
@shared("rule")
@option("--format", "FORMAT", "option.format_of_deal", FORMATS, default="table")
def replay(options: Options, deal: int) -> Status:
    rules = options.load_rules()
    checked, faulty, chosen = wait_for(partial(_check_all, str(options.file), deal, rules))
    if chosen is None:
        return Status.BAD_INPUT
    from baopen.game.view import assumed_in_words
    from baopen.simulation.summaries import plain
    from baopen_cli.views import console_voice, show_replay
    from baopen_reports.wording.replay import outcome_fields, trick_rows, typed_deal_lines

    warn(options.own_rules_warning(chosen.record.rules, rules, deal))
    if options.format == "json":
        shown = {"deal": deal, "record": chosen.record.to_dict(), "tricks": trick_rows(chosen)}
        state = {"turn": chosen.turn} | outcome_fields(chosen)
        state |= {"assumed": plain(chosen.assumed), "notes": plain(chosen.remarks)}
        print_json(shown | state | without_run(chosen.record.rules, checked))
    elif options.format == "csv":
        warn(assumed_in_words(chosen.assumed))
        print_csv(trick_rows(chosen))
    elif options.format == "text":
        for line in typed_deal_lines(chosen, console_voice()):
            out().line(line)
    else:
        show_replay(chosen, deal, checked, faulty)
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
