"""Results in words, shared by the terminal and the files so that both say the same."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeAlias

from baopen.advice.compare import Comparison
from baopen.advice.results import Answer, BidAdvice, BuryAdvice, Evaluation, PlayAdvice
from baopen.advice.solve import Solution
from baopen.advice.table.result import BidTable
from baopen.simulation.games import Simulation
from baopen_reports.wording.bid import summarize_bid, summarize_evaluation
from baopen_reports.wording.endings import summarize_solution
from baopen_reports.wording.games import summarize_comparison, summarize_games, with_facts, with_versus
from baopen_reports.wording.phrases import Result, Summary, Voice, footer
from baopen_reports.wording.play import summarize_bury, summarize_play
from baopen_reports.wording.playbook import summarize_playbook
from baopen_reports.wording.table import summarize_table

if TYPE_CHECKING:
    from baopen.advice.playbook.result import Playbook

AnyResult: TypeAlias = "Result | Comparison | Playbook | Solution"

_SUMMARIZERS: dict[type, Callable[[Any, Voice], Summary]] = {
    Evaluation: summarize_evaluation,
    BidAdvice: summarize_bid,
    BuryAdvice: summarize_bury,
    PlayAdvice: summarize_play,
    Solution: summarize_solution,
    Comparison: summarize_comparison,
    Simulation: summarize_games,
    BidTable: summarize_table,
}


def summarize(result: AnyResult, lang: str | Voice = "en") -> Summary:
    say = lang if isinstance(lang, Voice) else Voice(lang)
    # A playbook's class is not imported here, since that would slow the start of every command.
    summary = _SUMMARIZERS.get(type(result), summarize_playbook)(result, say)
    if isinstance(result, Solution):  # It is exact, so the notes on sampling do not apply.
        return summary
    summary = replace(summary, footer=footer(result.run, say), partial=result.run.partial)
    if isinstance(result, Evaluation | Simulation):
        summary = with_versus(summary, result, say)
    if isinstance(result, Answer | Simulation | BidTable):
        summary = with_facts(summary, result.given, result.occurs, getattr(result, "trump", None), say)
    return summary
