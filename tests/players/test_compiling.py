"""The compile cache never stands between a user and an answer, and the CPU never changes it."""

import gc
import os
import re
import subprocess
import sys
import weakref
from dataclasses import replace
from pathlib import Path

from baopen import Player
from baopen.compiler import cache
from baopen.engine.dealing import deal_cards, deal_keys
from baopen.players.learned.weights import shipped_weights
from baopen.simulation.playout import begin
from baopen.sources import PACKAGE
from tests.cli.running import FEW, HAND, PATIENCE_SECONDS, baopen, baopen_process

SMALL_KERNEL = (
    "from baopen.compiler.cache import on_compile; on_compile(lambda _: print('compiling'));"
    "from baopen.game.deal import Outcome, settle; print(settle(Outcome(110, 25, 0, 0, True), 100).score)"
)


def start(folder, **variables):
    environment = os.environ | {"BAOPEN_CACHE_DIR": str(folder)} | variables
    return subprocess.Popen(
        [sys.executable, "-c", SMALL_KERNEL], env=environment, stdout=subprocess.PIPE, text=True
    )


def words(process):
    return process.communicate(timeout=PATIENCE_SECONDS)[0].split()


def test_first_runs_at_once_then_a_warm_one_then_a_damaged_cache(tmp_path):
    assert [words(process)[-1] for process in [start(tmp_path) for _ in range(3)]] == ["10"] * 3
    assert words(start(tmp_path)) == ["10"]
    (stored,) = tmp_path.rglob("*.kernel")
    content = bytearray(stored.read_bytes())
    content[len(content) // 2] ^= 1
    stored.write_bytes(content)
    assert words(start(tmp_path)) == ["compiling", "10"]
    assert words(start(tmp_path)) == ["10"]


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    assert words(start(tmp_path / "file" / "cache")) == ["compiling", "10"]


def test_every_file_with_helpers_that_other_folders_can_call_is_part_of_the_cache_key():
    keyed = {path for pattern in cache.KERNEL_SOURCES for path in PACKAGE.glob(pattern)}
    helpers = {
        path for path in PACKAGE.rglob("*.py") if re.search("^@(in|out)lined", path.read_text("utf-8"), re.M)
    }
    # Nothing imports training, and a kernel's own folder is always part of its key.
    assert {path.parent.name for path in helpers - keyed} == {"training"}


def test_an_edit_beside_a_kernel_outdates_it(tmp_path):
    paths = set()
    for folder, text in (tmp_path / "before", "A = 1"), (tmp_path / "after", "A = 2"):
        folder.mkdir()
        (folder / "helpers.py").write_text(text)
        paths.add(cache.kernel_path(folder / "kernels.py", "play", ""))
    assert len(paths) == 2


def test_checked_kernels_are_kept_apart(tmp_path):
    assert words(start(tmp_path)) == ["compiling", "10"]
    assert words(start(tmp_path, NUMBA_BOUNDSCHECK="1")) == ["compiling", "10"]
    assert words(start(tmp_path, NUMBA_BOUNDSCHECK="1")) == ["10"]


def test_every_player_keeps_within_its_buffers(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "tests.players.checked_play", tmp_path],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=2 * PATIENCE_SECONDS,
    )
    assert done.stdout.split() == ["played", "checked"], done.stderr


def test_a_batch_keeps_its_players_weights_alive():
    player = Player("mine", weights=replace(shipped_weights()))
    weights, keys = weakref.ref(player.weights), deal_keys(1, "alive", 0, 2)
    batch = begin(deal_cards(keys), keys, [player] * 4, None, 0)[0].first(1)
    del player
    gc.collect()
    assert weights().address == batch.games.policies[0, 0]


def test_turning_the_compiler_off_gets_a_message_that_names_the_setting():
    done = baopen_process("evaluate", HAND, *FEW, NUMBA_DISABLE_JIT="1")
    assert (done.status, done.out) == (1, "")
    assert done.err.startswith("Error: NUMBA_DISABLE_JIT is set")


def test_a_generic_cpu_gives_the_same_answer():
    arguments = ("evaluate", HAND, "--format", "json", *FEW)
    generic = baopen_process(*arguments, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")
    assert generic.json == baopen(*arguments).json
