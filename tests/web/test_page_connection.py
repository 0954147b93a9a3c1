"""The page and its server: a slow or lost link, long work, and a second device."""

import sys

import pytest
from playwright.sync_api import expect

from baopen.messages import text
from baopen.notation import parse_cards
from baopen_web.site import WarmUp
from tests.cli.running import HAND
from tests.reports.browser import needs_browser
from tests.web.browsing import (
    PLAY,
    button,
    choose,
    chosen,
    held,
    names,
    open_tab,
    paste,
    press,
    prompt,
    settle,
    shared_link,
    tap_keys,
    typing_field,
    visit,
)
from tests.web.serving import BEFORE_THE_LEAD, PHONE_ADDRESS, link_to, serving, serving_process, whole_deal

pytestmark = needs_browser

LAN_ON_LOOPBACK = f"""
from baopen_cli.main import main
from baopen_web.server import listening
listening.EVERY_ADDRESS = listening.LOOPBACK
listening.lan_addresses = lambda: [listening.LOOPBACK, "{PHONE_ADDRESS}"]
main()
"""


class SlowLink:
    """Holds back the requests to some addresses."""

    def __init__(self, page, addresses):
        self._page, self._waiting, self._is_slow = page, [], True
        page.route(
            addresses, lambda route: self._waiting.append(route) if self._is_slow else route.continue_()
        )

    def clear(self):
        self._is_slow = False
        for route in self._waiting:
            route.continue_()


def test_no_tap_of_a_hand_is_lost_on_a_slow_link(page, address):
    page.goto(address)
    link = SlowLink(page, "**/entries?*")
    tap_keys(page, parse_cards(HAND))
    expect(page.locator(".count")).to_have_text("25/25")
    open_tab(page, "History")
    link.clear()
    open_tab(page, "Ask")
    expect(prompt(page)).to_have_text("Who called first?")
    assert sorted(names(held(page))) == sorted(parse_cards(HAND))


def test_no_call_or_play_is_lost_on_a_slow_link(page, address):
    visit(page, address, "ask", hand=HAND, first=1)
    link = SlowLink(page, "**/entries?*")
    press(page, "85", "Pass", "90")
    link.clear()
    expect(page.locator(".felt .call")).to_have_text(["85", "pass", "90"])

    visit(page, address, "ask", **link_to(whole_deal(), BEFORE_THE_LEAD + 2))
    link = SlowLink(page, "**/entries?*")
    tap_keys(page, ["S6", "S6", "S9", "S9"])
    link.clear()
    expect(page.locator(".remark")).to_contain_text("Previous won the trick")


def test_cards_chosen_while_a_bot_is_slow_stay_chosen(page, address, client):
    deal = client.laid_open(BEFORE_THE_LEAD, seat=3)
    visit(page, address, "play", id=deal["id"])
    link = SlowLink(page, "**/bot?*")
    choose(page, ["S2", "S2"])
    press(page, PLAY)
    expect(held(page)).to_have_count(23)
    choose(page, ["SQ"])
    link.clear()
    expect(button(page, PLAY)).to_be_visible()
    assert names(chosen(page)) == ["SQ"]


def test_an_entry_whose_answer_was_lost_is_taken_once(page, address):
    visit(page, address, "ask", hand=HAND, calls="85", first=1)
    page.route("**/entries?*", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "Pass")
    settle(page)
    expect(page.locator(".felt .call")).to_have_text(["85", "pass"])
    expect(page.locator(".problem")).to_have_count(0)


def test_a_lost_server_gets_a_message_that_goes_when_it_answers(page, address, client):
    visit(page, address, "play", id=client.start(seed=7, first=0)["id"])
    expect(button(page, "85")).to_be_visible()
    page.route("**/api/**", lambda route: route.abort())
    press(page, "Higher", "250")
    expect(page.locator(".notices")).to_have_text(text("web.lost", "en"))
    page.unroute("**/api/**")
    expect(held(page)).to_have_count(33)
    expect(page.locator(".notices")).to_be_empty()


def test_a_late_answer_leaves_the_page_still_while_the_user_mends(device, address):
    page = device(800, 360)
    link = SlowLink(page, "**/advice?*")
    visit(page, address, "ask", hand=HAND)
    paste(page, "♠AK?!")
    page.evaluate("document.body.style.paddingBottom = '100vh'; scrollBy(0, 200)")
    before = page.evaluate("scrollY")
    link.clear()
    expect(page.locator(".answer")).to_be_attached()
    assert page.evaluate("scrollY") == before
    expect(typing_field(page)).to_be_focused()


def test_moving_on_cancels_the_question(page, address, endless_advice):
    visit(page, address, "ask", hand=HAND)
    expect(page.locator("progress")).to_have_attribute("value", "0.5")
    expect(page.locator("progress")).to_be_in_viewport()
    open_tab(page, "History")
    assert endless_advice.was_cancelled()


@pytest.mark.usefixtures("endless_advice")
def test_a_compile_shows_as_a_wait(page, tmp_path, monkeypatch):
    monkeypatch.setattr(WarmUp, "is_compiling", True)
    with serving(tmp_path) as address:
        visit(page, address, "ask", hand=HAND)
        expect(page.locator(".notices")).to_have_text(text("compiler.compiling", "en"))
        page.goto("about:blank")


def test_a_phone_joins_by_the_code_on_the_desktop_and_goes_on_with_its_deal(device, tmp_path, monkeypatch):
    monkeypatch.setenv("BAOPEN_DATA_DIR", str(tmp_path))
    program = sys.executable, "-c", LAN_ON_LOOPBACK
    with serving_process("--lan", program=program) as (_, printed):
        address, key = printed.split("/?key=")
        desktop = device(1280, 800)
        desktop.goto(printed)
        expect(desktop.locator("dialog")).to_contain_text("firewall")
        expect(desktop.get_by_role("img", name="QR code")).to_have_js_property("complete", True)
        likeliest, other = desktop.locator(".phone .note").all_text_contents()
        assert PHONE_ADDRESS in other
        press(desktop, "Close")
        tap_keys(desktop, ["BJ"])
        settle(desktop)

        phone = device()
        assert phone.goto(address).status == 403
        phone.goto(likeliest)
        expect(phone.locator(".count")).to_have_text("1/25")
        press(phone, "More")
        assert key not in phone.url + shared_link(phone, "Link to this deal")

        # A browser that is killed keeps only the cookies that have an age.
        kept = [cookie for cookie in phone.context.cookies() if cookie["expires"] > 0]
        restarted = device(storage_state={"cookies": kept})
        restarted.goto(phone.url)
        expect(restarted.locator(".count")).to_have_text("1/25")
