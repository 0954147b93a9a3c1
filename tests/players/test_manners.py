"""The shipped player seldom makes a play that a club would laugh at."""

from pathlib import Path

import numpy as np

from benchmarks.common import games_played
from benchmarks.whole_table import played_by

UNMANNERED = Path(__file__).parents[1] / "released" / "afd8aee" / "player.npz"


def test_few_throws_fail_and_the_last_seat_gives_less_away_than_a_player_without_manners():
    records = games_played(150, seed=1)
    (_, failed, gifts), (_, failed_without, gifts_without) = (
        np.mean([played_by(name, record) for record in records], axis=0) for name in ("default", UNMANNERED)
    )
    assert failed <= 0.1 < failed_without
    assert gifts < gifts_without / 2
