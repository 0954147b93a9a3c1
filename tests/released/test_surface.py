"""What a release offered is still offered."""

from pathlib import Path

import pytest

from tests.released.surface import surface


@pytest.fixture(scope="module")
def offered():
    return surface()


@pytest.mark.parametrize(("release", "lines"), [("851e7f6", 1923), ("afd8aee", 4659)])
def test_no_name_argument_option_key_column_or_route_has_gone(offered, release, lines):
    released = (Path(__file__).parent / release / "surface.txt").read_text(encoding="utf-8").splitlines()
    assert len(released) == lines
    assert [line for line in released if line not in offered] == []
