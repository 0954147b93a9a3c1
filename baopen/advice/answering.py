"""What all answers share: drafts, warnings, and a few words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

from baopen.advice.figures import FEWEST_SOUND_DEALS
from baopen.advice.results import BidAdvice, BuryAdvice, PlayAdvice
from baopen.messages import Message, message
from baopen.notation import parse_count
from baopen.simulation.runner import CHUNK_DEALS, Chunk, Runner

DRAFT_PLAYOUTS = 1000  # for a draft's figures when the run has none yet; not counted in the budget
DRAFT_GROWTH = 4
LEAST_SOUND_SHARE = 0.1  # of the weighted deals, as their effective number
MOST_RECORDS = 1000

_Advice = TypeVar("_Advice", BidAdvice, BuryAdvice, PlayAdvice)
_Figures = TypeVar("_Figures")


class Drafts(Generic[_Advice]):
    """Sends `on_answer` a first draft, and another whenever the playouts have grown by DRAFT_GROWTH.

    Drafts are marked as partial, and do not affect the final answer.
    """

    def __init__(self, on_answer: Callable[[_Advice], object] | None, runner: Runner) -> None:
        self._on_answer: Callable[[_Advice], object] | None = on_answer
        self._runner, self._due = runner, 0

    def offer(self, write: Callable[[], _Advice], extra_playouts: int = DRAFT_PLAYOUTS) -> None:
        """A draft that comes before any playout of the run rests on its own `extra_playouts`."""
        runner = self._runner
        if self._on_answer and self._due <= runner.done < runner.total and not runner.cancelled:
            self._due, draft = DRAFT_GROWTH * max(runner.done, CHUNK_DEALS), write()
            run = replace(draft.run, deals=draft.run.deals or extra_playouts, partial=True)
            self._on_answer(replace(draft, run=run))


def fresh_figures(
    measure: Callable[[Chunk], _Figures], chunks: Iterator[Chunk], runner: Runner
) -> tuple[_Figures, int]:
    """The sum of `measure` over the chunks, and the playouts of the whole run so far."""
    if runner.cancelled:
        # A search's own figures are biased towards its choice, so one fresh chunk is played anyway.
        chunk = next(chunks)
        return measure(chunk), runner.done + chunk.deals
    return runner.tally(measure, chunks), runner.done


def sample_cautions(dealt: int, effective: int) -> Iterator[Message]:
    """Warns if the `dealt` weighted deals have too small an `effective` sample size."""
    if effective < LEAST_SOUND_SHARE * dealt and dealt >= FEWEST_SOUND_DEALS:
        yield message("advice.unlikely_auction", dealt=dealt, effective=effective)
    elif effective < FEWEST_SOUND_DEALS:
        yield message("advice.few_deals", effective=effective)


def suit_name(suit: str) -> Message:
    return message(f"answers.suit_{suit}")


def counted(thing: str, count: int) -> Message:
    """A count with its noun, such as "1 pair" or "3 pairs"."""
    return message(f"advice.{thing}_one" if count == 1 else f"advice.{thing}", count=count)


def explanation(reasons: Sequence[Message]) -> Message:
    """Joins a contrast, its worth and any inferences into whole sentences."""
    contrast, worth, *inferences = reasons
    told = message("reasons.with_worth", contrast=contrast, worth=worth)
    for inference in inferences:
        told = message("reasons.with_inference", said=told, inference=inference)
    return told


def records_wanted(records: int) -> int:
    return parse_count(records, highest=MOST_RECORDS)
