import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pytest

import baopen
from baopen.advice.review.result import NO_LOSS, Review, grade_of
from baopen.files.spool import Spool
from baopen.messages import LANGUAGES, message
from baopen.simulation.intervals import Estimate
from baopen_reports import write_review_report
from baopen_reports.pages.review import Section
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.review import verdict_of
from baopen_reports.wording.steps import steps_of
from tests.reports.browser import BROWSER, OFFLINE_FLAGS, PHONE_WIDTH, needs_browser

TYPED_DEAL = (Path(__file__).parents[1] / "cases" / "typed_deal.txt").read_text(encoding="utf-8")
ENGLISH = Voice("en")
LOSS_IN_TRICK = {2: 12, 6: 40, 9: 5, 11: 4}
# Waits until a strip of steps has come to rest on the one with this title.
SHOWING = """title => [...document.querySelectorAll(".step")].some(step => step.offsetWidth
  && step.querySelector("h3").firstChild.textContent.trim() == title
  && Math.abs(step.getBoundingClientRect().x - step.parentNode.getBoundingClientRect().x) < 1)"""


def with_known_errors(review: Review) -> Review:
    """Losses set by hand, so that the tests hold whatever the player thinks."""
    decisions = []
    for made in review.decisions:
        lost = LOSS_IN_TRICK.get(made.trick)
        loss = Estimate(lost, lost - 1, lost + 1) if lost else NO_LOSS
        reasons = message("playing.to_keep"), message("playing.behind_on_tricks")
        error = {"grade": grade_of(loss), "kind": "keep", "reasons": reasons}
        decisions.append(replace(made, loss=loss, **(error if lost else {"grade": "best", "kind": None})))
    return replace(review, decisions=tuple(decisions))


@pytest.fixture(scope="module")
def reviews() -> dict[str, Review]:
    declarer = with_known_errors(baopen.review(TYPED_DEAL, "previous", deals=1000))
    begun = f"declarer: previous\nbid: 110\ntrump: S\nhand: {declarer.replay.record.hands[0]}\n"
    passed = baopen.Game(seed=1)
    for _ in range(4):
        passed.call("pass")
    contested = f"auction: 85 90 95 pass pass 100 105 110 pass\n{TYPED_DEAL}"
    return {
        "declarer": declarer,
        "outbid": baopen.review(contested, "opposite", number=2, deals=500),
        "passed": baopen.review(passed.record(), number=3, deals=500),
        "failed throw": baopen.review(begun + "SA S8 > S8, S3", number=4, deals=500),
        "no decisions": baopen.review(begun + "SA", number=5, deals=500),
    }


def written(reviews: Review | Spool[Review], folder: Path, lang: str = "en") -> Path:
    assert write_review_report(reviews, folder / "review.html", lang) == []
    return folder / "review.html"


def test_every_decision_is_judged_in_one_step_beside_the_hand_held_then(reviews: dict[str, Review]) -> None:
    for review in reviews.values():
        judged = [step for step in steps_of(review, ENGLISH) if step.judgement]
        assert [(step.judgement.decision, step.hand) for step in judged] == [
            (made, made.hand) for made in review.decisions
        ]


def test_a_trick_is_seen_from_the_reviewed_seat(reviews: dict[str, Review]) -> None:
    step = next(step for step in steps_of(reviews["declarer"], ENGLISH) if step.title == "Trick 4")
    assert [(place.name, str(place.shown), place.opening, place.won) for place in step.places] == [
        ("You (declarer)", "SA", "Led", False),
        ("Next", "S5", "", False),
        ("Opposite", "BJ", "", True),
        ("Previous", "SK", "", False),
    ]
    assert step.status == "15 points · declarer has 20"


def test_the_auction_stops_at_each_call_of_the_seat(reviews: dict[str, Review]) -> None:
    calls = [step for step in steps_of(reviews["outbid"], ENGLISH) if step.title == "Call"]
    assert [[place.shown for place in step.places[:2]] for step in calls] == [
        ["85", ""],
        ["85, pass", "90"],
        ["85, pass", "90, 100, 110"],
    ]


def test_an_unfinished_deal_ends_with_its_open_trick(reviews: dict[str, Review]) -> None:
    last = steps_of(reviews["failed throw"], ENGLISH)[-1]
    assert (last.title, last.status) == ("Trick 1", "unfinished")
    assert " ".join(last.note.split()).startswith("The throw ♠A 8 by the previous seat failed: another seat")
    assert [str(place.shown) for place in last.places] == ["S3", "", "", "S8"]


