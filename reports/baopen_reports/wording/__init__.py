"""Results in words, shared by the terminal and the files so that both say the same."""

from dataclasses import replace
from pkgutil import resolve_name
from typing import TypeAlias

import baopen
from baopen_reports.wording.phrases import Result, Summary, Voice, footer

AnyResult: TypeAlias = "Result | baopen.Comparison | baopen.Playbook | baopen.Solution"

# By the result's class. Each is imported when it is needed, so that a command loads only its own.
_SUMMARIZERS = {
    "Evaluation": "bid:summarize_evaluation",
    "BidAdvice": "bid:summarize_bid",
    "BuryAdvice": "play:summarize_bury",
    "PlayAdvice": "play:summarize_play",
    "Solution": "endings:summarize_solution",
    "Comparison": "games:summarize_comparison",
    "Simulation": "games:summarize_games",
    "BidTable": "table:summarize_table",
    "Playbook": "playbook:summarize_playbook",
}


def summarize(result: AnyResult, lang: str | Voice = "en") -> Summary:
    say, kind = lang if isinstance(lang, Voice) else Voice(lang), type(result).__name__
    summary: Summary = resolve_name(f"{__name__}.{_SUMMARIZERS[kind]}")(result, say)
    if kind == "Solution":  # It is exact, so the notes on sampling do not apply.
        return summary
    summary = replace(summary, footer=footer(result.run, say), partial=result.run.partial)
    if getattr(result, "versus", None) or getattr(result, "given", None):
        from baopen_reports.wording.games import with_facts, with_versus

        summary = with_facts(with_versus(summary, result, say), result, say)
    return summary
