"""The pages with charts: for one answer, for the answers to a file of hands, and for a table."""

from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from baopen.advice.table.result import BidSuccess, BidTable, HandKind
from baopen.files.spool import Spool
from baopen.messages import Message
from baopen.rules import BIDS
from baopen_reports.charts.canvas import ChartFonts, Plot, choose_fonts, plot_as_svg
from baopen_reports.charts.poster import CHARTED, MAX_COMPARED, comparison_plot, plots_of
from baopen_reports.charts.table import auction_plots, break_even_plot, make_rate_plot, overall_scores_plot
from baopen_reports.pages.rendering import fill_in_pieces
from baopen_reports.palette import balance_shade, bid_shade
from baopen_reports.wording import summarize
from baopen_reports.wording import table as findings
from baopen_reports.wording.bid import weights_table
from baopen_reports.wording.games import winning_bids_table
from baopen_reports.wording.phrases import (
    NamedResult,
    Result,
    TextTable,
    Voice,
    chances_table,
    shared_run,
    warnings_in_words,
)

# With more hands than this, the charts and the longer tables are left out, as they take time and room.
MAX_ILLUSTRATED = 6
MAX_KINDS = 300
_DEEPEST_SCORE = 100


def _pictures(plots: Sequence[Plot], fonts: ChartFonts) -> list[tuple[str, str]]:
    """Returns each plot's title, and its SVG in base 64."""
    return [(plot.title, b64encode(plot_as_svg(plot, fonts)).decode()) for plot in plots]


def answers_page(answers: "Result | Sequence[NamedResult]", lang: str) -> tuple[Iterator[str], list[Message]]:
    named = answers if isinstance(answers, Sequence) else [("", answers)]
    compared = named if 1 < len(named) <= MAX_COMPARED else []
    fonts = choose_fonts(lang, [name for name, _ in compared])
    illustrated = len(named) <= MAX_ILLUSTRATED
    sections = Spool(
        {
            "name": name,
            "summary": summarize(result, lang),
            "warnings": warnings_in_words(result.run, Voice(lang)),
            "pictures": _pictures(plots_of(result, fonts.say), fonts)
            if illustrated and isinstance(result, CHARTED)
            else [],
        }
        for name, result in named
    )
    comparison = _pictures([comparison_plot(compared, fonts)], fonts) if compared else []
    page = fill_in_pieces(
        "answers.html",
        shared_run(named),
        Voice(lang),
        sections=sections,
        comparison=comparison,
        illustrated=illustrated,
    )
    return page, list(fonts.warnings)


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
        summary=summarize(table, say),
        pictures={part: _pictures(shown, fonts) for part, shown in plots.items()},
        grid=findings.Grid.of(table.by, kinds, MAX_KINDS) if len(table.by) > 1 else None,
        bid_shade=bid_shade,
        kinds=kinds,
        panels=[findings.kind_table(kind, say) for kind in kinds],
        typical=_sheets(findings.weak_to_strong(kinds, findings.TYPICAL_HANDS), say),
        every=_sheets(kinds, say),
        winning_bids=winning_bids_table(table.auctions, say),
        chances=chances_table(table.overall.chances, say),
        auction_chances=chances_table(table.auctions.chances, say),
        doubt_mark=findings.doubt_mark,
        thin_note=findings.thin_note(say),
        weights=weights_table(table.count.weights, say),
    )
    return "".join(pieces)


def _sheets(kinds: Sequence[HandKind], say: Voice) -> dict[str, ShadedTable]:
    def shades(balance: Callable[[BidSuccess], float]) -> list[list[str]]:
        return [[balance_shade(balance(at)) for at in kind.declaring.bids] for kind in kinds]

    make_rates, scores = findings.by_bid_tables(kinds, BIDS, say)
    return {
        "make_rates": ShadedTable(make_rates, kinds, shades(lambda at: 2 * at.make.mean - 1)),
        "scores": ShadedTable(scores, kinds, shades(lambda at: at.score.mean / _DEEPEST_SCORE)),
        "ceilings": ShadedTable(findings.ceilings_table(kinds, say), kinds),
        "chances": ShadedTable(findings.chances_by_kind(kinds, say), kinds),
    }
