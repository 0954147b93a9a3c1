import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import matplotlib
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

from baopen_reports import write_chart, write_report
from baopen_reports.charts.canvas import choose_fonts, installed_fonts
from baopen_reports.wording import summarize
from baopen_reports.wording.phrases import Result

needs_chinese = pytest.mark.skipif(choose_fonts("zh").say.lang == "en", reason="no Chinese font is installed")


def words_in(svg: Path) -> str:
    """Matplotlib draws each text as outlines, with the text itself in a comment."""
    return "\n".join(re.findall("<!-- (.*?) -->", svg.read_text(encoding="utf-8")))


@pytest.fixture
def stale_font_list(monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    """Matplotlib's list as it would be had no font been installed when it was cached."""
    bundled = [font for font in font_manager.fontManager.ttflist if matplotlib.get_data_path() in font.fname]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", bundled)
    installed_fonts.cache_clear()
    yield
    installed_fonts.cache_clear()


@pytest.fixture
def no_fonts(stale_font_list: None, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(font_manager, "findSystemFonts", list)


@pytest.mark.parametrize(
    ("command", "lang"),
    [
        pytest.param("evaluate", "zh", marks=needs_chinese),
        pytest.param("bury", "zh-TW", marks=needs_chinese),
        pytest.param("play", "zh", marks=needs_chinese),
        ("play", "en"),
        ("simulate", "en"),
    ],
)
def test_a_chart_gives_the_answer(
    results: dict[str, Result], tmp_path: Path, command: str, lang: str
) -> None:
    assert write_chart(results[command], tmp_path / "chart.svg", lang) == []
    summary = summarize(results[command], lang)
    assert summary.headline in words_in(tmp_path / "chart.svg")
    assert summary.footer[-1] in words_in(tmp_path / "chart.svg")


def test_a_chart_on_play_names_those_who_have_played(results: dict[str, Result], tmp_path: Path) -> None:
    write_chart(results["play"], tmp_path / "chart.svg")
    words = words_in(tmp_path / "chart.svg").splitlines()
    # Each seat is in the legend, and those who have played also stand over their cards.
    assert [words.count(seat) for seat in ("Next", "Opposite (declarer)", "Previous")] == [1, 2, 2]


@pytest.mark.parametrize(("suffix", "start"), [("PNG", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_each_format_is_reproducible(
    results: dict[str, Result], tmp_path: Path, suffix: str, start: bytes
) -> None:
    answers = [("老王", results["bid"]), ("b", results["bid"])]
    first, second = tmp_path / f"first.{suffix}", tmp_path / f"second.{suffix}"
    write_chart(answers, first, "zh")
    with matplotlib.rc_context({"font.size": 30, "text.usetex": True}):
        write_chart(answers, second, "zh")
    assert first.read_bytes().startswith(start)
    assert first.read_bytes() == second.read_bytes()
    assert b"CreationDate" not in first.read_bytes()


def test_names_stay_text_and_a_partial_result_is_marked(results: dict[str, Result], tmp_path: Path) -> None:
    stopped = replace(results["evaluate"], run=replace(results["evaluate"].run, partial=True))
    write_chart([(name, stopped) for name in (r"$\nosuch$", "<b>", "=1+1\x1b")], tmp_path / "chart.svg")
    words = words_in(tmp_path / "chart.svg").splitlines()
    assert {r"$\nosuch$", "&lt;b&gt;", "=1+1", "Partial result: the run was stopped early."} <= set(words)


@pytest.mark.usefixtures("no_fonts")
def test_without_a_chinese_font_charts_are_in_english(results: dict[str, Result], tmp_path: Path) -> None:
    warnings = write_chart([("老王 1", results["bid"])], tmp_path / "chart.svg", "zh")
    assert [warning.key for warning in warnings] == ["charts.no_chinese_font", "charts.no_font_for_name"]
    assert {"?? 1", summarize(results["bid"]).headline} <= set(words_in(tmp_path / "chart.svg").splitlines())


@pytest.mark.usefixtures("no_fonts")
def test_without_a_chinese_font_a_page_stays_chinese(results: dict[str, Result], tmp_path: Path) -> None:
    (warning,) = write_report(results["bid"], tmp_path / "page.html", "zh")
    assert warning.key == "charts.no_chinese_font"
    assert summarize(results["bid"], "zh").headline in (tmp_path / "page.html").read_text(encoding="utf-8")


@needs_chinese
@pytest.mark.usefixtures("stale_font_list")
def test_a_font_installed_after_the_list_was_cached_is_found() -> None:
    assert choose_fonts("zh").say.lang == "zh"


@needs_chinese
def test_a_character_that_no_font_has_spoils_only_itself() -> None:
    name = "老王\N{CUNEIFORM SIGN A}"
    assert choose_fonts("en", [name]).printable(name) in (name, "老王?")


def install_variable_font(folder: Path, family: str, default_weight: int) -> None:
    """A font whose one character is 王."""
    glyphs = [".notdef", "king"]
    font = FontBuilder(1000)
    font.setupGlyphOrder(glyphs)
    font.setupCharacterMap({ord("王"): "king"})
    font.setupGlyf({name: TTGlyphPen(None).glyph() for name in glyphs})
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    font.setupHorizontalHeader()
    font.setupNameTable({"familyName": family, "styleName": "Regular"})
    font.setupOS2(usWeightClass=default_weight)
    font.setupPost()
    font.setupFvar([("wght", 100, default_weight, 900, "Weight")], [])
    font.save(folder / f"{family}.ttf")
    font_manager.fontManager.addfont(folder / f"{family}.ttf")


@pytest.mark.usefixtures("no_fonts")
@pytest.mark.parametrize(("weight", "chosen"), [(100, "SimHei"), (250, "SimHei"), (400, "Noto Sans SC")])
def test_a_variable_font_that_is_thin_by_default_is_passed_over(tmp_path, weight: int, chosen: str) -> None:
    install_variable_font(tmp_path, "Noto Sans SC", weight)
    install_variable_font(tmp_path, "SimHei", 400)
    assert choose_fonts("en", ["王"]).families[1:] == (chosen,)
