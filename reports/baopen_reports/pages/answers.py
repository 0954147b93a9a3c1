"""The pages with charts: for one answer, for the answers to a file of hands, and for a table."""

from base64 import b64encode
from collections.abc import Iterator, Sequence

from baopen.advice.table.result import BidTable, HandKind
from baopen.files.spool import Spool
from baopen.messages import Message
from baopen.rules import BIDS
from baopen_reports.charts.canvas import ChartFonts, Plot, choose_fonts, plot_as_svg
from baopen_reports.charts.poster import MAX_COMPARED, PLOTS, comparison_plot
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
            "pictures": _pictures(PLOTS[type(result)](result, fonts.say), fonts)
            if illustrated and type(result) in PLOTS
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


def report_page(table: BidTable, say: Voice, fonts: ChartFonts) -> str:
    kinds = findings.commonest(table.kinds, MAX_KINDS)
    typical = findings.weak_to_strong(kinds, findings.TYPICAL_HANDS)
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
        summary=summarize(table, say),
        pictures={part: _pictures(shown, fonts) for part, shown in plots.items()},
        grid=findings.Grid.of(table.by, kinds, MAX_KINDS) if len(table.by) > 1 else None,
        bid_shade=bid_shade,
        make_shade=lambda at: balance_shade(2 * at.make.mean - 1),
        score_shade=lambda at: balance_shade(at.score.mean / _DEEPEST_SCORE),
        kinds=kinds,
        panels=[findings.kind_table(kind, say) for kind in kinds],
        typical_kinds=typical,
        typical=_sheets(typical, say),
        every=_sheets(kinds, say),
        winning_bids=winning_bids_table(table.auctions, say),
        chances=chances_table(table.overall.chances, say),
        auction_chances=chances_table(table.auctions.chances, say),
        doubt_mark=findings.doubt_mark,
        thin_note=findings.thin_note(say),
        weights=weights_table(table.count.weights, say),
    )
    return "".join(pieces)


def _sheets(kinds: Sequence[HandKind], say: Voice) -> dict[str, TextTable]:
    """Each table has a row for each of the kinds."""
    make_rates, scores = findings.by_bid_tables(kinds, BIDS, say)
    ceilings, chances = findings.ceilings_table(kinds, say), findings.chances_by_kind(kinds, say)
    return {"make_rates": make_rates, "scores": scores, "ceilings": ceilings, "chances": chances}
