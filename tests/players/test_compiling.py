"""The compile cache never stands between a user and an answer, and the CPU never changes it."""

import os
import subprocess
import sys

from baopen.engine import cache
from tests.cli.running import FEW, HAND, PATIENCE_SECONDS, baopen, baopen_process

SMALL_KERNEL = (
    "from baopen.engine.cache import on_first_compile; on_first_compile(lambda: print('compiling'));"
    "from baopen.game.scoring import Outcome, settle; print(settle(Outcome(110, 25, 0, 0, True), 100).score)"
)


def start(folder):
    environment = os.environ | {"BAOPEN_CACHE_DIR": str(folder)}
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


def test_every_file_with_kernel_code_is_part_of_the_cache_key():
    keyed = {
        path
        for pattern in (*cache.KERNEL_SOURCES, cache.TRAINING_SOURCES)
        for path in cache.PACKAGE.glob(pattern)
    }
    jitted = {path for path in cache.PACKAGE.rglob("*.py") if "engine.jit import" in path.read_text("utf-8")}
    assert jitted
    assert jitted <= keyed


def test_a_generic_cpu_gives_the_same_answer():
    arguments = ("evaluate", HAND, "--format", "json", *FEW)
    generic = baopen_process(*arguments, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")
    assert generic.json == baopen(*arguments).json
