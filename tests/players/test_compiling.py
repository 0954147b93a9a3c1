"""The compile cache never stands between a user and an answer, and the CPU never changes it."""

import gc
import json
import os
import subprocess
import sys
import threading
import weakref
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock

from baopen import Player, advise_bid
from baopen.compiler import building, cache
from baopen.compiler.jit import kernel
from baopen.engine.dealing import deal_cards, deal_keys
from baopen.engine.planes import Ints2D
from baopen.engine.referee import open_state, price
from baopen.engine.scoring import Outcome
from baopen.players.styles import shipped_weights
from baopen.simulation.playout import begin
from tests.cli.running import FEW, HAND, PATIENCE_SECONDS, baopen, baopen_process

SMALL_KERNEL = (
    "from baopen.compiler.building import has_compiled; from baopen.game.game import Outcome, settle;"
    "score = settle(Outcome(110, 25, 0, 0, True), 100).score; "
    "print('compiling' * has_compiled.is_set(), score)"
)


def start(folder, **variables):
    environment = os.environ | {"BAOPEN_CACHE_DIR": str(folder)} | variables
    return subprocess.Popen(
        [sys.executable, "-c", SMALL_KERNEL], env=environment, stdout=subprocess.PIPE, text=True
    )


def words(process):
    return process.communicate(timeout=PATIENCE_SECONDS)[0].split()


@pytest.mark.slow
def test_first_runs_at_once_then_a_warm_one_then_a_damaged_cache(tmp_path):
    assert [words(process)[-1] for process in [start(tmp_path) for _ in range(3)]] == ["10"] * 3
    assert words(start(tmp_path)) == ["10"]
    (stored,) = tmp_path.rglob("*.kernel")
    content = bytearray(stored.read_bytes())
    content[len(content) // 2] ^= 1
    stored.write_bytes(content)
    assert words(start(tmp_path)) == ["compiling", "10"]
    assert words(start(tmp_path)) == ["10"]


def test_a_warm_run_needs_no_numba_and_in_a_browser_no_threads():
    expected = advise_bid(HAND, deals=400).to_dict()
    script = f"""if True:
        import json, sys, threading
        from unittest.mock import patch
        def refuse(_thread):
            raise RuntimeError("can't start new thread")
        sys.modules["numba"], threading.Thread.start = None, refuse
        import baopen
        with patch("baopen.simulation.runner.sys", platform="emscripten"):
            print(json.dumps(baopen.advise_bid({HAND!r}, deals=400).to_dict()))
    """
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=PATIENCE_SECONDS
    )
    assert json.loads(done.stdout or "0") == expected, done.stderr


@pytest.mark.slow
def test_a_helper_process_compiles_what_will_be_needed(tmp_path, monkeypatch):
    monkeypatch.setenv("BAOPEN_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(building, "_expected", {})
    kernels, before = [price, open_state], set(threading.enumerate())
    building.compile_ahead(kernels, processes=2)
    (watcher,) = set(threading.enumerate()) - before
    watcher.join(PATIENCE_SECONDS)
    assert building.compiled_so_far() == (2, 2)
    assert all(cache.read_kernel(each.path) for each in kernels)


@kernel
def total_of(rows: Ints2D, outcome: Outcome, scale: float) -> tuple[float, bool]:
    return scale * (rows[-1, 0] + rows[0, -1] + outcome.trick_points), not outcome.last_trick


ROWS, OUTCOME = np.arange(6).reshape(2, 3), Outcome(10, 0, 0, 0, False)


def test_arguments_and_results_cross_whole():
    assert total_of(ROWS, OUTCOME, np.float32(0.5)) == (7.5, True)


@pytest.mark.parametrize(
    "arguments",
    [
        (ROWS, OUTCOME),
        (ROWS.tolist(), OUTCOME, 1),
        (ROWS.ravel(), OUTCOME, 1),
        (ROWS.astype(np.int32), OUTCOME, 1),
        (ROWS.astype(">i8"), OUTCOME, 1),
        (ROWS.T, OUTCOME, 1),
        (np.zeros(49, np.int8)[1:].view(np.int64).reshape(2, 3), OUTCOME, 1),
        (ROWS, tuple(OUTCOME), 1),
        (ROWS, OUTCOME._replace(trick_points=1.5), 1),
        (ROWS, OUTCOME._replace(trick_points=2**63), 1),
        (ROWS, OUTCOME, "1"),
    ],
)
def test_a_wrong_argument_is_refused(arguments):
    with pytest.raises(TypeError, match="total_of"):
        total_of(*arguments)


@pytest.mark.slow
def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    assert words(start(tmp_path / "file" / "cache")) == ["compiling", "10"]


SOURCE = """
from typing import NamedTuple
import numpy as np
from baopen.compiler.jit import inlined, kernel
from baopen.compiler.structs import Int16, on_stack

STEP, STEPS = 5, np.arange(3)
UNUSED = 1

class Room:
    size: Int16

class Pair(NamedTuple):
    low: int
    high: int

new_room = on_stack(Room)

@inlined
def helper(value, more=2):
    'Adds a step.'  # to the value
    return value + STEP + STEPS[1] + more

@kernel
def play(pair: Pair) -> int:
    new_room().size = 0
    return helper(pair.low)
"""


@pytest.mark.parametrize(
    ("old", "new", "outdates"),
    [
        ("Adds a step.", "Other words.", False),
        ("# to the value", "\n\n", False),
        ("UNUSED = 1", "UNUSED = 2", False),
        ("= 5,", "= 6,", True),
        ("arange(3)", "arange(1, 4)", True),
        ("+ more", "- more", True),
        ("more=2", "more=3", True),
        ("size: Int16", "size: int", True),
        ("low: int\n    high", "high: int\n    low", True),
        ("@inlined", "", True),
        ("-> int", "-> float", True),
    ],
)
def test_an_edit_outdates_a_kernel_only_if_the_kernel_uses_what_changed(old, new, outdates, monkeypatch):
    monkeypatch.setattr("baopen.compiler.jit.declared_kernels", [])
    before, after = {"__name__": __name__}, {"__name__": __name__}
    exec(SOURCE, before)
    exec(SOURCE.replace(old, new), after)
    assert (before["play"].path != after["play"].path) == outdates


def test_a_kernel_stored_under_another_name_is_not_loaded(tmp_path):
    cache.write_kernel(tmp_path / "one.kernel", b"code")
    assert cache.read_kernel(tmp_path / "one.kernel") == b"code"
    assert cache.read_kernel((tmp_path / "one.kernel").rename(tmp_path / "other.kernel")) is None


@pytest.mark.slow
def test_checked_kernels_are_kept_apart(tmp_path):
    assert words(start(tmp_path)) == ["compiling", "10"]
    assert words(start(tmp_path, NUMBA_BOUNDSCHECK="1")) == ["compiling", "10"]
    assert words(start(tmp_path, NUMBA_BOUNDSCHECK="1")) == ["10"]


@pytest.mark.slow
def test_every_player_keeps_within_its_buffers(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "tests.players.checked_play", tmp_path],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=2 * PATIENCE_SECONDS,
    )
    assert sorted(done.stdout.split()) == ["8", "checked", "played"], done.stderr


