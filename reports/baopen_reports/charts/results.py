"""Which plots show which results."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from baopen.advice.results import BidAdvice, BuryAdvice, Evaluation, PlayAdvice
from baopen.rules import USUAL_BID
from baopen.simulation.games.simulate import Simulation
from baopen.simulation.intervals import Estimate
from baopen_reports.charts import marks
from baopen_reports.charts.advice import bid_plots, bury_plots, evaluation_plots, play_plots
from baopen_reports.charts.canvas import Plot
from baopen_reports.charts.fonts import ChartFonts
from baopen_reports.charts.games import games_plots
from baopen_reports.charts.table import break_even_plot, make_rate_plot
from baopen_reports.palette import BLUE, GREY
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.summary import NamedResult, Result

MAX_COMPARED = 40
_NAME_LENGTH = 16


def plots_of(result: Result, say: Voice) -> list[Plot]:
    match result:
        case Evaluation():
            return evaluation_plots(result, say)
        case BidAdvice():
            return bid_plots(result, say)
        case BuryAdvice():
            return bury_plots(result, say)
        case PlayAdvice():
            return play_plots(result, say)
        case Simulation():
            return games_plots(result, say)
    return [break_even_plot(result, say), make_rate_plot(result, say)]


def comparison_plot(answers: Sequence[NamedResult], fonts: ChartFonts) -> Plot:
    """Plots a row for each answer to the same kind of question: its name, gist and main figure."""
    say = fonts.say
    gists, estimates, titles = zip(*(_gist(result, say) for _, result in answers), strict=True)
    names = [fonts.printable(name) for name, _ in answers]
    names = [name if len(name) <= _NAME_LENGTH else name[: _NAME_LENGTH - 1] + "…" for name in names]

    def draw(axes: Axes) -> None:
        labels = [f"{name}\n{gist}" for name, gist in zip(names, gists, strict=True)]
        marks.rows(axes, labels, estimates, [BLUE] * len(answers))
        axes.axvline(0, color=GREY, linewidth=0.9)
        if buries := [result.best.bury for _, result in answers if isinstance(result, BuryAdvice)]:
            marks.cards_beside_rows(axes, buries, say)

    return Plot(titles[0], draw, 0.6 + marks.ROW_HEIGHT * len(answers))


def _gist(result: Result, say: Voice) -> tuple[str, Estimate, str]:
    match result:
        case Evaluation():
            gist = say("charts.breaks_even", bid=say.break_even(result.break_even))
            return gist, result.score, say("charts.score_at", bid=USUAL_BID)
        case BidAdvice():
            gist = say("charts.up_to", bid=result.ceiling) if result.ceiling else say.ceiling(None)
            return gist, result.value, say("charts.value_of_advice")
        case BuryAdvice():
            gist = say("charts.trump_at", suit=say.suit(result.best.trump), bid=result.bid)
            return gist, result.best.score, say("charts.score_of_bury")
    raise TypeError("only the answers of evaluate, advise_bid and advise_bury can be compared")
