"""`baopen coach`: advice at a prompt, or a quiz."""

import secrets
from contextlib import suppress
from typing import Unpack

import click

from baopen_cli.coaching.prompting import Quit
from baopen_cli.command import command
from baopen_cli.options import RUN_OPTIONS, Options, shared
from baopen_cli.simulator import Simulator

QUIZ_SEEDS = 1_000_000


@command
@click.option("--quiz", is_flag=True, help="option.quiz")
@shared(*RUN_OPTIONS, seed="option.quiz_seed")
def coach(quiz: bool, **options: Unpack[Options]) -> None:
    seed = secrets.randbelow(QUIZ_SEEDS) if quiz and options["seed"] is None else options["seed"]
    options["seed"] = seed
    with Simulator(options) as simulator, suppress(Quit):
        if quiz:
            from baopen_cli.coaching.quiz import Quiz

            Quiz(simulator, seed or 0).run()
        else:
            from baopen_cli.coaching.companion import Companion

            Companion(simulator).run()
