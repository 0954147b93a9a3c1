"""What holds for every part of the page: its fit, its languages, and its notices."""

import pytest
from playwright.sync_api import expect

from baopen.messages import message, text
from baopen_web.warm_up import WarmUp
from tests.cli.running import HAND, KITTY
from tests.reports.browser import needs_browser
from tests.web.browsing import button, new_page, scrolls_sideways, visit
from tests.web.serving import finished, serving

pytestmark = needs_browser

SMALLEST_CARD = 32  # pixels across
CAN_BE_TAPPED = """cards => cards.every((card) => {
    const { x, y, width, height } = card.getBoundingClientRect();
    const isUnder = (across) => card.contains(document.elementFromPoint(x + across, y + height / 2));
    return isUnder(2) && isUnder(width - 2) && card.scrollWidth <= card.clientWidth;
})"""


@pytest.mark.parametrize(("width", "lang"), [(360, "en"), (390, "zh"), (1280, "zh-TW")])
def test_every_part_fits(browser, address, client, tmp_path, width, lang):
    page = new_page(browser, width, lang=lang)
    ended = finished(client, tmp_path, client.as_declarer(seed=7))
    for part, values, last_to_appear in (
        ("ask", {"hand": HAND}, ".answer table"),
        ("ask", {"hand": HAND, "kitty": KITTY}, ".answer .held"),
        ("play", {}, ".fields"),
        ("play", {"id": ended["id"]}, ".ending"),
        ("review", {}, "textarea"),
        ("history", {}, ".deals"),
        ("play", {"id": client.as_declarer(seed=8)["id"]}, ".kitty"),
    ):
        visit(page, address, part, **values)
        page.wait_for_selector(last_to_appear)
        assert not scrolls_sideways(page), (part, values)
    cards = page.locator(".held button")
    assert cards.count() == 33
    assert cards.evaluate_all(CAN_BE_TAPPED)
    assert cards.first.bounding_box()["width"] >= SMALLEST_CARD
    page.context.close()


def test_a_change_of_language_keeps_the_question(page, address):
    visit(page, address, "ask", hand="BJ")
    page.get_by_label("Language").select_option("zh")
    expect(page.get_by_text("手牌 1/25")).to_be_visible()


def test_a_lost_server_gets_a_message_and_the_game_goes_on_after_it(page, address, client):
    visit(page, address, "play", id=client.start(seed=7, first=0)["id"])
    expect(button(page, "85")).to_be_visible()
    page.route("**/api/**", lambda route: route.abort())
    button(page, "85").click()
    expect(page.get_by_role("alert")).to_contain_text(text("web.lost", "en"))
    page.unroute("**/api/**")
    button(page, "Try again").click()
    with page.expect_response("**/move?*") as moved:
        button(page, "85").click()
    assert moved.value.json()["revision"] == 1


@pytest.mark.usefixtures("endless_advice")
def test_a_compile_shows_as_a_wait(page, tmp_path):
    warm_up = WarmUp()
    warm_up.compiling = part = message("answers.hand")
    with serving(tmp_path, warm_up=warm_up) as address:
        visit(page, address, "ask", hand=HAND)
        expect(page.locator(".notices")).to_have_text(text("compiler.compiling", "en", part=part))
        page.close()


def test_the_key_leaves_the_address_and_stays_out_of_links(page, tmp_path):
    with serving(tmp_path, key="the-key") as address:
        page.goto(f"{address}/?key=the-key")
        button(page, "Link to this question").click()
        assert "the-key" not in page.url + page.locator(".shared input").input_value()
        page.reload()
        expect(page.get_by_text("Hand 0/25")).to_be_visible()
