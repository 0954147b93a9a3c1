"""Results in words, shared by the terminal and the files so that both say the same."""

from baopen.advice.compare import Comparison
from baopen.advice.results import BidAdvice, BuryAdvice, Evaluation, PlayAdvice
from baopen.simulation.games.simulate import Simulation
from baopen_reports.wording.bid import summarize_bid
from baopen_reports.wording.bury import summarize_bury
from baopen_reports.wording.conditions import with_facts, with_versus
from baopen_reports.wording.evaluation import summarize_evaluation
from baopen_reports.wording.games import summarize_comparison, summarize_games
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.play import summarize_play
from baopen_reports.wording.summary import Result, Summary
from baopen_reports.wording.table import summarize_table


def summarize(result: Result | Comparison, lang: str | Voice = "en") -> Summary:
    say = lang if isinstance(lang, Voice) else Voice(lang)
    match result:
        case Evaluation():
            summary = with_versus(summarize_evaluation(result, say), result, say)
            return with_facts(summary, result.given, None, say)
        case BidAdvice():
            return with_facts(summarize_bid(result, say), result.given, None, say)
        case BuryAdvice():
            return with_facts(summarize_bury(result, say), result.given, None, say)
        case PlayAdvice():
            return with_facts(summarize_play(result, say), result.given, result.trump, say)
        case Comparison():
            return summarize_comparison(result, say)
        case Simulation():
            return with_versus(summarize_games(result, say), result, say)
    return summarize_table(result, say)
