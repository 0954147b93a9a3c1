"""A quiz's questions, and what a mark says was misjudged."""

import re
from dataclasses import replace

import pytest

import baopen
from baopen.coaching.marks import Mark, mark_bury, mark_ceiling, mark_play, mean_cost
from baopen.coaching.quiz import simulated_question
from baopen.data_folder import data_folder
from baopen.game.position import view_after
from baopen.simulation.intervals import Estimate
from tests.cli.running import HAND, KITTY

BEHIND = Estimate(10, 8, 12)


def told(mark):
    return [" ".join(str(error).split()) for error in mark.misjudged]


def advice_to_bid(ceiling, tied=(), auction="85 90"):
    advice = baopen.advise_bid(HAND, auction, deals=100)

    def behind(bid):
        return Estimate(1, -1, 3) if bid in tied else BEHIND

    bids = tuple(
        replace(at, value=BEHIND.times(at.bid), behind=behind(at.bid), tied=at.bid in tied)
        for at in advice.bids
    )
    return replace(advice, ceiling=ceiling, bids=bids, pass_behind=behind(None), pass_tied=None in tied)


@pytest.mark.parametrize(
    ("ceiling", "call", "said"),
    [
        (120, 135, ["Too high by 15: stop at 120."]),
        (120, 100, ["Too low by 20: you can go up to 120."]),
        (120, "pass", ["Too low: this hand is worth bidding, up to 120."]),
        (120, 85, ["Too low: this hand is worth bidding, up to 120."]),
        (None, 95, ["Too high: this hand does better to pass."]),
        (120, 120, []),
        (120, 115, []),
    ],
)
def test_a_ceiling_is_too_high_or_too_low(ceiling, call, said):
    assert told(mark_ceiling(advice_to_bid(ceiling, tied=[115]), call)) == said


def test_with_every_rival_out_any_ceiling_is_the_lowest_bid():
    assert mark_ceiling(advice_to_bid(85, auction="p p p"), 130).best


def test_a_bury_is_told_why_it_is_behind_and_what_to_swap():
    yours = baopen.parse_cards("H:AKQQ99 S:AA")
    advice = baopen.advise_bury(HAND, KITTY, trump="H", tries=[yours], deals=4000)
    reason, swap = told(mark_bury(advice, "H", yours))
    assert reason.startswith("The better bury keeps the trumps ♥A K Q Q 9 9: the declarer ")
    assert swap.startswith("Keep ♠A A ♥A K Q Q 9 9, and bury ")
    assert mark_bury(advice, "H", advice.best.bury).best
    assert mark_bury(advice, "C", yours) is None


def test_a_play_is_told_what_the_better_one_does_and_what_that_is_worth():
    advice = baopen.advise_play(view_after(HAND, "H", bury=KITTY), tries=["H5"], deals=4000)
    (reason,) = told(mark_play(advice))
    assert re.fullmatch(r"[♠♥♣♦BL].*: the .*\d.*, not .*\d.*\.", reason)
    assert mark_play(replace(advice, tried=(advice.best,))).best


def test_the_mean_cost_has_the_interval_of_independent_errors():
    marks = [Mark("play", cost, False, False) for cost in (Estimate(2, -1, 5), Estimate(10, 6, 14))]
    assert mean_cost(marks) == Estimate(6, 3.5, 8.5)


@pytest.mark.parametrize("player", ["default", "random"])
def test_a_quiz_has_auctions_under_way_and_buries_at_many_bids(player):
    calls, buries = (
        [simulated_question(topic, seed, baopen.Player(player), {}).view for seed in range(1, 13)]
        for topic in ("call", "bury")
    )
    assert not any(view.auction.calls for view in calls[::3])
    assert sum(bool(view.auction.calls) for view in calls) == 8
    assert {(view.turn, view.stage) for view in calls + buries} == {(0, "call"), (0, "bury")}
    assert len({view.bid for view in buries}) > 2


def test_a_quiz_has_plays_as_declarer_and_as_defender():
    views = [simulated_question("play", seed, baopen.Player(), {"deals": 400}).view for seed in (1, 2)]
    assert [(view.turn, view.declarer == 0, bool(view.bury)) for view in views] == [
        (0, True, True),
        (0, False, False),
    ]
    assert not any(baopen.advise_play(view, deals=100).forced for view in views)


def test_the_data_folder_is_the_variables_or_the_usual_one(monkeypatch, tmp_path):
    monkeypatch.setenv("BAOPEN_DATA_DIR", str(tmp_path))
    assert data_folder() == tmp_path
    monkeypatch.delenv("BAOPEN_DATA_DIR")
    assert data_folder().name == "baopen"
