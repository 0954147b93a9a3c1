"""Plots of many whole games, for `simulate` and for the table."""

from collections import Counter
from collections.abc import Sequence

from matplotlib.axes import Axes

from baopen.rules import BID_STEP
from baopen.simulation.games.simulate import Simulation
from baopen.simulation.intervals import rate_interval
from baopen.simulation.summaries import AuctionSummary, ScoreShare
from baopen_reports.charts import marks
from baopen_reports.charts.canvas import Plot
from baopen_reports.palette import BLUE, GREEN, ORANGE, PURPLE, SKY
from baopen_reports.wording.phrases import Voice

# Slams lie so far out that they would squeeze the rest, so scores beyond this share a bar at each end.
FAR_SCORE = 200
SCORE_BAR = 10


def games_plots(games: Simulation, say: Voice) -> list[Plot]:
    def accounts(axes: Axes) -> None:
        deals = [standing.deal for standing in games.standings]
        looks = zip((BLUE, ORANGE, GREEN, PURPLE), ("-", "--", "-.", ":"), strict=True)
        for seat, (colour, dashes) in enumerate(looks):
            account = [standing.accounts[seat] for standing in games.standings]
            label = say("charts.seat", seat=say.seat(seat))
            axes.plot(deals, account, color=colour, linestyle=dashes, label=label)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:z,.0f}")
        axes.locator_params(nbins=5, integer=True)
        axes.set_xlabel(say("charts.deals"))
        marks.zero_line(axes)
        marks.legend_below(axes, columns=4)

    return [*auction_plots(games.auctions, say), Plot(say("charts.accounts"), accounts)]


def auction_plots(auctions: AuctionSummary, say: Voice) -> list[Plot]:
    if not auctions.played:
        return []
    scores = scores_plot(auctions.scores, say("charts.scores_of_winners"), say)
    return [*winning_bid_plots(auctions, say), scores]


def winning_bid_plots(auctions: AuctionSummary, say: Voice) -> list[Plot]:
    won = auctions.winning_bids
    bids = [at.bid for at in won]

    def shares(axes: Axes) -> None:
        marks.bars(axes, bids, [at.share for at in won], BID_STEP, SKY)
        marks.bid_axis(axes, say("charts.winning_bid"))

    def make_rates(axes: Axes) -> None:
        marks.dots(axes, bids, [at.make for at in won], BLUE)
        marks.rate_axis(axes)
        marks.bid_axis(axes, say("charts.winning_bid"))

    return [Plot(say("charts.winning_shares"), shares), Plot(say("charts.winning_makes"), make_rates)]


def scores_plot(scores: Sequence[ScoreShare], title: str, say: Voice) -> Plot:
    end_bar = FAR_SCORE + 3 * SCORE_BAR
    deals: Counter[float] = Counter()
    for bar in scores:
        near = -FAR_SCORE <= bar.score < FAR_SCORE
        middle = (
            (bar.score // SCORE_BAR + 0.5) * SCORE_BAR if near else end_bar * (1 if bar.score > 0 else -1)
        )
        deals[middle] += bar.deals

    def draw(axes: Axes) -> None:
        for made, colour, label in ((False, ORANGE, "charts.failed"), (True, BLUE, "charts.made")):
            if middles := sorted(middle for middle in deals if (middle > 0) == made):
                shares = [rate_interval(deals[middle], deals.total()) for middle in middles]
                marks.bars(axes, middles, shares, SCORE_BAR, colour, say(label))
        labels = [f"<−{FAR_SCORE}", "−100", "0", "+100", f"≥{FAR_SCORE}"]
        axes.set_xticks([-end_bar, -100, 0, 100, end_bar], labels)
        axes.set_xlim(-end_bar - 2 * SCORE_BAR, end_bar + 2 * SCORE_BAR)
        axes.set_xlabel(say("answers.score"))
        if deals:
            marks.legend_below(axes)

    return Plot(title, draw)
