import json
from dataclasses import replace

import pytest

from baopen.cards import Cards
from baopen.errors import InputError
from baopen.game.record import DealRecord, parse_record
from baopen.game.record_files import read_records, write_records
from baopen.game.replay import replay_record
from baopen.limits import MAX_LINE_LENGTH
from tests.oracle.game import Options, without
from tests.sample_deals import random_record

PLAYED = random_record(1, Options(twos_in_tractors=False))
PASSED_OUT = DealRecord(PLAYED.rules, PLAYED.hands, PLAYED.kitty, 3, ("pass",) * 4)
GOOD = PLAYED.to_dict()
HANDS, PLAYS = GOOD["hands"], GOOD["plays"]
STRANGER = next(card for card in PLAYED.hands[0] if card not in list(PLAYED.hands[2] + PLAYED.kitty))


def refusal(tmp_path, line):
    path = tmp_path / "deals.jsonl"
    path.write_text(f"{PASSED_OUT.to_json()}\n\n{line}\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"deals\.jsonl, line 3: ") as caught:
        list(read_records(path))
    return str(caught.value)


def test_records_read_back(tmp_path):
    records = [PLAYED, PASSED_OUT, random_record(2, clumped=True)]
    assert write_records(tmp_path / "deals.jsonl", iter(records)) == 3
    replays = list(read_records(tmp_path / "deals.jsonl"))
    assert [replay.record for replay in replays] == records
    assert [replay.deal and replay.deal.score for replay in replays] == [record.score for record in records]
    assert list(PASSED_OUT.to_dict())[-1] == "declarer"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030"])
def test_a_record_edited_in_notepad(tmp_path, encoding):
    edited = GOOD | {"auction": "85 不叫 90 过 过", "note": "第一局"}
    path = tmp_path / "deals.jsonl"
    path.write_text(json.dumps(edited, ensure_ascii=False) + "\n\n", encoding=encoding, newline="\r\n")
    assert [replay.record for replay in read_records(path)] == [PLAYED]


def test_records_come_before_the_rest_of_the_file_is_read(tmp_path):
    path = tmp_path / "deals.jsonl"
    path.write_text(PLAYED.to_json() + "\nbroken\n", encoding="utf-8")
    assert next(read_records(path)).record == PLAYED


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("format", "baopen-deal/4", "baopen-deal/1, baopen-deal/2, baopen-deal/3"),
        ("rules", {"twos": False}, 'no rule "twos"'),
        ("hands", HANDS[:3], "four hands"),
        ("hands", [HANDS[0], HANDS[1][3:], *HANDS[2:]], "seat 1, but found 24"),
        ("hands", [HANDS[0], HANDS[0], *HANDS[2:]], "Too many"),
        ("kitty", None, "Text was expected"),
        ("first_bidder", True, "not a seat"),
        ("auction", [85, "pass", 90], "seat 3 has yet to call"),
        ("auction", [90, 85], "Call 2"),
        ("declarer", 1, "seat 2 won"),
        ("declarer", None, "seat 2 won"),
        ("bid", 95, "90"),
        ("trump", "N", "no-trump"),
        ("bury", " ".join([STRANGER, *list(PLAYED.bury)[1:]]), STRANGER),
        ("plays", [*PLAYS[:5], "XX", *PLAYS[6:]], "trick 2, play 6"),
        ("plays", [*PLAYS[:9], "", *PLAYS[10:]], "trick 3, play 10"),
        ("plays", [STRANGER, *PLAYS[1:]], "trick 1, play 1"),
        ("plays", PLAYS[:9], "stop in trick 3"),
        ("plays", [*PLAYS, "SA"], "all the cards are gone"),
        ("score", PLAYED.score + 5, f"the plays score {PLAYED.score}"),
        ("score", "15.5", "whole number"),
        ("score", True, "whole number"),
    ],
    ids=lambda value: value if isinstance(value, str) and value in GOOD else "",
)
def test_a_broken_record_is_refused_by_line_and_key(tmp_path, key, value, words):
    problem = refusal(tmp_path, json.dumps(GOOD | {key: value}))
    assert f'"{key}"' in problem
    assert words in problem


