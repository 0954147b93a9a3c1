"""`baopen coach`: advice at a prompt, or a quiz."""

from contextlib import suppress
from itertools import product
from typing import Unpack

import click

from baopen.errors import InputError
from baopen_cli.command import command
from baopen_cli.options import RUN_OPTIONS, Options, one_of, shared
from baopen_cli.simulator import Simulator

STAGES = ("call", "bury", "play")
NOT_TOGETHER = (
    *product(("--quiz", "--topic", "--habit", "--mistakes"), ("--record", "--resume")),
    ("--habit", "--topic"),
    ("--habit", "--mistakes"),
)


@command
@click.option("--quiz", is_flag=True, help="option.quiz")
@click.option(
    "--topic", metavar="TOPIC", type=one_of(*STAGES, "ending"), multiple=True, help="coach.option_topic"
)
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
    from baopen_cli.coaching.prompting import Quit

    with Simulator(options) as simulator, suppress(Quit):
        simulator.player.check_fast()
        if quiz:
            from baopen.coaching.questions import checked_habit
            from baopen_cli.coaching.quiz import QuizPrompt

            prompt = QuizPrompt(simulator)
            try:
                if mistakes:
                    prompt.revisit_mistakes(topic or STAGES)
                else:
                    prompt.run(topic or STAGES if habit is None else [checked_habit(habit)], options["seed"])
            finally:
                prompt.show_totals()
        else:
            from baopen_cli.coaching.companion import Companion

            Companion(simulator, options["record"], resume).run()
