"""Play, in a browser."""

import re

from playwright.sync_api import expect

from baopen_web.deals.store import Store
from tests.reports.browser import needs_browser
from tests.web.browsing import button, choose, chosen, visit
from tests.web.serving import cards_of, finished, is_my_choice, next_move, reaching

pytestmark = needs_browser
PLAY = re.compile(r"Play \(\d")


def held(page):
    return page.locator(".held button")


def test_a_whole_deal_and_the_next(page, address, client, tmp_path):
    visit(page, address, "play", seed=3, first=0, strength="basic")
    page.get_by_text("House rules").click()
    page.get_by_role("checkbox").first.check()
    button(page, "Deal").click()
    page.get_by_label("Play forced cards for me").uncheck()
    page.get_by_label("Higher").select_option("250")
    button(page, "Bid").click()
    expect(held(page)).to_have_count(33)
    (stored,) = Store(tmp_path).deals()
    assert (stored.strength, len(stored.rules)) == ("basic", 1)

    deal = {"id": stored.id}
    trump, *bury = next_move(tmp_path, deal).split()
    page.locator(f".suit-{trump}").click()
    choose(page, bury)
    button(page, "Bury 8/8").click()
    left = 25
    while left:
        expect(held(page)).to_have_count(left)
        expect(button(page, "Your turn: tap cards")).to_be_visible()
        choose(page, next_move(tmp_path, deal).split())
        with page.expect_response("**/move?*") as moved:
            button(page, PLAY).click()
        left = len(cards_of(moved.value.json()["hand"]))

    expect(page.locator(".ending")).to_contain_text(re.compile("Score.*Kitty"))
    account = client.opened(deal)["accounts"][0]
    button(page, "Next deal").click()
    expect(page.locator(".scoreboard")).to_contain_text("Deal 2")
    expect(page.locator(".seat-0")).to_contain_text(account)


def test_the_tools_beside_the_hand(page, address, client, tmp_path):
    deal = client.as_declarer(seed=7)
    deal = reaching(client, tmp_path, deal, is_my_choice)
    visit(page, address, "play", id=deal["id"])
    page.get_by_label("Play forced cards for me").uncheck()
    button(page, "Last trick").click()
    expect(page.locator(".panel .played")).to_have_count(4)
    button(page, "Counter").click()
    expect(page.locator(".panel")).to_contain_text("Highest")
    button(page, "Hint").click()
    expect(page.locator(".panel h2")).to_contain_text("Play")
    button(page, PLAY).click()
    expect(held(page)).not_to_have_count(len(cards_of(deal["hand"])))
    button(page, "Undo").click()
    expect(held(page)).to_have_count(len(cards_of(deal["hand"])))


def test_an_illegal_play_says_why(page, address, client):
    deal = client.as_declarer(seed=7)
    deal = client.act(deal, "move", move=" ".join(["H", *cards_of(deal["hand"])[-8:]]))
    visit(page, address, "play", id=deal["id"])
    choose(page, [group[0] for group in deal["hand"]["groups"]])
    button(page, PLAY).click()
    expect(page.get_by_role("alert")).to_contain_text(re.compile("♠.*one suit"))
    expect(held(page)).to_have_count(25)


def test_a_forced_play_makes_itself(page, address, client, tmp_path):
    deal = reaching(client, tmp_path, client.start(seed=3), lambda deal: deal["forced"])
    with page.expect_request("**/move?*") as sent:
        visit(page, address, "play", id=deal["id"])
    assert sent.value.post_data_json["move"] == deal["forced"]


def test_a_double_tap_a_reload_and_a_second_tab_play_one_move(page, address, client):
    deal, other_tab = client.start(seed=7, first=0), page.context.new_page()
    for tab in page, other_tab:
        visit(tab, address, "play", id=deal["id"])
        tab.get_by_label("Higher").select_option("250")
    button(page, "Bid").evaluate("node => { node.click(); node.click(); }")
    expect(held(page)).to_have_count(33)
    button(other_tab, "Pass").click()
    expect(other_tab.get_by_role("alert")).to_contain_text("already moved on")
    page.reload()
    for tab in page, other_tab:
        expect(held(tab)).to_have_count(33)
    assert client.opened(deal)["revision"] == 1


def test_the_keyboard_alone_names_the_trump_and_buries(page, address, client):
    visit(page, address, "play", id=client.as_declarer(seed=7)["id"])
    page.get_by_label("Language").focus()
    expect(held(page)).to_have_count(33)
    to_the_hand = ["Tab", "Enter", *["Tab"] * 4]
    for key in [*to_the_hand, "ArrowDown", *["Space", "ArrowRight"] * 8]:
        page.keyboard.press(key)
    expect(chosen(page)).to_have_count(8)
    expect(held(page).first).to_have_attribute("aria-pressed", "false")
    for key in "Shift+Tab", "Enter":
        page.keyboard.press(key)
    expect(page.locator(".scoreboard")).to_contain_text("♠")


def test_a_finished_deal_is_shared_and_played_again(page, address, client, tmp_path):
    visit(page, address, "play", id=finished(client, tmp_path, client.as_declarer(seed=7))["id"])
    button(page, "Share this deal").click()
    link = page.locator(".shared input").input_value()
    page.get_by_label("From").select_option(index=1)
    button(page, "Play again").click()
    expect(held(page)).to_have_count(33)
    page.goto(link)
    expect(page.get_by_label("Seed")).to_have_value("7")
    expect(page.get_by_role("link", name="Go on")).to_be_visible()
