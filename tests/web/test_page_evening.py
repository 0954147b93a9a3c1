"""A first visit, and a whole evening at a real table, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from baopen.cards import SEATS
from tests.cli.running import HAND
from tests.reports.browser import needs_browser
from tests.web.browsing import (
    COUNT_TAPS,
    button,
    held,
    key,
    names,
    open_tab,
    paste,
    press,
    prompt,
    settle,
    tap_keys,
    taps,
    visit,
)
from tests.web.serving import BEFORE_THE_LEAD, link_to, whole_deal

pytestmark = needs_browser

SMALLEST_KEY = """() => Math.min(...[...document.querySelectorAll(".keys button, .tricks button")]
    .filter((node) => node.checkVisibility())
    .map((node) => Math.min(node.offsetWidth, node.offsetHeight)))"""


def test_a_first_visit_says_what_this_is_and_explains_a_deal(device, address):
    page = device(360, 640, first_visit=True)
    page.goto(address)
    expect(page.locator("main")).to_contain_text("one against three")
    page.locator("main").get_by_role("button", name="Rules and words").tap()
    expect(page.locator("dialog .card").first).to_be_visible()
    page.go_back()
    expect(page.locator("dialog")).to_have_count(0)
    page.get_by_role("link", name="Play a deal").tap()
    expect(page.locator(".about")).to_contain_text("gives up about")
    page.get_by_label("Deal number").fill("7-00")
    press(page, "Deal")
    expect(page.locator(".lesson")).to_contain_text("The highest bidder declares")
    press(page, "Hint")
    expect(page.locator(".message")).to_contain_text("does not count")
    press(page, "Never mind", "Higher", "250")
    expect(page.locator(".lesson")).to_contain_text("kitty")
    press(page, "No more tips")
    page.reload()
    expect(held(page)).to_have_count(33)
    expect(page.locator(".lesson")).to_have_count(0)


def test_a_word_is_explained_where_it_appears(page, address):
    visit(page, address, "ask", **link_to(whole_deal(), None))
    page.locator(".stamp dfn").tap()
    expect(page.locator("dialog")).to_contain_text("The declarer wins the last trick")


def test_the_address_of_a_followed_deal_works_on_a_friends_phone(page, address):
    visit(page, address, "ask")
    paste(page, HAND)
    press(page, "Next", "85")
    expect(page).to_have_url(re.compile("calls=85"))
    page.goto(re.sub("id=\\w+", "id=0123456789abcdef", page.url).replace("calls=85", "calls=90"))
    expect(page.locator(".message")).to_contain_text("A friend shared this position")
    expect(page.locator(".felt .call")).to_have_text(["90"])


def test_every_key_is_forty_pixels_on_a_small_phone(device, address):
    page = device(360, 640)
    for values in {}, link_to(whole_deal(), BEFORE_THE_LEAD), link_to(whole_deal(), BEFORE_THE_LEAD + 2):
        visit(page, address, "ask", **values)
        expect(prompt(page)).to_contain_text(
            "Tap" if not values else "Next" if values["moves"].count(",") else "led"
        )
        assert page.evaluate(SMALLEST_KEY) >= 40
    press(page, "Other suits")
    assert page.evaluate(SMALLEST_KEY) >= 40
    press(page, "Tricks")
    page.locator(".tricks li button").first.tap()
    assert page.evaluate(SMALLEST_KEY) >= 40


def test_eight_quick_taps_on_undo_undo_eight(page, address):
    visit(page, address, "ask", **link_to(whole_deal(), BEFORE_THE_LEAD + 9))
    page.evaluate("tapGap = 250")
    press(page, *["Undo"] * 8)
    settle(page)
    assert names(page.locator(".played .card")) == ["S2", "S2"]


@pytest.mark.slow
def test_three_deals_of_an_evening_with_slips_mended_late(device, address):
    page, deal = device(360, 640), whole_deal()
    history = deal.view().history
    page.add_init_script(COUNT_TAPS)
    visit(page, address, "ask")
    paste(page, str(deal.hands[0]))
    press(page, "You", "Evening")
    page.get_by_text("Names").tap()
    page.get_by_label("Previous").fill("Wang")
    press(page, "Close")
    paste(page, " ".join(map(str, deal.auction.calls)))
    paste(page, deal.declaration.trump)

    # The first deal has a wrong card in trick 2, which is noticed in trick 6.
    slip = next(at for at in range(SEATS, 2 * SEATS) if history[at].seat == 1)
    right, *rest = history[slip].stood
    plays = [str(turn.attempted) + f" > {turn.stood}" * (turn.attempted != turn.stood) for turn in history]
    paste(page, ", ".join([*plays[:slip], " ".join([*rest, f"{right[0]}x"]), *plays[slip + 1 : 21]]))
    before = taps(page)
    press(page, "Tricks")
    page.locator(f'.tricks li [data-card="{right[0]}x"]').tap()
    page.locator(f'dialog [data-card="{right}"]').tap()
    settle(page)
    assert taps(page) - before == 3
    paste(page, ", ".join(plays[21:]))
    expect(page.locator(".ending dl")).to_be_in_viewport(ratio=1)
    expect(page.locator(".seat-3 .account")).to_have_text("+15")

    # Wang made the bid, and so calls first. A second ♣K shows that the first was another card.
    press(page, "Next deal")
    paste(page, HAND)
    expect(prompt(page)).to_contain_text("Wang: which call?")
    paste(page, "85 pass pass pass")
    paste(page, "hearts")
    paste(page, "CK, C4, CK, C7")
    key(page, "CK").tap(force=True)
    press(page, "Mend trick 1: Next ♣K")
    page.locator("dialog .likely").tap()
    settle(page)
    tap_keys(page, ["CK"])
    press(page, "Done", "Evening", "Enter only the result")
    page.get_by_label("By a score of").fill("40")
    press(page, "Save the result")
    expect(page.locator(".ending.won")).to_contain_text("+40 for you")

    # Nobody keeps up with the third.
    press(page, "Next deal", "Evening", "Enter only the result")
    page.get_by_role("combobox", name="Declarer").select_option(label="You")
    page.get_by_label("By a score of").fill("10")
    press(page, "Save the result")
    expect(page.locator(".ending.lost")).to_contain_text("-30 for you")
    press(page, "Evening", "End the evening")
    expect(page.locator("dialog textarea")).to_have_value(re.compile("Deals played: 3\n.*You \\+5.*Wang -95"))
    press(page, "Close")
    open_tab(page, "History")
    expect(page.locator(".deals li")).to_have_count(3)


def test_a_replay_is_marked_and_leads_back_to_the_real_game(page, address, other_tab):
    other_tab.as_declarer(seed=7)
    visit(page, address, "play", id=other_tab.laid_open(BEFORE_THE_LEAD + 1)["id"])
    expect(page.locator(".caption")).to_contain_text("Replay")
    press(page, "Back to your game")
    expect(held(page)).to_have_count(33)
    expect(button(page, "Back to your game")).to_have_count(0)
