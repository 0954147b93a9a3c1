"""Results in words, shared by the terminal and the files so that both say the same."""

from baopen.advice.results import BidAdvice, BuryAdvice, Evaluation, PlayAdvice
from baopen.simulation.games.result import Simulation
from baopen_reports.wording.bid import summarize_bid
from baopen_reports.wording.bury import summarize_bury
from baopen_reports.wording.evaluation import summarize_evaluation
from baopen_reports.wording.games import summarize_games
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.play import summarize_play
from baopen_reports.wording.summary import Result, Row, Summary, Table
from baopen_reports.wording.table import summarize_table

__all__ = ["Row", "Summary", "Table", "summarize"]


def summarize(result: Result, lang: str | Voice = "en") -> Summary:
    say = lang if isinstance(lang, Voice) else Voice(lang)
    match result:
        case Evaluation():
            return summarize_evaluation(result, say)
        case BidAdvice():
            return summarize_bid(result, say)
        case BuryAdvice():
            return summarize_bury(result, say)
        case PlayAdvice():
            return summarize_play(result, say)
        case Simulation():
            return summarize_games(result, say)
    return summarize_table(result, say)
