import csv
import io
import sys
import zipfile

import pytest
from openpyxl import Workbook

from baopen.errors import InputError
from baopen.files.spool import Spool
from baopen.hand_file import read_hand_file
from baopen.limits import MAX_COLUMNS, MAX_LINE_LENGTH, MAX_ROWS, MAX_UNPACKED_BYTES, MEGABYTE
from baopen.notation import parse_cards

HEADER = ["name", "hand", "auction", "kitty", "trump", "bid"]
ROWS = [["張三; <b>", "黑桃AK,红桃10", "85,不叫", "", "", ""], ["=1+1", "SA\nSK", "", "C3 C4", "红桃", "100"]]
CLEAN = [
    ("黑桃AK,红桃10", "張三; <b>", "85,不叫", None, None, None, None),
    ("SA\nSK", "=1+1", None, "C3 C4", "红桃", "100", None),
]

HAND = "BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332"
FOR_BID, FOR_BURY = ("auction", "high", "passed"), ("kitty", "trump", "bid", "auction", "try")


@pytest.fixture
def read(tmp_path):
    def read(content, *columns):
        path = tmp_path / "hands"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_hand_file(path, *columns)

    return read


def cells(file):
    return [(r.hand, r.name, r.auction, r.kitty, r.trump, r.bid, r.problem) for r in file.rows]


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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030"])
@pytest.mark.parametrize("separator", ",\t;|，")
def test_encodings_and_separators(read, encoding, separator):
    assert cells(read(as_csv([HEADER, *ROWS], delimiter=separator).encode(encoding))) == CLEAN


