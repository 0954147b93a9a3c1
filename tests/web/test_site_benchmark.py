"""The site's benchmark runs on a tiny budget. No time is judged."""

import re
import sys

import pytest

from benchmarks import in_browser, interfaces
from tests.reports.browser import needs_browser
from tests.web.serving import BUDGET

OPTIONS = f"--rounds 1 --deals 100 --hands 1 --command-deals {BUDGET} --games 1"


@needs_browser
@pytest.mark.skipif(sys.platform != "linux", reason="it reads the memory of Linux processes")
def test_it_prints_its_figures(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["in_browser", *OPTIONS.split()])
    in_browser.main()
    printed = " ".join(capsys.readouterr().out.split())
    for phrase in "a deal takes", "the first answer takes", "a first visit fetches", "at most":
        assert re.search(rf"{phrase} \d", printed), printed


@needs_browser
def test_the_sites_features_are_timed(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["interfaces", "--only", "site", "--inputs", "1", "--sizes", "small"])
    interfaces.main()
    assert re.search(r"site +late play +small +\d", capsys.readouterr().out)