@pytest.mark.parametrize("key", GOOD)
def test_every_key_is_needed(tmp_path, key):
    rest = {name: GOOD[name] for name in without(list(GOOD), [key])}
    assert f'"{key}" is missing' in refusal(tmp_path, json.dumps(rest))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (PLAYED.to_json()[:-20], "breaks off"),
        ("[1, 2]", "one JSON object"),
        ('{"bid": 85, "bid": 90}', "twice"),
        ("[" * 10_000, "nested"),
        (" " * 200_000, "longer than"),
        (json.dumps(PASSED_OUT.to_dict() | {"score": 0}), "All four passed"),
        (replace(PLAYED, auction=("pass",) * 4).to_json(), "All four passed"),
    ],
    ids=range(7),
)
def test_lines_that_are_no_record(tmp_path, line, words):
    assert words in refusal(tmp_path, line)


def test_an_empty_file(tmp_path):
    (tmp_path / "empty.jsonl").touch()
    with pytest.raises(InputError, match="no deal records"):
        list(read_records(tmp_path / "empty.jsonl"))


RECORDS = [PLAYED, PASSED_OUT, PLAYED]
AS_DICTS = [record.to_dict() for record in RECORDS]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(AS_DICTS),
        json.dumps(AS_DICTS, indent=4),
        "\n".join(json.dumps(record, indent=2) for record in AS_DICTS),
        "".join(map(json.dumps, AS_DICTS)),
        json.dumps(AS_DICTS[:2]) + "\n\ufeff[]" + json.dumps(AS_DICTS[2:], indent=0),
    ],
    ids=range(5),
)
def test_records_laid_out_by_another_program(tmp_path, text):
    (tmp_path / "deals.json").write_text(text, encoding="utf-8")
    assert [replay.record for replay in read_records(tmp_path / "deals.json")] == RECORDS


def test_an_array_on_one_line_may_be_of_any_length(tmp_path):
    count = 8 * MAX_LINE_LENGTH // len(PASSED_OUT.to_json())
    (tmp_path / "deals.json").write_text(json.dumps([PASSED_OUT.to_dict()] * count), encoding="utf-8")
    assert [replay.record for replay in read_records(tmp_path / "deals.json")] == [PASSED_OUT] * count


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"bid": 90,', '"bid": 90', "line {bid}: The JSON breaks off or goes wrong at character 14"),
        ('"bid": 90,', '"bid": 95,', 'line 2: "bid"'),
        ('"bid": 90,', f'"bid": 90, "note": "{"x" * 10 * MAX_LINE_LENGTH}",', "line 2: The record is longer"),
        ("}\n]", "}", "closes its array"),
    ],
    ids=range(4),
)
def test_faults_in_a_pretty_printed_file_are_placed(tmp_path, old, new, words):
    text = json.dumps([GOOD], indent=2)
    (tmp_path / "deals.json").write_text(text.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError) as caught:
        list(read_records(tmp_path / "deals.json"))
    assert words.format(bid=text[: text.index('"bid"')].count("\n") + 1) in str(caught.value)


@pytest.mark.parametrize("spell", [float, str])
def test_seats_as_other_programs_write_them(spell):
    seats = {"first_bidder": spell(0), "declarer": spell(2), "score": spell(PLAYED.score)}
    assert parse_record(json.dumps(GOOD | seats)).to_json() == PLAYED.to_json()
    with pytest.raises(InputError, match="not a seat"):
        parse_record(json.dumps(GOOD | {"first_bidder": spell(0.5)}))


def test_chinese_names_a_seat_from_the_declarers_chair():
    with pytest.raises(InputError) as caught:
        replay_record(replace(PLAYED, plays=(PLAYED.plays[0], Cards())))
    assert "第 1 轮（第 2 次出牌）：庄家的下家" in caught.value.message.render("zh")
    assert "Seat 3" in str(caught.value)
