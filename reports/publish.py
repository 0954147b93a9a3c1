"""Remakes reports/published, and the package's count and playbook, whenever the shipped player changes."""

import argparse
import csv
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from baopen import Player, playbook
from baopen.advice.playbook.standard_chart import STORED as STORED_PLAYBOOK
from baopen.advice.table.count import STORED
from baopen.messages import LANGUAGES
from baopen.simulation.playout import play_signature
from baopen.version import __version__
from baopen_reports import CHART_FILES, COUNT_CARD, CSV_FILES, MARKDOWN, write_playbook_files
from baopen_reports.pages.playbook import playbook_page
from baopen_reports.wording.phrases import Voice

PUBLISHED = Path(__file__).parent / "published"
DEALS = 20_000_000
MADE_WITH = "made_with.json"


def publish(folder: Path, deals: int) -> None:
    english = {name: name for name in (*CSV_FILES, MARKDOWN, *CHART_FILES, COUNT_CARD)}
    # A player has the same count at any number of deals, so a short run serves for the Chinese card.
    runs = (("en", deals, english), ("zh", deals // 10, {COUNT_CARD: "count_card.zh.html"}))
    commands = []
    with TemporaryDirectory() as scratch:
        kept = Path(scratch, "kept")
        kept.mkdir()
        for lang, budget, names in runs:
            commands.append(_run_table(Path(scratch), lang, budget))
            for name, published_name in names.items():
                Path(scratch, lang, name).rename(kept / published_name)
        made_with = {
            "format": "baopen-published/1",
            "commands": commands,
            "fingerprint": Player("varied").fingerprint,
            "signature": play_signature(Player("varied")),
            "version": __version__,
        }
        (kept / MADE_WITH).write_text(json.dumps(made_with, indent=2) + "\n", encoding="utf-8")
        shutil.copytree(kept, folder, dirs_exist_ok=True)


def publish_playbook(folder: Path, stored: Path, deals: int | None) -> None:
    """The package keeps the finished checkpoint, from which it makes the same playbook again."""
    with TemporaryDirectory() as scratch:
        book = playbook(checkpoint=(checkpoint := Path(scratch, stored.name)), deals=deals)
        shutil.copyfile(checkpoint, stored)
    write_playbook_files(book, folder)
    for lang in LANGUAGES[1:]:
        (folder / f"playbook.{lang}.html").write_text(playbook_page(book, Voice(lang)), encoding="utf-8")


def standard_count_text(folder: Path) -> str:
    """The count of the table in `folder`, as the package stores it."""
    rows = list(csv.DictReader((folder / "count.csv").read_text(encoding="utf-8-sig").splitlines()))
    count = {
        "fingerprint": json.loads((folder / MADE_WITH).read_text(encoding="utf-8"))["fingerprint"],
        "weights": {row["feature"]: int(row["weight"]) for row in rows if row["feature"]},
        "least_counts": {row["ceiling"]: int(row["count"]) for row in rows if row["ceiling"]},
    }
    return json.dumps(count, indent=2) + "\n"


def _run_table(scratch: Path, lang: str, deals: int) -> str:
    arguments = ["table", "--out", lang, "--deals", str(deals), "--lang", lang]
    # An empty config folder keeps the publisher's own house rules out of the standard table.
    environment = {**os.environ, "BAOPEN_CONFIG_DIR": str(scratch)}
    subprocess.run([sys.executable, "-m", "baopen_cli", *arguments], cwd=scratch, env=environment, check=True)
    return shlex.join(["baopen", *arguments])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, help="for a trial, in place of the published budgets")
    parser.add_argument("--out", type=Path, default=PUBLISHED)
    parser.add_argument("--only", choices=("table", "playbook"))
    options = parser.parse_args()
    is_standard = options.out.resolve() == PUBLISHED.resolve()
    if options.only != "playbook":
        publish(options.out, options.deals or DEALS)
        if is_standard:
            STORED.write_text(standard_count_text(PUBLISHED), encoding="utf-8")
    if options.only != "table":
        publish_playbook(
            options.out, STORED_PLAYBOOK if is_standard else options.out / STORED_PLAYBOOK.name, options.deals
        )
