"""Everything that programs may rely on, as a set of lines such as `option bury --try`.

    python -m tests.released.surface > tests/released/COMMIT/surface.txt

lists a release's offer, which every later one is tested against.
"""

import csv
import inspect
import json
import sys
from base64 import b64encode
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import baopen
from baopen.game.record_files import read_records
from baopen_cli.command import root
from tests.cli.running import BURY, FEW, HAND, KITTY
from tests.cli.running import baopen as command
from tests.web.serving import Client, serving

# What the manual names beyond `baopen.__all__`.
DOCUMENTED = {
    "baopen.game.position": ("view_after", "view_from_file"),
    "baopen.game.record_files": ("read_records", "write_records"),
    "baopen.quoting": ("quoted",),
    "baopen.rules_file": ("load_rules",),
    "baopen_reports": ("write_chart", "write_report", "write_review_report", "write_table_files"),
}
TYPED_DEALS = Path(__file__).parent / "afd8aee" / "typed.en.txt"  # The second stops at the user's turn.
# Types whose attributes are not listed again in every result that holds one.
LEAVES = (baopen.Cards, baopen.Estimate, baopen.Message, baopen.Rules)
INTERNAL = ("unfinished",)  # A replay's working state, which the manual does not offer.
# The keys beneath these depend on the player, or are the catalogue's.
OPEN_ENDED = ("count.weights", "setup.texts")


def arguments(name, function):
    yield f"name {name}"
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            yield f"argument {name} {parameter.name} at {place}"
        elif parameter.kind == parameter.KEYWORD_ONLY:
            yield f"argument {name} {parameter.name}"
        if parameter.default is not parameter.empty:
            yield f"optional {name} {parameter.name}"


def members(name, kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("baopen")]
    for member in {member for base in ours for member in vars(base)}:
        if member.startswith("_") and member != "__init__":
            continue
        value = getattr(kind, member)
        if inspect.isroutine(value) and callable(value):
            yield from arguments(f"{name}.{member}", value)
        else:
            yield f"name {name}.{member}"
    if is_dataclass(kind):
        yield from (f"name {name}.{field.name}" for field in fields(kind))


def python_names():
    for module, names in {"baopen": baopen.__all__, **DOCUMENTED}.items():
        for name in names:
            value, full_name = getattr(import_module(module), name), f"{module}.{name}"
            yield f"name {full_name}"
            if inspect.isclass(value):
                yield from members(full_name, value)
            elif callable(value):
                yield from arguments(full_name, value)


def attributes():
    """What only instances show: their attributes, and those of all that they hand out."""
    games = []
    simulation = baopen.simulate(deals=20, on_record=games.append)
    game = next(game for game in games if game.declarer is not None)
    deal = baopen.Deal(game.hands, game.kitty, game.declarer, game.bid, game.trump, game.bury)
    for play in game.plays:
        view = deal.view()
        deal.play(play)
    finished = baopen.Game.from_record(game)
    unfinished = list(read_records(TYPED_DEALS))[1]
    position = unfinished.view(0, len(unfinished.history))
    given, few = ["next: no SA SA"], {"deals": 600}
    results = {
        "Deal": deal,
        "Deal.view": view,
        "Game": finished,
        "Game.view": finished.view(game.declarer),
        "Player": baopen.Player("basic"),
        "Runner": baopen.Runner(),
        "judge_trick": baopen.judge_trick("H", ["S3", "S4", "S5", "S6"], ["S3", "S4", "S5", "S6"]),
        "read_records": unfinished,
        "simulate": simulation,
        "simulate-versus": baopen.simulate(deals=20, versus="twos_in_tractors=false"),
        "evaluate": baopen.evaluate(HAND, **few),
        "evaluate-given": baopen.evaluate(HAND, given=given, **few),
        "evaluate-versus": baopen.evaluate(HAND, versus="twos_in_tractors=false", **few),
        "advise_bid": baopen.advise_bid(HAND, "85", **few),
        "advise_bury": baopen.advise_bury(HAND, KITTY, **few),
        "advise_play": baopen.advise_play(position, **few),
        "review": baopen.review(game, game.declarer, deals=100),
        "bid_table": baopen.bid_table("jokers", **few),
        "compare": baopen.compare("basic", "random", **few),
    }
    for path, result in results.items():
        yield from attributes_of(result, path)
    yield from arguments("read_records.view", unfinished.view)
    for method in "to_dict", "to_json":
        yield from arguments(f"read_records.record.{method}", getattr(unfinished.record, method))


