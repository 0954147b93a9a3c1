import subprocess
import sys

import pytest

from baopen.advice.table.build import bid_table
from baopen.errors import InputError
from baopen.players.learned.weights_file import save_weights
from baopen.players.styles import shipped_weights
from baopen.rules import Rules
from baopen.simulation.runner import Runner
from baopen.store.checkpoints import OUTDATED

OPTIONS = {"by": "trumps,count", "deals": 21_000, "seed": 4, "player": "basic"}
# Stops in mid-run, after saying so, and waits there to be killed.
VICTIM = f"""
import sys
from dataclasses import replace
from baopen.advice.table.build import bid_table
from baopen.simulation.runner import Runner

def pause(done, total):
    if done > total / 2:
        print(done, flush=True)
        sys.stdin.read()

bid_table(checkpoint=sys.argv[1], runner=Runner(on_progress=pause), **{OPTIONS!r})
"""


@pytest.fixture(scope="module")
def unbroken():
    return bid_table(**OPTIONS)


@pytest.fixture(scope="module")
def begun(tmp_path_factory) -> bytes:
    """The checkpoint of a run cancelled after two chunks."""
    path = tmp_path_factory.mktemp("table") / "checkpoint"
    with Runner(on_progress=lambda done, _: done >= 8000 and runner.cancel()) as runner:
        bid_table(checkpoint=path, runner=runner, **OPTIONS)
    return path.read_bytes()


def resume(path):
    progress = []
    with Runner(on_progress=lambda done, _: progress.append(done)) as runner:
        return bid_table(checkpoint=path, runner=runner, **OPTIONS), progress


def test_a_killed_run_resumes_to_the_same_bytes(tmp_path, unbroken) -> None:
    path = tmp_path / "checkpoint"
    command = [sys.executable, "-c", VICTIM, str(path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as victim:
        reached = int(victim.stdout.readline())
        victim.kill()
    resumed, progress = resume(path)
    assert 0 < progress[1] < reached
    assert resumed.to_frame().to_csv() == unbroken.to_frame().to_csv()
    assert resumed == unbroken


def test_a_cancelled_run_loses_nothing_and_a_finished_one_is_not_repeated(tmp_path, begun, unbroken) -> None:
    path = tmp_path / "checkpoint"
    path.write_bytes(begun)
    assert resume(path) == (unbroken, [0, 8000, 12_000, 16_000, 20_000, 21_000])
    assert resume(path) == (unbroken, [0, 21_000])


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"by": "count,trumps"}, "by"),
        ({"deals": 22_000}, "deals"),
        ({"seed": 5}, "seed"),
        ({"player": "random"}, "player"),
        ({"opponents": "random"}, "opponents"),
        ({"boldness": 5}, "boldness"),
        ({"rules": Rules(twos_in_tractors=False)}, "twos_in_tractors"),
    ],
)
def test_other_settings_are_refused_and_the_checkpoint_kept(tmp_path, begun, change, named) -> None:
    path = tmp_path / "checkpoint"
    path.write_bytes(begun)
    with pytest.raises(InputError, match=f"its {named} is"):
        bid_table(checkpoint=path, **OPTIONS | change)
    assert path.read_bytes() == begun


def test_a_release_that_plays_otherwise_gives_the_deals_so_far_and_adds_none(
    tmp_path, begun, monkeypatch
) -> None:
    path = tmp_path / "checkpoint"
    path.write_bytes(begun)
    with monkeypatch.context() as later:
        later.setattr("baopen.players.bidding.bidder.BASIC_BASE", 0)
        run = bid_table(checkpoint=path, **OPTIONS).run
    assert (run.partial, run.deals, [note.key for note in run.warnings]) == (True, 8000, [OUTDATED])
    assert path.read_bytes() == begun
    assert bid_table(checkpoint=path, **OPTIONS).run.deals == OPTIONS["deals"]


def test_a_retrained_player_under_the_same_name_is_refused(tmp_path) -> None:
    player, path = tmp_path / "mine.npz", tmp_path / "checkpoint"
    save_weights(shipped_weights(), player)
    bid_table(deals=10, player=player, checkpoint=path)
    save_weights(shipped_weights().with_rows(shipped_weights().rows // 2), player)
    with pytest.raises(InputError, match="its player is"):
        bid_table(deals=10, player=player, checkpoint=path)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: b"\xff my notes",
        lambda data: b"[" * 50_000,
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b'"deals": 8000', b'"deals": 4000'),
        lambda data: data.replace(b"checkpoint/2", b"checkpoint/99"),
    ],
)
def test_a_damaged_or_newer_checkpoint_is_refused_and_kept(tmp_path, begun, spoil) -> None:
    path = tmp_path / "checkpoint"
    path.write_bytes(spoil(begun))
    with pytest.raises(InputError, match="delete the file"):
        bid_table(checkpoint=path, **OPTIONS)
    assert path.read_bytes() == spoil(begun)


def test_a_checkpoint_that_another_run_writes_meanwhile_is_not_replaced(tmp_path, begun) -> None:
    path = tmp_path / "checkpoint"
    runner = Runner(on_progress=lambda done, _: done and path.write_bytes(begun))
    with runner, pytest.raises(InputError, match="another run: its by is trumps,count"):
        bid_table(deals=100, checkpoint=path, runner=runner)
    assert path.read_bytes() == begun


def test_a_checkpoint_belongs_to_its_facts(tmp_path):
    def table(given):
        return bid_table("voids", given=given, deals=5000, checkpoint=tmp_path / "checkpoint.jsonl")

    assert table("me: no jokers").to_dict() == table("我: 没有王").to_dict()
    for other in None, "me: BJ":
        with pytest.raises(InputError, match="given"):
            table(other)


def test_the_table_of_an_outdated_checkpoint_still_names_its_facts(tmp_path, monkeypatch):
    options = {"given": "me: BJ", "deals": 500, "player": "basic", "checkpoint": tmp_path / "checkpoint"}
    first = bid_table(**options)
    monkeypatch.setattr("baopen.players.bidding.bidder.BASIC_BASE", 0)
    later = bid_table(**options)
    assert [note.key for note in later.run.warnings] == [OUTDATED]
    assert (later.given, later.occurs) == (first.given, first.occurs) != ((), None)
