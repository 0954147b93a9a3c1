"""Remakes the package's bidding strategy and playbook, and reports/published, for new shipped players."""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from baopen import Player, Rules, Runner, playbook
from baopen.advice.chart import STORED as STORED_PLAYBOOK
from baopen.cards import SEATS
from baopen.engine.dealing import DEFAULT_SEED
from baopen.messages import LANGUAGES
from baopen.players.bidding.strategy import STORED as STORED_STRATEGY
from baopen.players.bidding.strategy import standard_strategy
from baopen.simulation.equilibrium import play_contests, solve_auction
from baopen.simulation.playout import play_signature
from baopen.store.fields import to_stored
from baopen.version import __version__
from baopen_reports import CHART_FILES, CSV_FILES, MARKDOWN, write_playbook_files
from baopen_reports.pages.playbook import playbook_page
from baopen_reports.wording.phrases import Voice

PUBLISHED = Path(__file__).parent / "published"
DEALS, STRATEGY_DEALS = 20_000_000, 4_000_000
MADE_WITH = "made_with.json"


def publish_strategy(path: Path, deals: int) -> None:
    player = Player("varied")
    with Runner() as runner:
        contests = play_contests([player.policies] * SEATS, Rules(), DEFAULT_SEED, deals // SEATS, runner)
    path.write_text(json.dumps(to_stored(solve_auction(contests, player.bidder))) + "\n", encoding="utf-8")
    standard_strategy.cache_clear()


def publish(folder: Path, deals: int) -> None:
    arguments = ["table", "--out", "table", "--deals", str(deals), "--lang", "en"]
    with TemporaryDirectory() as scratch:
        # An empty config folder keeps the publisher's own house rules out of the standard table.
        environment = {**os.environ, "BAOPEN_CONFIG_DIR": scratch}
        subprocess.run(
            [sys.executable, "-m", "baopen_cli", *arguments], cwd=scratch, env=environment, check=True
        )
        folder.mkdir(parents=True, exist_ok=True)
        for name in *CSV_FILES, MARKDOWN, *CHART_FILES:
            shutil.copyfile(Path(scratch, "table", name), folder / name)
    made_with = {
        "format": "baopen-published/1",
        "commands": [shlex.join(["baopen", *arguments])],
        "fingerprint": Player("varied").fingerprint,
        "signature": play_signature(Player("varied")),
        "version": __version__,
    }
    (folder / MADE_WITH).write_text(json.dumps(made_with, indent=2) + "\n", encoding="utf-8")


def publish_playbook(folder: Path, stored: Path, deals: int | None) -> None:
    """The package keeps the finished checkpoint, from which it makes the same playbook again."""
    with TemporaryDirectory() as scratch:
        book = playbook(checkpoint=(checkpoint := Path(scratch, stored.name)), deals=deals)
        shutil.copyfile(checkpoint, stored)
    write_playbook_files(book, folder)
    for lang in LANGUAGES[1:]:
        (folder / f"playbook.{lang}.html").write_text(playbook_page(book, Voice(lang)), encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, help="for a trial, in place of the published budgets")
    parser.add_argument("--out", type=Path, default=PUBLISHED)
    parser.add_argument("--only", choices=("strategy", "table", "playbook"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    is_standard = options.out.resolve() == PUBLISHED.resolve()
    strategy, book = (
        path if is_standard else options.out / path.name for path in (STORED_STRATEGY, STORED_PLAYBOOK)
    )
    if options.only in (None, "strategy"):
        publish_strategy(strategy, options.deals or STRATEGY_DEALS)
    if options.only in (None, "table"):
        publish(options.out, options.deals or DEALS)
    if options.only in (None, "playbook"):
        publish_playbook(options.out, book, options.deals)
