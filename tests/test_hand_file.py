import csv
import io
import sys
import zipfile
from dataclasses import astuple

import pytest
from openpyxl import Workbook

from baopen.errors import InputError
from baopen.hand_file import read_hand_file
from baopen.limits import MAX_COLUMNS, MAX_LINE_LENGTH, MAX_ROWS, MAX_UNPACKED_BYTES, MEGABYTE
from baopen.notation import parse_cards

HEADER = ["name", "hand", "auction", "kitty", "trump", "bid"]
ROWS = [["張三; <b>", "黑桃AK,红桃10", "85,不叫", "", "", ""], ["=1+1", "SA\nSK", "", "C3 C4", "红桃", "100"]]
CLEAN = [
    ("黑桃AK,红桃10", "張三; <b>", "85,不叫", None, None, None, None),
    ("SA\nSK", "=1+1", None, "C3 C4", "红桃", "100", None),
]


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "hands"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_hand_file(path)

    return read


def cells(file):
    return [astuple(row)[1:] for row in file.rows]


def as_csv(rows, **style):
    stream = io.StringIO()
    csv.writer(stream, **style).writerows(rows)
    return stream.getvalue()


def as_workbook(**sheets):
    book, stream = Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030"])
@pytest.mark.parametrize("separator", ",\t;|，")
def test_encodings_and_separators(read, encoding, separator):
    assert cells(read(as_csv([HEADER, *ROWS], delimiter=separator).encode(encoding))) == CLEAN


@pytest.mark.parametrize(
    ("name", "hand", "encoding"),
    [("陳小明", "紅心A", "cp950"), ("Müller", "SA", "cp1252"), ("華", "SA", "gbk")],
)
def test_legacy_encodings(read, name, hand, encoding):
    [row] = read(f"name,hand\n{name},{hand}\n".encode(encoding)).rows
    assert (row.name, row.hand) == (name, hand)


@pytest.mark.parametrize(
    "rows",
    [
        [["Friday, at Li's"], [], HEADER, [], ROWS[0], [""] * 6, ROWS[1]],
        [["手牌"], ["名称", "手牌", "叫分过程", "底牌", "主牌", "叫分"], *ROWS],
        [[" Name ", "HAND (手牌)", "Auction:", "Kitty", "TRUMP", "Bid", "notes"], *ROWS],
        [row[::-1] for row in [HEADER, *ROWS]],
        [["", *row, ""] for row in [HEADER, *ROWS]],
        [HEADER, ROWS[0][:3], HEADER, ROWS[1]],
        [HEADER, [*ROWS[0][:3], "N/A", "-", " "], ROWS[1]],
    ],
)
def test_untidy_tables(read, rows):
    assert cells(read(as_csv(rows))) == CLEAN
    assert cells(read("sep=;\n" + as_csv(rows, delimiter=";", quoting=csv.QUOTE_ALL))) == CLEAN
    assert cells(read(as_workbook(notes=[["About these hands"]], hands=rows))) == CLEAN


@pytest.mark.parametrize("top", ["# Friday", "hand", "Friday\n手牌", "Name, date\nhand", "```text"])
def test_a_hand_a_line_keeps_its_commas(read, top):
    file = read(f'{top}\nSA,SK;HT\n\n"大王，小王"\r\n')
    assert [str(parse_cards(row.hand)) for row in file.rows] == ["SA SK HT", "BJ LJ"]


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(as_csv([HEADER, *ROWS]).encode("utf-16"))))
    assert cells(read_hand_file("-")) == CLEAN


def test_numbers_in_a_workbook_become_text(read):
    assert cells(read(as_workbook(hands=[["hand", "name", "bid"], ["SA", 7, 100.0]]))) == [
        ("SA", "7", None, None, None, "100", None)
    ]


def test_bad_rows_are_numbered_and_good_ones_answered(read):
    file = read('title\nname,hand\na,SA\n\nb,SX\nc,SA,SK\nd,"SA\ne,HA\n"f",HK\n')
    answers = {row.number: answer for row, answer in file.answers(lambda row: parse_cards(row.hand))}
    assert [str(answers[number]) for number in (3, 8, 9)] == ["SA", "HA", "HK"]
    for number, words in [(5, "not a card"), (6, "more cells"), (7, "never closed")]:
        assert isinstance(answers[number], InputError)
        assert f"row {number}: " in str(answers[number]) and words in str(answers[number])


def test_what_is_left_unread_gets_a_warning(read):
    assert "Did you mean auction" in str(*read("hand,auctoin,notes\nSA,85,x\n").warnings)
    assert '"second" is not read' in str(
        *read(as_workbook(first=[HEADER, *ROWS], second=[HEADER, *ROWS])).warnings
    )


@pytest.mark.parametrize(
    ("content", "key"),
    [
        ("\n\n", "no_hands"),
        ("name,hand\n", "no_hands"),
        ("name,hnad\na,SA\n", "no_hand_column"),
        ("hand,手牌\nSA,SK\n", "column_twice"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old_workbook"),
        (as_workbook(hands=[HEADER])[:-40], "damaged"),
        (b"\x7fELF\x02\x01\x01" + b"program" * 9, "not_text"),
        ("hand\n黑桃A\n".encode() + b"\xff\n", "bad_encoding"),
        ("S" * (MAX_LINE_LENGTH + 1), "long_line"),
        ("hand" + "," * MAX_COLUMNS, "too_wide"),
        ("SA\n" * (MAX_ROWS + 1), "too_many_rows"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() and value.islower() else "",
)
def test_files_that_cannot_be_used(read, content, key):
    with pytest.raises(InputError, match="hands") as caught:
        read(content)
    assert caught.value.key.endswith(key)


def test_a_workbook_that_unpacks_to_a_huge_size(read):
    stream = io.BytesIO(as_workbook(hands=[HEADER, *ROWS]))
    with (
        zipfile.ZipFile(stream, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/pad.xml", "w") as part,
    ):
        for _ in range(MAX_UNPACKED_BYTES // MEGABYTE):
            part.write(bytes(MEGABYTE))
    with pytest.raises(InputError, match="unpacks to more"):
        read(stream.getvalue())
