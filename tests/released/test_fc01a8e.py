"""What release fc01a8e stored still opens. `tests/web/test_released.py` has the page's deals."""

import json
import lzma
import shutil
from pathlib import Path

import numpy as np
import pytest

import baopen
from baopen.game.record_files import read_records
from baopen.simulation.count import COUNTABLE, count_in
from baopen.simulation.settings import Settings
from baopen.training.train import load_checkpoint
from baopen_reports.pages.playbook import playbook_page
from baopen_reports.wording.phrases import Voice
from tests.cli.running import baopen as command
from tests.positions import USUAL_TRAINING

HERE = Path(__file__).parent / "fc01a8e"
HOUSE_RULES = baopen.Rules(twos_in_tractors=False)


def lines_of(name):
    return (HERE / name).read_text(encoding="utf-8").splitlines()


def unpacked(name, path):
    path.write_bytes(lzma.decompress((HERE / f"{name}.xz").read_bytes()))
    return path


def test_deals_as_noted_open_whole():
    replays = list(read_records(HERE / "records.jsonl"))
    assert [replay.record.to_json() for replay in replays] == lines_of("records.jsonl")
    assert [len(replay.history) for replay in replays] == [25, 12, 0]
    assert [replay.record.score for replay in replays] == [None, -20, -20]
    assert [len(replay.assumed) for replay in replays] == [2, 5, 0]
    assert replays[2].record.rules == HOUSE_RULES


def test_deals_in_progress_open_whole():
    stored = list(map(json.loads, lines_of("in_progress.jsonl")))
    deals = list(map(baopen.DealInProgress.from_dict, stored))
    assert [deal.to_dict() for deal in deals] == stored
    assert [(deal.wanted, deal.turn) for deal in deals] == [
        ("hand", None),
        ("call", 0),
        ("play", 2),
        (None, None),
    ]
    assert deals[-1].accounts == (-5, -5, -5, 15)


def test_weights_open_whole():
    player = baopen.Player(HERE / "player.npz")
    assert player.fingerprint == "c198a9128e5260b1"
    assert np.abs(player.weights.guessing.rows.astype(np.int64)).sum() == 3124842


@pytest.mark.parametrize(
    ("name", "settings", "score"),
    [
        ("basic", {"player": "basic", "rules": HOUSE_RULES, "boldness": 5, "seed": 2}, -46.027353689567),
        ("default", {"player": HERE / "player.npz"}, -20.573166236638),
        ("default", {}, -20.573166236638),
        ("default", {"player": "default"}, -20.573166236638),
        ("level2", {"player": "level2", "opponents": "default"}, -42.763636363636),
    ],
)
def test_a_table_checkpoint_gives_its_figures_so_far(tmp_path, name, settings, score):
    path = shutil.copy(HERE / f"table_{name}.jsonl", tmp_path)
    table = baopen.bid_table("jokers", deals=8000, checkpoint=path, **settings)
    assert (table.run.partial, table.run.deals, table.overall.bids[3].score.mean) == (
        True,
        4000,
        pytest.approx(score),
    )


@pytest.mark.parametrize(
    ("name", "deals", "gain"), [("default", 68282, 100.830324909747), ("fitting", 14400, 0)]
)
def test_a_playbook_checkpoint_of_a_shipped_player_gives_its_figures_so_far(tmp_path, name, deals, gain):
    path = unpacked(f"playbook_{name}.jsonl", tmp_path / "playbook.checkpoint.jsonl")
    stored, book = path.read_bytes(), baopen.playbook(deals=120_000, checkpoint=path)
    assert (book.run.partial, book.run.deals, book.habits[0].gain.mean) == (True, deals, pytest.approx(gain))
    assert (book.count.weights["tractors"], len(book.count.weights), book.chart[-1].after_dropout) == (
        3,
        10,
        None,
    )
    assert playbook_page(book, Voice("zh")).count("<h3>") > 3
    done = command("playbook", "--out", tmp_path, "--deals", 120_000)
    assert (done.status, path.read_bytes()) == (2, stored)
    assert "played differently" in " ".join(done.err.split())


def test_a_training_checkpoint_opens_whole_with_its_critic(tmp_path):
    path = unpacked("training.checkpoint", tmp_path / "mine.npz.checkpoint")
    with np.load(path) as stored:
        header = json.loads(stored["header.json"])
        trainee = load_checkpoint(path, USUAL_TRAINING | header["settings"])
        for prefix, learner in ("", trainee.learner), ("critic_", trainee.critic.learner):
            loaded = {"weights": learner.weights, "momentum": learner.momentum, "power": learner.variance}
            for name, array in loaded.items():
                assert np.abs(array).sum() == pytest.approx(np.abs(stored[prefix + name]).sum(), rel=0.001)
    assert (header["format"], trainee.learner.steps, trainee.played) == ("baopen-training-checkpoint/3", 1, 8)


def test_a_playbook_checkpoint_of_basic_gives_its_figures_so_far(tmp_path):
    """It also prices its habits among `level2`, which now plays differently."""
    path = unpacked("playbook_basic.jsonl", tmp_path / "checkpoint.jsonl")
    book = baopen.playbook(deals=120_000, checkpoint=path, player="basic", rules=HOUSE_RULES, seed=2)
    assert book.habits[0].habit == "aces_first"
    assert (book.run.partial, book.habits[0].gain.mean) == (True, pytest.approx(97.580645161290))


def test_a_training_checkpoint_goes_on(tmp_path):
    out, start = tmp_path / "mine.npz", HERE.parent / "851e7f6" / "beginner.npz"
    unpacked("training.checkpoint", tmp_path / "mine.npz.checkpoint")
    training = baopen.train(out, start=start, roles="defenders", deals=4000, seed=5)
    assert (training.resumed, training.run.partial, training.file) == (8, False, out)
    assert baopen.Player(out).fingerprint != baopen.Player(start).fingerprint


def test_a_checkpoint_of_a_users_own_weights_keeps_the_count_that_its_release_fitted():
    header = {"count": dict.fromkeys(COUNTABLE[:10]), "player": "unknown", "twos_in_tractors": True}
    settings = Settings.of({"player": HERE.parent / "851e7f6" / "player.npz"}, 1)
    assert list(count_in(header, settings).weights.values()) == [4, 3, 1, 2, 2, 3, 5, 1, 2, 1]
