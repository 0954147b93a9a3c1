"""The best answer so far, for callers who show it while the run goes on."""

from collections.abc import Callable
from dataclasses import replace
from typing import Generic, TypeVar

from baopen.advice.results import BidAdvice, BuryAdvice, PlayAdvice
from baopen.simulation.runner import CHUNK_DEALS, Runner

DRAFT_PLAYOUTS = 1000  # for the figures of a draft, where the run has none yet; they are besides its budget
GROWTH = 4

_Advice = TypeVar("_Advice", BidAdvice, BuryAdvice, PlayAdvice)


class Drafts(Generic[_Advice]):
    """Passes on the first draft, and another each time that the playouts have grown by GROWTH.

    They are marked as partial, and change nothing in the final answer.
    """

    def __init__(self, on_answer: Callable[[_Advice], object] | None, runner: Runner) -> None:
        self._on_answer: Callable[[_Advice], object] | None = on_answer
        self._runner, self._due = runner, 0

    def offer(self, write: Callable[[], _Advice]) -> None:
        runner = self._runner
        if self._on_answer and self._due <= runner.done < runner.total and not runner.cancelled:
            self._due, draft = GROWTH * max(runner.done, CHUNK_DEALS), write()
            run = replace(draft.run, deals=draft.run.deals or DRAFT_PLAYOUTS, partial=True)
            self._on_answer(replace(draft, run=run))
