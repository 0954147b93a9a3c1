"""The static site in Chromium. Needs `make site`, and Linux for memory. `interfaces` times its features.

playouts  Whole deals, beside the library on one thread.
visit     A return visit with no network, up to its first answer and its settled one.
download  What a first visit fetches from a host that compresses nothing.
memory    The tab's process over some deals that are played, with a hint in each, and reviewed.
"""

import time

import numpy as np
import psutil

import baopen
from benchmarks.common import declarers, sizes
from benchmarks.interfaces import ANSWERER, PHONE_WIDTH
from benchmarks.timed_questions import seconds
from tests.web.browsing import OtherTab, chromium, new_page, page_module, visit
from tests.web.hosting import built_site, hosting, kept_for_offline, python_in


def playouts(page, host, size) -> None:
    page.goto(f"{host.address}/")
    kept_for_offline(page)
    run_python, statement = python_in(page), f"play_whole_deals({size.deals})"
    run_python(ANSWERER.read_text(encoding="utf-8").partition("if __name__")[0] + "'null'")
    times = [(run_python(f"str(seconds({statement!r}))"), seconds(statement)) for _ in range(size.rounds + 1)]
    there, here = 1e6 * np.transpose(times[1:]) / size.deals
    print(f"a deal takes {np.median(there / here):.2f} times as long: {np.median(there):.1f} µs")


def return_visit(page, host, size) -> None:
    page.goto(f"{host.address}/")
    kept_for_offline(page)
    host.close()
    first_answers, last_answers = [], []
    for case in declarers(size.hands + 1, size.seed):
        page.goto("about:blank")
        auction = case.before_call(-1)
        began = time.perf_counter()
        asked = {"hand": case.hand, "first": auction.first_bidder, "calls": " ".join(map(str, auction.calls))}
        visit(page, host.address, "ask", **asked)
        for times, answer in (first_answers, ".draft, .advice"), (last_answers, ".advice"):
            page.wait_for_function("answer => document.querySelector(answer)", arg=answer)
            times.append(time.perf_counter() - began)
    print(f"the first answer takes {np.median(first_answers[1:]):.2f} s")
    print(f"the settled answer takes {np.median(last_answers[1:]):.2f} s")


def download(page, host, _size) -> None:
    page.goto(f"{host.address}/")
    kept_for_offline(page)
    print(f"a first visit fetches {sum(len(host.files[name]) for name in set(host.sent)) / 1e6:.1f} MB")


def memory(page, host, size) -> None:
    """The user's moves are a bot's, which a game in this process works out."""
    tab, most = OtherTab(page, host.address), 0
    page.close()
    script = f"""async ([path, body]) =>
        (await {page_module("api.js")}).job(path, new AbortController().signal, body, {{}})"""
    for seed in range(size.games):
        deal, game = tab.start(seed=seed, first=0), baopen.Game(seed, first_bidder=0)
        tab.page.evaluate(script, [f"deals/{deal['id']}/hint", {"revision": deal["revision"]}])
        player = baopen.Player(seed=seed)
        while not game.finished:
            move = {"move": str(player.move(game.view()))} if game.turn == 0 else {}
            deal = tab.act(deal, "move" if move else "bot", **move)
            player.take_turn(game)
        tab.page.evaluate(script, [f"deals/{deal['id']}/review", {}])
        most = max(most, _largest_tab())
    print(f"over {size.games} deals the tab's own memory is at most {most / 1e6:.0f} MB")


def _largest_tab() -> int:
    """What its process shares with no other: the page, the worker, and the code that the browser compiled."""
    tabs = (
        child
        for child in psutil.Process().children(recursive=True)
        if "--type=renderer" in " ".join(child.cmdline())
    )
    return max(tab.memory_full_info().uss for tab in tabs)


def main() -> None:
    parts = {"playouts": playouts, "visit": return_visit, "download": download, "memory": memory}
    defaults = {"rounds": 10, "deals": 12_000, "hands": 15, "command_deals": 0, "games": 20}
    size = sizes(__doc__, list(parts), **defaults)
    for name in size.only:
        with hosting(built_site(size.command_deals or None)) as host, chromium() as browser:
            parts[name](new_page(browser, PHONE_WIDTH), host, size)


if __name__ == "__main__":
    main()
