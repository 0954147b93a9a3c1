"""`baopen coach`: advice at a prompt, or a quiz."""

import secrets
from contextlib import suppress
from typing import Unpack

import click

from baopen.errors import InputError
from baopen_cli.command import command
from baopen_cli.options import RUN_OPTIONS, Options, shared
from baopen_cli.simulator import Simulator
from baopen_cli.values import one_of

QUIZ_SEEDS = 1_000_000
TOPICS = ("call", "bury", "play")


@command
@click.option("--quiz", is_flag=True, help="option.quiz")
@click.option("--topic", metavar="TOPIC", type=one_of(*TOPICS), multiple=True, help="coach.option_topic")
@shared(*RUN_OPTIONS, seed="option.quiz_seed", record="coach.option_record")
def coach(quiz: bool, topic: tuple[str, ...], **options: Unpack[Options]) -> None:
    if (quiz or topic) and options["record"]:
        raise InputError("cli.not_together", first="--quiz" if quiz else "--topic", second="--record")
    quiz = quiz or bool(topic)
    seed = secrets.randbelow(QUIZ_SEEDS) if quiz and options["seed"] is None else options["seed"]
    options["seed"] = seed
    from baopen_cli.coaching.prompting import Quit

    with Simulator(options) as simulator, suppress(Quit):
        simulator.player.check_fast()
        if quiz:
            from baopen_cli.coaching.quiz import Quiz

            Quiz(simulator, seed or 0).run(topic or TOPICS)
        else:
            from baopen_cli.coaching.companion import Companion

            Companion(simulator, options["record"]).run()
