"""Writing all the files of a table."""

from collections.abc import Iterator
from pathlib import Path

from baopen.advice.table.result import BidTable
from baopen.files.writing import check_folder, write_together
from baopen.messages import Message
from baopen_reports.charts.fonts import ChartFonts, choose_fonts
from baopen_reports.charts.games import winning_bid_plots
from baopen_reports.charts.poster import partial_mark, poster
from baopen_reports.charts.table import break_even_notes, break_even_plot, make_rate_plot, overall_scores_plot
from baopen_reports.csv_text import csv_bytes
from baopen_reports.pages.table import count_card_page, report_page
from baopen_reports.table.markdown import markdown_text
from baopen_reports.table.records import tidy_records
from baopen_reports.table.workbook import workbook_bytes
from baopen_reports.wording.phrases import Voice, run_line
from baopen_reports.wording.table import thin_note


def write_files(table: BidTable, folder: Path, lang: str) -> list[Message]:
    """The files are replaced as a set, so that a folder never holds parts of two tables."""
    folder, say = check_folder(folder), Voice(lang)
    fonts = choose_fonts(lang, [table.run.player, table.run.opponents])
    write_together((folder / name, data) for name, data in _contents(table, say, fonts))
    return list(fonts.warnings)


def _contents(table: BidTable, say: Voice, fonts: ChartFonts) -> Iterator[tuple[str, bytes]]:
    for name, records in tidy_records(table).items():
        yield name, csv_bytes(records)
    yield "bid_success.md", _encoded(markdown_text(table, say))
    yield "bid_success.xlsx", workbook_bytes(table, say)
    yield "count_card.html", _encoded(count_card_page(table, say))
    yield "report.html", _encoded(report_page(table, say, fonts))
    yield from _charts(table, fonts)


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _charts(table: BidTable, fonts: ChartFonts) -> Iterator[tuple[str, bytes]]:
    say = fonts.say
    random_hands = [say("charts.random_hands")]
    thin = [thin_note(say)] if all(kind.declaring.thin for kind in table.kinds) else []
    charts = {
        "break_even.png": ([break_even_plot(table, say)], break_even_notes(table, say)),
        "make_rate.png": ([make_rate_plot(table, say)], random_hands + thin),
        "winning_bids.png": (winning_bid_plots(table.auctions, say), [say("charts.whole_auctions")]),
        "scores.png": ([overall_scores_plot(table, say)], random_hands),
    }
    above = [partial_mark(fonts)] if table.run.partial else []
    for name, (plots, notes) in charts.items():
        yield name, poster(above, plots, [*notes, run_line(table.run, say)], fonts, "png")