@pytest.mark.parametrize(
    ("name", "hand", "encoding"),
    [
        ("陳小明", "紅心A", "cp950"),
        ("Müller", "SA", "cp1252"),
        ("陳裏恒", "大王 小王 黑桃AAKK9872 紅桃AQ1052", "cp950"),
        *((name, "大王 小王 黑桃AAKK9872 红桃AQ1052", "gbk") for name in ("華", "小谢", "陆", "叶小英")),
        *((name, "SA", "utf-8") for name in ("Müller", "José", "Иван", "Νίκος", "A · B", "小谢", "🙂")),
        *((name, "SA", "utf-8") for name in ("table ½", "Сл", "ë", "\N{REPLACEMENT CHARACTER}")),
        ("a", "SA×2", "utf-8"),
    ],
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
        ("手牌\n大王 小王 黑桃AAKK9872 红桃AQ1052\n".encode() + b"\xff\n", "bad_encoding"),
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


def position(row):
    return {key: value for key, value in vars(row).items() if value and key not in ("number", "hand")}


def test_a_file_that_begins_in_ascii_is_utf8(read):
    text = "name,hand\n" + f"{'a' * 100},SA\n" * 2000 + "老张,SA\n"
    assert read(text).rows[-1].name == "老张"
    with pytest.raises(InputError, match="line 2002: the text is not valid"):
        read(text.encode("gbk"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "gbk", "cp950"])
@pytest.mark.parametrize("padding", range(3))
def test_the_sample_may_end_inside_a_character(read, encoding, padding):
    name = "打牌的人" * 20
    text = " " * padding + "姓名,手牌\n" + f"{name},黑桃A\n" * 1000
    assert {row.name for row in read(text.encode(encoding)).rows} == {name}


@pytest.mark.parametrize(
    "headings",
    [
        "hand,auction,high,passed,kitty,trump,winning bid,try",
        "我的手牌,叫分顺序,最高叫分,不叫人数,原底牌,将牌,庄家叫分,试埋",
        "手裡的牌,叫牌紀錄,當前叫分,幾家不叫,底牌【8張】,王牌,最終叫分,我的埋法",
    ],
)
def test_every_option_of_the_position_has_a_column(read, headings):
    file = read(f"{headings}\nSA,85,150,1,C3,H,120,D3\nSA,无,無,—,/,N/A,none,没有\n")
    given = {"auction": "85", "high": "150", "passed": "1", "kitty": "C3", "trump": "H", "bid": "120"}
    assert list(map(position, file.rows)) == [given | {"tries": ("D3",)}, {}]
    assert not file.warnings


def test_tries_come_from_several_columns_and_lines(read):
    [row] = read('hand,try 1,Try 2\nSA,"C:8643;D:8763","C33445566\nD33445566"\n').rows
    assert row.tries == ("C:8643;D:8763", "C33445566", "D33445566")


@pytest.mark.parametrize(
    ("columns", "headings", "cells", "meaning", "warned"),
    [
        (FOR_BID, "叫分", "85 不叫 150", {"auction": "85 不叫 150"}, False),
        (FOR_BID, "叫分", "150", {"auction": "150"}, False),
        (FOR_BID, "bid", "不叫", {"auction": "不叫"}, False),
        (FOR_BID, "叫分,不叫人数", "150,1", {"high": "150", "passed": "1"}, False),
        (FOR_BID, "auction,bid", "85,120", {"auction": "85"}, True),
        (FOR_BID, "auction,bid", ",85 90", {"auction": "85 90"}, False),
        (FOR_BID, "庄家叫分", "150", {}, True),
        (FOR_BURY, "bid", "1.50E+02", {"bid": "1.50E+02"}, False),
        (FOR_BURY, "叫分", "150分", {"bid": "150分"}, False),
        (FOR_BURY, "叫分", "85 不叫 150", {"auction": "85 不叫 150"}, False),
        (FOR_BURY, "叫分,得分", "100,120", {"bid": "100"}, True),
        (FOR_BURY, "叫分,备注", "100,过", {"bid": "100"}, True),
        ((), "叫分", "150", {}, True),
    ],
)
def test_the_bid_column_is_read_by_its_content_and_the_question(
    read, columns, headings, cells, meaning, warned
):
    file = read(f"hand,{headings}\nSA,{cells}\n", columns)
    assert (position(file.rows[0]), bool(file.warnings)) == (meaning, warned)


@pytest.mark.parametrize(
    ("headings", "cells", "key"),
    [
        ("auction,note,date", "85,pass,150", "calls_run_on"),
        ("auction,note", "85,90", "calls_run_on"),
        ("叫分,,", "不叫,85,90", "calls_run_on"),
        ("auction", "85,pass", "calls_run_on"),
        ("auction,bid,kitty", "85,90,pass", "calls_run_on"),
        ("auction,叫分", "85 90,85 95", "columns_differ"),
    ],
)
def test_calls_in_more_than_one_cell_are_refused(read, headings, cells, key):
    rows = [["hand", *headings.split(",")], ["SA", *cells.split(",")]]
    for content in (as_csv(rows), as_workbook(hands=rows)):
        assert read(content, FOR_BID).rows[0].problem.key == f"hand_file.{key}"


def test_one_warning_names_every_filled_column_that_goes_unused(read):
    text = "note,hand,empty,,kitty,叫分過成,auction\nx,SA,-,y,C3,z,85\n\nhand,date\nSK,Friday\n"
    [warning] = read(text, FOR_BID).warnings
    assert str(warning).endswith(
        ': "note", column D (no heading), "kitty", "叫分過成" (Did you mean 叫分过程?), "date".'
    )


@pytest.mark.parametrize("first", [1, 150])
def test_each_row_is_read_under_the_header_above_it(read, first):
    rows = [
        ["Friday"],
        ["name", "hand"],
        *[["a", "SA"]] * first,
        ["Saturday"],
        ["叫分", "名称", "手牌"],
        ["85 90", "牌", "SK"],
    ]
    for content in (as_csv(rows), as_workbook(hands=rows)):
        file = read(content)
        assert [row.hand for row in file.rows] == ["SA"] * first + ["SK"]
        assert position(file.rows[-1]) == {"name": "牌", "auction": "85 90"}


@pytest.mark.parametrize("hand", [HAND, HAND.replace("Q", "O")])
def test_a_hand_above_the_header_is_not_taken_for_a_title(read, hand):
    stray, _ = read(f"Played on 2026-12-25 from 19:30 to 23:45\na,{hand}\nname,hand\nb,SA\n").rows
    assert (stray.number, stray.problem.key) == (2, "hand_file.above_header")


def test_a_spool_is_a_list_beyond_what_it_holds_in_memory():
    items = [(number, "x" * 1000) for number in range(3 * MEGABYTE // 1000)]
    spool = Spool(items[:-1])
    assert spool[5] == items[5]
    spool.append(items[-1])
    assert (list(spool), spool[-1], spool[2:4]) == (items, items[-1], items[2:4])
