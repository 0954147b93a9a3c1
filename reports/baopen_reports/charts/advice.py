"""The plots of `evaluate`, `bid`, `bury` and `play`."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from baopen.advice.results import BidAdvice, BuryAdvice, Evaluation, PlayAdvice
from baopen.cards import Cards
from baopen.rules import BID_STEP, LOWEST_BID, USUAL_BID
from baopen.simulation.intervals import Estimate
from baopen_reports.charts import marks
from baopen_reports.charts.canvas import Plot
from baopen_reports.charts.table import scores_plot
from baopen_reports.palette import BLUE, GREY, ORANGE, SKY, VERMILION
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.play import labelled_choices, labelled_plays, seat_label, suit_label


def evaluation_plots(result: Evaluation, say: Voice) -> list[Plot]:
    shown = [at for at in result.bids if at.bid <= max(160, (result.break_even or LOWEST_BID) + 50)]
    bids = [at.bid for at in shown]

    def make_rates(axes: Axes) -> None:
        marks.curve(axes, bids, [at.make for at in shown], label=say("answers.make"))
        reach = [at.reach for at in shown]
        marks.curve(axes, bids, reach, ORANGE, label=say("answers.reach"), marker="", dashed=True)
        marks.rate_axis(axes)
        marks.bid_axis(axes, say("answers.bid"))
        marks.legend_below(axes)

    def scores(axes: Axes) -> None:
        marks.curve(axes, bids, [at.score for at in shown])
        marks.zero_line(axes)
        marks.bid_axis(axes, say("answers.bid"))
        if result.break_even:
            marks.flag(axes, result.break_even, say("charts.breaks_even", bid=result.break_even))

    def points(axes: Axes) -> None:
        shares = [bar.share for bar in result.distribution]
        marks.bars(axes, [bar.points for bar in result.distribution], shares, 5, SKY)
        axes.set_xlabel(say("charts.points_taken"))
        axes.margins(y=0.12)
        marks.flag(axes, result.points.mean, say("charts.mean", mean=result.points.mean))

    return [
        Plot(say("charts.make_by_bid"), make_rates),
        Plot(say("charts.score_by_bid"), scores),
        Plot(say("charts.points"), points),
        scores_plot(result.scores, say("charts.scores_at", bid=USUAL_BID), say),
    ]


def bid_plots(advice: BidAdvice, say: Voice) -> list[Plot]:
    centre = next((place for place, at in enumerate(advice.bids) if at.bid == advice.ceiling), 0)
    shown = advice.bids[: centre + 8]
    bids = [at.bid for at in shown]

    def finish(axes: Axes, label: str) -> None:
        axes.set_xlim(bids[0] - BID_STEP / 2, bids[-1] + BID_STEP / 2)
        marks.bid_axis(axes, label)
        if advice.ceiling:
            marks.flag(axes, advice.ceiling, say("charts.up_to", bid=advice.ceiling))

    def values(axes: Axes) -> None:
        marks.curve(axes, bids, [at.value for at in shown], label=say("charts.bidding"))
        passing = advice.pass_value
        if not passing.rough:
            axes.axhspan(passing.low, passing.high, color=ORANGE, alpha=0.2, linewidth=0)
        axes.axhline(passing.mean, color=ORANGE, linestyle="--", label=say("charts.passing"))
        axes.use_sticky_edges = False
        axes.margins(y=0.16)
        finish(axes, say("charts.ceiling"))
        marks.legend_below(axes)

    def make_rates(axes: Axes) -> None:
        marks.curve(axes, bids, [at.make for at in shown])
        marks.rate_axis(axes)
        axes.set_ylim(top=1.1)
        finish(axes, say("answers.bid"))

    return [Plot(say("charts.value_by_ceiling"), values), Plot(say("charts.make_if_it_stands"), make_rates)]


def bury_plots(advice: BuryAdvice, say: Voice) -> list[Plot]:
    labelled = labelled_choices(advice, say)
    choices = [choice for _, choice in labelled]
    names = [f"{label}\n{say.suit(choice.trump)}" for label, choice in labelled]
    colours = [BLUE] * len(advice.choices) + [VERMILION] * len(advice.tried) + [GREY]
    buries = [choice.bury for choice in choices]

    def make_rates(axes: Axes) -> None:
        marks.rows(axes, names, [choice.make for choice in choices], colours)
        axes.xaxis.set_major_formatter(lambda rate, _: f"{round(100 * rate, 3):g}%")
        axes.set_xlabel(say("answers.make"))

    costs = [choice.cost for choice in choices]
    gaps = _gaps_plot(say("charts.gaps"), names, buries, advice.best.trump, costs, colours, say)
    return [gaps, Plot(say("charts.make_at", bid=advice.bid), make_rates, gaps.height)]


def play_plots(advice: PlayAdvice, say: Voice) -> list[Plot]:
    names, choices = zip(*labelled_plays(advice, say), strict=True)
    colours = ([BLUE] * len(advice.choices) + [VERMILION] * len(advice.tried) + [GREY])[: len(choices)]
    plays, costs = [at.cards for at in choices], [at.cost for at in choices]

    def lengths(axes: Axes) -> None:
        suits = [unseen.suit for unseen in advice.counter.suits]
        for seat, colour in enumerate((BLUE, SKY, ORANGE), 1):
            held = [holding.length for holding in advice.holdings if holding.seat == seat]
            places = [place + (seat - 2) / 4 for place in range(len(suits))]
            marks.columns(axes, places, held, 1 / 4, colour, seat_label(seat, seat == advice.declarer, say))
        axes.set_xticks(range(len(suits)), [suit_label(suit, say) for suit in suits])
        axes.set_ylim(bottom=0)
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        marks.legend_below(axes, 3)

    gaps = _gaps_plot(say("playing.chart_gaps"), names, plays, advice.trump, costs, colours, say)
    return [gaps, Plot(say("playing.chart_lengths"), lengths)]


def _gaps_plot(
    title: str,
    names: Sequence[str],
    cards: Sequence[Cards],
    trump: str,
    costs: Sequence[Estimate],
    colours: Sequence[str],
    say: Voice,
) -> Plot:
    def draw(axes: Axes) -> None:
        marks.rows(axes, names, [gap.times(-1) for gap in costs], colours)
        marks.cards_beside_rows(axes, cards, say, trump)
        axes.axvline(0, color=GREY, linewidth=0.9)
        axes.set_xlabel(say("charts.score_gap"))

    return Plot(title, draw, 0.7 + marks.ROW_HEIGHT * len(names))
