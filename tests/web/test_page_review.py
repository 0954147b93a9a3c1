"""Review and History, in a browser."""

import json
import re

from playwright.sync_api import expect

from baopen.messages import text
from baopen.simulation.intervals import FEWEST_DEALS
from tests.reports.browser import needs_browser
from tests.test_notes import NOTES
from tests.web.browsing import button, held, open_tab, press, report, selected_text, visit
from tests.web.serving import BEFORE_THE_LEAD, TYPED_DEAL, WHOLE_DEAL, link_to, whole_deal

pytestmark = needs_browser


def verdict(page):
    return report(page).locator("header").first


def test_a_finished_deal_is_one_tap_from_its_review_and_back_leaves_it_in_one_step(page, address, other_tab):
    visit(page, address, "play", id=other_tab.finished(seed=7)["id"])
    page.locator(".ending").get_by_role("link", name="Review").tap()
    expect(verdict(page)).to_contain_text("declaring at 250")
    for step in 2, 5, 3:
        report(page).locator(f'a[href$="-{step}"]').last.dispatch_event("click")
        expect(report(page).locator(f'[id$="-{step}"]').first).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".ending")).to_be_visible()
    page.go_forward()
    page.get_by_role("link", name="To the deal").tap()
    expect(page.locator(".ending")).to_be_visible()


def test_a_mistake_is_played_again_from_there(page, address):
    visit(page, address, "review")
    # To bid 245 on this hand is a mistake for any player.
    page.locator("textarea").fill(WHOLE_DEAL.replace("85 90 105 不叫 不叫", "245 不叫 250"))
    page.get_by_label("Whose play").select_option(label="Next")
    press(page, "Review it")
    report(page).locator('[data-decision^="call"]').first.get_by_role("button").tap()
    expect(held(page)).to_have_count(25)
    expect(page.locator(".felt .call")).to_have_text(["pass"])
    expect(button(page, "85")).to_be_visible()


def test_a_typed_deal_and_its_review_outlast_a_reload(page, address):
    typed = text("web.typed_example", "en")
    visit(page, address, "review")
    page.locator("textarea").fill(typed)
    page.reload()
    expect(page.locator("textarea")).to_have_value(typed)
    press(page, "Review it")
    expect(verdict(page)).to_contain_text("110")
    page.reload()
    expect(verdict(page)).to_contain_text("110")
    page.get_by_role("link", name="To the deal").tap()
    expect(page.locator("textarea")).to_have_value(typed)


def test_a_fault_in_a_typed_deal_is_selected_and_stays_text(page, address):
    visit(page, address, "review")
    field, problem = page.locator("textarea"), page.locator(".field-problem .warning")
    field.fill("declarer: me\nbid: <i>x</i>\ntrump: spades")
    press(page, "Review it")
    expect(problem).to_contain_text("<i>x</i>")
    expect(problem).to_be_in_viewport(ratio=0.99)
    assert problem.bounding_box()["y"] >= field.bounding_box()["y"] + field.bounding_box()["height"]
    assert selected_text(field) == "<i>x</i>"
    page.keyboard.type("110")
    expect(problem).to_have_count(0)


def test_a_seat_that_cannot_be_reviewed_keeps_the_way_back_to_the_text(page, address):
    visit(page, address, "review")
    page.locator("textarea").fill(text("web.typed_example", "en"))
    page.get_by_label("Whose play").select_option(label="Next")
    press(page, "Review it")
    expect(page.locator("main").get_by_role("alert").filter(has_text="not known")).to_be_visible()
    page.get_by_role("link", name="To the deal").tap()
    press(page, "Review")
    expect(verdict(page)).to_contain_text("110")


def test_an_uploaded_file_is_kept_with_its_deals_to_choose_from(page, address):
    deals = [TYPED_DEAL.read_text(encoding="utf-8"), NOTES["fault_in_trick_13"], NOTES["small_cards"]]
    file = {"name": "周五.txt", "mimeType": "text/plain", "buffer": "\n\n".join(deals).encode()}
    visit(page, address, "review")
    page.locator("[type=file]").set_input_files(file)
    expect(button(page, "Mend")).to_be_visible()
    open_tab(page, "History")
    page.get_by_role("link", name=re.compile(r"周五.txt \(deals: 3\)")).tap()
    press(page, "Mend")
    assert selected_text(page.locator("textarea")).startswith("13.")
    button(page, "Review").last.tap()
    expect(verdict(page)).to_contain_text("Deal 3")


def test_the_history_says_what_counts_reviews_it_and_exports_it(page, address, other_tab):
    other_tab.finished(seed=3)
    other_tab.laid_open(BEFORE_THE_LEAD + 1)
    visit(page, address, "history")
    expect(page.locator(".deals li")).to_contain_text(
        ["A replay, so it does not count", "Does not count, as it may be anybody's", "Counts, also against"]
    )
    expect(page.locator(".versus")).to_contain_text("Deals that count: 1")
    press(page, "Review the rest (1)")
    expect(page.locator("table").first).to_contain_text("Bidding")
    with page.expect_download() as export:
        page.get_by_text("Export those that count (1)").tap()
    assert json.loads(export.value.path().read_bytes())["bid"] == 250


def test_the_suggested_level_becomes_the_users(page, address, other_tab):
    # The same play under ten bids.
    deal = link_to(whole_deal(3), None)
    for bid in range(105, 105 + 5 * FEWEST_DEALS, 5):
        guest = other_tab.ask("followed", deal | {"calls": deal["calls"].replace("105", str(bid))})
        other_tab.ask(f"followed/{guest['id']}/claim", {})
    visit(page, address, "history")
    expect(page.get_by_text("a level is suggested here")).to_be_visible()
    press(page, f"Review the rest ({FEWEST_DEALS})", "Use this level")
    suggested = other_tab.ask("history")["level"]["value"]
    page.reload()
    expect(page.get_by_role("combobox", name="You", exact=True)).to_have_value(suggested)
    assert page.evaluate("localStorage['baopen player']") == suggested


def test_an_upload_leaves_the_typed_draft_alone(page, address):
    visit(page, address, "review")
    page.locator("textarea").fill("bid: 110")
    file = {"name": "friday.txt", "mimeType": "text/plain", "buffer": WHOLE_DEAL.encode()}
    page.locator("[type=file]").set_input_files(file)
    expect(verdict(page)).to_be_visible()
    visit(page, address, "review")
    expect(page.locator("textarea")).to_have_value("bid: 110")


def test_a_history_is_copied_and_pasted_or_imported_in_parts(page, address, other_tab):
    other_tab.finished(seed=3)
    page.add_init_script("delete Navigator.prototype.clipboard")
    page.goto("about:blank")
    visit(page, address, "history")
    press(page, "Export all", "Copy")
    exported = page.get_by_role("textbox", name="Copy").input_value()
    press(page, "Paste")
    page.get_by_placeholder("Paste the exported text here").fill(exported)
    expect(page.locator("main")).to_contain_text(text("web.imported", "en", added=0, updated=0, known=1))
    long = (exported + " " * 2_500_000 + "\n") * 2
    page.locator("[type=file]").set_input_files(
        {"name": "a", "mimeType": "text/plain", "buffer": long.encode()}
    )
    expect(page.locator("main")).to_contain_text(text("web.imported", "en", added=0, updated=0, known=2))
