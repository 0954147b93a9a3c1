"""Times every feature through every interface that has it, on fresh deals. Needs Unix and a quiet machine.

    git worktree add ../release fc01a8e && make -C ../release site
    python benchmarks/interfaces.py --checkout ../release

library  In a warm process, on one thread.
command  On all cores, with process start.
server   From request to answer, on a warm `baopen serve`.
site     Likewise in Chromium. It needs `make site`, in the other checkout too.

A `small` input shows the fixed costs. A `large` one is a question's default budget, or thousands of deals.
With `--checkout`, the two take turns on the same inputs, so a busy moment slows them alike, and the last
column is how much of the other's time this one takes. `--features` names some, with commas between them.
"""

import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from baopen.cards import SEATS
from baopen.coaching.against_bots import laid_open
from baopen.game.record_files import write_records
from baopen.game.replay import replay_record
from benchmarks.common import declarers, game_at, games_played, sizes
from tests.web.browsing import OtherTab, chromium, new_page, page_module
from tests.web.hosting import hosting
from tests.web.serving import Caller, Client, link_to, serving_process

OURS = Path(__file__).parents[1]
ANSWERER = Path(__file__).with_name("timed_questions.py")
PHONE_WIDTH = 390
ENDING_CARDS = 7
Values = dict[str, Any]  # one input, by the names that the features use


class Feature(NamedTuple):
    """A statement, a command line, and what a page asks for. A `large` size of None is the default budget.

    `page` sets its question up off the clock, and gives the path and the body of the request.
    """

    library: str = ""
    command: str = ""
    page: Callable[[Caller, Values], tuple[str, Values]] | None = None
    small: int = 100
    large: int | None = None
    is_new: bool = False  # fc01a8e lacks it


def advice(stage: str) -> Callable[[Caller, Values], tuple[str, Values]]:
    def request(caller: Caller, values: Values) -> tuple[str, Values]:
        budget = {"deals": values["deals"]} if values["deals"] else {}
        return caller.advice_on(values["links"][stage]), budget

    return request


def on_pasted(action: str) -> Callable[[Caller, Values], tuple[str, Values]]:
    def request(caller: Caller, values: Values) -> tuple[str, Values]:
        pasted = caller.ask("pasted", {"text": Path(values["file"]).read_text(encoding="utf-8")})
        return f"pasted/{pasted['id']}/{action}", {"seat": values["seat"]}

    return request


def bots_move(caller: Caller, values: Values) -> tuple[str, Values]:
    deal = caller.start(seed=values["seed"], first=1)
    return f"deals/{deal['id']}/bot", {"revision": deal["revision"]}


RUN = "deals=deals, seed=seed, threads=1"
FEATURES = {
    "whole deals": Feature("play_whole_deals(deals, seed)", large=24_000),
    "evaluate": Feature(f"baopen.evaluate(hand, {RUN})", "evaluate {hand} {budget}"),
    "bid": Feature(
        f"baopen.advise_bid(hand, calls, {RUN})", "bid {hand} --auction {calls} {budget}", advice("bid")
    ),
    "bury": Feature(
        f"baopen.advise_bury(hand, kitty, auction=auction, {RUN})",
        "bury {hand} --kitty {kitty} --auction {auction} {budget}",
        advice("bury"),
    ),
    "opening lead": Feature(
        f"baopen.advise_play(game_before(file, 0).view(), {RUN})",
        "play --from {file} --trick 1 --seat {declarer} {budget}",
        advice("lead"),
    ),
    "late play": Feature(
        f"baopen.advise_play(game_before(file, SEATS * (trick - 1)).view(), {RUN})",
        "play --from {file} --trick {trick} --seat {leader} {budget}",
        advice("late"),
    ),
    "review": Feature(
        f"baopen.review(first_record(file), seat, {RUN})",
        "review {file} --seat {seat} {budget}",
        on_pasted("review"),
    ),
    "solve": Feature(
        "baopen.solve(game_before(file, SEATS * (trick - 1)))",
        "solve --from {file} --trick {trick}",
        on_pasted("ending"),
        is_new=True,
    ),
    "puzzle": Feature(page=lambda _, values: ("practice/question", {"seed": values["seed"]}), is_new=True),
    "a bot's move": Feature(page=bots_move),
    "simulate": Feature(f"baopen.simulate({RUN})", "simulate {budget}", large=40_000),
    "table": Feature(f"baopen.bid_table({RUN})", "table --out {out} {budget}", large=40_000),
    "playbook": Feature(f"baopen.playbook({RUN})", "playbook --out {out} {budget}", small=1000, large=40_000),
    "frames": Feature(
        "baopen.deal_frames(deals, seed=seed, threads=1)",
        "simulate --export {out} {budget}",
        large=40_000,
        is_new=True,
    ),
    "compare": Feature(
        f"baopen.compare('default', 'basic', {RUN})", "compare default basic {budget}", large=60_000
    ),
    "subclass": Feature(f"baopen.compare(Subclass(), 'default', {RUN})", large=600),
    "write records": Feature(
        f"baopen.simulate(on_record=baopen.DealRecord.to_json, {RUN})",
        "simulate --record {out} {budget}",
        large=6000,
    ),
    "read records": Feature("for _ in read_records(records): pass", "replay {records}", large=3000),
    "train": Feature(f"baopen.train(out, {RUN})", "train --out {out} {budget}", large=40_000),
    "first bid": Feature(command="bid {hand} {budget}"),  # It compiles.
}
Timer = Callable[[str, Values], float]


