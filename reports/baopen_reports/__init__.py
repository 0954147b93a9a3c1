"""Charts, pages and spreadsheets of baopen results.

Each writer returns its warnings, and imports its libraries only when called, so this package loads quickly.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from baopen.files.writing import write_bytes, writing_text
from baopen.messages import Message

if TYPE_CHECKING:
    from baopen import BidTable, Playbook, Review
    from baopen_reports.wording.phrases import NamedResult, Result

CHART_SUFFIXES = (".png", ".svg", ".pdf")
# The files that `table` and `playbook` write. The commands check these names before they run.
CSV_FILES = ("bid_success.csv", "hands.csv", "winning_bids.csv", "scores.csv", "count.csv", "run.csv")
CHART_FILES = ("break_even.png", "make_rate.png", "winning_bids.png", "scores.png")
WORKBOOK = "bid_success.xlsx"
MARKDOWN = "bid_success.md"
REPORT = "report.html"
TABLE_FILES = (*CSV_FILES, WORKBOOK, MARKDOWN, *CHART_FILES, REPORT)
PLAYBOOK_PAGE = "playbook.html"
PLAYBOOK_FILES = ("chart.csv", "auction_success.csv", "habits.csv", PLAYBOOK_PAGE)


def write_chart(answers: "Result | Sequence[NamedResult]", path: Path, lang: str = "en") -> list[Message]:
    """Draws one result, or compares several (name, result) pairs, in the format of the path's suffix."""
    from baopen_reports.charts.canvas import render
    from baopen_reports.charts.poster import poster_of

    with poster_of(answers, lang) as (figure, warnings):
        write_bytes(Path(path), render(figure, Path(path).suffix.lower().removeprefix(".")))
    return warnings


def write_report(answers: "Result | Sequence[NamedResult]", path: Path, lang: str = "en") -> list[Message]:
    """Writes one self-contained HTML page about one result, or about several (name, result) pairs."""
    from baopen_reports.pages.answers import answers_page

    page, warnings = answers_page(answers, lang)
    with writing_text(Path(path)) as file:
        file.writelines(page)
    return warnings


def write_review_report(reviews: "Review | Sequence[Review]", path: Path, lang: str = "en") -> list[Message]:
    """Writes one self-contained HTML page that steps through one reviewed deal, or through several."""
    from baopen_reports.pages.review import page_in_pieces

    page = page_in_pieces(reviews, lang)
    with writing_text(path) as file:
        file.writelines(page)
    return []


def write_table_files(table: "BidTable", folder: Path, lang: str = "en") -> list[Message]:
    """Writes each of TABLE_FILES into `folder`."""
    from baopen_reports.table_files import write_files

    return write_files(table, Path(folder), lang)


def write_playbook_files(book: "Playbook", folder: Path, lang: str = "en") -> None:
    """Writes each of PLAYBOOK_FILES into `folder`."""
    from baopen_reports.pages.playbook import write_files

    write_files(book, Path(folder), lang)
