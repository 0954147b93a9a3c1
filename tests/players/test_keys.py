import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from baopen.players.seat import key_of_numbers


@pytest.mark.skipif(sys.hash_info.width != 64, reason="needs a 64-bit Python")
@settings(derandomize=True, database=None)
@given(st.tuples(*[st.integers(-(2**64), 2**64)] * 3))
def test_seeded_bots_draw_as_in_the_releases(numbers):
    assert key_of_numbers(*numbers) == hash(numbers)