def test_the_graph_drops_by_each_loss_and_ends_at_the_account(reviews: dict[str, Review]) -> None:
    graph = Section(reviews["declarer"], baopen.Rules(), ENGLISH).graph
    top, bottom = graph.top, graph.bottom
    scale = (bottom - top) / (max(graph.levels) - min(graph.levels))
    for mark in graph.marks:
        assert top <= mark.high <= mark.before <= mark.low <= bottom
        assert mark.after - mark.before == pytest.approx(scale * mark.decision.loss.mean, abs=0.2)
    assert (reviews["declarer"].account, graph.ending[1]) == (0, graph.y(0))
    assert Section(reviews["no decisions"], baopen.Rules(), ENGLISH).graph is None


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_link_leads_somewhere_on_the_page(reviews: dict[str, Review], tmp_path: Path, lang) -> None:
    page = written(Spool(reviews.values()), tmp_path, lang).read_text(encoding="utf-8")
    ids = re.findall(' id="(.*?)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall('(?:src|href)="(.*?)"', page)) <= {"data:,", *(f"#{name}" for name in ids)}
    assert not re.search("<script|None", page)
    headlines = [verdict_of(review, Voice(lang)).headline for review in reviews.values()]
    assert re.findall("<h2>(.*?)</h2>", page)[:-1] == headlines


def test_totals_come_first_for_a_seat_with_several_deals(reviews: dict[str, Review], tmp_path: Path) -> None:
    page = written(Spool(reviews.values()), tmp_path).read_text(encoding="utf-8")
    assert re.findall("<h3>(Over .*?)</h3>", page) == ["Over 3 deals: me"]
    assert page.index("Over 3 deals") < page.index('id="index"') < page.index("<article")
    assert f"Deals {sum(review.run.deals for review in reviews.values()):,}," in page


def test_a_deal_names_its_own_rules_and_names_stay_text(reviews: dict[str, Review], tmp_path: Path) -> None:
    passed = reviews["passed"]
    runs = {"player": "<i>.npz"}, {"rules": baopen.Rules(twos_in_tractors=False)}
    both = Spool(replace(passed, run=replace(passed.run, **changed)) for changed in runs)
    _, first, second = written(both, tmp_path).read_text(encoding="utf-8").split("<article")
    assert ["no 2s in tractors" in article for article in (first, second)] == [False, True]
    assert "&lt;i&gt;.npz" in second


@pytest.fixture(scope="module")
def browser() -> Iterator[object]:
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=OFFLINE_FLAGS)


@pytest.fixture
def phone(browser) -> Iterator[object]:
    with browser.new_page(viewport={"width": PHONE_WIDTH, "height": 740}) as page:
        yield page


def click(page, words: str, on: str) -> None:
    """The link on the step that is showing, which must be the one with the title `on`."""
    page.wait_for_function(SHOWING, arg=on)
    step = page.locator(".step:visible", has=page.locator("h3", has_text=re.compile(rf"^{on} ")))
    step.get_by_role("link", name=words).click()


@needs_browser
def test_clicks_and_keys_step_to_a_mistake(reviews: dict[str, Review], phone, tmp_path: Path) -> None:
    phone.goto(written(reviews["declarer"], tmp_path).as_uri())
    click(phone, "Forward", on="Bury")
    height = phone.evaluate("scrollY")
    click(phone, "Forward", on="Trick 1")
    click(phone, "Next error", on="Trick 2")
    phone.wait_for_function(SHOWING, arg="Trick 6")
    judgement = phone.locator(":target .judgement p").first.inner_text()
    assert judgement.split() == ["Grade", "blunder", "costing", "40.0", "±1.0"]

    phone.keyboard.press("ArrowRight")
    click(phone, "Previous error", on="Trick 7")
    click(phone, "Back", on="Trick 6")
    phone.wait_for_function(SHOWING, arg="Trick 5")
    assert phone.evaluate("scrollY") == height


@needs_browser
def test_each_part_jumps_to_a_mistake(reviews: dict[str, Review], phone, tmp_path: Path) -> None:
    phone.goto(written(Spool(reviews.values()), tmp_path).as_uri())
    assert phone.locator("article:visible").count() == 0
    phone.locator(".index a").first.click()
    for link, title in (
        (phone.locator(".costliest a").first, "Trick 6"),
        (phone.locator("article:visible svg circle").last, "Trick 11"),
        (phone.get_by_role("link", name="Trick 9", exact=True), "Trick 9"),
    ):
        link.scroll_into_view_if_needed()
        box = link.bounding_box()
        phone.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        phone.wait_for_function(SHOWING, arg=title)
        assert 0 <= phone.locator(":target").bounding_box()["y"] < 50
        assert phone.locator("article:visible").count() == 1


@needs_browser
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_nothing_is_too_wide_for_a_phone(reviews: dict[str, Review], phone, tmp_path: Path, lang) -> None:
    address = written(Spool(reviews.values()), tmp_path, lang).as_uri()
    too_wide = """[...document.querySelectorAll("html, .box, .step, .felt")]
      .filter(part => part.scrollWidth > part.clientWidth).map(part => part.id || part.className)"""
    for number in range(1, len(reviews) + 1):
        phone.goto(f"{address}#review-{number}")
        assert phone.locator(f"#review-{number}").is_visible()
        assert phone.evaluate(too_wide) == []
