"""Following a whole real deal in a browser, by touch, and the taps that it takes."""

import pytest
from playwright.sync_api import expect

from baopen.cards import SEATS
from baopen.game.refusals import suit_of
from baopen.notation import parse_cards
from baopen_reports.wording.phrases import exact_score
from tests.cli.running import HAND
from tests.reports.browser import needs_browser
from tests.web.browsing import (
    COUNT_TAPS,
    PLAY,
    button,
    choose,
    chosen,
    held,
    key,
    names,
    open_tab,
    press,
    prompt,
    report,
    settle,
    tap_card,
    tap_keys,
    taps,
    visit,
)
from tests.web.serving import BEFORE_THE_LEAD, as_small_ones, link_to, whole_deal

pytestmark = needs_browser

SEAT_LABELS = ("You", "Next", "Opposite", "Previous")
FORGOTTEN = (33, 35)  # the plays whose small cards the user does not catch


@pytest.mark.parametrize("calls", [("85", "不叫", "90"), ("100", "110", "135")])
def test_the_bid_after_three_calls_takes_29_taps(device, address, calls):
    page = device(locale="zh-CN")
    page.add_init_script(COUNT_TAPS)
    page.goto(address)
    tap_keys(page, parse_cards(HAND))
    for label in "下家", *calls:
        press(page, label)
        settle(page)
    expect(page.locator(".advice")).to_be_in_viewport(ratio=1)
    expect(page.locator(".answer")).to_contain_text(f"下家 {calls[0]}，对家 {calls[1]}，上家 {calls[2]}")
    assert taps(page) == 29


def suits_in(cards, deal):
    return {suit_of(card, deal.declaration.trump) for card in cards}


def enter_up_to_the_lead(page, deal):
    """With a wrong card, a wrong call and a reload on the way."""
    *first, last = deal.hands[0]
    wrong = next(card for card in ("SQ", "S7", "HQ") if card not in deal.hands[0])
    tap_keys(page, [*first, wrong])
    expect(prompt(page)).to_have_text("Who called first?")
    tap_card(page.locator(f'.held [data-card="{wrong}"]'))
    tap_keys(page, [last])
    press(page, SEAT_LABELS[deal.first_bidder], "95", "Undo")
    for call in deal.auction.calls:
        settle(page)
        press(page, str(call).title())
    settle(page)
    page.reload()
    if deal.declarer == 0:
        tap_keys(page, deal.kitty)
        expect(chosen(page)).to_have_count(8)
        for _ in range(8):
            tap_card(chosen(page).first)
    page.locator(f".turn .suit-{deal.declaration.trump}").tap()
    if deal.declarer == 0:
        choose(page, deal.declaration.bury)
        press(page, "Bury 8/8")
    settle(page)


@pytest.mark.slow
@pytest.mark.parametrize("chair", [0, 3], ids=["defender", "declarer"])
def test_a_whole_deal_is_followed_with_one_tap_a_card_and_one_more_a_play(page, address, chair):
    deal = whole_deal(chair)
    history = deal.view().history
    page.add_init_script(COUNT_TAPS)
    page.goto(address)
    enter_up_to_the_lead(page, deal)

    for at, (seat, _, cards) in enumerate(history):
        leads, before = at % SEATS == 0, taps(page)
        expect(prompt(page)).to_contain_text(SEAT_LABELS[seat])
        if seat == 0:
            expect(page.locator(".advice")).to_be_in_viewport(ratio=1)
            choose(page, cards)
            press(page, PLAY)
        else:
            tap_keys(page, as_small_ones(cards) if at in FORGOTTEN else cards)
            if leads:
                press(page, "Done")
        settle(page)
        is_off_suit = suits_in(cards, deal) != suits_in(history[at - at % SEATS].stood, deal)
        assert taps(page) - before <= len(cards) + (leads or seat == 0 or is_off_suit)
        if at == 2:
            press(page, "Undo")
            expect(prompt(page)).to_contain_text(SEAT_LABELS[seat])
            first, *rest = cards
            tap_keys(page, [first])
            settle(page)
            page.reload()
            tap_keys(page, rest)
            settle(page)
        if at == 20:
            open_tab(page, "History")
            expect(page.locator(".deals li")).to_contain_text("Unfinished")
            open_tab(page, "Ask")

    expect(page.locator(".ending")).to_contain_text(f"This deal: {exact_score(deal.accounts[0])} for you")
    page.locator(".ending").get_by_role("link", name="Review").tap()
    expect(report(page).locator("header").first).to_contain_text("declaring" if chair else "defending")
    expect(report(page).locator("body")).to_contain_text("Assumed for each x")
    open_tab(page, "History")
    expect(page.locator(".deals li")).to_contain_text("At your table. Counts")


def test_the_advised_play_takes_one_tap(page, address):
    visit(page, address, "ask", **link_to(whole_deal(), BEFORE_THE_LEAD + 1))
    expect(page.locator(".held .advised")).to_have_count(2)
    advised = names(page.locator(".held .advised"))
    press(page, "As advised")
    expect(held(page)).to_have_count(23)
    assert names(page.locator(".seat-0 .card")) == advised


def test_a_card_that_the_seat_cannot_hold_is_not_offered_and_says_why(page, address):
    visit(page, address, "ask", **link_to(whole_deal(), BEFORE_THE_LEAD + 2))
    expect(key(page, "S2")).to_be_disabled()
    expect(key(page, "S6")).to_be_enabled()
    key(page, "S2").tap(force=True)
    expect(page.locator(".problem")).to_contain_text("next seat cannot have ♠\ufe0e2 left")
    tap_keys(page, ["S6"])
    expect(page.locator(".problem")).to_have_count(0)


def test_a_failed_throw_takes_one_tap_after_its_cards(page, address):
    visit(page, address, "ask", **link_to(whole_deal(), BEFORE_THE_LEAD))
    tap_keys(page, ["CQ", "CJ"])
    expect(button(page, "Failed: ♣J")).to_be_in_viewport(ratio=1)
    press(page, "Failed: ♣J")
    expect(prompt(page)).to_have_text("You follow with 1")
    assert names(page.locator(".seat-3 .card")) == ["CJ"]


def test_ones_own_throw_that_cannot_stand_asks_what_was_led(page, address):
    visit(page, address, "ask", **link_to(whole_deal(3), BEFORE_THE_LEAD))
    choose(page, ["D6", "D4"])
    press(page, PLAY)
    expect(page.locator(".message")).to_contain_text("must have failed")
    press(page, "Failed: ♦4")
    expect(prompt(page)).to_contain_text("Next")
    assert names(page.locator(".seat-0 .card")) == ["D4"]
