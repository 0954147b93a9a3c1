import os
import subprocess
import sys
from itertools import product

import numpy as np
import pytest

from baopen.compiler import bits
from baopen.compiler.bits import LANES, keep_lanes, lanes_at
from baopen.compiler.jit import inlined, kernel
from baopen.engine.planes import Ints, Ints2D
from baopen.players.player import Player
from baopen.simulation.playout import play_signature

WORD = 2**64 - 1
# Words whose halves carry, borrow, round up as floats, or look negative
EDGES = [0, 1, 2**24 - 1, 2**31 - 1, 2**31, 2**32 - 1, 2**32, 2**32 + 1, 2**60 - 1, 3 << 31, -1, -(2**32)]


@inlined
def put(results, row, at, value, wide):
    keep_lanes(results[row].ctypes.data + 8 * at, (wide & 0) | value)


@kernel
def work_out(lefts: Ints, rights: Ints, results: Ints2D) -> None:
    for at in range(0, len(lefts), LANES):
        a, b = lanes_at(lefts.ctypes.data + 8 * at), lanes_at(rights.ctypes.data + 8 * at)
        put(results, 0, at, a + b, a)
        put(results, 1, at, a - b, a)
        put(results, 2, at, a * b, a)
        put(results, 3, at, a << (b & 63), a)
        put(results, 4, at, a >> (b & 63), a)
        put(results, 5, at, (a < b) + 2 * (a >= b) + 4 * (a == b) + 8 * (a > b), a)
        put(results, 6, at, max(a, b), a)
        put(results, 7, at, bits.popcount(a), a)
        put(results, 8, at, bits.lowest_bit(a), a)
        put(results, 9, at, bits.lowest_index(a), a)
        put(results, 10, at, bits.highest_bit(a), a)


def in_python(a, b):
    word, lowest = a & WORD, a & -a & WORD
    order = (a < b) + 2 * (a >= b) + 4 * (a == b) + 8 * (a > b)
    arithmetic = a + b, a - b, a * b, a << (b & 63), word >> (b & 63), order, max(a, b)
    by_bits = word.bit_count(), lowest, lowest.bit_length() - 1 if a else 64, 1 << word.bit_length() >> 1
    return [value & WORD for value in arithmetic + by_bits]


def test_wide_lanes_compute_as_whole_words_do():
    pairs = list(product(EDGES, [*EDGES, *range(64)]))
    lefts, rights = np.array(pairs, np.int64).T.copy()
    results = np.empty((11, len(pairs)), np.int64)
    work_out(lefts, rights, results)
    assert results.view(np.uint64).T.tolist() == [in_python(*pair) for pair in pairs]


# The backend is told of AVX-512 only while it picks the form of its lanes, so the code still runs here.
AS_WITH_AVX512 = """
from unittest.mock import patch
from baopen.compiler import loader
with_it = loader.this_processor()._replace(features="+avx512vpopcntdq")
with patch.object(loader, "this_processor", lambda: with_it):
    from baopen.compiler.backend.vectors import HAS_AVX512
assert HAS_AVX512
from baopen.players.player import Player
from baopen.simulation.playout import play_signature
print(play_signature(Player()))
"""


@pytest.mark.slow
def test_the_lanes_for_avx512_play_alike(tmp_path):
    variables = os.environ | {"BAOPEN_CACHE_DIR": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", AS_WITH_AVX512], env=variables, text=True)
    assert printed.strip() == play_signature(Player())
