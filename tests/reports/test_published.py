"""The published table must be the shipped player's. `python reports/publish.py` remakes it."""

import csv
import json
from pathlib import Path

from baopen import Player, Rules
from baopen.simulation.signature import play_signature

PUBLISHED = Path(__file__).parents[2] / "reports" / "published"


def test_it_was_made_by_the_shipped_player() -> None:
    made_with = json.loads((PUBLISHED / "made_with.json").read_text(encoding="utf-8"))
    assert made_with["fingerprint"] == Player("default").fingerprint, "run python reports/publish.py"
    assert made_with["signature"] == play_signature(Player("default")), "run python reports/publish.py"


def test_it_is_a_whole_standard_run() -> None:
    (run,) = csv.DictReader((PUBLISHED / "run.csv").read_text(encoding="utf-8-sig").splitlines())
    assert int(run["deals"]) >= 20_000_000
    assert (run["player"], run["opponents"], run["partial"]) == ("default", "default", "false")
    assert all(run[option] == str(value).lower() for option, value in Rules().to_dict().items())