def environment(checkout: Path, **variables: str) -> dict[str, str]:
    """For a process to import the checkout's packages, and keep their bytecode as an install does."""
    folders = (str(checkout.resolve() / folder) for folder in ("", "cli", "reports", "web"))
    settings = {"PYTHONPATH": os.pathsep.join(folders), "PYTHONSAFEPATH": "1", "PYTHONDONTWRITEBYTECODE": ""}
    return os.environ | settings | variables


@contextmanager
def library(checkout: Path) -> Iterator[Timer]:
    def seconds(name: str, values: Values) -> float:
        print(json.dumps([FEATURES[name].library, values]), file=process.stdin, flush=True)
        return float(process.stdout.readline())

    pipe, variables = subprocess.PIPE, environment(checkout)
    with subprocess.Popen(
        [sys.executable, ANSWERER], env=variables, stdin=pipe, stdout=pipe, text=True
    ) as process:
        yield seconds


@contextmanager
def command(checkout: Path) -> Iterator[Timer]:
    def seconds(name: str, values: Values) -> float:
        words = {key: shlex.quote(str(value)) for key, value in values.items()}
        budget = f"--deals {values['deals']}" if values["deals"] else ""
        line = [
            sys.executable,
            "-m",
            "baopen_cli",
            *shlex.split(FEATURES[name].command.format(**words, budget=budget)),
        ]
        cache = {"BAOPEN_CACHE_DIR": values["out"]} if name == "first bid" else {}
        began = time.perf_counter()
        subprocess.run(line, env=environment(checkout, **cache), capture_output=True, check=True)
        return time.perf_counter() - began

    yield seconds


def page_timer(caller: Caller, answer: Callable[[str, Values], object]) -> Timer:
    def seconds(name: str, values: Values) -> float:
        request, began = FEATURES[name].page(caller, values), time.perf_counter()
        answer(*request)
        return time.perf_counter() - began

    return seconds


@contextmanager
def server(checkout: Path) -> Iterator[Timer]:
    with (
        TemporaryDirectory() as folder,
        serving_process(env=environment(checkout, BAOPEN_DATA_DIR=folder)) as (_, address),
        Client(address) as client,
    ):
        yield page_timer(client, client.ask)


@contextmanager
def site(checkout: Path, browser) -> Iterator[Timer]:
    def answer(path: str, body: Values) -> object:
        job = f"(await {page_module('api.js')}).job(path, new AbortController().signal, body, {{}})"
        return (
            tab.ask(path, body)
            if path.endswith("/bot")
            else tab.page.evaluate(f"async ([path, body]) => {job}", [path, body])
        )

    folder = checkout / "dist" / "site"
    files = {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*.*")
        if path.is_file()
    }
    with hosting(files) as host:
        tab = OtherTab(new_page(browser, PHONE_WIDTH), host.address)
        yield page_timer(tab, answer)
        tab.page.context.close()


