"""Practice and the open ending on the page."""

import pytest
from playwright.sync_api import expect

import baopen
from tests.reports.browser import needs_browser
from tests.web.browsing import PLAY, button, choose, open_tab, press, scrolls_sideways, shared_link, visit
from tests.web.test_practice import puzzle_of

pytestmark = needs_browser


def test_a_puzzle_is_missed_shared_and_then_solved(page, address):
    puzzle, plays = puzzle_of(2), []
    visit(page, address, "practice", topic="ending", seed=2)
    choose(page, baopen.Player("basic").play(puzzle.deal.view()))
    press(page, PLAY)
    expect(page.locator(".marked.lost")).to_contain_text("was the way")
    expect(page.locator("aside")).to_contain_text("Why it fails")
    assert not scrolls_sideways(page)
    press(page, "Try again")
    while not (attempt := puzzle.attempt(plays)).deal.finished:
        plays.append(puzzle.best_line(attempt.deal)[0])
        expect(button(page, "Your turn: tap cards")).to_be_visible()
        choose(page, plays[-1])
        press(page, PLAY)
    expect(page.locator(".marked.won")).to_contain_text("Solved")
    assert "topic=ending&seed=2" in shared_link(page, "Share")
    press(page, "Close", "Next question")
    expect(page.locator(".task")).to_be_visible()
    assert "seed=2&" not in page.url
    open_tab(page, "Practice")
    expect(page.locator(".tile").first).to_contain_text("1 to try again")


def test_a_finished_deals_ending_is_explored(page, address, other_tab):
    visit(page, address, "play", id=other_tab.finished(3)["id"])
    page.get_by_role("link", name="Explore the ending").tap()
    score = page.locator(".prompt").text_content()
    cards = page.locator(".open .card, .held button:not([hidden])")
    count = cards.count()
    page.locator(".choices .advised").first.tap()
    expect(cards).not_to_have_count(count)
    expect(page.locator(".prompt")).to_have_text(score)
    press(page, "Back")
    expect(cards).to_have_count(count)


@pytest.mark.parametrize("topic", ["call", "bury", "play", "feed_a_partner"])
def test_each_topic_has_a_question(page, address, topic):
    visit(page, address, "practice", topic=topic, seed=1)
    expect(page.locator(".held button").first).to_be_visible()
