"""Nothing that could be content is dropped or reinterpreted: it is read, or its line is named."""

import json
from pathlib import Path

import pytest

from baopen import DealInProgress, InputError
from baopen.files.reading import decode
from baopen.game.record_files import parse_records
from tests.test_notes import fault, read

CASES = Path(__file__).parent / "cases" / "misread"


def case(name):
    return (CASES / name).read_text("utf-8")


NOTE = case("ax2.txt").replace("2. ♣Ax2\n", "")


def test_keys_under_the_tricks_belong_to_that_deal():
    first, second = parse_records(case("two_deals_result_moves.txt"), "note")
    assert (first.record.first_bidder, second.record.first_bidder) == (1, None)


def test_keys_that_touch_two_deals_are_named():
    deals = parse_records(f"{NOTE}auction: 85 pass 110\n{NOTE}", "note")
    assert any("line 6" in str(deal) and "above or to the one below" in str(deal) for deal in deals)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("result_lost.txt", ("line 6", "-20 if the declarer lost")),
        ("rules_no_colon.txt", ("line 1", "needs a colon")),
        ("ax2.txt", ("line 6", "could be a pair")),
    ],
)
def test_a_doubtful_line_is_named(name, words):
    assert all(part in fault(case(name)) for part in words)


def test_tricks_may_be_numbered_with_a_hash():
    assert read(NOTE.replace("1. ", "#1 ")).record == read(NOTE).record


@pytest.mark.parametrize("name", ["legal_x_note_8_tricks.txt", "legal_x_note_false_slip.txt"])
def test_a_legal_note_with_small_cards_is_read(name):
    assert len(read(case(name)).record.plays) >= 28


def test_a_legal_deal_in_progress_with_small_cards_is_read():
    stored = json.loads(case("legal_x_in_progress.json"))
    after = DealInProgress.from_dict(stored["deal"]).after(stored["move"])
    assert len(after.moves) == len(stored["deal"]["moves"]) + 1


@pytest.mark.parametrize(("file", "lang", "name"), [("gbk", "zh", "梁磊"), ("big5", "zh-TW", "老李")])
def test_the_users_language_decides_between_gbk_and_big5(file, lang, name):
    assert name in decode((CASES / f"{file}_name.csv").read_bytes(), "hands.csv", lang)[0]


def test_a_refusal_names_the_encoding():
    text, name = decode((CASES / "gbk_note.txt").read_bytes().replace(b"110", b"111"), "note.txt", "zh")
    [refusal] = parse_records(text, name)
    assert isinstance(refusal, InputError)
    assert "note.txt (read as GBK)" in str(refusal)