def inputs(count: int, seed: int, folder: Path) -> Iterator[Values]:
    """Questions from simulated games. Declarers and defenders are reviewed by turns."""
    for case, record in zip(declarers(count, seed), games_played(count, seed), strict=True):
        write_records(file := folder / f"{case.number}.jsonl", [record])
        starts = range(0, len(record.plays), SEATS)
        late = next((at for at in starts if len(game_at(record, at).hands[0]) <= ENDING_CARDS), starts[-1])
        leader, calls, replay = game_at(record, late).turn, len(record.auction), replay_record(record)
        declaring = laid_open(replay, record.declarer)
        yield {
            "seed": seed + case.number,
            "hand": str(case.hand),
            "kitty": str(case.kitty),
            "calls": str(case.before_call(-1)),
            "auction": str(case.auction),
            "file": str(file),
            "declarer": record.declarer,
            "seat": (record.declarer + case.number % 2) % SEATS,
            "trick": late // SEATS + 1,
            "leader": leader,
            "links": {
                "bid": link_to(declaring, len(case.before_call(-1).calls)),
                "bury": link_to(declaring, calls) | {"kitty": str(case.kitty)},
                "lead": link_to(declaring, calls + 1),
                "late": link_to(laid_open(replay, leader), calls + 1 + late),
            },
        }


def time_feature(name: str, deals: int | None, timers: list[Timer], asked: list[Values], folder: Path) -> str:
    """The first input warms up, and is not counted."""
    records = folder / f"records-{deals}.jsonl"
    if name == "read records" and not records.exists():
        write_records(records, games_played(deals, 0))

    def seconds(timer: Timer, values: Values) -> float:
        with TemporaryDirectory() as empty:
            return timer(name, values | {"deals": deals, "records": str(records), "out": f"{empty}/out"})

    times = np.array([[seconds(timer, values) for timer in timers] for values in asked])[1:]
    line = f"{np.median(times[:, 0]):9.3f} s, slowest {times[:, 0].max():6.2f} s"
    if len(timers) == 1:
        return line
    ours, theirs = times.T
    low, high = np.percentile(ours / theirs, [25, 75])
    ratio = f"{ours.sum() / theirs.sum():.2f}, quartiles {low:.2f} to {high:.2f}"
    return f"{line}; the other {np.median(theirs):6.3f} s; {ratio}"


def main() -> None:
    defaults = {"checkout": "", "features": ",".join(FEATURES), "sizes": "small,large", "inputs": 8}
    size = sizes(__doc__, ["library", "command", "server", "site"], **defaults)
    checkouts = [OURS, *[Path(size.checkout)] * bool(size.checkout)]
    with TemporaryDirectory() as name:
        asked = list(inputs(size.inputs + 1, size.seed, folder := Path(name)))
        for interface in size.only:
            with ExitStack() as stack:
                browser = [stack.enter_context(chromium())] if interface == "site" else []
                timers = [stack.enter_context(globals()[interface](each, *browser)) for each in checkouts]
                for feature in size.features.split(","):
                    for label, deals in budgets(feature, interface, size.sizes).items():
                        some = timers[:1] if FEATURES[feature].is_new else timers
                        line = time_feature(
                            feature, deals, some, asked[: 2 if feature == "first bid" else None], folder
                        )
                        print(f"{interface:8}{feature:14}{label:6}{line}", flush=True)


def budgets(name: str, interface: str, wanted: str) -> dict[str, int | None]:
    """The sizes at which this interface has the feature. Some requests of a page take no budget."""
    feature = FEATURES[name]
    if not getattr(feature, interface, feature.page):
        return {}
    is_fixed = name in ("solve", "puzzle", "a bot's move") or (
        name == "review" and interface in ("server", "site")
    )
    small = {} if is_fixed else {"small": feature.small}
    return {label: deals for label, deals in (small | {"large": feature.large}).items() if label in wanted}


if __name__ == "__main__":
    main()
