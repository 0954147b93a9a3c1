"""The plots of many whole games, and of a bid-success table."""

from collections import Counter
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from baopen.advice.table.result import BidTable, HandKind, fold_top
from baopen.rules import BID_STEP, BIDS, NO_BID, USUAL_BID
from baopen.simulation.games import Simulation
from baopen.simulation.intervals import Estimate, rate_interval
from baopen.simulation.summaries import AuctionSummary, ScoreShare
from baopen_reports.charts import marks
from baopen_reports.charts.canvas import PLOT_HEIGHT, Plot
from baopen_reports.palette import BLUE, GREEN, GREY, INK, MARKERS, ORANGE, PURPLE, SERIES, SKY, bid_shade
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.table import Grid, doubt_mark, kind_name, thin_note, weak_to_strong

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
        if -FAR_SCORE <= bar.score < FAR_SCORE:
            deals[(bar.score // SCORE_BAR + 0.5) * SCORE_BAR] += bar.deals
        else:
            deals[end_bar if bar.score > 0 else -end_bar] += bar.deals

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


GRID_ROWS = 24


def make_rate_plot(table: BidTable, say: Voice) -> Plot:
    kinds = weak_to_strong(table.kinds, len(SERIES))
    columns = 2 if len(table.by) <= 2 else 1

    def draw(axes: Axes) -> None:
        for kind, colour, marker in zip(kinds, SERIES, MARKERS, strict=False):
            rates = [at.make for at in kind.declaring.bids]
            label = kind_name(kind, say)
            marks.curve(axes, BIDS, rates, colour, label=label, marker=marker, dashed=kind.declaring.thin)
        marks.rate_axis(axes)
        marks.bid_axis(axes, say("answers.bid"))
        if kinds:
            marks.legend_below(axes, columns)

    return Plot(say("charts.make_by_hand"), draw, PLOT_HEIGHT + 0.2 * len(kinds) / columns)


def overall_scores_plot(table: BidTable, say: Voice) -> Plot:
    return scores_plot(table.scores, say("charts.scores_of_all", bid=USUAL_BID), say)


def break_even_plot(table: BidTable, say: Voice) -> Plot:
    return _break_even_line(table, say) if len(table.by) == 1 else _break_even_grid(table, say)


def break_even_notes(table: BidTable, say: Voice) -> list[str]:
    """Returns the notes that the break-even plot needs when it is a file of its own."""
    if len(table.by) == 1:
        return [say("charts.random_hands")]
    notes = [say("charts.grid_note")]
    kinds, grid, _ = _folded_grid(table)
    shown = [kind for row in grid.rows.values() for kind in row if kind]
    if any(kind.declaring.thin for kind in shown):
        notes.append(thin_note(say))
    if len(shown) < len(kinds):
        notes.append(say("charts.commonest_rows"))
    return notes


def _folded_grid(table: BidTable) -> tuple[list[HandKind], Grid, int | None]:
    """Merges the last rows, which have too few deals. Returns the kinds, the grid and the merged row."""
    down, *others = Grid.of(table.by, table.kinds, GRID_ROWS).down
    kinds, folded = (list(table.kinds), None) if others else fold_top(table.kinds, down)
    return kinds, Grid.of(table.by, kinds, GRID_ROWS), folded


def _break_even_line(table: BidTable, say: Voice) -> Plot:
    (feature,) = table.by
    shown, folded = fold_top(table.kinds, feature)

    def draw(axes: Axes) -> None:
        for thin, colour, label in ((False, BLUE, "findings.break_even"), (True, GREY, "charts.thin")):
            if kinds := [kind for kind in shown if kind.declaring.thin == thin]:
                ranges = [kind.declaring.break_even for kind in kinds]
                bids = [Estimate(at.bid or NO_BID, at.low or NO_BID, at.high or NO_BID) for at in ranges]
                marks.dots(axes, [kind.features[feature] for kind in kinds], bids, colour, say(label))
        ceilings = [kind.declaring.ceiling.bid or NO_BID for kind in shown]
        values = [kind.features[feature] for kind in shown]
        axes.plot(values, ceilings, "--", color=ORANGE, label=say("findings.usual_ceiling"))
        axes.locator_params(axis="x", integer=True)
        if folded is not None:
            usual = [round(tick) for tick in axes.get_xticks()]
            marked = [tick for tick in usual if values[0] <= tick <= folded - (usual[1] - usual[0])]
            axes.set_xticks([*marked, folded], [*map(str, marked), f"{folded}+"])
        axes.set_yticks(ticks := range(NO_BID, int(axes.get_ylim()[1]) + 1, 20))
        axes.set_yticklabels([say.break_even(None if bid == NO_BID else bid) for bid in ticks])
        axes.set_xlabel(say(f"findings.{feature}"))
        marks.legend_below(axes, columns=3)

    return Plot(say("charts.break_even"), draw, PLOT_HEIGHT + 0.6)


def _break_even_grid(table: BidTable, say: Voice) -> Plot:
    _, grid, folded = _folded_grid(table)
    labels = [" / ".join(map(str, row)) + "+" * (row == (folded,)) for row in grid.rows]

    def draw(axes: Axes) -> None:
        squares, shades = [], []
        for y, kinds in enumerate(grid.rows.values()):
            for x, kind in enumerate(kinds):
                if kind is None:
                    continue
                bids, thin = kind.declaring.break_even, kind.declaring.thin
                squares.append(
                    [(x - 0.5, y - 0.5), (x + 0.5, y - 0.5), (x + 0.5, y + 0.5), (x - 0.5, y + 0.5)]
                )
                shades.append("white" if thin else bid_shade(bids.bid))
                words = say.break_even(bids.bid) + doubt_mark(kind.declaring)
                colour = GREY if thin or bids.bid is None else INK
                axes.text(x, y, words, ha="center", va="center", color=colour, in_layout=False)
        axes.add_collection(PolyCollection(squares, facecolors=shades, edgecolors="white", linewidths=2))
        axes.set_xticks(range(len(grid.columns)), list(map(str, grid.columns)), weight="bold")
        axes.set_yticks(range(len(grid.rows)), labels, weight="bold")
        axes.set(xlim=(-0.5, max(1, len(grid.columns)) - 0.5), ylim=(max(1, len(grid.rows)) - 0.5, -0.5))
        axes.set_xlabel(say(f"findings.{grid.across}"))
        down = " / ".join(say(f"findings.{name}") for name in grid.down)
        if say.is_english:
            axes.set_ylabel(down)
        else:  # Chinese is written downwards, never on its side.
            axes.set_ylabel("\n".join(down.replace(" ", "")), rotation=0, va="center", labelpad=12)
        axes.xaxis.tick_top()
        axes.xaxis.set_label_position("top")
        axes.tick_params(length=0)
        axes.grid(visible=False)
        axes.spines[:].set_visible(False)

    return Plot(say("charts.break_even"), draw, max(2.0, 0.8 + 0.26 * len(grid.rows)))
