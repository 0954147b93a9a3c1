"""Without a budget a question takes what it needs, and any question can show its best answer so far."""

from functools import partial

import pytest

import baopen
from baopen.advice.bid import BID_DEALS, STOPS, STOPS_FOR_A_PASS
from baopen.advice.bury import advise as bury
from baopen.advice.play.advise import PLAY_DEALS
from tests.advice.hands import FLAT
from tests.cli.running import HAND, KITTY
from tests.positions import deal_under_way

QUESTIONS = {
    "bid": partial(baopen.advise_bid, HAND, "85 pass 90"),
    "bury": partial(baopen.advise_bury, HAND, KITTY),
    "play": lambda **options: baopen.advise_play(deal_under_way(3, 0, "basic").view(), **options),
}


def test_a_clear_pass_stops_at_once_unless_it_was_given_a_budget():
    advice = baopen.advise_bid(FLAT, "85 90 130")
    assert (advice.call, advice.run.deals, advice.run.partial) == ("pass", STOPS_FOR_A_PASS[0], False)
    assert baopen.advise_bid(FLAT, "85 90 130", deals=13_001).run.deals == 13_001


def test_a_bid_that_stops_early_is_the_same_on_any_threads_and_as_with_that_budget():
    advice = QUESTIONS["bid"](threads=3)
    assert advice.run.deals in (*STOPS, BID_DEALS)
    assert advice == QUESTIONS["bid"](deals=advice.run.deals, threads=1)


def test_a_bury_and_a_play_leave_some_of_their_most_unspent():
    for question, most in ("bury", bury.BURY_DEALS), ("play", PLAY_DEALS):
        advice = QUESTIONS[question]()
        assert most // 4 < advice.run.deals < most
        assert not advice.run.partial


@pytest.mark.parametrize("question", QUESTIONS.values(), ids=QUESTIONS)
def test_drafts_come_early_and_change_nothing(question):
    drafts = []
    advice = question(deals=17_000, on_answer=drafts.append)
    assert advice == question(deals=17_000)
    assert 0 < drafts[0].run.deals <= 4000
    assert all(draft.run.partial and type(draft) is type(advice) for draft in drafts)


def test_a_review_races_no_opening_leads(monkeypatch):
    game = baopen.Game(4)
    while game.stage != "play":
        baopen.Player().take_turn(game)
    monkeypatch.delattr(bury, "compare_leads")
    while not game.finished:
        baopen.Player("basic").take_turn(game)
    review = baopen.review(game.record(), game.declarer, deals=100)
    assert "bury" in {made.stage for made in review.decisions}
