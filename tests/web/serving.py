"""Servers for tests, all on loopback, and a client that plays on one."""

import json
import os
import re
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import httpx

import baopen
from baopen.cards import SMALL_RANKS
from baopen.coaching.against_bots import laid_open
from baopen.game.record_files import parse_records
from baopen.store.deals import PlayedDeal
from baopen.store.folder import Store
from baopen_web.server import listening
from baopen_web.site import Site
from tests.cli.running import COMMAND, PATIENCE_SECONDS

BUDGET = 300
CASES = Path(__file__).parents[1] / "cases"
TYPED_DEAL = CASES / "typed_deal.txt"
# The previous seat declares in spades and scores 5, after six calls of which the first is the user's.
WHOLE_DEAL = (CASES / "notes" / "kitty_is_the_bury.txt").read_text(encoding="utf-8").replace("110", "105")
BEFORE_THE_LEAD = 7  # moves
PHONE_ADDRESS = "192.168.1.23"  # only ever printed, or named in a header


@contextmanager
def serving(folder, deals=BUDGET, **settings):
    """The address of a server in this process."""
    with listening.listen(0) as listener, baopen.Runner(threads=1) as runner:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with listening.serving(Site(Store(folder), runner, deals=deals, **settings), listener) as thread:
            yield address
        thread.join(PATIENCE_SECONDS)


@contextmanager
def serving_process(*options, program=COMMAND, **popen):
    """The command in a process of its own, and the address that it printed."""
    command = [*program, "serve", "--port", "0", "--no-open", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **popen) as process:
        try:
            yield process, re.search(r"http://\S+", process.stdout.readline())[0].removesuffix("/")
        finally:
            process.kill()


@contextmanager
def serving_new_folder(*options):
    """`serving_process` under the standard rules, and the empty data folder that it was given."""
    with TemporaryDirectory() as folder:
        variables = os.environ | {"BAOPEN_DATA_DIR": folder}
        with serving_process("--rules", os.devnull, *options, env=variables) as (process, address):
            yield process, address, Path(folder)


@contextmanager
def stopping_at_once():
    """Lets `baopen serve` return, and keeps `--lan` on loopback. Gives the mock that stands for a browser."""

    @contextmanager
    def stopped(_site, _listener):
        thread = threading.Thread()
        thread.start()
        yield thread

    with (
        patch.object(listening, "serving", stopped),
        patch.object(listening, "EVERY_ADDRESS", listening.LOOPBACK),
        patch.object(listening, "lan_addresses", lambda: [PHONE_ADDRESS]),
        patch("baopen_web.site.WarmUp.start"),
        patch("webbrowser.open") as browser,
    ):
        yield browser


class Caller:
    """What can be done through the routes, however `ask` carries them."""

    def start(self, **choices):
        return self.opened(self.ask("deals", choices))

    def opened(self, deal):
        return self.ask(f"deals/{deal['id']}")

    def act(self, deal, action, **values):
        return self.ask(f"deals/{deal['id']}/{action}", {"revision": deal["revision"], **values})

    def until_my_turn(self, deal):
        while deal["turn"]:
            deal = self.act(deal, "bot")
        return deal

    def as_declarer(self, **choices):
        """A deal at the bury, which the highest bid wins."""
        return self.act(self.start(first=0, **choices), "move", move="250")

    def laid_open(self, moves, seat=0):
        """A game with the cards of `WHOLE_DEAL`, after so many of its moves, from the chair of `seat`."""
        pasted = self.ask("pasted", {"text": WHOLE_DEAL})
        return self.opened(self.ask(f"pasted/{pasted['id']}/replay", {"seat": seat, "moves": moves}))

    def advice_on(self, question):
        """The path that advises on the deal which a link describes."""
        return f"followed/{self.ask('followed', question)['id']}/advice"

    def answer(self, question):
        return self.ask(self.advice_on(question), question)

    def enter(self, deal, *entries):
        """The followed deal after entries such as `call 85`."""
        split = [dict(zip(("kind", "text"), entry.split(" ", 1), strict=False)) for entry in entries]
        return self.ask(f"followed/{deal['id']}/entries", {"revision": deal["revision"], "entries": split})


class Client(httpx.Client, Caller):
    def __init__(self, address):
        super().__init__(base_url=address, timeout=PATIENCE_SECONDS, trust_env=False)

    def _call(self, path, body):
        return self.get(f"/api/{path}") if body is None else self.post(f"/api/{path}", json=body)

    def ask(self, path, body=None):
        """The JSON of a request that must succeed, or a job's result."""
        response = self._call(path, body)
        assert response.status_code == 200, response.text
        last = json.loads(response.text.splitlines()[-1])
        assert "error" not in last, last
        return last.get("result", last)

    def refusal(self, path, body=None):
        """The status and the message of a request that must fail."""
        response = self._call(path, body)
        return response.status_code, json.loads(response.text.splitlines()[-1])["error"]

    def refused(self, deal, action, **values):
        return self.refusal(f"deals/{deal['id']}/{action}", {"revision": deal["revision"], **values})


def stored_deal(folder, deal):
    return Store(folder).load(PlayedDeal, deal["id"])


def next_move(folder, deal, player="default"):
    """What a bot would do in the user's seat."""
    stored = stored_deal(folder, deal)
    return str(baopen.Player(player, stored.seed).move(stored.progress.view()))


def game_of(stored):
    """A stored deal, played again by the library's own referee."""
    rules = baopen.Rules.from_dict(stored.rules)
    game = baopen.Game(rules=rules, first_bidder=stored.first_bidder, hands=stored.hands, kitty=stored.kitty)
    for move in stored.moves:
        if game.stage == "bury":
            game.declare(*move.split(" ", 1))
        else:
            (game.call if game.stage == "call" else game.play)(move)
    return game


def positions(client, folder, deal, player="default"):
    """Each position from this one to the end."""
    yield deal
    while deal["turn"] is not None:
        mine = deal["turn"] == 0
        deal = (
            client.act(deal, "move", move=next_move(folder, deal, player))
            if mine
            else client.act(deal, "bot")
        )
        yield deal


def finished(client, folder, deal, player="default"):
    return list(positions(client, folder, deal, player))[-1]


def reaching(client, folder, deal, wanted):
    """The first position from this one on that is `wanted`."""
    return next(filter(wanted, positions(client, folder, deal)))


def as_small_ones(cards):
    return [card[0] + "x" if card[1] in SMALL_RANKS else card for card in cards]


def cards_of(shown):
    return [card for group in shown["groups"] for card in group]


def is_my_choice(deal):
    """Whether the user must follow to a trick, and has more than one way to."""
    following = deal["trick"] and deal["trick"]["winner"] is None
    return deal["turn"] == 0 and following and not deal["forced"]


def whole_deal(seat=0):
    """`WHOLE_DEAL` with all four hands, from the chair of `seat`."""
    return laid_open(next(parse_records(WHOLE_DEAL, "the deal", baopen.Rules())), seat)


def link_to(deal, moves):
    """The values of an address that asks about a deal after so many moves, with the user's cards alone."""
    made = [str(move) for move in deal.moves[:moves]]
    calls, declares = made[: len(deal.auction.calls)], deal.declarer == 0
    rest = made[len(calls) :]
    if rest and not declares:
        rest[0] = deal.declaration.trump
    kitty = {"kitty": str(deal.kitty)} if declares and rest else {}
    asked = {"hand": str(deal.hands[0]), "first": deal.first_bidder, "calls": " ".join(calls)}
    return asked | kitty | {"moves": ",".join(rest)}
