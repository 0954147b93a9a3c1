"""Ask, in a browser."""

import re

from playwright.sync_api import expect

from baopen.notation import parse_cards
from tests.cli.running import BURY, HAND, KITTY
from tests.reports.browser import needs_browser
from tests.web.browsing import button, choose, chosen, visit

pytestmark = needs_browser


def key(page, card):
    return page.locator(f'.picker [data-card="{card}"]')


def paste(page, cards):
    page.get_by_placeholder("Or paste").fill(cards)
    page.keyboard.press("Enter")


def test_the_picker_knows_of_two_decks_and_counts(page, address):
    visit(page, address, "ask")
    for count in 1, 2, 0, 1:
        key(page, "SA").click()
        expect(page.get_by_text(f"Hand {count}/25")).to_be_visible()
    button(page, "Remove spades A").click()
    expect(page.get_by_text("Hand 0/25")).to_be_visible()


def test_from_the_hand_to_the_bid_to_the_bury(page, address):
    visit(page, address, "ask")
    page.get_by_label("First to call").select_option("3")
    paste(page, HAND)
    expect(page.get_by_text("Tap the calls up to your turn")).to_be_visible()
    button(page, "85").click()
    expect(page.locator(".answer")).to_contain_text("previous seat 85")
    button(page, "90").click()
    for card in parse_cards(KITTY):
        key(page, card).click()
    expect(page.locator(".answer")).to_contain_text("At a bid of 90")
    expect(chosen(page)).to_have_count(8)


def test_ones_own_bury_is_scored_and_a_link_brings_it_back(page, address):
    visit(page, address, "ask", hand=HAND, kitty=KITTY)
    expect(chosen(page)).to_have_count(8)
    for _ in range(8):
        chosen(page).first.click()
    choose(page, parse_cards(BURY))
    button(page, re.compile("Try mine")).click()
    expect(page.get_by_text("The raised cards are your own bury")).to_be_visible()
    button(page, "Link to this question").click()
    other_tab = page.context.new_page()
    other_tab.goto(page.locator(".shared input").input_value())
    expect(other_tab.locator(".answer")).to_have_text(page.locator(".answer").text_content())


def test_what_the_user_types_stays_text(page, address):
    visit(page, address, "ask")
    paste(page, "<i>x</i>")
    expect(page.get_by_role("alert")).to_contain_text("<")
    assert page.locator("i").count() == 0


def test_moving_on_cancels_the_question(page, address, endless_advice):
    visit(page, address, "ask", hand=HAND)
    expect(page.locator("progress")).to_have_attribute("value", "0.5")
    expect(page.locator("progress")).to_be_in_viewport()
    page.get_by_role("link", name="History").click()
    assert endless_advice.was_cancelled()
