"""What release afd8aee stored still opens. `tests/web/test_released.py` has the page's deals and links."""

import json
import lzma
import shutil
from pathlib import Path

import numpy as np
import pytest

import baopen
from baopen.game.record_files import read_records
from baopen.training.train import load_checkpoint
from tests.cli.running import baopen as command
from tests.positions import USUAL_TRAINING

HERE = Path(__file__).parent / "afd8aee"
HOUSE_RULES = baopen.Rules(twos_in_tractors=False)


def lines_of(name):
    return (HERE / name).read_text(encoding="utf-8").splitlines()


def test_records_with_unknown_parts_open_whole():
    replays = list(read_records(HERE / "records.jsonl"))
    assert [replay.record.to_json() for replay in replays] == lines_of("records.jsonl")
    assert [len(replay.history) for replay in replays] == [10, 8, 0, 25, 13, 44, 76, 76]
    assert [replay.turn for replay in replays] == [1, 0, 0, 3, 2, None, None, None]
    assert [replay.deal.score for replay in replays if replay.deal] == [-10, -45, -45]
    assert replays[3].record.rules == HOUSE_RULES


@pytest.mark.parametrize("lang", ["en", "zh", "zh-TW"])
def test_typed_deals_open_whole(lang):
    replays = read_records(HERE / f"typed.{lang}.txt")
    assert [replay.record.to_json() for replay in replays] == lines_of("typed.jsonl")


def test_the_coach_adds_to_a_file_of_records_and_keeps_them(tmp_path):
    path = Path(shutil.copy(HERE / "records.jsonl", tmp_path))
    hand = json.loads(lines_of("records.jsonl")[0])["hands"][0]
    typed = [hand, "", "pass", "85", "pass", "pass", "H", "quit"]
    assert command("coach", "--record", path, "--deals", 300, typed=typed).status == 0
    assert path.read_text(encoding="utf-8").splitlines()[:-1] == lines_of("records.jsonl")


def test_weights_open_whole():
    player = baopen.Player(HERE / "player.npz")
    assert player.fingerprint == "e5f435babb29158d"
    # The fingerprint leaves out the nets that guess hidden cards.
    assert np.abs(player.weights.guessing.rows.astype(np.int64)).sum() == 3459388


@pytest.mark.parametrize(
    ("name", "settings", "score"),
    [
        ("basic", {"player": "basic", "rules": HOUSE_RULES, "boldness": 5, "seed": 2}, -46.027353689567),
        ("default", {"player": HERE / "player.npz"}, -15.781422779211),
    ],
)
def test_a_table_checkpoint_gives_its_figures_so_far(tmp_path, name, settings, score):
    table = baopen.bid_table(
        "jokers", deals=8000, checkpoint=shutil.copy(HERE / f"table_{name}.jsonl", tmp_path), **settings
    )
    assert (table.run.partial, table.run.deals, table.overall.bids[3].score.mean) == (
        True,
        4000,
        pytest.approx(score),
    )


def test_a_table_checkpoint_of_the_default_player_opens_under_any_later_default(tmp_path):
    path = shutil.copy(HERE / "table_default.jsonl", tmp_path)
    table = baopen.bid_table("jokers", deals=8000, checkpoint=path)
    # A player that plays differently gives the stored half alone.
    deals, score = (4000, -15.781422779211) if table.run.partial else (8000, -17.385227693447)
    assert (table.run.deals, table.overall.bids[3].score.mean) == (deals, pytest.approx(score))


@pytest.fixture
def training_checkpoint(tmp_path):
    path = tmp_path / "mine.npz.checkpoint"
    path.write_bytes(lzma.decompress((HERE / "training.checkpoint.xz").read_bytes()))
    return path


def test_a_training_checkpoint_opens_whole(training_checkpoint):
    with np.load(training_checkpoint) as stored:
        header = json.loads(stored["header.json"])
        arrays = [stored[name] for name in ("weights", "momentum", "power")]
    trainee = load_checkpoint(training_checkpoint, USUAL_TRAINING | header["settings"])
    learner, played = trainee.learner, trainee.played
    assert (header["format"], learner.steps, played) == ("baopen-training-checkpoint/2", 1, header["played"])
    for array, loaded in zip(arrays, (learner.weights, learner.momentum, learner.variance), strict=True):
        for head in (start for table, start in header["tables"].items() if table.endswith("/head")):
            array[head + 1 : head + 3] = 0  # These two rows only make room for the packed head.
        assert array.any()
        # Later releases may add tables, which start at zero, or move them.
        assert np.array_equal(np.sort(loaded[loaded != 0]), np.sort(array[array != 0]))


def test_a_training_checkpoint_goes_on(training_checkpoint):
    out, start = training_checkpoint.with_suffix(""), HERE.parent / "851e7f6" / "beginner.npz"
    training = baopen.train(out, start=start, roles="defenders", deals=4000, seed=5)
    assert (training.resumed, training.run.partial, training.file) == (159, False, out)
    assert baopen.Player(out).fingerprint != baopen.Player(start).fingerprint
