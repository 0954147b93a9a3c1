"""Ask, in a browser: nothing that was entered is lost or misread."""

import pytest
from playwright.sync_api import expect

from baopen.notation import parse_cards
from tests.cli.running import HAND, KITTY
from tests.reports.browser import needs_browser
from tests.web.browsing import (
    button,
    choose,
    chosen,
    double_tap,
    held,
    key,
    names,
    open_tab,
    paste,
    press,
    prompt,
    selected_text,
    settle,
    shared_link,
    tap_card,
    tap_keys,
    typing_field,
    visit,
)
from tests.web.serving import whole_deal

pytestmark = needs_browser

OTHER_HAND = str(whole_deal().hands[0])
POOR_BURY = ["SA", "SA", "SK", "CA", "C8", "C4", "D7", "D6"]


def calls(page):
    return page.locator(".felt .call")


def test_a_key_counts_up_to_two_copies_and_back_to_none(page, address):
    visit(page, address, "ask")
    for count in 1, 2, 0, 1:
        key(page, "SA").tap()
        expect(page.locator(".count")).to_have_text(f"{count}/25")
    press(page, "Remove spades A")
    expect(page.locator(".count")).to_have_text("0/25")


def test_a_double_tap_on_a_key_is_a_pair(page, address):
    visit(page, address, "ask")
    double_tap(key(page, "SA"))
    expect(held(page)).to_have_count(2)


def test_a_whole_hand_asks_who_called_first_and_says_how_to_remove_a_card(page, address):
    visit(page, address, "ask")
    paste(page, HAND)
    expect(prompt(page)).to_have_text("Who called first?")
    expect(page.locator(".picker")).to_be_hidden()
    expect(page.get_by_text("A wrong card? Tap it in your hand.")).to_be_in_viewport()
    press(page, "Previous", "85")
    expect(page.locator(".answer")).to_contain_text("previous seat 85")
    tap_card(held(page).first)
    tap_keys(page, ["SQ"])
    expect(page.locator(".answer")).to_contain_text("previous seat 85")
    assert sorted(names(held(page))) == sorted(parse_cards(HAND.replace("BJ", "SQ")))


def test_a_second_hand_begins_a_new_deal_and_undo_goes_back(page, address):
    visit(page, address, "ask", hand=HAND, calls="85 pass 90", first=1)
    expect(calls(page)).to_have_count(3)
    paste(page, OTHER_HAND)
    expect(page.locator(".message")).to_contain_text("begins a new deal")
    expect(calls(page)).to_have_count(0)
    expect(prompt(page)).to_have_text("Who called first?")
    expect(prompt(page)).to_be_in_viewport()
    press(page, "Undo")
    expect(calls(page)).to_have_count(3)
    assert sorted(names(held(page))) == sorted(parse_cards(HAND))


@pytest.mark.parametrize(
    ("before", "pasted", "words"),
    [("BJ", f"{HAND} S5", "has 26 cards, with room for only 24"), (HAND, "S:QJ9876543", "That is 9 cards")],
    ids=["26", "9"],
)
def test_a_paste_of_another_size_is_refused_and_changes_nothing(page, address, before, pasted, words):
    visit(page, address, "ask")
    paste(page, before)
    paste(page, pasted)
    expect(page.locator(".field-problem")).to_contain_text(words)
    expect(typing_field(page)).to_have_value(pasted)
    expect(held(page)).to_have_count(len(parse_cards(before)))


def test_an_error_stands_beneath_its_field_selects_its_place_and_goes_when_mended(page, address):
    visit(page, address, "ask")
    paste(page, "BJ ♠AK <i>x</i> ♥55")
    problem, field = page.locator(".field-problem .warning"), typing_field(page)
    expect(problem).to_be_in_viewport(ratio=0.99)
    expect(field).to_be_in_viewport(ratio=0.99)
    assert problem.bounding_box()["y"] >= field.bounding_box()["y"] + field.bounding_box()["height"]
    assert selected_text(field).startswith("<")
    assert f'"{selected_text(field)}"' in problem.inner_text()
    assert problem.locator("i").count() == 0
    page.keyboard.press("Delete")
    expect(problem).to_have_count(0)


