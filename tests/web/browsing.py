"""The page in the system's Chromium, which can reach loopback and nothing else."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.reports.browser import BROWSER, OFFLINE_FLAGS

FLAGS = [flag + ", EXCLUDE 127.0.0.1" * flag.startswith("--host-resolver-rules") for flag in OFFLINE_FLAGS]


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=FLAGS)


def new_page(browser, width, height=780, scale=1, **preferences):
    context = browser.new_context(viewport={"width": width, "height": height}, device_scale_factor=scale)
    for name, value in preferences.items():
        context.add_init_script(f"localStorage.{name} ??= {value!r}")
    return context.new_page()
