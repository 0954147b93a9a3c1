"""Run the static site in WebKitGTK, which shares its engine with Safari.

It needs `make site`, and Debian's webkit2gtk-driver, xvfb and xauth:

    xvfb-run --auto-servernum .venv/bin/python .ci/webkit.py
"""

import json
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import httpx

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.cli.running import HAND, PATIENCE_SECONDS
from tests.web.browsing import page_module
from tests.web.hosting import START_PYTHON, built_site, hosting
from tests.web.serving import BUDGET, link_to, whole_deal
from tests.web.site_answers import QUESTIONS, check_answer, check_signature

AWAITED = (
    "Promise.resolve(({})(...[...arguments].slice(0, -1))).then(...[0, 1].map(() => [...arguments].pop()))"
)


class Browser:
    """One WebDriver session."""

    def __init__(self, driver: httpx.Client) -> None:
        self._driver, self._path = driver, "/session"
        timeouts = {"script": 1000 * PATIENCE_SECONDS, "implicit": 1000 * PATIENCE_SECONDS}
        session = self._do("", capabilities={"alwaysMatch": {"timeouts": timeouts}})
        self._path += f"/{session['sessionId']}"
        self.version = session["capabilities"]["browserVersion"]

    def _do(self, command: str, **values: object):
        answer = self._driver.post(self._path + command, json=values)
        assert answer.is_success, answer.text
        return answer.json()["value"]

    def open(self, address: str) -> None:
        self._do("/url", url="about:blank")
        self._do("/url", url=address)

    def run(self, function: str, *arguments: object):
        return self._do("/execute/async", script=AWAITED.format(function), args=arguments)

    def wait_for(self, selector: str) -> str:
        """Gives the element's text."""
        self._do("/element", using="css selector", value=selector)
        return self.run("(selector) => document.querySelector(selector).textContent", selector)

    def click(self, selector: str) -> None:
        self.wait_for(selector)
        time.sleep(0.5)  # or it is taken for the second half of a double tap
        self.run("(selector) => document.querySelector(selector).click()", selector)

    def close(self) -> None:
        self._driver.delete(self._path)


@contextmanager
def webkit() -> Iterator[Browser]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    transport = httpx.HTTPTransport(retries=6)
    with (
        subprocess.Popen(["WebKitWebDriver", f"--port={port}"]) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=None, transport=transport) as driver,
    ):
        try:
            yield (browser := Browser(driver))
            browser.close()
        finally:
            process.terminate()


def use_the_page(browser: Browser, address: str) -> None:
    browser.open(f"{address}/")
    browser.click("main a[href^='#ask']")
    for card in "SA", "HK":
        browser.click(f'.picker [data-card="{card}"]')
    browser.wait_for('.game[aria-busy="false"]')
    browser.open(f"{address}/")
    assert browser.wait_for(".count") == "2/25"
    print("Tapped cards are kept.")

    browser.open(f"{address}/#ask?{urlencode({'hand': HAND, 'first': 0, 'deals': 2_000_000})}")
    print(browser.wait_for(".draft"))
    browser.click("nav a[href='#history']")
    browser.wait_for(".deals li")
    assert browser.run("() => performance.now()") < 60_000, "Long work did not give way."

    deal = whole_deal()
    browser.open(f"{address}/#ask?{urlencode(link_to(deal, len(deal.moves)))}")
    browser.click(".ending a[href^='#review']")
    browser.wait_for("iframe.report")
    print("A followed deal is reviewed.")

    browser.open(f"{address}/#play")
    browser.click("button.primary")
    browser.wait_for(".held button")
    print("A game against the bots is dealt.")


def leave_while_saving(browser: Browser, address: str) -> None:
    storage = f"(await {page_module('site/storage.js')}).storage"
    keep_saving = """for (const name of "abc")
        (async () => { for (;;) await storage.save({ [name]: null }, Date.now() + 1e6); })();"""
    for visit in range(10):
        browser.open(f"{address}/#tips")
        browser.wait_for("nav a[href='#history']")  # It is drawn once the storage has opened.
        files = browser.run(f"async () => (await {storage}.changedSince(0)).length")
        assert files == (3 if visit else 0), "A page that was left has blocked the storage."
        browser.run(f"async () => {{ const storage = {storage}; {keep_saving} }}")
        time.sleep(0.3)
    print("A page that is left while it saves blocks no other.")


def main() -> None:
    with hosting(built_site(BUDGET)) as host, webkit() as browser:
        leave_while_saving(browser, host.address)
    with hosting(built_site(BUDGET)) as host, webkit() as browser:
        print(f"WebKitGTK {browser.version}")
        use_the_page(browser, host.address)

        def run_python(code: str):
            return json.loads(browser.run("(code) => runPython(code)", code))

        browser.run(START_PYTHON)
        check_signature(run_python)
        for name in QUESTIONS:
            check_answer(name, run_python)
        print(f"The play signature, {', '.join(QUESTIONS)}: as the command's.")

        if not browser.run("() => 'serviceWorker' in navigator"):
            return print("This session has no service worker, so it was not tried without its host.")
        browser.run("() => navigator.serviceWorker.ready.then(() => null)")
        host.close()
        browser.open(f"{host.address}/#ask?{urlencode({'hand': HAND, 'first': 0})}")
        print(f"With the host gone: {browser.wait_for('.advice b')}")


if __name__ == "__main__":
    main()
