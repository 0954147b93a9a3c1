"""What release 851e7f6 stored still opens."""

import hashlib
import json
import lzma
import shutil
from pathlib import Path

import pytest

import baopen
from baopen.game.record_files import read_records
from baopen.rules_file import load_rules
from tests.cli.running import baopen as command

HERE = Path(__file__).parent / "851e7f6"
HOUSE_RULES = baopen.Rules(
    twos_in_tractors=False, drawn_joker_tractor="lowest", special_scores_subtract_bid=True
)


def test_records_open_whole():
    records = [replay.record for replay in read_records(HERE / "records.jsonl")]
    assert [record.score for record in records] == [5, 0, None, -180, -60]
    assert records[-1].rules == HOUSE_RULES
    lines = (HERE / "records.jsonl").read_text(encoding="utf-8").splitlines()
    assert [record.to_json() for record in records] == lines


def test_a_rules_file_opens():
    assert load_rules(HERE / "rules.toml") == HOUSE_RULES


def test_weights_open_whole_and_play_as_well_as_they_did():
    player = baopen.Player(HERE / "player.npz")
    assert player.fingerprint == "3cc4142ece1b7dc6"
    match = baopen.compare(player, "basic", deals=150_000, seed=98)
    # What the release itself scored on these deals, less half a point for the luck of the plays that changed.
    assert match.as_declarer.mean > 52.05 - 0.5
    assert match.as_defenders.mean > 26.80 - 0.5


def open_table(path):
    return baopen.bid_table("jokers", deals=8000, player="basic", checkpoint=path)


def with_header(path, change):
    header, tally, _ = (HERE / "table_basic.jsonl").read_text(encoding="utf-8").splitlines()
    body = f"{json.dumps(change(json.loads(header)))}\n{tally}"
    digest = json.dumps({"sha256": hashlib.sha256(body.encode()).hexdigest()})
    path.write_bytes(f"{body}\n{digest}\n".encode())
    return path


def test_a_table_checkpoint_gives_its_figures_so_far_and_the_count_that_it_began_with(tmp_path):
    """`basic` now bids differently, so the run cannot go on."""
    table = open_table(shutil.copy(HERE / "table_basic.jsonl", tmp_path))
    assert (table.run.partial, table.overall.deals, table.overall.bids[3].score.mean) == (
        True,
        3133,
        pytest.approx(-44.79253112033195),
    )
    assert list(table.count.weights.values()) == [4, 3, 1, 2, 2, 6, 1]


def test_a_table_checkpoint_from_before_a_rule_option_reads_it_as_its_default(tmp_path):
    def without_option(header):
        del header["half_slam_needs_last_trick"]
        return header

    path = with_header(tmp_path / "older", without_option)
    changed = baopen.Rules(half_slam_needs_last_trick=True)
    with pytest.raises(baopen.InputError, match="half_slam_needs_last_trick is False"):
        baopen.bid_table("jokers", deals=8000, player="basic", checkpoint=path, rules=changed)
    assert open_table(path).overall.deals == 3133


def test_a_table_checkpoint_with_an_option_that_is_not_known_is_refused(tmp_path):
    with pytest.raises(baopen.InputError, match="pot_when_all_pass"):
        open_table(with_header(tmp_path / "newer", lambda header: header | {"pot_when_all_pass": True}))


def test_a_table_checkpoint_of_the_former_default_player_gives_its_deals_as_a_partial_table(tmp_path):
    checkpoint = Path(shutil.copy(HERE / "table_default.jsonl", tmp_path / "checkpoint.jsonl"))
    done = command("table", "--out", tmp_path, "--by", "jokers", "--deals", 8000, "--format", "json")
    table = json.loads(done.out)
    assert (done.status, table["partial"], table["deals"]) == (2, True, 4000)
    assert table["overall"]["bids"][3]["score"]["mean"] == pytest.approx(-14.546651617757712)
    assert "To start afresh, delete the file" in done.err
    assert "same command" not in done.err
    assert (tmp_path / "bid_success.partial.csv").stat().st_size > 1000
    assert checkpoint.read_bytes() == (HERE / "table_default.jsonl").read_bytes()


def test_a_training_checkpoint_goes_on(tmp_path):
    out = tmp_path / "mine.npz"
    checkpoint = tmp_path / "mine.npz.checkpoint"
    checkpoint.write_bytes(lzma.decompress((HERE / "training.checkpoint.xz").read_bytes()))
    training = baopen.train(out, start=HERE / "beginner.npz", roles="defenders", deals=4000, seed=3)
    assert (training.resumed, training.run.partial, training.file) == (168, False, out)
    players = (baopen.Player(file).weights for file in (HERE / "beginner.npz", out))
    before, after = (weights.rows[weights.layout.net_rows["declarer_follow"]] for weights in players)
    assert before.any()
    assert (after == before).all()
