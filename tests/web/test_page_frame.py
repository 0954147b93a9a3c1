"""What holds for every part of the page: its fit, its languages, and the browsers that it runs in."""

import pytest
from playwright.sync_api import expect

from baopen.messages import text
from tests.cli.running import HAND, KITTY
from tests.reports.browser import needs_browser
from tests.web.browsing import (
    OtherTab,
    held,
    open_tab,
    paste,
    press,
    remember,
    report,
    scrolls_sideways,
    visit,
)
from tests.web.serving import BEFORE_THE_LEAD, link_to, whole_deal

pytestmark = needs_browser

LARGE_TEXT = 'addEventListener("DOMContentLoaded", () => (document.documentElement.style.fontSize = "24px"))'
# The parts of the table that are off the screen, or that something covers. A card need only show its corner.
OUT_OF_REACH = """() => [...document.querySelectorAll(".game :is(button, .button, .plate, .played .card)")]
    .filter((node) => node.checkVisibility({ visibilityProperty: true }))
    .filter((node) => {
        const { left, right, top, bottom } = node.getBoundingClientRect();
        const overlaps = node.matches(".spread .card");
        const spot = overlaps ? [left + 8, top + 12] : [(left + right) / 2, (top + bottom) / 2];
        const found = document.elementFromPoint(...spot);
        const isSeen = node.contains(found) || (node.matches(".seat-0 .plate") && found.closest(".overlay"));
        return !isSeen || left < 0 || top < 0 || right > innerWidth + 1 || bottom > innerHeight + 1;
    })
    .map((node) => node.outerHTML)"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("width", "height", "locale", "text_size"),
    [
        (360, 560, "zh-CN", "usual"),
        (360, 560, "en", "large"),
        (390, 844, "zh-TW", "large"),
        (800, 360, "zh-CN", "large"),
        (800, 360, "en", "usual"),
        (1280, 800, "en", "large"),
    ],
)
def test_the_table_fits_one_screen_and_no_part_scrolls_sideways(
    device, address, width, height, locale, text_size
):
    page = device(width, height, locale=locale)
    remember(page, forced="false")
    if text_size == "large":
        page.add_init_script(LARGE_TEXT)
    other_tab, deal = OtherTab(page, address), whole_deal()
    ended = other_tab.finished(seed=7)
    for part, values, last_to_appear in (
        ("ask", {"hand": HAND.removeprefix("BJ")}, ".count"),
        ("ask", {"hand": HAND, "calls": "85 pass 110", "first": 1}, ".advice"),
        ("ask", {"hand": HAND, "kitty": KITTY, "calls": "250"}, ".advice .card"),
        ("ask", link_to(deal, BEFORE_THE_LEAD + 18), '[data-layout="keys"]'),
        ("play", {"id": other_tab.laid_open(6, seat=3)["id"]}, ".burying"),
        ("play", {"id": other_tab.laid_open(BEFORE_THE_LEAD + 3, seat=2)["id"]}, ".winning"),
        ("play", {"id": ended["id"]}, ".ending"),
        ("practice", {"topic": "ending", "seed": 2}, ".open .card"),
        ("play", {"new": "game"}, ".deals"),
        ("review", {}, "textarea"),
        ("history", {}, ".versus"),
    ):
        visit(page, address, part, **values)
        page.wait_for_selector(last_to_appear)
        assert not scrolls_sideways(page), (part, values)
        assert page.evaluate(OUT_OF_REACH) == [], (part, values)


@pytest.mark.parametrize(("locale", "lang"), [("zh-CN", "zh"), ("zh-HK", "zh-TW"), ("en-US", "en")])
def test_the_first_language_is_the_browsers(device, address, locale, lang):
    page = device(locale=locale)
    page.goto(address)
    expect(page.locator("nav")).to_contain_text(text("web.history", lang))


def test_the_page_works_with_storage_blocked(page, address):
    blocked = '{ get() { throw new DOMException("Denied", "SecurityError"); } }'
    page.add_init_script(f'Object.defineProperty(window, "localStorage", {blocked})')
    page.goto(address)
    page.locator(".welcome a[href='#ask']").tap()
    paste(page, HAND)
    page.get_by_label("Language").select_option("zh")
    press(page, "我")
    expect(page.locator(".advice")).to_contain_text("叫")


def test_the_page_works_without_what_came_after_chrome_92(page, address):
    page.add_init_script(
        """for (const [owner, names] of [
            [AbortSignal.prototype, "throwIfAborted reason"],
            [AbortSignal, "any timeout"],
            [Array.prototype, "findLast findLastIndex toSorted toReversed toSpliced with"],
            [Object, "groupBy hasOwn"],
            [Element.prototype, "role"],
            [window, "structuredClone"],
        ]) for (const name of names.split(" ")) delete owner[name];"""
    )
    visit(page, address, "ask", **link_to(whole_deal(), BEFORE_THE_LEAD + 1))
    press(page, "As advised")
    expect(held(page)).to_have_count(23)
    press(page, "Tricks")
    page.locator("dialog").get_by_role("link", name="Review").tap()
    expect(report(page).locator("header").first).to_contain_text("105")
    open_tab(page, "Play")
    press(page, "Deal")
    expect(held(page)).to_have_count(25)


def test_the_table_fills_the_screen_without_dynamic_viewport_units(page, address):
    visit(page, address, "ask", hand=HAND, first=1)
    expect(held(page)).to_have_count(25)
    filled = page.locator(".game").bounding_box()
    removed = page.evaluate(
        """() => [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]
            .filter((rule) => rule.cssText.includes("dvh"))
            .map((rule) => sheet.deleteRule([...sheet.cssRules].indexOf(rule)))).length"""
    )
    assert removed
    assert page.locator(".game").bounding_box() == filled


def test_an_older_browser_gets_a_plain_message_in_its_language(device, address, request):
    page = device(locale="zh-CN")
    page.add_init_script("if (window === top) delete window.HTMLDialogElement")
    page.goto(address)
    key = "site.too_old" if request.config.getoption("site") else "web.too_old"
    expect(report(page).locator("body")).to_contain_text(text(key, "zh"))


def test_the_playbook_is_a_part_of_the_page_and_fits_a_phone(page, address):
    page.goto(f"{address}/")
    open_tab(page, "Tips")
    expect(report(page).locator("#void_a_suit .card").first).to_be_attached()
    assert not scrolls_sideways(page) and not scrolls_sideways(page.frames[1])


def test_preferences_of_a_release_are_taken_over_and_other_apps_names_are_left_alone(device, address):
    page = device(first_visit=True)
    page.add_init_script("localStorage.part ??= 'ask'; localStorage.lang ??= 'zh'")
    page.goto(address)
    page.get_by_label("语言").select_option("en")
    expect(page.get_by_label("Language")).to_be_visible()
    assert page.evaluate("[localStorage.lang, localStorage['baopen lang']]") == ["zh", "en"]


def test_a_deal_is_deleted_and_brought_back(page, address):
    page.goto(address)
    paste(page, HAND)
    open_tab(page, "History")
    press(page, "Delete deals…", "Delete")
    expect(page.locator(".deals li")).to_have_count(0)
    press(page, "Bring back")
    expect(page.locator(".deals li")).to_have_count(1)
