import pytest

import baopen
from baopen.rules import BIDS
from tests.advice.hands import FAIR, FLAT, STRONG, checked_json, renamed, warning_keys


def test_jokers_and_long_trumps_bid_far_above_a_flat_hand_which_passes():
    strong, flat = baopen.advise_bid(STRONG, deals=4000), baopen.advise_bid(FLAT, deals=4000)
    assert strong.call == 85
    assert strong.ceiling >= 150
    assert strong.pass_behind.low > 100
    assert (flat.call, flat.ceiling) == ("pass", None)
    assert flat.value == flat.pass_value
    assert flat.pass_value.high < 0, "a defender pays the score of a declarer who holds the good cards"


def test_the_value_is_the_account_in_the_recorded_deals():
    advice = baopen.advise_bid(FAIR, deals=600, records=1000)
    accounts = [(deal.score or 0) * (3 if deal.declarer == 0 else -1) for deal in advice.records]
    assert len(accounts) == advice.effective_deals == 175
    assert advice.declares.mean == pytest.approx(sum(deal.declarer == 0 for deal in advice.records) / 175)
    # Where the user's bids change which rival wins, one playout stands for either.
    assert advice.value.mean == pytest.approx(sum(accounts) / 175, abs=2)


def test_a_rivals_high_bid_lowers_the_estimates():
    quiet, loud = (
        baopen.advise_bid(FAIR, calls, deals=10_000) for calls in ("pass pass pass", "pass pass 130")
    )
    assert [option.bid for option in loud.bids] == [bid for bid in BIDS if bid > 130]
    assert loud.bids[-1].score.high < quiet.bids[-1].score.low


def test_a_bid_that_stands_says_that_the_rivals_are_weak():
    advice = baopen.advise_bid(FAIR, deals=20_000)
    anyhow = baopen.evaluate(FAIR, deals=10_000)
    assert advice.bids[0].score.mean > anyhow.bids[0].score.high
    assert advice.bids[-1].score.mean == pytest.approx(anyhow.bids[-1].score.mean, abs=3)
    assert advice.bids[0].stands.high < advice.bids[-1].stands.low


def test_gaps_are_paired_and_ties_are_marked():
    advice = baopen.advise_bid(FAIR, "pass pass 85", deals=6000)
    for option in advice.bids:
        assert option.behind.mean == pytest.approx(advice.value.mean - option.value.mean, abs=1e-6)
        assert option.tied == (option.bid != advice.ceiling and option.behind.low <= 0)
        assert advice.cost_of(option.bid) == option.behind
    assert advice.cost_of(advice.ceiling + 5).margin < advice.value.margin
    # Against one rival the user bids every other step, so ceilings come in pairs that act alike.
    assert {advice.ceiling - 5, advice.ceiling + 5} & set(advice.tied_ceilings)
    assert advice.cost_of(None) == advice.cost_of(85) == advice.pass_behind


def test_after_three_passes_passing_is_worth_nothing():
    advice = baopen.advise_bid(STRONG, passed=3, deals=2000)
    assert (advice.call, advice.ceiling, advice.tied_ceilings) == (85, 85, ())
    assert advice.pass_value == baopen.Estimate(0, 0, 0)
    assert advice.value.mean == pytest.approx(3 * advice.bids[0].score.mean)


def test_calls_are_echoed_with_their_seats():
    advice = baopen.advise_bid(FAIR, "85 90 pass 95 100", deals=10)
    assert [(made.seat, made.call) for made in advice.auction] == [
        (3, 85),
        (0, 90),
        (1, "pass"),
        (2, 95),
        (3, 100),
    ]
    assert baopen.advise_bid(FAIR, high=100, passed=1, deals=10).order_assumed


@pytest.mark.parametrize(
    ("calls", "boldness", "warning"),
    [
        ("235 240 245", 0, "advice.unlikely_bid"),
        ("pass pass 245", -100, "advice.unlikely_bid"),
        ("pass pass pass", 160, "advice.unlikely_pass"),
    ],
)
def test_a_wild_auction_gets_an_answer_and_a_warning(calls, boldness, warning):
    advice = baopen.advise_bid(STRONG, calls, deals=2000, boldness=boldness)
    checked_json(advice)
    assert warning in warning_keys(advice)
    assert advice.effective_deals >= 10


def test_a_bid_that_nobody_would_pass_over_is_still_priced():
    lowest = baopen.advise_bid(FAIR, deals=2000, boldness=160).bids[0]
    assert lowest.stands.mean < 1e-3
    assert lowest.score.margin < 10


def test_an_ordinary_auction_has_no_warning():
    assert not baopen.advise_bid(FAIR, "85 pass 90", deals=6000).run.warnings


def test_bolder_rivals_are_better_to_defend_against():
    usual, bold = (baopen.advise_bid(FAIR, deals=4000, boldness=boldness) for boldness in (0, 30))
    assert bold.pass_value.low > usual.pass_value.high


def test_renaming_suits_changes_nothing_beyond_noise():
    first, second = (baopen.advise_bid(hand, "85 pass", deals=12_000) for hand in (FAIR, renamed(FAIR)))
    assert abs(first.ceiling - second.ceiling) <= 10
    assert first.value.mean == pytest.approx(second.value.mean, abs=2.5 * first.value.margin)


def test_every_legal_call_is_priced_against_the_advice():
    advice = baopen.advise_bid(STRONG, "85 pass 90", deals=4000)
    assert [option.call for option in advice.calls] == ["pass", *(bid for bid in BIDS if bid > 90)]
    assert advice.to_dict()["calls"][0].keys() == {"call", "value", "behind"}
    assert (advice.calls[0].value, advice.calls[1].value) == (advice.pass_value, advice.value)
    for option in advice.calls:
        assert option.behind.mean == pytest.approx(advice.value.mean - option.value.mean, abs=1e-6)
    assert advice.calls[-1].behind.low > 0
    assert baopen.advise_bid(FAIR, "85 pass 90", deals=4000).calls[-1].behind.low > 200


def test_after_three_passes_each_needless_step_costs_three_times_the_score():
    advice = baopen.advise_bid(FAIR, passed=3, deals=2000)
    for now, declaring in zip(advice.calls[1:], advice.bids, strict=True):
        assert now.value.mean == pytest.approx(3 * declaring.score.mean)
    assert 10 < advice.calls[2].behind.mean <= 15


def test_the_spread_holds_about_eight_scores_in_ten():
    advice = baopen.advise_bid(FAIR, passed=3, deals=6000, records=1000)
    spread = advice.spread
    inside = [spread.lowest <= record.score <= spread.highest for record in advice.records]
    assert spread.bid == advice.ceiling
    # Records carry no weights, so they agree only roughly.
    assert spread.share.mean == pytest.approx(sum(inside) / 1000, abs=spread.share.margin)
    assert 0.75 < spread.share.mean < 0.88
