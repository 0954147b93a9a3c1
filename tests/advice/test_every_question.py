"""What `evaluate`, `advise_bid` and `advise_bury` have in common."""

from functools import partial

import pytest

import baopen
from baopen.game.replay import replay_record
from tests.advice.hands import ALL_TRUMPS, FAIR, FLAT, KITTY, checked_json, warning_keys

QUESTIONS = {
    "evaluate": baopen.evaluate,
    "bid": partial(baopen.advise_bid, auction="85 pass 90"),
    "bury": partial(baopen.advise_bury, kitty=KITTY, auction="85 90 pass 95"),
}
every_question = pytest.mark.parametrize("ask", QUESTIONS.values(), ids=QUESTIONS)


@every_question
def test_only_the_seed_changes_the_answer(ask):
    answer = checked_json(ask(str(FAIR), deals=9000, threads=1))
    assert checked_json(ask(" ".join(reversed(list(FAIR))), deals=9000, threads=3)) == answer
    assert ask(FAIR, deals=9000, seed=2).to_rows() != ask(FAIR, deals=9000).to_rows()


@every_question
@pytest.mark.parametrize("deals", [1, 2, 10, 101, 1003])
def test_a_tiny_budget_is_spent_exactly_and_warned_about(ask, deals):
    answer = ask(FAIR, deals=deals)
    checked_json(answer)
    assert answer.run.deals == deals
    assert not answer.run.partial
    assert deals > 300 or "advice.few_deals" in warning_keys(answer)


@every_question
@pytest.mark.parametrize("hand", [FLAT, ALL_TRUMPS], ids=["no joker or 2", "nearly all trumps"])
@pytest.mark.parametrize("player", ["default", "basic", "random"])
def test_extreme_hands_get_an_answer(ask, hand, player):
    kitty = {"kitty": "S5 S8 C5 C9 CK D3 D5 DQ"} if ask is QUESTIONS["bury"] else {}
    checked_json(ask(hand, deals=1000, player=player, **kitty))


@every_question
def test_cancelling_gives_the_answer_so_far(ask):
    with baopen.Runner(threads=1, on_progress=lambda done, _: done and runner.cancel()) as runner:
        answer = ask(FAIR, deals=10**9, runner=runner, records=2)
    checked_json(answer)
    assert answer.run.partial
    assert 0 < answer.run.deals < 20_000


@every_question
def test_records_are_legal_deals_of_the_hand(ask):
    records = ask(FAIR, deals=600, records=12).records
    assert len(set(records)) == 12
    for record in records:
        replay_record(record)
        assert record.hands[0] == FAIR


@every_question
def test_a_frame_has_flat_estimates(ask):
    frame = ask(FAIR, deals=100).to_frame()
    assert {"make", "make_low", "make_high", "score", "score_low", "score_high"} <= set(frame.columns)


@every_question
def test_a_short_hand_is_refused(ask):
    with pytest.raises(baopen.InputError, match=r"25 cards.*found 24"):
        ask(" ".join(list(FAIR)[1:]))


def test_every_public_name_can_be_imported():
    assert all(getattr(baopen, name) for name in baopen.__all__)
    with pytest.raises(AttributeError):
        _ = baopen.no_such_name
