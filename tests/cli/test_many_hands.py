import csv
import json
from pathlib import Path

from tests.cli.running import FEW, HAND, KITTY, baopen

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
