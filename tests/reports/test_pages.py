import json
import os
import re
import subprocess
from dataclasses import replace
from html import escape, unescape
from pathlib import Path

import pytest

import baopen
from baopen_reports import write_report
from baopen_reports.wording import summarize
from baopen_reports.wording.phrases import Result
from tests.reports.browser import BROWSER, OFFLINE_FLAGS, PHONE_WIDTH, needs_browser

# A headless window cannot be as narrow as a phone, but a frame can.
MEASURE = """<pre></pre><script>onload = () => {
  document.querySelector("pre").textContent = JSON.stringify(Array.from(window).map(frame => ({
    headline: frame.document.querySelector("h1").innerText,
    overflow: frame.document.documentElement.scrollWidth - frame.innerWidth,
    images: [...frame.document.images].map(image => image.naturalWidth > 0),
  })));
  document.querySelectorAll("iframe").forEach(frame => frame.remove());
}</script>"""


def test_a_page_draws_the_cards_and_fetches_nothing(results: dict[str, Result], tmp_path: Path) -> None:
    advice = results["bury"]
    write_report(advice, tmp_path / "bury.html")
    page = (tmp_path / "bury.html").read_text(encoding="utf-8")
    assert re.findall('aria-label="(.*?)"', page)[:2] == [str(advice.best.bury), str(advice.best.kept)]
    assert {address[:5] for address in re.findall('(?:src|href)="(.*?)"', page)} == {"data:"}
    assert "twos_in_tractors=true" in page
    assert "Partial" not in page


def test_a_page_on_play_draws_the_trick_and_holds_trumps_together(results, tmp_path: Path) -> None:
    advice = results["play"]
    write_report(advice, tmp_path / "play.html")
    page = (tmp_path / "play.html").read_text(encoding="utf-8")
    drawn = [advice.hand, *advice.table, *(choice.cards for choice in advice.choices)]
    assert re.findall('aria-label="(.*?)"', page)[: len(drawn)] == list(map(str, drawn))
    first_fan = page.split('<span class="fan">')[1]
    assert "".join(re.findall("<b>(.*?)</b>(.)", first_fan)[2]) == "2♥"
    assert first_fan.count("<b>") == len(advice.hand.in_suit(None, "H"))


def test_names_stay_text_and_a_partial_result_is_marked(results: dict[str, Result], tmp_path: Path) -> None:
    advice = replace(results["bid"], run=replace(results["bid"].run, player="<i>.npz", partial=True))
    write_report([("<script>x</script>", advice)] * 7, tmp_path / "hands.html")
    page = (tmp_path / "hands.html").read_text(encoding="utf-8")
    assert page.count("<article") == 7
    assert "&lt;script&gt;x" in page
    assert not re.search("<script|<i>", page)
    assert "Partial result" in page


@pytest.mark.parametrize(("lang", "rule"), [("en", "no 2s in tractors"), ("zh", "2 不连拖拉机")])
def test_a_page_names_players_and_rules_in_words(tmp_path: Path, lang: str, rule: str) -> None:
    games = baopen.simulate(deals=20, opponents="basic", rules=baopen.Rules(twos_in_tractors=False))
    assert games.run.warnings
    write_report(games, tmp_path / "games.html", lang)
    body = (tmp_path / "games.html").read_text(encoding="utf-8").partition("<body>")[2]
    words = unescape(re.sub("<.*?>", "", body))
    assert rule in words
    assert not re.search("default|[a-z]_[a-z]" if lang == "en" else "[a-z]", words.replace("baopen", ""))


def test_every_link_in_a_table_report_leads_somewhere(table_folder: Path) -> None:
    page = (table_folder / "report.html").read_text(encoding="utf-8")
    links = set(re.findall('href="#(.*?)"', page)) - {"closed"}
    assert len(links) > 30
    assert links <= set(re.findall(' id="(.*?)"', page))


@needs_browser
def test_pages_load_in_a_browser_and_fit_a_phone(results, table, table_folder: Path, tmp_path: Path) -> None:
    write_report(results["bid"], tmp_path / "bid.html", "zh")
    write_report(results["play"], tmp_path / "play.html")
    pages = [
        table_folder / "report.html",
        Path(__file__).parents[2] / "reports" / "published" / "playbook.html",
    ]
    pages += [tmp_path / "bid.html", tmp_path / "play.html"]
    frames = (
        f'<iframe width={PHONE_WIDTH} srcdoc="{escape(page.read_text("utf-8"))}"></iframe>' for page in pages
    )
    (tmp_path / "phones.html").write_text(
        '<meta charset="utf-8">' + "".join(frames) + MEASURE, encoding="utf-8"
    )

    report, playbook, bid, play = json.loads(
        unescape(re.findall("<pre>(.*?)</pre>", _browse(tmp_path / "phones.html", tmp_path, "--dump-dom"))[0])
    )

    assert report["headline"] == summarize(table).headline
    assert bid["headline"] == summarize(results["bid"], "zh").headline
    assert play["headline"] == summarize(results["play"]).headline
    assert (report["images"], bid["images"], play["images"]) == ([True] * 5, [True] * 2, [True] * 2)
    assert max(page["overflow"] for page in (report, playbook, bid, play)) <= 0


def _browse(page: Path, scratch: Path, action: str) -> str:
    flags = ["--headless", "--disable-gpu", "--no-first-run", *OFFLINE_FLAGS]
    flags.append(f"--user-data-dir={scratch / 'profile'}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium refuses to start as root without it
    command = [str(BROWSER), *flags, action, page.as_uri()]
    return subprocess.run(command, capture_output=True, check=True, timeout=180, encoding="utf-8").stdout
