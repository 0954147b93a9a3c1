"""Running the examples of the help and of the manual with small budgets."""

import shlex

from baopen_cli.command import root
from tests.cli.running import Finished, baopen
from tests.web.serving import stopping_at_once

SMALL_BUDGETS = {"--deals": "1000"}


def run_example(line: str) -> Finished:
    program, *arguments = shlex.split(line, comments=True)
    assert program == "baopen"
    name = next((word for word in arguments if word in root.list_commands(None)), None)
    options = [name for param in root.get_command(None, name).params for name in param.opts] if name else []
    for option, small in SMALL_BUDGETS.items():
        if option in options and "--seconds" not in arguments:
            arguments += [option, small]
    if name == "serve":
        with stopping_at_once():
            return baopen(*arguments, "--port", "0")
    return baopen(*arguments)
