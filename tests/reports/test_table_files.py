import csv
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from matplotlib.figure import Figure

import baopen
from baopen.advice.table.result import BidTable
from baopen_reports import TABLE_FILES, write_table_files
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.table import Grid


def rows_of(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_the_files_are_those_announced_and_reproducible(
    table: BidTable, table_folder: Path, tmp_path: Path
) -> None:
    write_table_files(table, tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == set(TABLE_FILES)
    assert [n for n in TABLE_FILES if (tmp_path / n).read_bytes() != (table_folder / n).read_bytes()] == []


def test_bid_success_has_the_promised_columns(table: BidTable, table_folder: Path) -> None:
    rows = rows_of(table_folder / "bid_success.csv")
    assert (
        ",".join(rows[0]) == "trumps,jokers,bid,deals,make,make_low,make_high,score,score_low,score_high,thin"
    )
    expected = [at.score.mean for kind in table.kinds for at in kind.declaring.bids]
    assert [float(row["score"]) for row in rows] == pytest.approx(expected, abs=1e-6)
    assert {(int(row["deals"]) < 400, row["thin"]) for row in rows} == {(True, "true"), (False, "false")}


def test_the_other_csv_files_add_up(table: BidTable, table_folder: Path) -> None:
    assert sum(float(row["share"]) for row in rows_of(table_folder / "hands.csv")) == pytest.approx(
        1, abs=0.01
    )
    assert (
        sum(int(row["deals"]) for row in rows_of(table_folder / "winning_bids.csv")) == table.auctions.played
    )
    scores = rows_of(table_folder / "scores.csv")
    assert sum(int(row["deals"]) for row in scores if row["declarers"] == "random") == table.overall.deals
    weights = {
        row["feature"]: int(row["weight"]) for row in rows_of(table_folder / "count.csv") if row["feature"]
    }
    assert weights == dict(table.count.weights)


def test_the_workbook_holds_the_figures_as_numbers(table: BidTable, table_folder: Path) -> None:
    header, *rows = openpyxl.load_workbook(table_folder / "bid_success.xlsx")["Score"].values
    for row, kind in zip(rows, table.kinds, strict=True):
        assert row[:4] == (
            *kind.features.values(),
            kind.declaring.deals,
            "?" if kind.declaring.thin else None,
        )
        assert row[header.index(85)] == round(kind.declaring.bids[0].score.mean, 1)


@pytest.mark.parametrize("name", ["report.html", "bid_success.md"])
def test_thin_kinds_are_marked(table: BidTable, table_folder: Path, name: str) -> None:
    text = (table_folder / name).read_text(encoding="utf-8")
    for kind in table.kinds:
        assert (f"{Voice('en').holding(kind.features)} ?" in text) == kind.declaring.thin


def test_a_grid_puts_each_kind_in_its_place(table: BidTable) -> None:
    grid = Grid.of(("jokers", "trumps"), table.kinds, max_rows=5)
    assert (grid.across, len(grid.rows)) == ("jokers", 5)
    for (trumps,), kinds in grid.rows.items():
        for jokers, kind in zip(grid.columns, kinds, strict=True):
            assert kind is None or dict(kind.features) == {"trumps": trumps, "jokers": jokers}


@pytest.mark.parametrize(("by", "deals", "lang"), [("count", 1, "zh"), ("twos,aces,tractors", 200, "zh-TW")])
def test_any_features_and_any_size_give_every_file(tmp_path: Path, by: str, deals: int, lang: str) -> None:
    table = baopen.bid_table(by, deals=deals)
    write_table_files(replace(table, run=replace(table.run, player="=<b>|", partial=True)), tmp_path, lang)
    assert list(rows_of(tmp_path / "hands.csv")[0])[: len(table.by)] == by.split(",")
    assert rows_of(tmp_path / "run.csv")[0]["player"] == "'=<b>|"
    for name, player in (("report.html", "=&lt;b&gt;|"), ("bid_success.md", r"=&lt;b&gt;\|")):
        text = (tmp_path / name).read_text(encoding="utf-8")
        assert player in text
        assert Voice(lang)("charts.partial") in text


def test_a_failure_in_the_last_chart_leaves_the_old_table_whole(table, tmp_path: Path, monkeypatch) -> None:
    def poster(above, plots, *_):
        if "Scores" in plots[0].title:
            raise MemoryError
        return nullcontext(Figure())

    monkeypatch.setattr("baopen_reports.table_files.poster", poster)
    for name in TABLE_FILES:
        (tmp_path / name).write_text("old")
    with pytest.raises(MemoryError):
        write_table_files(table, tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == dict.fromkeys(TABLE_FILES, b"old")
