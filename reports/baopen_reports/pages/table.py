"""The table's report and its count card."""

from baopen.advice.table.result import BidTable
from baopen.rules import BIDS
from baopen_reports.charts.fonts import Lettering
from baopen_reports.charts.games import scores_plot, winning_bid_plots
from baopen_reports.charts.table import break_even_plot, make_rate_plot, overall_scores_plot
from baopen_reports.pages.rendering import fill, picture
from baopen_reports.palette import balance_shade, bid_shade
from baopen_reports.table.grid import Grid
from baopen_reports.wording import kinds as by_kind
from baopen_reports.wording import table as findings
from baopen_reports.wording.figures import percent, signed
from baopen_reports.wording.games import winning_bids_table
from baopen_reports.wording.phrases import Voice, chances_table

MAX_KINDS = 300
LAST_BID_SHOWN = 200
_DEEPEST_SCORE = 100


def report_page(table: BidTable, say: Voice, lettering: Lettering) -> str:
    kinds = findings.commonest(table.kinds, MAX_KINDS)
    bids = BIDS[: BIDS.index(LAST_BID_SHOWN) + 1]
    plots = {
        "break_even": [break_even_plot(table, lettering.say)] if len(table.by) == 1 else [],
        "declaring": [make_rate_plot(table, lettering.say), overall_scores_plot(table, lettering.say)],
        "auctions": [],
    }
    if table.auctions.played:
        scores = scores_plot(table.auctions.scores, lettering.say("charts.scores_of_winners"), lettering.say)
        plots["auctions"] = [*winning_bid_plots(table.auctions, lettering.say), scores]
    return fill(
        "table.html",
        table.run,
        say,
        table=table,
        summary=findings.summarize_table(table, say),
        pictures={part: [picture(plot, lettering) for plot in shown] for part, shown in plots.items()},
        grid=Grid.of(table.by, kinds, MAX_KINDS) if len(table.by) > 1 else None,
        bid_shade=bid_shade,
        kinds=kinds,
        panels=[by_kind.kind_table(kind, say) for kind in kinds],
        make_rates=by_kind.by_bid_table(
            say("pages.make_rates"), kinds, bids, lambda at: percent(at.make), say
        ),
        make_shades=[[balance_shade(2 * at.make.mean - 1) for at in kind.declaring.bids] for kind in kinds],
        scores=by_kind.by_bid_table(say("pages.scores"), kinds, bids, lambda at: signed(at.score), say),
        score_shades=[
            [balance_shade(at.score.mean / _DEEPEST_SCORE) for at in kind.declaring.bids] for kind in kinds
        ],
        ceilings=by_kind.ceilings_table(kinds, say),
        winning_bids=winning_bids_table(table.auctions, say),
        chances=chances_table(table.overall.chances, say),
        auction_chances=chances_table(table.auctions.chances, say),
        chances_by_kind=by_kind.chances_by_kind(kinds, say),
        doubt_mark=findings.doubt_mark,
        thin_note=findings.thin_note(say),
        count=_count(table, say),
    )


def count_card_page(table: BidTable, say: Voice) -> str:
    return fill("count_card.html", table.run, say, count=_count(table, say))


def _count(table: BidTable, say: Voice) -> dict[str, object]:
    return {
        "weights": by_kind.weights_table(table.count, say),
        "ladder": by_kind.ladder_table(table.count, say),
        "accuracy": by_kind.count_measure(table.count, say),
    }
