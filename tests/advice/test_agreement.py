"""A position has one value, whichever question is asked of it. benchmarks/agreement.py measures that."""

from dataclasses import replace

import pytest

import baopen
from baopen import Game, Player


@pytest.mark.slow
@pytest.mark.parametrize("heard", [True, False])
@pytest.mark.parametrize("seed", [1, 4, 5])
def test_the_bury_and_the_opening_lead_give_the_same_score(seed, heard):
    game, views = Game(seed), {}
    while "play" not in views:
        views[game.stage] = game.view() if heard else replace(game.view(), auction=None)
        Player().take_turn(game)
    bury = baopen.advise(views["bury"], top=1, deals=30_000).builtin.score
    play = baopen.advise(views["play"], top=1, deals=20_000).builtin.score
    assert abs(bury.mean - play.mean) < 1 + bury.margin + play.margin < 9


def test_the_figures_are_against_the_opponents_that_were_named():
    game = Game(4)
    while game.stage != "play":
        Player().take_turn(game)
    usual, against_basic = (
        baopen.advise(game.view(), deals=4000, opponents=name).builtin.score for name in ("default", "basic")
    )
    assert against_basic.low > usual.high