def attributes_of(value, path, holders=()):
    kind = type(value)
    if kind in (list, tuple) and value:
        yield from attributes_of(value[0], path, holders)
    elif kind.__module__.startswith("baopen") and not isinstance(value, (*LEAVES, *holders)):
        for name in dir(value):
            if not name.startswith("_") and name not in INTERNAL and not callable(getattr(value, name)):
                yield f"attribute {path}.{name}"
                yield from attributes_of(getattr(value, name), f"{path}.{name}", (*holders, kind))


def options():
    yield from (f"option baopen {flag}" for option in root.params for flag in option.opts)
    for name in root.list_commands(None):
        for option in root.get_command(None, name).params:
            yield from (f"option {name} {flag}" for flag in option.opts if flag.startswith("-"))


def key_paths(value, path):
    if isinstance(value, list):
        for item in value:
            yield from key_paths(item, f"{path}[]")
    elif isinstance(value, dict) and value.keys() == {"mean", "low", "high"}:
        yield f"{path} is an estimate"
    elif isinstance(value, dict) and not path.endswith(OPEN_ENDED):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from key_paths(item, f"{path}.{key}")


def columns(label, text):
    header = next(csv.reader(text.removeprefix("\ufeff").splitlines()))
    return (f"column {label} {name} at {place}" for place, name in enumerate(header))


def outputs(folder):
    hands, games, rows, table = (folder / name for name in ("hands.csv", "games.jsonl", "rows.csv", "table"))
    hands.write_text(f"name,hand,kitty\nFriday,{HAND},{KITTY}\n", encoding="utf-8")
    calls = folder / "calls.csv"
    calls.write_text(f"name,hand,auction\nFriday,{HAND},85\n", encoding="utf-8")
    given, versus = ("--given", "next: no SA SA"), ("--versus", "twos_in_tractors=false")
    lines = {
        "evaluate": ("evaluate", HAND, *FEW),
        "bid": ("bid", HAND, "--auction", "85 pass 90", *FEW),
        "bury": ("bury", HAND, "--kitty", KITTY, "--try", BURY, "--auction", "85", *FEW),
        "play": (
            "play",
            HAND,
            "--trump",
            "H",
            "--declarer",
            "previous",
            "--plays",
            "C3",
            "--try",
            "CA",
            *FEW,
        ),
        "play-from": ("play", "--from", TYPED_DEALS, "--deal", 2, *FEW),
        "review": ("review", TYPED_DEALS, "--deal", 7, "--deals", 100),
        "review-unfinished": ("review", TYPED_DEALS, "--deal", 1, "--deals", 100),
        "evaluate-given": ("evaluate", HAND, *given, *FEW),
        "bid-given": ("bid", HAND, *given, *FEW),
        "bury-given": ("bury", HAND, "--kitty", KITTY, *given, *FEW),
        "play-given": ("play", HAND, "--trump", "H", "--declarer", "previous", "--plays", "C3", *given, *FEW),
        "evaluate-versus": ("evaluate", HAND, *versus, *FEW),
        "simulate-versus": ("simulate", "--deals", 40, "--player", "basic", *versus),
        "bid-file": ("bid", "--file", calls, *FEW),
        "evaluate-file": ("evaluate", "--file", hands, *FEW),
        "bury-file": ("bury", "--file", hands, *FEW),
        "simulate": ("simulate", "--deals", 40, "--player", "basic", "--record", games),
        "replay": ("replay", games),
        "replay-unfinished": ("replay", TYPED_DEALS),
        "compare": ("compare", "basic", "random", *FEW),
        "rules": ("rules",),
    }
    for label, line in lines.items():
        yield from key_paths(command(*line, "--format", "json").json, f"key {label}")
        yield from columns(label, command(*line, "--format", "csv").out)
    training = command("train", "--out", folder / "player.npz", *FEW, "--format", "json")
    yield from key_paths(training.json, "key train")
    yield from key_paths(json.loads(games.read_text("utf-8").splitlines()[0]), "key record")
    command("simulate", "--deals", 2, "--record", rows)
    yield from columns("simulate-record", rows.read_text("utf-8"))
    made = command("table", "--out", table, "--by", "jokers", *FEW, "--format", "json")
    yield from key_paths(made.json, "key table")
    yield from columns(
        "table", command("table", "--out", table, "--by", "jokers", *FEW, "--format", "csv").out
    )
    for file in table.iterdir():
        yield f"file table {file.name}"
        if file.suffix == ".csv":
            yield from columns(file.name, file.read_text("utf-8"))


