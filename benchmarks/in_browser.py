"""The static site in Chromium, beside the command in the same run. Needs `make site`, and Linux for memory.

    git worktree add ../release afd8aee
    python benchmarks/in_browser.py --checkout ../release

playouts  Whole deals and each question at an equal budget, beside this checkout on one thread.
visit     A return visit with no network, up to its first answer, beside the other checkout's default `bid`.
download  What a first visit fetches from a host that compresses nothing.
memory    The tab's process over some deals that are played, with a hint in each, and reviewed.
"""

import time
from pathlib import Path

import psutil

import baopen
from benchmarks.beside_checkout import ANSWERER, command_lines, cost_of, print_ratio
from benchmarks.common import declarers, sizes
from benchmarks.timed_questions import timer
from tests.web.browsing import OtherTab, chromium, new_page, page_module, visit
from tests.web.hosting import built_site, hosting, kept_for_offline, python_in

PHONE_WIDTH = 390
QUESTIONS = ("whole deals", "bid", "bury")


def playouts(page, host, size) -> None:
    page.goto(f"{host.address}/")
    kept_for_offline(page)
    run_python, native = python_in(page), timer(size.deals)
    source = ANSWERER.read_text(encoding="utf-8").partition("def main")[0]
    run_python(f"{source}\nseconds = timer({size.deals})\n'null'")
    for question in QUESTIONS:
        pairs = [
            (run_python(f"str(seconds({question!r}))"), native(question)) for _ in range(size.rounds + 1)
        ]
        print_ratio(question, pairs[1:])


def return_visit(page, host, size) -> None:
    page.goto(f"{host.address}/")
    kept_for_offline(page)
    host.close()
    first_answers, last_answers = [], []
    for case in declarers(size.hands + 1, size.seed):
        page.goto("about:blank")
        theirs, _ = cost_of(command_lines(case, size.command_deals)["baopen bid"], Path(size.checkout))
        auction = case.before_call(-1)
        began = time.perf_counter()
        asked = {"hand": case.hand, "first": auction.first_bidder, "calls": " ".join(map(str, auction.calls))}
        visit(page, host.address, "ask", **asked)
        for times, answer in (first_answers, ".draft, .advice"), (last_answers, ".advice"):
            page.wait_for_function("answer => document.querySelector(answer)", arg=answer)
            times.append((time.perf_counter() - began, theirs))
    print_ratio("the first answer", first_answers[1:])
    print_ratio("the settled answer", last_answers[1:])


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
    defaults = {"rounds": 30, "deals": 12_000, "hands": 15, "command_deals": 0, "games": 20}
    size = sizes(__doc__, list(parts), checkout="../release", **defaults)
    for name in size.only:
        with hosting(built_site(size.command_deals or None)) as host, chromium() as browser:
            parts[name](new_page(browser, PHONE_WIDTH), host, size)


if __name__ == "__main__":
    main()
