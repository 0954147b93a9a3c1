"""The files of a bid-success table: CSV for programs; Markdown, a workbook, pages and charts for people."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.formatting.rule import ColorScale, FormatObject, Rule
from openpyxl.styles import Alignment, Color, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

from baopen.advice.table.result import BidRange, BidSuccess, BidTable, HandKind
from baopen.files.writing import check_folder, write_together
from baopen.messages import Message
from baopen.rules import BIDS, LOWEST_BID
from baopen.simulation.intervals import Estimate
from baopen.simulation.summaries import flat
from baopen.store.formats import TABLE
from baopen_reports.charts.canvas import ChartFonts, choose_fonts, render
from baopen_reports.charts.poster import partial_mark, poster
from baopen_reports.charts.table import (
    break_even_notes,
    break_even_plot,
    make_rate_plot,
    overall_scores_plot,
    winning_bid_plots,
)
from baopen_reports.csv_text import CsvRecord, csv_bytes
from baopen_reports.pages.answers import report_page
from baopen_reports.pages.rendering import fill_in_pieces
from baopen_reports.palette import FAINT, balance_shade
from baopen_reports.wording import summarize
from baopen_reports.wording.bid import weights_table
from baopen_reports.wording.games import winning_bids_table
from baopen_reports.wording.phrases import (
    THIN_MARK,
    Voice,
    chances_table,
    footer,
    rules_in_full,
    run_line,
    warnings_in_words,
)
from baopen_reports.wording.table import by_bid_tables, ceilings_table, commonest, thin_note


def write_files(table: BidTable, folder: Path, lang: str) -> list[Message]:
    """Replaces the files as a set, so that a folder never holds parts of two tables."""
    folder, say = check_folder(folder), Voice(lang)
    fonts = choose_fonts(lang, [table.run.player, table.run.opponents])
    write_together((folder / name, data) for name, data in _contents(table, say, fonts))
    return list(fonts.warnings)


def _contents(table: BidTable, say: Voice, fonts: ChartFonts) -> Iterator[tuple[str, bytes]]:
    run = {name: value for name, value in table.run.to_dict().items() if name not in ("rules", "warnings")}
    yield "bid_success.csv", csv_bytes(table.rows())
    yield "hands.csv", csv_bytes(_hand_records(table.kinds))
    yield "winning_bids.csv", csv_bytes(bid.to_row() for bid in table.auctions.winning_bids)
    yield "scores.csv", csv_bytes(_score_records(table))
    yield "count.csv", csv_bytes(_count_records(table))
    yield "run.csv", csv_bytes([{"format": TABLE.name, **run, **table.run.rules.to_dict()}])
    yield "bid_success.md", _markdown_text(table, say).encode(errors="backslashreplace")
    yield "bid_success.xlsx", _workbook_bytes(table, say)
    yield "report.html", report_page(table, say, fonts).encode(errors="backslashreplace")
    yield from _charts(table, fonts)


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
    given = summarize(table, say).remarks[:1] if table.given else ()
    for name, (plots, notes) in charts.items():
        with poster(above, plots, [*given, *notes, run_line(table.run, say)], fonts) as figure:
            picture = render(figure, "png")
        yield name, picture


def _hand_records(kinds: Sequence[HandKind]) -> Iterator[CsvRecord]:
    for kind in kinds:
        declaring, won = kind.declaring, kind.auctions
        record: dict[str, object] = {**kind.features, "deals": declaring.deals, "thin": declaring.thin}
        record |= kind.share.columns("share")
        record |= _bids(declaring.break_even, "break_even", "low", "high")
        record |= _bids(declaring.ceiling, "ceiling", "q1", "q3")
        record |= flat(declaring.chances)
        record |= {"won_deals": won.deals if won else 0, "won_thin": not won or won.thin}
        for part, name in (("won", "won"), ("bid", "won_bid"), ("make", "won_make"), ("score", "won_score")):
            record |= getattr(won, part).columns(name) if won else dict.fromkeys(kind.share.columns(name))
        yield record


def _bids(bids: BidRange, name: str, low: str, high: str) -> dict[str, int | None]:
    return {name: bids.bid, f"{name}_{low}": bids.low, f"{name}_{high}": bids.high}


def _score_records(table: BidTable) -> Iterator[CsvRecord]:
    for declarers, scores in (("random", table.scores), ("auction", table.auctions.scores)):
        for bar in scores:
            yield {"declarers": declarers} | flat(bar)


def _count_records(table: BidTable) -> Iterator[CsvRecord]:
    return ({"feature": feature, "weight": weight} for feature, weight in table.count.weights.items())


MOST_KINDS_IN_MARKDOWN = 150
BIDS_SHOWN = (85, 100, 110, 120, 130, 140, 150, 175)


def _markdown_text(table: BidTable, say: Voice) -> str:
    kinds = commonest(table.kinds, MOST_KINDS_IN_MARKDOWN)
    by_kind = *by_bid_tables(kinds, BIDS_SHOWN, say), ceilings_table(kinds, say)
    pieces = fill_in_pieces(
        "table.md",
        table.run,
        say,
        summary=summarize(table, say),
        notes=_notes(table, len(kinds), say),
        tables=[*by_kind, winning_bids_table(table.auctions, say)],
        chances=chances_table(table.overall.chances, say),
        weights=weights_table(table.count.weights, say) if "count" in table.by else None,
    )
    return "".join(pieces)


def _notes(table: BidTable, kinds_shown: int, say: Voice) -> Iterator[str]:
    yield say("findings.against_random", lowest=LOWEST_BID)
    yield thin_note(say)
    if kinds_shown < len(table.kinds):
        yield say("pages.commonest_only", shown=kinds_shown, kinds=len(table.kinds))


MOST_KINDS_IN_WORKBOOK = 1000
# The earliest date that a zip file holds. With no real dates, the same table gives the same bytes.
_UNDATED = datetime(1980, 1, 1)
# The sheets with a column for each bid, by title: the figure in each cell, and the stops of any colour scale.
_BY_BID: dict[str, tuple[Callable[[BidSuccess], float | None], Sequence[int]]] = {
    "pages.sheet_make": (lambda at: 100 * at.make.mean, (0, 50, 100)),
    "pages.sheet_make_margin": (lambda at: _margin(at.make.times(100)), ()),
    "pages.sheet_score": (lambda at: at.score.mean, (-100, 0, 100)),
    "pages.sheet_score_margin": (lambda at: _margin(at.score), ()),
}


def _workbook_bytes(table: BidTable, say: Voice) -> bytes:
    kinds = commonest(table.kinds, MOST_KINDS_IN_WORKBOOK)
    book = Workbook()
    book.remove(book.worksheets[0])
    _about_sheet(book.create_sheet(say("pages.findings")), table, len(kinds), say)
    for title in _BY_BID:
        _by_bid_sheet(book, title, table.by, kinds, say)
    _records_sheet(book.create_sheet(say("answers.hand")), _hand_records(kinds))
    winning_bids = (bid.to_row() for bid in table.auctions.winning_bids)
    _records_sheet(book.create_sheet(say("charts.winning_bid")), winning_bids)
    _records_sheet(book.create_sheet(say("findings.count")), _count_records(table))
    return _saved(book)


def _margin(estimate: Estimate) -> float | None:
    return None if estimate.rough else max(0.1, estimate.margin)


def _about_sheet(sheet: Worksheet, table: BidTable, kinds: int, say: Voice) -> None:
    summary = summarize(table, say)
    lines = [summary.headline, *[say("charts.partial")] * table.run.partial, *summary.remarks, ""]
    lines += _notes(table, kinds, say)
    lines += [*warnings_in_words(table.run, say), *footer(table.run, say, in_words=True)]
    lines += [*rules_in_full(table.run.rules, say).values(), f"baopen {table.run.version}"]
    for number, line in enumerate(lines, 1):
        cell = sheet.cell(number, 1, line)
        cell.data_type = "s"  # never a formula, whatever a player's file is called
        cell.alignment = Alignment(wrap_text=True, vertical="top")
    sheet["A1"].font = Font(bold=True, size=14)
    sheet.column_dimensions["A"].width = 110


def _by_bid_sheet(book: Workbook, title: str, by: Sequence[str], kinds: list[HandKind], say: Voice) -> None:
    sheet = book.create_sheet(say(title))
    figure, scale = _BY_BID[title]
    labels = [*(say(f"findings.{name}") for name in by), *say.each("charts.deals", "charts.thin")]
    sheet.append([*labels, *BIDS])
    for kind in kinds:
        declaring = kind.declaring
        figures = [THIN_MARK if cell is None else round(cell, 1) for cell in map(figure, declaring.bids)]
        mark = THIN_MARK if declaring.thin else None
        sheet.append([*kind.features.values(), declaring.deals, mark, *figures])
    _style_header(sheet, frozen_columns=len(labels))
    if scale and kinds:
        stops = [FormatObject("num", stop) for stop in scale]
        shades = [Color(balance_shade(balance)[1:]) for balance in (-1, 0, 1)]
        colours = Rule("colorScale", colorScale=ColorScale(stops, shades))
        first, last = get_column_letter(len(labels) + 1), get_column_letter(sheet.max_column)
        sheet.conditional_formatting.add(f"{first}2:{last}{sheet.max_row}", colours)


def _records_sheet(sheet: Worksheet, records: Iterable[CsvRecord]) -> None:
    for number, record in enumerate(records):
        if not number:
            sheet.append(list(record))
        sheet.append([round(value, 5) if isinstance(value, float) else value for value in record.values()])
    _style_header(sheet)


def _style_header(sheet: Worksheet, frozen_columns: int = 0) -> None:
    bold, shaded = Font(bold=True), PatternFill("solid", start_color=FAINT[1:])
    for column, cell in enumerate(sheet[1], 1):
        cell.font, cell.fill, cell.alignment = bold, shaded, Alignment(horizontal="right")
        width = max(11, len(cell.value) + 3) if isinstance(cell.value, str) else 7
        sheet.column_dimensions[get_column_letter(column)].width = width
    sheet.freeze_panes = f"{get_column_letter(frozen_columns + 1)}2"


def _saved(book: Workbook) -> bytes:
    book.properties.creator = "baopen"
    book.properties.created = book.properties.modified = _UNDATED
    dated, undated = io.BytesIO(), io.BytesIO()
    ExcelWriter(book, ZipFile(dated, "w")).save()
    with ZipFile(dated) as source, ZipFile(undated, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return undated.getvalue()
