"""Writing the files of a playbook."""

from pathlib import Path

from baopen.advice.playbook.result import Playbook
from baopen.files.writing import check_folder, write_together
from baopen.simulation.summaries import flat
from baopen_reports.csv_text import csv_bytes
from baopen_reports.pages.playbook import playbook_page
from baopen_reports.wording.phrases import Voice

SUCCESS_COLUMNS = "count_from,count_to,bid,deals,make,make_low,make_high,score,score_low,score_high"


def write_files(book: Playbook, folder: Path, lang: str) -> None:
    """The files are replaced as a set, so that a folder never holds parts of two playbooks."""
    contents = {
        "chart.csv": csv_bytes(map(flat, book.chart)),
        "auction_success.csv": csv_bytes(map(flat, book.auction_success), SUCCESS_COLUMNS.split(",")),
        "habits.csv": csv_bytes(book.to_rows()),
        "playbook.html": playbook_page(book, Voice(lang)).encode(errors="backslashreplace"),
    }
    folder = check_folder(folder)
    write_together((folder / name, content) for name, content in contents.items())
