"""Everything that programs may rely on, as a set of lines such as `option bury --try`.

    python -m tests.released.surface > tests/released/surface.txt

adds a release's offer to the list that every later one is tested against.
"""

import csv
import inspect
import json
import sys
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import baopen
from baopen_cli.root import root
from tests.cli.running import BURY, FEW, HAND, KITTY
from tests.cli.running import baopen as command

# What the manual names beyond `baopen.__all__`.
DOCUMENTED = {
    "baopen.game.record_files": ("read_records", "write_records"),
    "baopen.quoting": ("quoted",),
    "baopen.rules_file": ("load_rules",),
    "baopen_reports": ("write_chart", "write_report", "write_table_files"),
}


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
        if inspect.isroutine(value):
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
    waiting = {
        "Deal": deal,
        "Deal.view": view,
        "Deal.tricks": deal.tricks,
        "Deal.outcome": deal.outcome,
        "Player": baopen.Player("basic"),
        "Runner": baopen.Runner(),
        "judge_trick": baopen.judge_trick("H", ["S3", "S4", "S5", "S6"], ["S3", "S4", "S5", "S6"]),
        "simulate": simulation,
        "evaluate": baopen.evaluate(HAND, deals=600),
        "advise_bid": baopen.advise_bid(HAND, "85", deals=600),
        "advise_bury": baopen.advise_bury(HAND, KITTY, deals=600),
        "bid_table": baopen.bid_table("jokers", deals=600),
    }
    while waiting:
        path, value = waiting.popitem()
        if type(value) in (list, tuple) and value:
            waiting[path] = value[0]
        elif type(value).__module__.startswith("baopen") and type(value).__name__ not in LEAVES:
            for name in getattr(value, "_fields", None) or vars(value):
                if not name.startswith("_"):
                    yield f"attribute {path}.{name}"
                    waiting[f"{path}.{name}"] = getattr(value, name)


LEAVES = ("Cards", "Estimate", "RoughEstimate", "Message", "Rules", "BidSuccess")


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
    elif isinstance(value, dict) and not path.endswith("count.weights"):  # Those depend on the player.
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from key_paths(item, f"{path}.{key}")


def columns(label, text):
    header = next(csv.reader(text.removeprefix("\ufeff").splitlines()))
    return (f"column {label} {name} at {place}" for place, name in enumerate(header))


def outputs(folder):
    hands, games, rows, table = (folder / name for name in ("hands.csv", "games.jsonl", "rows.csv", "table"))
    hands.write_text(f"name,hand,kitty\nFriday,{HAND},{KITTY}\n", encoding="utf-8")
    lines = {
        "evaluate": ("evaluate", HAND, *FEW),
        "bid": ("bid", HAND, "--auction", "85 pass 90", *FEW),
        "bury": ("bury", HAND, "--kitty", KITTY, "--try", BURY, "--auction", "85", *FEW),
        "evaluate-file": ("evaluate", "--file", hands, *FEW),
        "bury-file": ("bury", "--file", hands, *FEW),
        "simulate": ("simulate", "--deals", 40, "--player", "basic", "--record", games),
        "replay": ("replay", games),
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
    for file in table.iterdir():
        yield f"file table {file.name}"
        if file.suffix == ".csv":
            yield from columns(file.name, file.read_text("utf-8"))


def surface():
    with TemporaryDirectory() as folder:
        return {*python_names(), *attributes(), *options(), *outputs(Path(folder))}


if __name__ == "__main__":
    sys.stdout.writelines(f"{line}\n" for line in sorted(surface()))
