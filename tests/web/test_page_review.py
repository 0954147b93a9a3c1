"""Review and History, in a browser."""

from playwright.sync_api import expect

from baopen.messages import text
from tests.reports.browser import needs_browser
from tests.web.browsing import button, visit
from tests.web.serving import TYPED_DEAL, finished

pytestmark = needs_browser


def report(page):
    return page.frame_locator("iframe").locator("header").first


def test_a_finished_deal_is_one_tap_from_its_review(page, address, client, tmp_path):
    visit(page, address, "play", id=finished(client, tmp_path, client.as_declarer(seed=7))["id"])
    page.locator(".ending").get_by_role("link", name="Review").click()
    expect(report(page)).to_contain_text("declaring at 250")


def test_a_deal_is_uploaded_or_pasted(page, address):
    visit(page, address, "review")
    page.locator("[type=file]").set_input_files(TYPED_DEAL)
    expect(page.locator("textarea")).to_have_value(TYPED_DEAL.read_text(encoding="utf-8"))
    page.locator("textarea").fill("declarer: me\nbid: <i>x</i>\ntrump: spades")
    button(page, "Review it").click()
    expect(page.get_by_role("alert")).to_contain_text("<i>x</i>")
    page.locator("textarea").fill(text("web.typed_example", "en"))
    button(page, "Review it").click()
    expect(report(page)).to_contain_text("110")


def test_the_history_lists_reviews_and_exports(page, address, client, tmp_path):
    finished(client, tmp_path, client.start(seed=3))
    visit(page, address, "history")
    expect(page.locator(".deals li")).to_have_count(1)
    expect(page.locator(".versus")).to_contain_text("Deals that count: 1")
    button(page, "Review the rest (1)").click()
    expect(page.locator("table").first).to_contain_text("Bidding")
    with page.expect_download() as export:
        page.get_by_role("link", name="Export as records").click()
    assert export.value.path().read_bytes() == client.get("/records").content
