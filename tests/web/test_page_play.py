"""Play, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from baopen import Rules
from tests.reports.browser import needs_browser
from tests.web.browsing import (
    PLAY,
    button,
    choose,
    chosen,
    declarers_moves,
    double_tap,
    held,
    names,
    press,
    remember,
    shared_link,
    visit,
)
from tests.web.serving import BEFORE_THE_LEAD, cards_of

pytestmark = needs_browser

DECLARER = 3  # of `WHOLE_DEAL`


def open_deal(page, address, deal):
    visit(page, address, "play", id=deal["id"])
    expect(held(page)).to_have_count(len(cards_of(deal["hand"])))


@pytest.mark.slow
def test_a_whole_deal_and_the_next(page, address):
    visit(page, address, "play", seed=3, first=0, strength="basic")
    page.get_by_text("House rules").tap()
    page.get_by_role("checkbox").first.check()
    press(page, "Deal", "More")
    page.get_by_label("only one play is legal").uncheck()
    press(page, "Close", "Higher", "250")
    expect(held(page)).to_have_count(33)
    expect(page.locator(".caption")).to_have_text(re.compile("Deal 1 · bots: basic · .*2.*tractor"))

    declaration, *plays = declarers_moves(3, "basic", Rules(twos_in_tractors=False))
    trump, *bury = declaration.split()
    page.locator(f".turn .suit-{trump}").tap()
    choose(page, bury)
    press(page, "Bury 8/8")
    expect(held(page)).to_have_count(25)
    # A bot's throw may fail, and then the game waits until that has been read.
    page.add_locator_handler(button(page, "OK"), lambda close: close.tap())
    for play in plays:
        expect(button(page, "Your turn: tap cards")).to_be_visible()
        expect(page.locator(".held button[hidden]")).to_have_count(0)
        choose(page, play.split())
        press(page, PLAY)

    expect(page.locator(".stamp")).to_have_text(re.compile("Bury (saved|lost)"))
    expect(page.locator(".ending dl")).to_contain_text("Score")
    expect(page.locator("aside")).to_contain_text("Kitty")
    account = page.locator(".seat-0 .account").inner_text()
    press(page, "Next deal")
    expect(page.locator(".caption")).to_contain_text("Deal 2")
    expect(page.locator(".seat-0")).to_contain_text(account)


def test_the_felt_shows_who_led_who_ruffed_who_is_winning_and_the_cards_left(page, address, other_tab):
    remember(page, forced="false")
    # The last seat to play in trick 6: ♣8, ♣A, and a ruff with ♥2.
    open_deal(page, address, other_tab.laid_open(BEFORE_THE_LEAD + 23))
    page.get_by_label("Language").select_option("zh")
    expect(page.locator(".seat-1")).to_have_text(re.compile("剩 13.*先出"))
    assert page.locator(".marks i:visible").all_inner_texts() == ["先出", "毙", "大"]
    assert names(page.locator(".winning .card")) == ["H2"]
    expect(page.locator('.held [data-card="BJ"]')).to_have_text(re.compile("大王"))


def test_the_last_trick_shows_what_became_of_the_bury(page, address, other_tab):
    # The last seat's last three cards are played for the user.
    visit(page, address, "play", id=other_tab.laid_open(BEFORE_THE_LEAD + 55, seat=2)["id"])
    expect(page.locator(".ending")).to_be_visible()
    page.get_by_label("Language").select_option("zh")
    expect(page.locator(".stamp")).to_have_text("保底")


def test_suits_and_pairs_stay_together(page, address, other_tab):
    deal = other_tab.laid_open(BEFORE_THE_LEAD + 1)
    open_deal(page, address, deal)
    rows = [names(row.locator("button")) for row in page.locator(".held .spread").all()]
    assert len(rows) > 1
    for suit in deal["hand"]["groups"]:
        assert any(" ".join(suit) in " ".join(row) for row in rows)


def test_a_swipe_raises_several_cards_and_another_lowers_them(page, address, other_tab):
    open_deal(page, address, other_tab.laid_open(BEFORE_THE_LEAD + 1))
    screen = page.context.new_cdp_session(page)

    def swipe(*places):
        for place in places:
            box = held(page).nth(place).bounding_box()
            kind = "touchStart" if place == places[0] else "touchMove"
            finger = {"x": box["x"] + 8, "y": box["y"] + 15}
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe(1, 2, 3, 4)
    expect(chosen(page)).to_have_count(4)
    swipe(4, 3, 2)
    expect(chosen(page)).to_have_count(1)
    assert names(chosen(page)) == names(held(page))[1:2]


def test_the_tools_beside_the_hand(page, address, other_tab):
    remember(page, forced="false")
    open_deal(page, address, other_tab.laid_open(BEFORE_THE_LEAD + 4, seat=DECLARER))
    press(page, "Tricks")
    expect(page.locator("dialog .card")).to_have_count(8)
    expect(page.locator("dialog")).to_contain_text(re.compile("85.*90.*105"))
    press(page, "Close", "Counter")
    expect(page.locator("dialog")).to_contain_text("Highest")
    press(page, "Close", "Hint")
    expect(page.locator(".advice")).to_be_in_viewport(ratio=1)
    press(page, PLAY)
    expect(held(page)).not_to_have_count(23)
    press(page, "Undo")
    expect(held(page)).to_have_count(23)


def test_an_illegal_play_says_why_clear_of_the_hand_until_it_is_mended(page, address, other_tab):
    open_deal(page, address, other_tab.laid_open(BEFORE_THE_LEAD, seat=DECLARER))
    choose(page, ["SA", "C9"])
    press(page, PLAY)
    problem = page.locator(".problem")
    expect(problem).to_contain_text(re.compile("♠.*one suit"))
    assert (
        problem.bounding_box()["y"] + problem.bounding_box()["height"] <= held(page).first.bounding_box()["y"]
    )
    expect(chosen(page)).to_have_count(2)
    choose(page, ["S2"])
    expect(problem).to_have_count(0)


def test_a_failed_throw_stays_until_it_has_been_read(page, address, other_tab):
    deal = other_tab.laid_open(BEFORE_THE_LEAD, seat=DECLARER)
    page.clock.install()
    open_deal(page, address, deal)
    choose(page, ["C9", "C8"])
    press(page, PLAY)
    expect(page.locator(".message")).to_contain_text("♣8")
    page.clock.run_for(60_000)
    expect(page.locator(".message")).to_contain_text("♣8")
    assert len(other_tab.opened(deal)["trick"]["plays"]) == 1
    expect(chosen(page)).to_have_count(0)
    press(page, "OK")
    expect(page.locator(".seat-1 .card")).to_have_count(1)


def test_only_a_play_with_no_legal_alternative_makes_itself(page, address, other_tab):
    # The declarer leads ♠22. The next seat has other trumps to choose from, and the last must play ♠99.
    free, forced = (other_tab.laid_open(BEFORE_THE_LEAD + plays, seat) for plays, seat in ((1, 0), (3, 2)))
    page.clock.install()
    open_deal(page, address, free)
    page.clock.run_for(60_000)
    assert other_tab.opened(free)["revision"] == free["revision"]
    visit(page, address, "play", id=forced["id"])
    expect(held(page)).to_have_count(23)


def test_a_double_tap_bids_once_though_the_bots_call_in_between(page, address, other_tab):
    deal = other_tab.laid_open(2, seat=2)
    open_deal(page, address, deal)
    double_tap(button(page, "90"), between=lambda: page.wait_for_selector(".calls, .turn .suit"))
    assert page.locator(".calls, .turn .suit").count()
    calls = other_tab.opened(deal)["auction"]["calls"]
    assert [call["words"] for call in calls if call["seat"] == 0] == ["90"]


def test_a_second_tab_that_is_behind_plays_nothing(page, address, other_tab):
    deal = other_tab.start(seed=7, first=0)
    open_deal(page, address, deal)
    other_tab.act(deal, "move", move="250")
    press(page, "Pass")
    expect(page.locator(".problem")).to_contain_text("already moved on")
    expect(held(page)).to_have_count(33)
    assert other_tab.opened(deal)["revision"] == 1


def test_a_running_game_is_there_on_reopening(page, address):
    visit(page, address, "play", seed=7, first=0)
    press(page, "Deal", "Higher", "250")
    expect(held(page)).to_have_count(33)
    reopened = page.context.new_page()
    reopened.goto(address)
    expect(held(reopened)).to_have_count(33)


def test_the_keyboard_alone_names_the_trump_and_buries(page, address, other_tab):
    open_deal(page, address, other_tab.as_declarer(seed=7))
    page.get_by_label("Language").focus()
    to_the_hand = ["Tab", "Enter", *["Tab"] * 4]
    for key in [*to_the_hand, "ArrowDown", *["Space", "ArrowRight"] * 8]:
        page.keyboard.press(key)
    expect(chosen(page)).to_have_count(8)
    expect(held(page).first).to_have_attribute("aria-pressed", "false")
    for key in "Shift+Tab", "Enter":
        page.keyboard.press(key)
    expect(page.locator(".scoreboard")).to_contain_text("♠")


def test_a_finished_deal_is_shared_and_played_again(page, address, other_tab):
    visit(page, address, "play", id=other_tab.finished(seed=7)["id"])
    expect(page.locator(".number")).to_have_text("Deal number 7-00")
    link = shared_link(page, "Share")
    press(page, "Close")
    page.get_by_label("From").select_option(index=1)
    press(page, "Play again")
    expect(held(page)).to_have_count(33)
    page.goto(link)
    expect(page.get_by_label("Deal number")).to_have_value("7")
    expect(page.get_by_role("link", name="Go on")).to_be_visible()


def test_a_new_game_is_begun_from_the_settings(page, address, other_tab):
    open_deal(page, address, other_tab.as_declarer(seed=7))
    press(page, "More")
    page.get_by_role("link", name="New game").tap()
    page.get_by_label("Deal number").fill("7-09")
    press(page, "Deal")
    expect(page.locator(".field-problem")).to_contain_text("not the number of a deal")
    page.get_by_label("Deal number").fill("7-03")
    press(page, "Deal")
    expect(page.locator(".caption")).to_contain_text("bots: level 2")
