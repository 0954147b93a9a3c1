"""The table as an Excel workbook to read and sort; the CSV files are the ones for programs."""

import io
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.formatting.rule import ColorScale, FormatObject, Rule
from openpyxl.styles import Alignment, Color, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

from baopen.advice.table.result import BidSuccess, BidTable, HandKind
from baopen.rules import BIDS, LOWEST_BID
from baopen.simulation.intervals import Estimate
from baopen_reports.csv_text import CsvRecord
from baopen_reports.palette import FAINT, balance_shade
from baopen_reports.table.records import hand_records
from baopen_reports.wording.count import count_measure
from baopen_reports.wording.figures import THIN_MARK
from baopen_reports.wording.phrases import Voice, footer, rules_in_full, warnings_in_words
from baopen_reports.wording.table import commonest, summarize_table, thin_note

MAX_KINDS = 1000
# The earliest date that a zip file holds. With no real dates, the same table gives the same bytes.
_UNDATED = datetime(1980, 1, 1)


def workbook_bytes(table: BidTable, say: Voice) -> bytes:
    kinds = commonest(table.kinds, MAX_KINDS)
    book = Workbook()
    book.remove(book.worksheets[0])
    _about(book.create_sheet(say("pages.findings")), table, len(kinds), say)

    def by_bid(title: str, figure: Callable[[BidSuccess], float | None], scale: Sequence[int] = ()) -> None:
        _by_bid(book.create_sheet(say(title)), table.by, kinds, figure, scale, say)

    by_bid("pages.sheet_make", lambda at: 100 * at.make.mean, (0, 50, 100))
    by_bid("pages.sheet_make_margin", lambda at: _margin(at.make.times(100)))
    by_bid("pages.sheet_score", lambda at: at.score.mean, (-100, 0, 100))
    by_bid("pages.sheet_score_margin", lambda at: _margin(at.score))
    _tidy(book.create_sheet(say("answers.hand")), hand_records(kinds))
    _tidy(book.create_sheet(say("charts.winning_bid")), (bid.to_row() for bid in table.auctions.winning_bids))
    _count(book.create_sheet(say("findings.count")), table, say)
    return _saved(book)


def _margin(estimate: Estimate) -> float | None:
    return None if estimate.rough else max(0.1, estimate.margin)


def _about(sheet: Worksheet, table: BidTable, kinds: int, say: Voice) -> None:
    summary = summarize_table(table, say)
    lines = [summary.headline, *[say("charts.partial")] * table.run.partial, *summary.remarks, ""]
    lines += [say("findings.against_random", lowest=LOWEST_BID), thin_note(say)]
    if kinds < len(table.kinds):
        lines.append(say("pages.commonest_only", shown=kinds, kinds=len(table.kinds)))
    lines += [*warnings_in_words(table.run, say), *footer(table.run, say, in_words=True)]
    lines += [*rules_in_full(table.run.rules, say).values(), f"baopen {table.run.version}"]
    for number, line in enumerate(lines, 1):
        cell = sheet.cell(number, 1, line)
        cell.data_type = "s"  # never a formula, whatever a player's file is called
        cell.alignment = Alignment(wrap_text=True, vertical="top")
    sheet["A1"].font = Font(bold=True, size=14)
    sheet.column_dimensions["A"].width = 110


def _by_bid(
    sheet: Worksheet,
    by: Sequence[str],
    kinds: Sequence[HandKind],
    figure: Callable[[BidSuccess], float | None],
    scale: Sequence[int],
    say: Voice,
) -> None:
    labels = [*(say(f"findings.{name}") for name in by), *say.each("charts.deals", "charts.thin")]
    sheet.append([*labels, *BIDS])
    for kind in kinds:
        declaring = kind.declaring
        figures = [THIN_MARK if cell is None else round(cell, 1) for cell in map(figure, declaring.bids)]
        sheet.append(
            [*kind.features.values(), declaring.deals, THIN_MARK if declaring.thin else None, *figures]
        )
    _style_header(sheet, frozen_columns=len(labels))
    if scale and kinds:
        stops = [FormatObject("num", stop) for stop in scale]
        shades = [Color(balance_shade(balance)[1:]) for balance in (-1, 0, 1)]
        colours = Rule("colorScale", colorScale=ColorScale(stops, shades))
        first, last = get_column_letter(len(labels) + 1), get_column_letter(sheet.max_column)
        sheet.conditional_formatting.add(f"{first}2:{last}{sheet.max_row}", colours)


def _tidy(sheet: Worksheet, records: Iterable[CsvRecord]) -> None:
    for number, record in enumerate(records):
        if not number:
            sheet.append(list(record))
        sheet.append([round(value, 5) if isinstance(value, float) else value for value in record.values()])
    _style_header(sheet)


def _count(sheet: Worksheet, table: BidTable, say: Voice) -> None:
    sheet.append(say.each("pages.count_what", "pages.count_each"))
    for name, weight in table.count.weights.items():
        sheet.append([say(f"findings.{name}"), weight])
    _style_header(sheet)
    sheet.append([])
    sheet.append(say.each("pages.count_at_least", "answers.up_to"))
    for rung in table.count.ladder:
        sheet.append([rung.count, rung.ceiling])
    sheet.append([])
    sheet.append([count_measure(table.count, say)])
    sheet.column_dimensions["A"].width = 18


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
