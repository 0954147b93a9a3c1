"""The shipped player seldom makes a play that a club would laugh at."""

import numpy as np

from baopen import Player
from benchmarks.common import games_played
from benchmarks.whole_table import played_by
from tests.positions import RELEASED_PLAYER


def test_few_throws_fail_and_the_last_seat_gives_less_away_than_a_player_without_manners():
    records = games_played(600, seed=1)
    (_, failed, gifts, _), (_, failed_without, gifts_without, _) = (
        np.mean([played_by(player, record) for record in records], axis=0)
        for player in (Player(), Player(RELEASED_PLAYER))
    )
    assert failed <= 0.1 < failed_without
    assert gifts < gifts_without / 2
