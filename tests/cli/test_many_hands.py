import csv
import errno
import json
import os
from pathlib import Path
from unittest.mock import Mock

import pytest

import baopen as library
from baopen.notation import parse_cards
from tests.cli.running import BURY, FEW, HAND, KITTY, baopen, baopen_process

NAMES = ["=1+1", "<b>", "[red]x[/red]", "{hand}", "老张", "\x1b[31m\u202ebell\x9b"]


def write_hands(*rows, header=("name", "hand", "auction")):
    with Path("hands.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def test_good_rows_are_answered_as_if_alone_and_bad_ones_are_numbered():
    write_hands(("a", HAND, "85 90"), ("b", "SA SK", ""), ("c", HAND, "90 85"), ("d", HAND, ""))
    batch = baopen("bid", "--file", "hands.csv", "--auction", "100", *FEW, "--format", "json")
    alone = [
        baopen("bid", HAND, "--auction", calls, *FEW, "--format", "json").json for calls in ("85 90", "100")
    ]
    assert batch.status == 2
    assert list(map(json.loads, batch.lines)) == [{"name": "a", **alone[0]}, {"name": "d", **alone[1]}]
    assert all(words in batch.err for words in ("row 3", "row 4", "2 of 4 rows"))


def test_bury_takes_its_columns():
    write_hands((HAND, KITTY, "黑桃", "120"), header=("手牌", "kitty", "trump", "bid"))
    advice = baopen("bury", "--file", "hands.csv", *FEW, "--format", "json").json
    assert (advice["bid"], advice["choices"][0]["trump"]) == (120, "S")


def test_hands_come_from_standard_input():
    batch = baopen("evaluate", "--file", "-", *FEW, typed=[HAND, "", HAND])
    assert batch.status == 0
    assert [line for line in batch.lines if line.startswith("==")] == ["== Row 1 ==", "== Row 3 =="]


def test_names_stay_text_in_every_format():
    write_hands(*((name, HAND, "") for name in NAMES))
    table, as_json, as_csv = (
        baopen("evaluate", "--file", "hands.csv", "--deals", 50, "--format", form)
        for form in ("table", "json", "csv")
    )
    assert all(f"== {name} ==" in table.lines for name in NAMES[:-1])
    assert not {"\x1b", "\x9b", "\u202e"} & set(table.out + as_json.out)
    assert [json.loads(line)["name"] for line in as_json.lines] == NAMES
    # A redirected file starts with the mark by which Excel knows UTF-8.
    assert as_csv.out.startswith("\ufeffname,hand,bid,")
    assert list(dict.fromkeys(row[0] for row in csv.reader(as_csv.lines[1:])))[:2] == ["'=1+1", "<b>"]


def test_one_report_and_one_record_hold_all_the_rows():
    write_hands(("first", HAND, ""), ("second", HAND, ""))
    baopen("evaluate", "--file", "hands.csv", "--deals", 20, "--report", "all.html", "--record", "all.jsonl")
    assert all(name in Path("all.html").read_text(encoding="utf-8") for name in ("first", "second"))
    assert baopen("replay", "all.jsonl", "--format", "json").json["deals"] == 40


SAMPLES = Path(__file__).parents[1] / "cases" / "hand_files"
SAMPLE_HAND = "BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332"
AS_JSON = (*FEW, "--format", "json")


@pytest.mark.parametrize(
    ("sample", "command", "options"),
    [
        ("calls_under_bid", "bid", ("--auction", "85 pass 150")),
        ("high_and_passed", "bid", ("--high", 150, "--passed", 1)),
        ("other_headings", "bury", ("--kitty", "S:A5 H:K10 C:K3 D:106", "--trump", "S", "--bid", 150)),
    ],
)
def test_a_sample_is_answered_as_its_options_would_be(sample, command, options):
    batch = baopen(command, "--file", SAMPLES / f"{sample}.csv", *AS_JSON)
    assert batch.json == {"name": batch.json["name"], **baopen(command, SAMPLE_HAND, *options, *AS_JSON).json}
    assert "columns" not in batch.err


@pytest.mark.parametrize(("sample", "names"), [("two_headers", "a b c"), ("gbk_names", "小谢 郑伟")])
def test_every_row_of_a_sample_is_answered_by_name(sample, names):
    batch = baopen("evaluate", "--file", SAMPLES / f"{sample}.csv", *AS_JSON)
    assert (batch.status, [json.loads(line)["name"] for line in batch.lines]) == (0, names.split())


def test_calls_that_run_on_get_no_advice():
    batch = baopen("bid", "--file", SAMPLES / "auction_spills.csv", *FEW)
    assert (batch.status, batch.out) == (2, "")
    assert "row 2: The calls run on into the next cells" in batch.err
    assert '"85 pass 150"' in batch.err


def test_the_high_bid_may_stand_beside_the_calls_if_they_agree():
    rows = [(HAND, "85 pass 90", 90, 1), (HAND, "85 pass 90", 95, 1), (HAND, "", 100, "")]
    write_hands(*rows, header=("hand", "auction", "high", "passed"))
    batch = baopen("bid", "--file", "hands.csv", "--passed", 2, *AS_JSON)
    calls = [[made["call"] for made in json.loads(line)["auction"]] for line in batch.lines]
    assert calls == [[85, "pass", 90], [100, "pass", "pass"]]
    assert "row 3: The high bid" in batch.err


def test_a_try_column_takes_the_place_of_the_option():
    write_hands((HAND, KITTY, BURY), header=("hand", "kitty", "try"))
    batch = baopen("bury", "--file", "hands.csv", "--try", KITTY, *AS_JSON)
    assert [parse_cards(tried["bury"]) for tried in batch.json["tried"]] == [parse_cards(BURY)]


@pytest.mark.skipif(os.name != "posix", reason="needs a pipe that can be closed first")
def test_the_files_hold_every_row_although_standard_output_has_closed():
    write_hands(("first", HAND, ""), ("second", HAND, ""))
    reader, writer = os.pipe()
    os.close(reader)
    files = ("--report", "all.html", "--record", "all.jsonl")
    ended = baopen_process("evaluate", "--file", "hands.csv", "--deals", 5, *files, stdout=writer)
    os.close(writer)
    assert (ended.status, "Error" in ended.err) == (1, False)
    assert all(name in Path("all.html").read_text(encoding="utf-8") for name in ("first", "second"))
    assert len(Path("all.jsonl").read_text(encoding="utf-8").splitlines()) == 10


@pytest.mark.parametrize(
    ("trouble", "status", "words", "lines"),
    [
        (KeyboardInterrupt(), 130, "", 5),
        (MemoryError(), 1, "out of memory", 1),
        (OSError(errno.EIO, "I/O"), 1, "I/O", 1),
    ],
)
def test_trouble_at_a_later_row(monkeypatch, trouble, status, words, lines):
    """Ctrl-C keeps the records so far. A failure leaves the old file, rather than one that looks whole."""
    write_hands(("first", HAND, ""), ("second", HAND, ""))
    Path("all.jsonl").write_text("old\n")
    monkeypatch.setattr(
        library, "evaluate", Mock(side_effect=[library.evaluate(HAND, deals=5, records=5), trouble])
    )
    ended = baopen("evaluate", "--file", "hands.csv", "--record", "all.jsonl")
    assert (ended.status, words in ended.err) == (status, True)
    assert len(Path("all.jsonl").read_text(encoding="utf-8").splitlines()) == lines


def test_a_file_without_a_good_row_leaves_an_old_record():
    write_hands(("a", "SA", ""))
    Path("all.jsonl").write_text("old")
    assert baopen("evaluate", "--file", "hands.csv", "--record", "all.jsonl").status == 2
    assert Path("all.jsonl").read_text() == "old"
