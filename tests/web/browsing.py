"""The page in the system's Chromium, which can reach loopback and nothing else."""

from contextlib import contextmanager
from urllib.parse import urlencode

from playwright.sync_api import expect, sync_playwright

from tests.cli.running import PATIENCE_SECONDS
from tests.reports.browser import BROWSER, OFFLINE_FLAGS

FLAGS = [flag + ", EXCLUDE 127.0.0.1" * flag.startswith("--host-resolver-rules") for flag in OFFLINE_FLAGS]
PATIENCE_MS = 1000 * PATIENCE_SECONDS

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=FLAGS)


def new_page(browser, width, height=780, scale=1, **preferences):
    context = browser.new_context(viewport={"width": width, "height": height}, device_scale_factor=scale)
    context.set_default_timeout(PATIENCE_MS)
    for name, value in preferences.items():
        context.add_init_script(f"localStorage.{name} ??= {value!r}")
    return context.new_page()


def visit(page, address, part, **values):
    page.goto(f"{address}/#{part}?{urlencode(values)}")


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def choose(page, cards):
    """Taps these cards of the hand."""
    for card in cards:
        page.locator(f'.held:not(.entered) [data-card="{card}"][aria-pressed="false"]').first.click()


def chosen(page):
    return page.locator('.held [aria-pressed="true"]')


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
