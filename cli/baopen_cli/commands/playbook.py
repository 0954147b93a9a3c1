"""`baopen playbook`: a bidding chart, and habits with their price."""

from functools import partial
from typing import Unpack

import click

import baopen
from baopen.files.writing import discard
from baopen.quoting import printable
from baopen_cli import language
from baopen_cli.command import command
from baopen_cli.language import say
from baopen_cli.options import RUN_OPTIONS, Options, path, shared
from baopen_cli.output import checked_folder, present
from baopen_cli.process import Status
from baopen_cli.screen import note
from baopen_cli.simulator import Simulator
from baopen_reports import PLAYBOOK_FILES, PLAYBOOK_PAGE, write_playbook_files

CHECKPOINT_NAME = "playbook.checkpoint.jsonl"


@command
@click.option("--out", metavar="DIR", required=True, type=path(), help="option.out")
@shared(*RUN_OPTIONS, "format")
def playbook(out: str, **options: Unpack[Options]) -> Status:
    with Simulator(options) as simulator:
        folder = checked_folder(out, (*PLAYBOOK_FILES, CHECKPOINT_NAME), options)
        checkpoint = folder / CHECKPOINT_NAME
        book = simulator.run(partial(baopen.playbook, checkpoint=checkpoint), pilot=baopen.playbook)
    status = simulator.status
    try:
        present(book, options)
    finally:
        if book.run.partial:
            status = simulator.say_how_to_resume(book.run)
        else:
            write_playbook_files(book, folder, language.current())
            discard(checkpoint)
            shown = printable(str(folder))
            note(say("cli.table_files", count=len(PLAYBOOK_FILES), folder=shown, report=PLAYBOOK_PAGE))
    return status
