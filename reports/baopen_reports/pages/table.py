"""The table's report and its count card."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from baopen.advice.table.result import BidSuccess, BidTable, HandKind
from baopen.rules import BIDS
from baopen_reports.charts.fonts import ChartFonts
from baopen_reports.charts.games import auction_plots
from baopen_reports.charts.table import break_even_plot, make_rate_plot, overall_scores_plot
from baopen_reports.pages.pictures import picture
from baopen_reports.pages.rendering import fill_in_pieces
from baopen_reports.palette import balance_shade, bid_shade
from baopen_reports.wording import count
from baopen_reports.wording import kinds as by_kind
from baopen_reports.wording import table as findings
from baopen_reports.wording.figures import percent, signed
from baopen_reports.wording.games import winning_bids_table
from baopen_reports.wording.kinds import Grid
from baopen_reports.wording.phrases import Voice, chances_table, warnings_in_words
from baopen_reports.wording.summary import TextTable

MAX_KINDS = 300
_DEEPEST_SCORE = 100


@dataclass(frozen=True)
class ShadedTable:
    """A table with a row for each of `kinds`, and perhaps a colour for each figure."""

    table: TextTable
    kinds: Sequence[HandKind]
    shades: Sequence[Sequence[str]] = ()


def report_page(table: BidTable, say: Voice, fonts: ChartFonts) -> str:
    kinds = findings.commonest(table.kinds, MAX_KINDS)
    plots = {
        "break_even": [break_even_plot(table, fonts.say)] if len(table.by) == 1 else [],
        "declaring": [make_rate_plot(table, fonts.say), overall_scores_plot(table, fonts.say)],
        "auctions": auction_plots(table.auctions, fonts.say),
    }
    pieces = fill_in_pieces(
        "table.html",
        table.run,
        say,
        table=table,
        warnings=warnings_in_words(table.run, say),
        summary=findings.summarize_table(table, say),
        pictures={part: [picture(plot, fonts) for plot in shown] for part, shown in plots.items()},
        grid=Grid.of(table.by, kinds, MAX_KINDS) if len(table.by) > 1 else None,
        bid_shade=bid_shade,
        kinds=kinds,
        panels=[by_kind.kind_table(kind, say) for kind in kinds],
        typical=_sheets(findings.weak_to_strong(kinds, findings.TYPICAL_HANDS), say),
        every=_sheets(kinds, say),
        winning_bids=winning_bids_table(table.auctions, say),
        chances=chances_table(table.overall.chances, say),
        auction_chances=chances_table(table.auctions.chances, say),
        doubt_mark=findings.doubt_mark,
        thin_note=findings.thin_note(say),
        count=_count(table, say),
    )
    return "".join(pieces)


def count_card_page(table: BidTable, say: Voice) -> str:
    return "".join(fill_in_pieces("count_card.html", table.run, say, count=_count(table, say)))


def _sheets(kinds: Sequence[HandKind], say: Voice) -> dict[str, ShadedTable]:
    def shaded(
        title: str, figure: Callable[[BidSuccess], str], balance: Callable[[BidSuccess], float]
    ) -> ShadedTable:
        shades = [[balance_shade(balance(at)) for at in kind.declaring.bids] for kind in kinds]
        return ShadedTable(by_kind.by_bid_table(say(title), kinds, BIDS, figure, say), kinds, shades)

    return {
        "make_rates": shaded(
            "pages.make_rates", lambda at: percent(at.make), lambda at: 2 * at.make.mean - 1
        ),
        "scores": shaded(
            "pages.scores", lambda at: signed(at.score), lambda at: at.score.mean / _DEEPEST_SCORE
        ),
        "ceilings": ShadedTable(by_kind.ceilings_table(kinds, say), kinds),
        "chances": ShadedTable(by_kind.chances_by_kind(kinds, say), kinds),
    }


def _count(table: BidTable, say: Voice) -> dict[str, object]:
    return {
        "weights": count.weights_table(table.count.weights, say),
        "ladder": count.ladder_table(table.count, say),
        "hand": count.EXAMPLE_HAND,
        "example": count.worked_example(table, say),
        "accuracy": count.count_measure(table.count, say),
    }
