"""Workbooks as Excel, WPS and other programs save them. What openpyxl cannot write is edited in."""

import io
import re
import zipfile
from datetime import date, datetime

import pytest
from openpyxl import Workbook
from openpyxl.styles import PatternFill
from openpyxl.utils.datetime import MAC_EPOCH

from baopen.errors import InputError
from baopen.hand_file import read_hand_file
from baopen.notation import parse_calls

HAND = "BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332"
TABLE = [["name", "hand", "auction"], ["甲", HAND, "85 90"]]
SHEET, STYLES = "xl/worksheets/sheet1.xml", "xl/styles.xml"
GROWING_ENTITIES = "".join(f"<!ENTITY e{n + 1} '{f'&e{n};' * 10}'>" for n in range(9))
ROW_END = "</row></sheetData>"


def book_of(rows=TABLE, merged=()):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    return book


@pytest.fixture
def read(tmp_path):
    def read(book, *edits):
        """Each edit is a part (None for all), a pattern that must be found in it, and its replacement."""
        saved = io.BytesIO()
        book.save(saved)
        with zipfile.ZipFile(saved) as archive:
            parts = {name: archive.read(name).decode() for name in archive.namelist()}
        for part, pattern, replacement in edits:
            names = [part] if part else parts
            edited = {name: re.sub(pattern, replacement, parts.get(name, "")) for name in names}
            assert parts | edited != parts
            parts |= edited
        with zipfile.ZipFile(tmp_path / "hands.xlsx", "w") as archive:
            for name, text in parts.items():
                archive.writestr(name, text)
        return read_hand_file(tmp_path / "hands.xlsx")

    return read


def cells(file):
    return [[row.name, row.hand, row.auction] for row in file.rows if not row.problem]


@pytest.mark.parametrize(
    "edits",
    [
        [(STYLES, "</fills>", "<fill/></fills>")],
        [(STYLES, '<family val="2"', '<family val="34"')],
        [(SHEET, "</sheetData>", '</sheetData><dataValidations><dataValidation id="1"/></dataValidations>')],
        [(SHEET, "</sheetData>", '</sheetData><autoFilter ref="1:1"/>')],
        [(SHEET, '<dimension ref="[^"]*"', '<dimension ref="A1"')],
        [(SHEET, ' r="[A-C]?[12]"', "")],
        [(SHEET, r"<(/?)(\w)", r"<\1x:\2"), (SHEET, "xmlns=", "xmlns:x=")],
        [
            (None, "schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml"),
            (None, "schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument"),
        ],
        [(None, "<t>85 90</t>", "<r><t>85</t></r><r><rPr/><t> 90_x000D_</t></r><rPh><t>はち</t></rPh>")],
        [("xl/_rels/workbook.xml.rels", "/xl/worksheets/sheet1", "worksheets/Sheet1")],
    ],
    ids=["fill", "font", "validation", "filter", "size", "no places", "prefix", "strict", "rich", "relative"],
)
def test_only_the_values_matter(read, edits):
    file = read(book_of(), *edits)
    assert (cells(file), file.warnings) == (TABLE[1:], ())


def test_text_from_the_table_of_shared_strings(read):
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    file = read(
        book_of([[1, 2]]),
        (
            "[Content_Types].xml",
            "</Types>",
            f'<Override PartName="/xl/own.xml" ContentType="{kind}"/></Types>',
        ),
        (
            "xl/own.xml",
            "^",
            f"<sst><si/><si><t>{HAND}</t></si><si><r><t>手</t></r><r><t>牌</t></r></si></sst>",
        ),
        (SHEET, "<row.*</row>", '<row><c t="s"><v>2</v></c></row><row><c t="s"><v>1</v></c></row>'),
    )
    assert [(row.number, row.hand) for row in file.rows] == [(2, HAND)]


def test_far_cells_and_other_sheets_do_no_harm(read):
    book = book_of()
    book.active["XFD2"].fill = book.active["A1048576"].fill = PatternFill("solid", fgColor="FFFF00")
    book.active["XFC2"] = "a note"
    book.create_sheet("wide", 0).append(range(5000))
    book.create_sheet("far", 0)["XFD1048576"] = "x"
    book.create_sheet("notes", 0).append(["手牌"])
    book["notes"].append(["每行写 25 张牌"])
    book.create_sheet("old", 0).append(["hand"])
    book["old"].append([HAND])
    book["old"].sheet_state = "hidden"
    file = read(book)
    assert cells(file) == TABLE[1:]
    assert [str(warning).rpartition(": ")[2] for warning in file.warnings] == ["column XFC (no heading)."]


