"""`baopen playbook`: a bidding chart, and habits with their price."""

from functools import partial

import baopen
from baopen.files.writing import discard
from baopen_cli import language
from baopen_cli.options import RUN_OPTIONS, Options, command, option
from baopen_cli.output import announce_folder, checked_folder, present
from baopen_cli.process import Status
from baopen_cli.simulator import Simulator
from baopen_reports import PLAYBOOK_FILES, PLAYBOOK_PAGE, write_playbook_files

CHECKPOINT_NAME = "playbook.checkpoint.jsonl"


@command(*RUN_OPTIONS, "format")
@option("--out", "DIR", "option.out", required=True)
def playbook(options: Options, out: str) -> Status:
    simulator = Simulator(options)
    folder = checked_folder(out, (*PLAYBOOK_FILES, CHECKPOINT_NAME), options)
    book = simulator.run(partial(baopen.playbook, checkpoint=folder / CHECKPOINT_NAME), pilot=baopen.playbook)
    try:
        present(book, options)
    finally:
        if not book.run.partial:
            write_playbook_files(book, folder, language.current())
            discard(folder / CHECKPOINT_NAME)
            announce_folder(folder, PLAYBOOK_FILES, PLAYBOOK_PAGE)
        status = simulator.status_of_resumable(book.run)
    return status
