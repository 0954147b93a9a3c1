"""Small real results, simulated once."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import pytest

import baopen
from baopen.advice.table.result import BidTable
from baopen.game.position import view_after
from baopen_reports import write_table_files
from baopen_reports.wording.phrases import Result
from tests.advice.hands import FAIR, KITTY, STRONG


@pytest.fixture(autouse=True)
def _no_empty_boxes() -> Iterator[None]:
    """Matplotlib warns of each character that it has to draw as a box, and of a layout that does not fit."""
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        yield


@pytest.fixture(scope="session")
def results() -> dict[str, Result]:
    return {
        "evaluate": baopen.evaluate(FAIR, deals=2000),
        "bid": baopen.advise_bid(STRONG, "85 pass 90", deals=2000),
        "bury": baopen.advise_bury(FAIR, KITTY, tries=["S3 S4 S5 S8 D3 D5 D6 D8"], deals=4000),
        "play": baopen.advise_play(
            view_after(FAIR, trump="H", declarer="opposite", plays="CQ, C3"), deals=2000
        ),
        "simulate": baopen.simulate(deals=500),
    }


@pytest.fixture(scope="session")
def table() -> BidTable:
    return baopen.bid_table(deals=20_000)


@pytest.fixture(scope="session")
def table_folder(table: BidTable, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("table")
    write_table_files(table, folder)
    return folder
