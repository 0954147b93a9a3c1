"""The smallest and oddest results are still drawn, with no warning from matplotlib."""

import re
from pathlib import Path

import pytest

import baopen
from baopen_reports import write_chart, write_report
from tests.advice.hands import ALL_TRUMPS, FAIR, FLAT, KITTY

RUNS = {
    "one deal": lambda: baopen.evaluate(FLAT, deals=1),
    "one bid left": lambda: baopen.advise_bid(ALL_TRUMPS, "245", deals=50),
    "hardly a search": lambda: baopen.advise_bury(FAIR, KITTY, top=1, deals=200),
    "nobody bids": lambda: baopen.simulate(deals=1, player="basic", boldness=-165),
}


@pytest.mark.parametrize("run", RUNS)
def test_a_page_has_only_real_figures(run: str, tmp_path: Path) -> None:
    write_report(RUNS[run](), tmp_path / "page.html")
    words = re.sub(
        "<[^>]*>", " ", (tmp_path / "page.html").read_text(encoding="utf-8").partition("<body>")[2]
    )
    assert "±" in words
    assert not re.search(r"\b(nan|inf|None)\b", words)


def test_a_chart_of_too_many_hands_says_what_it_left_out(tmp_path: Path) -> None:
    (warning,) = write_chart([("hand", RUNS["one deal"]())] * 41, tmp_path / "chart.png")
    assert str(warning) == "The chart shows the first 40 of the 41 hands."
