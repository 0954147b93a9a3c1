"""Without a budget a question takes what it needs, and any question can show its best answer so far."""

from functools import partial

import pytest

import baopen
from baopen.advice.bid import BID_DEALS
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


@pytest.mark.parametrize("deals", [1, 2, 5, 13_001])
def test_a_bid_spends_exactly_its_budget(deals):
    assert baopen.advise_bid(FLAT, "85 90 130", deals=deals).run.deals == deals


def test_a_bid_is_the_same_on_any_threads_and_as_with_its_usual_budget():
    assert QUESTIONS["bid"](threads=3) == QUESTIONS["bid"](deals=BID_DEALS, threads=1)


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
    assert drafts[0].run.deals <= 4000
    assert (drafts[0].run.deals == 0) == isinstance(advice, baopen.BidAdvice)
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