class Routes:
    """Makes requests, and lists the fields that each route reads and the keys that it answers."""

    def __init__(self, client):
        self.client, self.lines = client, set()

    def ask(self, route, body=None, **place):
        path, label = route.format(**place), f"{'GET' if body is None else 'POST'} /api/{route}"
        for field in body or ():
            # No field takes a list, so a route that lets one pass has not read the field.
            if f"field {label} {field}" not in self.lines:
                response = self.client.post(f"/api/{path}", json=body | {field: []})
                if response.status_code == 400:
                    self.lines |= {f"field {label} {field}", *key_paths(response.json(), "key refusal")}
        answer = self.client.ask(path, body)
        self.lines |= {f"route {label}", *key_paths(answer, f"key {label}")}
        return answer

    def download(self, route, **place):
        response = self.client.get(route.format(**place)).raise_for_status()
        self.lines.add(f"route GET {route} as {response.headers['content-type'].partition(';')[0]}")

    def act(self, deal, action, **fields):
        return self.ask(f"deals/{{id}}/{action}", {"revision": deal["revision"], **fields}, id=deal["id"])

    def play_a_deal(self, seed=7):
        """Declares at the highest bid, and then follows the hints, in deals until a bot ends one."""
        choices = {"seed": str(seed), "first": "0", "strength": "basic", "rules": ""}
        deal = self.ask("deals/{id}", **self.ask("deals", choices))
        deal = self.act(self.act(deal, "move", move="250"), "undo")
        while deal["turn"] is not None:
            if by_bot := deal["turn"]:
                deal = self.act(deal, "bot")
                continue
            choice = self.act(deal, "hint")["choice"]
            trump = [choice["trump"]] if deal["stage"] == "bury" else []
            move = " ".join(trump + choice["cards"]) if choice else "250"
            deal = self.act(self.ask("deals/{id}", id=deal["id"]), "move", move=move)
        return deal["id"] if by_bot else self.play_a_deal(seed + 1)


def routes(folder):
    with serving(folder) as address, Client(address) as client:
        server = Routes(client)
        server.ask("setup")
        server.ask("status")
        server.ask("cards", {"text": HAND})
        question = {"hand": HAND, "kitty": "", "calls": "85", "first": "3"}
        server.ask("question", question)
        server.ask("answer", question | {"deals": "300", "seed": "2", "rules": ""})
        server.ask("answer", {"hand": HAND, "kitty": KITTY, "bury": BURY, "trump": "H"})
        played = server.play_a_deal()
        server.ask("deals/{id}/next", {}, id=played)
        server.ask("deals/{id}/replay", {"moves": "0"}, id=played)
        server.ask("deals/{id}/review", {}, id=played)
        upload = {"name": "deals.txt", "base64": b64encode(TYPED_DEALS.read_bytes()).decode()}
        review = server.ask("reviews", server.ask("upload", upload) | {"seat": "0", "deal": "2"})
        server.ask("history")
        server.download("/reviews/{name}", name=review["name"])
        server.download("/records")
        server.download("/")
        for line in client.post("/api/answer", json=question).text.splitlines():
            server.lines |= {f"key job.{key}" for key in json.loads(line)}
        if client.get("/api/setup?lang=zh-TW").json()["lang"] == "zh-TW":
            server.lines.add("query lang")
    return server.lines


def surface():
    with TemporaryDirectory() as name:
        folder = Path(name)
        return {*python_names(), *attributes(), *options(), *outputs(folder), *routes(folder)}


if __name__ == "__main__":
    sys.stdout.writelines(f"{line}\n" for line in sorted(surface()))
