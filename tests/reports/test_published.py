"""The published table must be the shipped player's. `python reports/publish.py` remakes it."""

import csv
import json
from pathlib import Path

from baopen import Player, Rules, evaluate
from baopen.simulation.playout import play_signature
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


def test_evaluate_reads_a_hand_off_the_published_count_and_chart() -> None:
    weights, chart = (
        list(csv.DictReader((PUBLISHED / name).read_text(encoding="utf-8-sig").splitlines()))
        for name in ("count.csv", "chart.csv")
    )
    result = evaluate(FAIR, deals=1)
    total = sum(int(row["weight"]) * result.features[row["feature"]] for row in weights)
    duels = (row for row in chart if (row["passed"], row["bidding"]) == ("2", "1"))
    ceiling = max(int(row["bid"]) for row in duels if int(row["least_count"]) <= total)
    assert (result.count.total, result.count.ceiling) == (total, ceiling)
