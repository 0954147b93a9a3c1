"""The numbered players between `basic` and `default`."""

import pickle
from itertools import pairwise

import numpy as np
import pytest

import baopen
from baopen import Game, Player
from baopen.players.styles import LEVELS
from baopen_reports.wording import summarize
from tests.positions import deal_under_way


@pytest.mark.parametrize(("name", "gap"), [("level1", 60), ("level2", 45), ("level3", 30), ("level4", 15)])
def test_a_level_gives_up_its_stated_gap_and_knows_its_losses(name, gap):
    match = baopen.compare(name, "default", deals=30_000, seed=3)
    assert match.edge.mean == pytest.approx(-gap, abs=3)
    losses = LEVELS[name].as_declarer, LEVELS[name].as_defenders
    assert (-match.as_declarer.mean, -match.as_defenders.mean) == pytest.approx(losses, abs=2.5)


def test_a_weaker_level_bids_lower():
    hands = np.array([Game(seed).dealt[0].planes for seed in range(50)])
    limits = [Player(name).bidder.strength(hands) for name in (*LEVELS, "default")]
    assert all((weaker < stronger).all() for weaker, stronger in pairwise(limits))


def test_a_level_slips_move_by_move_too_and_the_same_view_gets_the_same_move():
    views = [deal_under_way(seed, seed % 40).view() for seed in range(200)]
    best, weak, weakest = (
        [Player(name).play(view) for view in views] for name in ("default", "level4", "level1")
    )
    slips = [sum(a != b for a, b in zip(best, plays, strict=True)) for plays in (weak, weakest)]
    assert 0 < slips[0] < slips[1] < len(views) / 2
    assert weakest == [pickle.loads(pickle.dumps(Player("level1"))).play(view) for view in views]


def test_a_level_slips_in_the_bury():
    hands = [(game := Game(seed)).dealt[0] + game.kitty for seed in range(30)]
    assert sum(Player("level1").declare(cards) != Player().declare(cards) for cards in hands) > 10


def test_advice_on_a_bid_names_a_lower_ceiling_for_a_weaker_player():
    hand = "BJ BJ LJ S:AAK2 H:AKKQQ9952 C:A854 D:K7332"
    advice = baopen.advise_bid(hand, deals=6000)
    own = baopen.advise_bid(hand, player=advice.weaker.player, opponents="default", deals=6000)
    assert own.ceiling < advice.ceiling > advice.weaker.ceiling
    assert f"At level 2, go up to {advice.weaker.ceiling}." in " ".join(summarize(advice).details)
    assert own.weaker is None
