"""Languages, encodings and the layout of text."""

import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from baopen import parse_cards
from baopen_cli.language import choose
from baopen_cli.screen import align, for_console, wrap
from tests.cli.running import FEW, HAND, baopen, baopen_process


@pytest.mark.parametrize(
    ("variables", "arguments", "lang"),
    [
        ({}, [], "en"),
        ({"LANG": "zh_CN.GBK"}, [], "zh"),
        ({"LANG": "zh_HK.UTF-8"}, [], "zh-TW"),
        ({"LANG": "zh-Hans-HK"}, [], "zh"),
        ({"LANG": "fr_FR.UTF-8"}, [], "en"),
        ({"LANG": "zh_CN", "LC_ALL": "C", "LANGUAGE": "zh"}, [], "en"),
        ({"LANG": "en_US", "LC_MESSAGES": "zh_TW"}, [], "zh-TW"),
        ({"LANG": "en_US", "LANGUAGE": "fr:zh_CN:en"}, [], "zh"),
        ({"LANG": "zh_CN"}, ["--lang", "en", "rules"], "en"),
        ({}, ["--lang", "zh", "rules", "--lang=zh_tw"], "zh-TW"),
    ],
)
def test_the_language_comes_from_the_option_or_the_locale(variables, arguments, lang, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert choose(arguments) == lang


def test_an_unknown_language_is_refused():
    refused = baopen("rules", "--lang", "fr")
    assert refused.status == 2
    assert "zh-TW" in refused.err


@pytest.mark.parametrize(
    ("lang", "encoding", "spades"),
    [
        ("en", "utf-8", "♠A A K"),
        ("zh", "gbk", "黑桃A A K"),
        ("zh-TW", "cp950", "黑桃A A K"),
        ("en", "gbk", "spades A A K"),
        ("en", "ascii", "spades A A K"),
    ],
)
def test_the_hand_is_echoed_in_what_the_console_can_show_and_can_be_typed_back(lang, encoding, spades):
    shown = baopen("evaluate", HAND, *FEW, "--lang", lang, encoding=encoding)
    assert shown.status == 0
    assert "\\" not in shown.out
    assert shown.width <= 80
    echo = next(block for block in shown.out.split("\n\n") if spades in block)
    assert parse_cards(echo.split(maxsplit=1)[1]) == parse_cards(HAND)


def test_a_real_gbk_console_gets_errors_that_quote_suit_symbols():
    refused = baopen_process("bid", "♠AAA", LANG="zh_CN.GBK", PYTHONIOENCODING="gbk")
    assert refused.status == 2
    assert refused.err.startswith("错误：")
    assert "第三张 黑桃A" in refused.err


def test_redirected_output_is_utf8_whatever_the_system_prefers():
    Path("hands.csv").write_text(f"name,hand\n周五,{HAND}\n", encoding="utf-8")
    legacy = {"PYTHONIOENCODING": "", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    with Path("out.csv").open("wb") as file:
        baopen_process("bid", "--file", "hands.csv", *FEW, "--format", "csv", stdout=file, **legacy)
    assert Path("out.csv").read_text(encoding="utf-8").startswith("\ufeffname,")
    assert "\n周五," in Path("out.csv").read_text(encoding="utf-8")
    assert "♠A" in baopen_process("bid", HAND, *FEW, **legacy).out


@pytest.mark.parametrize(
    ("arguments", "file"),
    [
        (("evaluate", HAND, "--record", "deals.jsonl"), "deals.jsonl"),
        (("simulate", "--report", "games.html", "--format", "json"), "games.html"),
        (("table", "--out", ".", "--format", "csv"), "report.html"),
    ],
)
def test_a_closed_pipe_ends_quietly_and_the_files_are_still_written(arguments, file):
    reader, writer = os.pipe()
    os.close(reader)
    ended = baopen_process(*arguments, *FEW, stdout=writer)
    os.close(writer)
    assert ended.status == 1
    assert "Error" not in ended.err
    assert Path(file).stat().st_size


def test_help_loads_no_heavy_library():
    shown = baopen_process("bury", "--help", PYTHONPROFILEIMPORTTIME="1")
    loaded = {line.rpartition("|")[2].strip() for line in shown.err.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "numba", "pandas", "matplotlib", "openpyxl", "rich.console"}


@pytest.mark.parametrize(
    ("words", "offered"),
    [("baopen bu", "bury"), ("baopen bid --auc", "--auction"), ("baopen bid --format j", "json")],
)
def test_the_shell_completes_commands_options_and_values(words, offered, monkeypatch):
    monkeypatch.setenv("_BAOPEN_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", words)
    monkeypatch.setenv("COMP_CWORD", str(words.count(" ")))
    assert baopen().lines == [f"plain,{offered}"]


def test_columns_line_up_with_wide_characters():
    blocks = align(["花色", "Score"], [["黑桃", "+1.0"], ["hearts", "-20.5"]], 80)
    assert blocks == [["花色    Score"], ["------  -----"], ["黑桃     +1.0"], ["hearts  -20.5"]]


def test_a_table_too_wide_wraps_its_cells_and_loses_nothing():
    _, _, row = align(["#", "理由"], [["1", "埋分" * 20]], 20)
    assert {cell_len(line) for line in row} == {20}
    assert "".join(row).replace(" ", "") == "1" + "埋分" * 20


def test_chinese_breaks_anywhere_but_before_its_punctuation():
    assert wrap("王分全抓，加 50 分。", 8) == ["王分全", "抓，加", "50 分。"]


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(codec=None)), st.sampled_from(["utf-8", "gbk", "ascii"]))
def test_any_text_is_made_safe_and_survives_wrapping(text, encoding):
    safe = for_console(text, encoding)
    lines = wrap(safe, 20)
    assert "\x1b" not in "".join(lines).encode(encoding).decode(encoding)
    assert "".join("".join(lines).split()) == "".join(safe.split())
