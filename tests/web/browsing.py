"""The page in the system's Chromium, which can reach loopback and nothing else.

Only `test_page_connection.py` knows that a server stands behind the page. The others need just its address,
and with `--site` they run on the static site.
"""

import re
from contextlib import contextmanager
from urllib.parse import urlencode

from playwright.sync_api import expect, sync_playwright

import baopen
from tests.cli.running import PATIENCE_SECONDS
from tests.reports.browser import BROWSER, OFFLINE_FLAGS
from tests.web.serving import Caller

FLAGS = [flag + ", EXCLUDE 127.0.0.1" * flag.startswith("--host-resolver-rules") for flag in OFFLINE_FLAGS]
PATIENCE_MS = 1000 * PATIENCE_SECONDS
PHONE_HEIGHT = 560
PLAY = re.compile(r"Play \(\d")
# To the page, taps come `tapGap` milliseconds apart, however fast the test runs.
TAP_CLOCK = """{
    let now = 0;
    window.tapGap = 1000;
    addEventListener("click", () => (now += tapGap), true);
    Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
}"""

COUNT_TAPS = 'addEventListener("pointerdown", () => sessionStorage.taps = +(sessionStorage.taps ?? 0) + 1)'

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=FLAGS)


def new_page(browser, width, height=PHONE_HEIGHT, first_visit=False, **settings):
    """It has a touch screen. The `settings` are those of a Playwright context, such as `locale`."""
    usual = {"has_touch": True, "locale": "en-GB", "reduced_motion": "reduce"}
    context = browser.new_context(viewport={"width": width, "height": height}, **usual | settings)
    context.set_default_timeout(PATIENCE_MS)
    context.add_init_script(TAP_CLOCK)
    page = context.new_page()
    if not first_visit:
        remember(page, part="ask")
    return page


def remember(page, **preferences):
    """A blank tab has no storage."""
    for name, value in preferences.items():
        page.context.add_init_script(f"try {{ localStorage['baopen {name}'] ??= {value!r} }} catch {{}}")


def page_module(name):
    """JavaScript that imports one of the page's own modules."""
    return f'import(document.querySelector("[data-page]").src.replace("start.js", "{name}"))'


class OtherTab(Caller):
    """Sets deals up through the page's own transport."""

    def __init__(self, page, address):
        self.page = page.context.new_page()
        visit(self.page, address, "review")
        self.page.wait_for_selector("textarea")
        page.bring_to_front()

    def ask(self, path, body=None):
        script = (
            f"async ([path, body]) => (await {page_module('api.js')}).request(path, null, body ?? undefined)"
        )
        return self.page.evaluate(script, [path, body])

    def finished(self, seed):
        """A deal that the user has declared at 250, and played out."""
        deal = self.as_declarer(seed=seed)
        for move in declarers_moves(seed):
            deal = self.until_my_turn(self.act(deal, "move", move=move))
        return deal


def declarers_moves(seed, strength="default", rules=None):
    """The user's moves after opening at 250, if they are those that the bots would make."""
    game = baopen.Game(seed, rules, first_bidder=0)
    game.call(250)
    while not game.finished:
        if game.turn == 0:
            yield str(baopen.Player(strength, seed).move(game.view()))
        baopen.Player(strength, seed).take_turn(game)


def visit(page, address, part, **values):
    page.goto(f"{address}/#{part}?{urlencode(values)}")


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def press(page, *labels):
    for label in labels:
        button(page, label).tap()


def open_tab(page, name):
    page.locator("nav").get_by_role("link", name=name).tap()


def double_tap(target, between=lambda: None):
    """Two taps on one spot, 150 ms apart for the page. As on iOS, each claims to be a first one."""
    target.tap(trial=True)
    page, box = target.page, target.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.click(*spot)
    between()
    page.evaluate("tapGap = 150")
    page.mouse.click(*spot)
    page.evaluate("tapGap = 1000")


def key(page, card):
    return page.locator(f'.game .picker [data-card="{card}"]')


def tap_keys(page, cards):
    for card in cards:
        expect(key(page, card).or_(button(page, "Other suits")).locator("visible=true").first).to_be_visible()
        if not key(page, card).is_visible():
            press(page, "Other suits")
        key(page, card).tap()


def taps(page):
    return page.evaluate("+sessionStorage.taps")


def typing_field(page):
    return page.locator(".typing input")


def paste(page, words):
    typing_field(page).fill(words)
    page.keyboard.press("Enter")
    settle(page)


def settle(page):
    """Waits until Ask has stored every entry."""
    page.wait_for_selector('.game[aria-busy="false"]')


def prompt(page):
    return page.locator(".prompt")


def held(page):
    return page.locator(".held button:not([hidden])")


def tap_card(card):
    """Taps the corner, which no other card covers."""
    card.tap(position={"x": 8, "y": 12})


def choose(page, cards):
    """Raises these cards of the hand."""
    for card in cards:
        tap_card(page.locator(f'.held [data-card="{card}"][aria-pressed="false"]:not([hidden])').first)


def chosen(page):
    return page.locator('.held [aria-pressed="true"]')


def names(cards):
    return cards.evaluate_all("cards => cards.map((card) => card.dataset.card)")


def selected_text(field):
    return field.evaluate("field => field.value.slice(field.selectionStart, field.selectionEnd)")


def shared_link(page, label):
    press(page, label)
    return page.locator(".shared input").input_value()


def report(page):
    return page.frame_locator("iframe")


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
