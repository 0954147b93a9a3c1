"""The site's benchmark runs on a tiny budget. No time is judged."""

import re
import sys
from pathlib import Path

import pytest

from benchmarks import in_browser
from tests.reports.browser import needs_browser
from tests.web.serving import BUDGET

OPTIONS = f"--rounds 1 --deals 100 --hands 1 --command-deals {BUDGET} --games 1"


@needs_browser
@pytest.mark.skipif(sys.platform != "linux", reason="it reads the memory of Linux processes")
def test_it_prints_its_figures(monkeypatch, capsys):
    monkeypatch.setattr(
        "sys.argv", ["in_browser", "--checkout", str(Path(__file__).parents[2]), *OPTIONS.split()]
    )
    in_browser.main()
    printed = " ".join(capsys.readouterr().out.split())
    for phrase in "whole deals takes", "the first answer takes", "a first visit fetches", "at most":
        assert re.search(rf"{phrase} \d", printed), printed