def test_a_batch_keeps_its_players_weights_alive():
    player = Player("mine", weights=replace(shipped_weights()))
    weights, keys = weakref.ref(player.weights), deal_keys(1, "alive", 0, 2)
    batch = begin(deal_cards(keys), keys, [player.policies] * 4, None, 0)[0].first(1)
    del player
    gc.collect()
    assert weights().address == batch.games.policies[0, 0]


def test_turning_the_compiler_off_gets_a_message_that_names_the_setting(tmp_path):
    done = baopen_process("evaluate", HAND, *FEW, NUMBA_DISABLE_JIT="1", BAOPEN_CACHE_DIR=str(tmp_path))
    assert (done.status, done.out) == (1, "")
    assert done.err.splitlines()[-1].endswith("instead.")
    assert "Error: NUMBA_DISABLE_JIT is set" in done.err


@pytest.mark.slow
def test_a_generic_cpu_gives_the_same_answer():
    arguments = ("evaluate", HAND, "--format", "json", *FEW)
    generic = baopen_process(*arguments, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")
    assert generic.json == baopen(*arguments).json


class Trivial:
    def __init__(self, path):
        self.path = path

    def compile(self):
        return b"code"


def test_a_lock_that_is_never_given_up_is_not_waited_for(tmp_path, monkeypatch):
    monkeypatch.setattr(building, "WAIT_SECONDS", 0.05)
    monkeypatch.setattr(building, "_expected", [])
    monkeypatch.setattr(building, "has_compiled", threading.Event())
    (folder := tmp_path / "version").mkdir()
    with FileLock(folder / "a.lock"):
        assert building.object_code(Trivial(folder / "a.kernel")) == b"code"
    assert cache.read_kernel(folder / "a.kernel") == b"code"


def test_a_kernel_under_another_name_is_not_loaded(tmp_path):
    cache.write_kernel(tmp_path / "a.kernel", b"code")
    assert cache.read_kernel((tmp_path / "a.kernel").rename(tmp_path / "b.kernel")) is None


def test_only_kernels_that_were_not_read_for_a_month_are_pruned(tmp_path):
    paths = [tmp_path / name for name in ("old/a.kernel", "used/a.kernel", "other/notes.txt")]
    for path in paths:
        path.parent.mkdir()
        cache.write_kernel(path, b"code")
        os.utime(path, (0, 0))
    cache.read_kernel(paths[1])
    cache.prune_cache(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["other", "used"]


def test_a_ban_on_executable_memory_is_told_in_words():
    script = f"""if True:
        import sys, llvmlite.binding
        def forbidden(): raise OSError(1, "cannot allocate executable memory")
        llvmlite.binding.check_jit_execution = forbidden
        from baopen_cli.main import run
        sys.exit(run(["bid", {HAND!r}, "--deals", "100"]))"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "forbids executable memory" in " ".join(done.stderr.split())