def test_the_best_answer_so_far_shows_while_a_long_question_runs(page, address):
    visit(page, address, "ask", hand=HAND, calls="85 pass 90", first=1, deals=2_000_000)
    expect(page.locator(".draft")).to_contain_text("So far: Bid 95. Go up to")
    expect(page.locator(".advice")).to_have_count(0)
    press(page, "New")
    expect(page.locator(".draft")).to_have_count(0)


def test_the_answer_scrolls_into_view(page, address):
    visit(page, address, "ask", hand=HAND, calls="250")
    typing_field(page).scroll_into_view_if_needed()
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    paste(page, KITTY)
    expect(page.locator(".advice .card")).to_have_count(8)
    expect(page.locator(".advice")).to_be_in_viewport(ratio=1)
    expect(chosen(page).last).to_be_in_viewport(ratio=1)


def test_the_question_outlasts_a_tab_a_reload_and_a_change_of_language(page, address):
    visit(page, address, "ask", hand=OTHER_HAND)
    press(page, "New")
    expect(page.locator(".count")).to_have_text("0/25")
    tap_keys(page, ["BJ", "SA"])
    typing_field(page).fill("♥KK")
    settle(page)
    for leave_and_return in (
        lambda: open_tab(page, "Ask"),
        lambda: (open_tab(page, "Play"), button(page, "Deal").wait_for(), open_tab(page, "Ask")),
        page.reload,
        lambda: page.goto(address),
    ):
        leave_and_return()
        expect(page.locator(".count")).to_have_text("2/25")
    page.get_by_label("Language").select_option("zh")
    expect(prompt(page)).to_have_text("点出你的牌，对子点两下2/25")
    expect(typing_field(page)).to_have_value("♥KK")


def test_a_double_tap_makes_one_call_and_undoes_one(page, address):
    visit(page, address, "ask", hand=HAND, calls="85", first=1)
    double_tap(button(page, "Pass"), between=lambda: settle(page))
    settle(page)
    expect(calls(page)).to_have_count(2)
    double_tap(button(page, "Undo"), between=lambda: settle(page))
    settle(page)
    expect(calls(page)).to_have_count(1)


def test_ones_own_bury_is_scored_and_a_link_brings_it_back(page, address):
    visit(page, address, "ask", hand=HAND, kitty=KITTY, calls="250")
    expect(chosen(page)).to_have_count(8)
    for _ in range(8):
        tap_card(chosen(page).first)
    choose(page, POOR_BURY)
    press(page, "Score")
    expect(page.locator(".verdict")).to_be_in_viewport(ratio=1)
    answer = page.locator(".answer").text_content()
    press(page, "More")
    other_tab = page.context.new_page()
    other_tab.goto(shared_link(page, "Link to this deal"))
    expect(other_tab.locator(".answer")).to_have_text(answer)
    assert sorted(names(chosen(other_tab))) == sorted(POOR_BURY)


def test_the_advice_is_for_the_levels_that_are_set(page, address):
    visit(page, address, "ask", hand=HAND)
    expect(page.locator(".answer")).not_to_contain_text("level3")
    press(page, "More")
    page.get_by_role("combobox", name="You", exact=True).select_option("level1")
    page.get_by_role("combobox", name="Your table").select_option("level3")
    expect(page.locator(".answer")).to_contain_text("level3")
    page.reload()
    expect(page.locator(".answer")).to_contain_text("level1")
    expect(page.locator(".answer")).to_contain_text("level3")


def test_a_tab_that_is_behind_says_so_and_catches_up(page, address, other_tab):
    visit(page, address, "ask", hand=HAND, first=1)
    expect(prompt(page)).to_contain_text("Next")
    other_tab.enter(other_tab.ask("followed", {"hand": HAND, "first": 1}), "call 100")
    press(page, "85")
    expect(page.locator(".problem")).to_contain_text("already moved on")
    expect(calls(page)).to_have_text(["100"])
