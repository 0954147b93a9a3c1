"""The playbook's page and files. The template draws the graph, so the static site can show it too."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from baopen.advice.playbook.pricing import HabitPrice
from baopen.advice.playbook.result import AuctionSuccess, Playbook
from baopen.advice.table.result import THIN_BELOW
from baopen.files.writing import check_folder, write_together
from baopen.rules import BIDS
from baopen.simulation.summaries import flat
from baopen_reports.csv_text import csv_bytes
from baopen_reports.pages.rendering import fill_in_pieces
from baopen_reports.palette import GREY, PURPLE, SERIES, balance_shade
from baopen_reports.wording import playbook as words
from baopen_reports.wording.bid import EXAMPLE_HAND, weights_table, worked_sum
from baopen_reports.wording.phrases import Voice

USUAL_BIDS = BIDS[1 : BIDS.index(180) + 1]
COLOURS = (GREY, PURPLE, *SERIES)
THIN_SHARE = 200  # In a short run, a cell is shown if it holds more than 1 in 200 of all auctions.


@dataclass(frozen=True)
class CountBand:
    name: str
    colour: str
    cells: dict[int, AuctionSuccess]  # by bid


def playbook_page(book: Playbook, say: Voice) -> str:
    fewest = min(THIN_BELOW, 1 + sum(cell.deals for cell in book.auction_success) // THIN_SHARE)
    bands = _bands([cell for cell in book.auction_success if cell.deals >= fewest])
    pieces = fill_in_pieces(
        "playbook.html",
        book.run,
        say,
        thumb=words.rule_of_thumb(book, say),
        chart=words.chart_table(book, USUAL_BIDS, say),
        high_bids=words.chart_table(book, BIDS[len(USUAL_BIDS) + 1 :], say),
        first_round=words.first_round_table(book, BIDS[1:], say),
        weights=weights_table(book.count.weights, say),
        hand=EXAMPLE_HAND,
        worked=worked_sum(book.count.terms_of(EXAMPLE_HAND, book.run.rules), say),
        trials=words.trials_table(book, say),
        seats=words.seats_table(book, say),
        bands=bands,
        bids=sorted({bid for band in bands for bid in band.cells}),
        fewest=fewest,
        shade=balance_shade,
        roles=[_role(book, role, say) for role in words.ROLES],
    )
    return "".join(pieces)


def _role(book: Playbook, role: str, say: Voice) -> dict[str, object]:
    def in_words(prices: Iterable[HabitPrice]) -> list[words.HabitInWords]:
        return [words.habit_in_words(price, say) for price in prices]

    prices = words.habits_of(book, role)
    return {
        "name": role,
        "title": say(f"playbook.as_{role}"),
        "to_remember": in_words(words.to_remember(book, role)),
        "habits": in_words(filter(words.is_clear, prices)),
        "unclear": [price.maxim.render(say.lang) for price in prices if not words.is_clear(price)],
    }


def _bands(cells: list[AuctionSuccess]) -> list[CountBand]:
    """Groups the cells by band of counts, and keeps the commonest bands, one for each colour."""
    by_band: defaultdict[tuple[int, int], dict[int, AuctionSuccess]] = defaultdict(dict)
    for cell in cells:
        by_band[cell.count_from, cell.count_to][cell.bid] = cell
    commonest = sorted(by_band, key=lambda band: -sum(cell.deals for cell in by_band[band].values()))
    return [
        CountBand("{}–{}".format(*band), colour, by_band[band])
        for band, colour in zip(sorted(commonest[: len(COLOURS)]), COLOURS, strict=False)
    ]


SUCCESS_COLUMNS = "count_from,count_to,bid,deals,make,make_low,make_high,score,score_low,score_high"


def write_files(book: Playbook, folder: Path, lang: str) -> None:
    """Replaces the files as a set, so that a folder never holds parts of two playbooks."""
    contents = {
        "chart.csv": csv_bytes(map(flat, book.chart)),
        "auction_success.csv": csv_bytes(map(flat, book.auction_success), SUCCESS_COLUMNS.split(",")),
        "habits.csv": csv_bytes(book.to_rows()),
        "playbook.html": playbook_page(book, Voice(lang)).encode(errors="backslashreplace"),
    }
    folder = check_folder(folder)
    write_together((folder / name, content) for name, content in contents.items())
