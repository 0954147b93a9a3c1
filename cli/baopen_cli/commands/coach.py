"""`baopen coach`: advice at a prompt, or a quiz."""

import secrets
from contextlib import suppress
from typing import Unpack

import click

from baopen.errors import InputError
from baopen_cli.command import command
from baopen_cli.options import RUN_OPTIONS, Options, one_of, shared
from baopen_cli.simulator import Simulator

QUIZ_SEEDS = 1_000_000
TOPICS = ("call", "bury", "play")
NOT_TOGETHER = (
    *(
        (flag, other)
        for flag in ("--quiz", "--topic", "--habit", "--mistakes")
        for other in ("--record", "--resume")
    ),
    ("--habit", "--topic"),
    ("--habit", "--mistakes"),
)


@command
@click.option("--quiz", is_flag=True, help="option.quiz")
@click.option("--topic", metavar="TOPIC", type=one_of(*TOPICS), multiple=True, help="coach.option_topic")
@click.option("--habit", metavar="NAME", help="coach.option_habit")
@click.option("--mistakes", is_flag=True, help="coach.option_mistakes")
@click.option("--resume", is_flag=True, help="coach.option_resume")
@shared(*RUN_OPTIONS, seed="option.quiz_seed", record="coach.option_record")
def coach(
    quiz: bool,
    topic: tuple[str, ...],
    habit: str | None,
    mistakes: bool,
    resume: bool,
    **options: Unpack[Options],
) -> None:
    given = {"--quiz": quiz, "--topic": topic, "--habit": habit is not None, "--mistakes": mistakes}
    quiz = any(given.values())
    given |= {"--record": bool(options["record"]), "--resume": resume}
    for first, second in NOT_TOGETHER:
        if given[first] and given[second]:
            raise InputError("cli.not_together", first=first, second=second)
    seed = secrets.randbelow(QUIZ_SEEDS) if quiz and options["seed"] is None else options["seed"]
    options["seed"] = seed
    from baopen_cli.coaching.prompting import Quit

    with Simulator(options) as simulator, suppress(Quit):
        simulator.player.check_fast()
        if quiz:
            from baopen_cli.coaching.quiz import Quiz

            practice = Quiz(simulator, seed or 0)
            if habit is not None:
                practice.drill(habit)
            else:
                (practice.revisit_mistakes if mistakes else practice.run)(topic or TOPICS)
        else:
            from baopen_cli.coaching.companion import Companion

            Companion(simulator, options["record"], resume).run()
