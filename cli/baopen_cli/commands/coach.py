"""`baopen coach`: advice at a prompt, or a quiz."""

from contextlib import suppress
from itertools import product

from baopen.errors import InputError
from baopen_cli.options import RUN_OPTIONS, Options, command, one_of, option
from baopen_cli.simulator import Simulator

STAGES = ("call", "bury", "play")
NOT_TOGETHER = (
    *product(("--quiz", "--topic", "--habit", "--mistakes"), ("--record", "--resume")),
    *product(("--habit",), ("--topic", "--mistakes")),
)


@command(*RUN_OPTIONS, seed="option.quiz_seed", record="coach.option_record")
@option("--quiz", None, "option.quiz")
@option("--topic", "TOPIC", "coach.option_topic", one_of(*STAGES, "ending"), multiple=True)
@option("--habit", "NAME", "coach.option_habit")
@option("--mistakes", None, "coach.option_mistakes")
@option("--resume", None, "coach.option_resume")
def coach(
    options: Options, quiz: bool, topic: tuple[str, ...], habit: str | None, mistakes: bool, resume: bool
) -> None:
    given = {"--quiz": quiz, "--topic": topic, "--habit": habit is not None, "--mistakes": mistakes}
    quiz = any(given.values())
    given |= {"--record": bool(options.record), "--resume": resume}
    for first, second in NOT_TOGETHER:
        if given[first] and given[second]:
            raise InputError("cli.not_together", first=first, second=second)
    from baopen_cli.coaching.prompting import Quit

    simulator = Simulator(options)
    simulator.player.check_fast()
    with suppress(Quit):
        if quiz:
            from baopen_cli.coaching.quiz import QuizPrompt

            QuizPrompt(simulator).run(topic or STAGES, habit, mistakes)
        else:
            from baopen_cli.coaching.companion import Companion

            Companion(simulator, options.record, resume).run()
