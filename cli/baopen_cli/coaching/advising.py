"""Getting advice in the middle of a dialogue."""

from collections.abc import Callable
from typing import TypeVar

from baopen.advice.results import BidAdvice, BuryAdvice
from baopen_cli.screen import warn
from baopen_cli.simulator import Simulator
from baopen_cli.views.summary import show_result

Advice = TypeVar("Advice", BidAdvice, BuryAdvice)


def advise(simulator: Simulator, work: Callable[..., Advice]) -> Advice:
    """The advice, after its warnings. Ctrl-C shows what there is so far, and ends the dialogue."""
    advice = simulator.run(work)
    warn(advice.run.warnings)
    if simulator.runner.cancelled:
        show_result(advice, brief=True)
        raise KeyboardInterrupt
    return advice