def test_a_sheet_of_bare_hands_is_read_or_named(read):
    book = book_of([[HAND]])
    book.create_sheet("notes", 0).append(["手牌"])
    assert cells(read(book)) == [[None, HAND, None]]
    table = book.create_sheet("table")
    for row in TABLE:
        table.append(row)
    assert '"Sheet" is not read; only "table"' in str(*read(book).warnings)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('<c t="str"><f>IF(1,"","x")</f><v></v></c>', None),
        ('<c t="str"><f t="array" ref="C2">G1:G2&amp;""</f><v>85 90</v></c>', "85 90"),
        ('<c><f t="array" ref="C2">G1:G2</f><v/></c>', "=G1:G2"),
        ("<c><f>80+5</f><v>85</v></c>", "85"),
        ("<c><v>114.99999999999999</v></c>", "115"),
        ('<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', "#DIV/0!"),
    ],
)
def test_a_formula_gives_its_saved_result(read, cell, text):
    file = read(book_of([TABLE[0], TABLE[1][:2]]), (SHEET, ROW_END, cell + ROW_END))
    assert file.rows[0].auction == text


@pytest.mark.parametrize(
    ("saved", "name"),
    [("😀", "😀"), ("a_xD83D__xDE00_b", "a😀b"), ("a_xD83D_", "a\N{REPLACEMENT CHARACTER}")],
)
def test_an_emoji_may_be_saved_as_escaped_surrogates(read, saved, name):
    assert read(book_of([TABLE[0], [saved, HAND]])).rows[0].name == name


def test_dates_are_shown_as_dates(read):
    book = book_of([TABLE[0], [date(2026, 3, 1), HAND], [datetime(2026, 3, 1, 19, 30), HAND]])
    names = ["2026-03-01", "2026-03-01 19:30:00"]
    assert [row.name for row in read(book).rows] == names
    assert read(book, (STYLES, '<xf numFmtId="164"', '<xf numFmtId="31"')).rows[0].name == names[0]
    book.epoch = MAC_EPOCH
    assert [row.name for row in read(book).rows] == names


def test_an_auction_that_excel_made_into_a_number(read):
    [(_, error)] = read(book_of([["手牌", "叫分"], [HAND, 859095]])).answers(
        lambda row: parse_calls(row.auction)
    )
    assert "row 2" in str(error) and "Excel turns 85,90,95 into one number" in str(error)


@pytest.mark.parametrize(
    ("rows", "merged", "read_as"),
    [
        ([*TABLE, ["乙", "SA"]], ["C2:C3"], [TABLE[1], ["乙", "SA", "85 90"]]),
        ([*TABLE, [None, None, "100"]], ["A2:A3", "B2:B3"], [TABLE[1], ["甲", HAND, "100"]]),
        (TABLE, ["A2:A3", "B2:B3", "C2:C3"], TABLE[1:]),
        ([TABLE[0], ["甲", HAND, 85, 90, "-"]], ["C1:E1"], TABLE[1:]),
        ([["手牌"], *TABLE], ["A1:C1"], TABLE[1:]),
        ([TABLE[0], [], TABLE[1]], ["A1:A2", "B1:B2", "C1:C2"], TABLE[1:]),
        (
            [["名称", "手牌", "叫分"], [None, None, "叫分过程", "备注"], TABLE[1]],
            ["B1:B2", "C1:D1"],
            TABLE[1:],
        ),
    ],
    ids=["auction", "hand", "tall row", "wide heading", "title", "tall header", "two levels"],
)
def test_merged_cells(read, rows, merged, read_as):
    file = read(book_of(rows, merged))
    assert (cells(file), len(file.rows), file.warnings) == (read_as, len(read_as), ())


def test_a_merged_heading_with_unknown_parts_is_refused(read):
    book = book_of([["手牌", "叫分"], [None, "上家", "对家"], [HAND, 90, 85]], ["A1:A2", "B1:C1"])
    with pytest.raises(InputError, match=r'row 2: a merged heading .* "上家"'):
        read(book)


@pytest.mark.parametrize(
    "edit",
    [
        (SHEET, "</sheetData>.*", ""),
        (SHEET, "^(.*)85 90", rf"<!DOCTYPE x [<!ENTITY e0 'b'>{GROWING_ENTITIES}]>\1&e9;"),
        (SHEET, "<row", "<row <"),
        ("xl/workbook.xml", "<sheets>.*</sheets>", ""),
        ("xl/_rels/workbook.xml.rels", "sheet1", "gone"),
    ],
    ids=range(5),
)
def test_real_damage_is_still_refused(read, edit):
    with pytest.raises(InputError, match="damaged"):
        read(book_of(), edit)


def test_running_out_of_memory_is_not_called_damage(read, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr("xlsx2csv.Sheet.to_csv", exhausted)
    with pytest.raises(MemoryError):
        read(book_of())
