import pytest

import baopen
from baopen.rules import BIDS
from tests.advice.hands import FAIR, FLAT, STRONG, renamed


def test_the_figures_are_those_of_the_recorded_deals():
    result = baopen.evaluate(FAIR, deals=200, records=200)
    scores = [record.score for record in result.records]
    assert result.score.mean == pytest.approx(sum(scores) / 200)
    assert result.make.mean == pytest.approx(sum(score >= 0 for score in scores) / 200)
    assert {bar.score: bar.deals for bar in result.scores} == {score: scores.count(score) for score in scores}
    assert result.chances.half_slam.mean == pytest.approx(scores.count(250) / 200)
    for outlook in result.trumps:
        assert outlook.deals == sum(record.trump == outlook.trump for record in result.records)
        assert (outlook.score is None) == (outlook.deals == 0)


def test_higher_bids_are_made_less_often():
    result = baopen.evaluate(FAIR, deals=2000)
    assert tuple(row.bid for row in result.bids) == BIDS
    makes = [row.make.mean for row in result.bids]
    assert makes == sorted(makes, reverse=True)
    assert makes[0] > makes[-1] + 0.3
    for row in result.bids:
        reached = sum(bar.share.mean for bar in result.distribution if bar.points >= row.bid)
        assert row.reach.mean == pytest.approx(reached)


def test_a_strong_hand_ranks_far_above_a_flat_one():
    strong, flat = baopen.evaluate(STRONG, deals=1000), baopen.evaluate(FLAT, deals=1000)
    assert strong.percentile > 99
    assert flat.percentile < 5
    assert strong.score.low > flat.score.high + 100
    assert strong.trumps[0].trump == "H"
    assert flat.break_even is None


def test_renaming_suits_changes_nothing_beyond_noise():
    first, second = (baopen.evaluate(hand, deals=10_000) for hand in (FAIR, renamed(FAIR)))
    assert first.score.mean == pytest.approx(second.score.mean, abs=2.5 * first.score.margin)
    assert (first.trumps[0].trump, second.trumps[0].trump) == ("H", "C")


def test_features_are_put_in_words():
    description = baopen.evaluate(FAIR, deals=1).description
    assert str(description).startswith(
        "With hearts as trump: 12 trumps, including 2 jokers (1 big) and 2 twos"
    )
    assert "主牌 12 张" in description.render("zh")


@pytest.mark.parametrize("deals", [1, 4003, 9000])
@pytest.mark.parametrize("hand", [FAIR, FLAT], ids=["fair", "flat"])
def test_the_ceiling_is_the_one_that_bid_gives_the_first_bidder(hand, deals):
    options = {"deals": deals, "seed": deals, "boldness": 10}
    assert baopen.evaluate(hand, **options).ceiling == baopen.advise_bid(hand, **options).ceiling


def test_without_a_budget_the_ceilings_are_those_of_bid_and_cost_none_of_the_deals(monkeypatch):
    monkeypatch.setattr("baopen.advice.evaluate.EVALUATE_DEALS", 3000)
    for seed in range(2):
        result, advice = baopen.evaluate(FAIR, seed=seed), baopen.advise_bid(FAIR, seed=seed)
        assert (result.ceiling, result.up_to) == (advice.ceiling, advice.up_to)
        assert result.run.deals == sum(bar.deals for bar in result.distribution) == 3000


def test_the_count_is_the_sum_of_its_terms():
    result = baopen.evaluate(FAIR, deals=1)
    terms = result.count.terms
    assert [term.held for term in terms] == [result.features[term.feature] for term in terms]
    assert result.count.total == sum(term.held * term.weight for term in terms) == sum(t.adds for t in terms)
    assert baopen.evaluate(FLAT, deals=1).count.ceiling is None


def test_the_count_card_is_for_the_standard_player_and_rules():
    others = {}, {"player": "basic"}, {"rules": baopen.Rules(twos_in_tractors=False)}
    assert [baopen.evaluate(FAIR, deals=1, **other).count_applies for other in others] == [True, False, False]
