"""The published table must be the shipped player's. `python reports/publish.py` remakes it."""

import csv
import json
from pathlib import Path

from baopen import Player, Rules, evaluate
from baopen.advice.table.count import STORED
from baopen.simulation.playout import play_signature
from reports.publish import standard_count_text
from tests.advice.hands import FAIR

PUBLISHED = Path(__file__).parents[2] / "reports" / "published"


def test_it_was_made_by_the_shipped_player() -> None:
    made_with = json.loads((PUBLISHED / "made_with.json").read_text(encoding="utf-8"))
    assert made_with["fingerprint"] == Player("varied").fingerprint, "run python reports/publish.py"
    assert made_with["signature"] == play_signature(Player("varied")), "run python reports/publish.py"


def test_it_is_a_whole_standard_run() -> None:
    (run,) = csv.DictReader((PUBLISHED / "run.csv").read_text(encoding="utf-8-sig").splitlines())
    assert int(run["deals"]) >= 20_000_000
    assert (run["player"], run["opponents"], run["partial"]) == ("varied", "varied", "false")
    assert all(run[option] == str(value).lower() for option, value in Rules().to_dict().items())


def test_the_package_stores_its_count() -> None:
    assert STORED.read_text(encoding="utf-8") == standard_count_text(PUBLISHED), (
        "run python reports/publish.py"
    )


def test_evaluate_reads_a_hand_off_the_published_card() -> None:
    rows = list(csv.DictReader((PUBLISHED / "count.csv").read_text(encoding="utf-8-sig").splitlines()))
    result = evaluate(FAIR, deals=1)
    total = sum(int(row["weight"]) * result.features[row["feature"]] for row in rows if row["feature"])
    ceiling = max(int(row["ceiling"]) for row in rows if row["count"] and int(row["count"]) <= total)
    assert (result.count.total, result.count.ceiling) == (total, ceiling)
