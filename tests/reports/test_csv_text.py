import codecs
import csv
import io
from pathlib import Path

import pytest

from baopen_reports.csv_text import csv_lines, write_csv


def csv_text(records):
    return "".join(csv_lines(records))


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1+2", "@SUM(A1)", " =1", "\t=1", "＝1"])
def test_a_name_never_becomes_a_formula(name: str) -> None:
    assert list(csv.reader(io.StringIO(csv_text([{"name": name}])))) == [["name"], ["'" + name]]


def test_numbers_stay_numbers() -> None:
    record = {"score": -12.5, "account": -3, "tiny": -1e-9, "thin": True, "bid": None}
    assert csv_text([record]) == "score,account,tiny,thin,bid\n-12.5,-3,0.0,true,\n"


def test_excel_is_told_the_encoding_and_names_survive(tmp_path: Path) -> None:
    names = ["老王", 'a,"b"', "two\nlines", "old\rmac"]
    write_csv([{"name": name} for name in names], tmp_path / "names.csv")
    data = (tmp_path / "names.csv").read_bytes()
    assert data.startswith(codecs.BOM_UTF8)
    rows = csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    assert [row["name"] for row in rows] == names


def test_escape_codes_are_spelled_out() -> None:
    assert csv_text([{"name": "\x1b[2J老王\x9b\x07\x00\t"}]) == "name\n\\x1b[2J老王\\x9b\\x07\\x00\t\n"
