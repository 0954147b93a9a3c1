import json

import numpy as np
import pytest

from baopen.advice.table.build import FEATURES, bid_table, parse_features
from baopen.advice.table.result import THIN_BELOW, fold_top
from baopen.advice.table.tallies import DeclaringTally
from baopen.errors import InputError
from baopen.rules import BIDS, Rules, ScoreCase
from baopen.simulation.contracts import Dealt
from baopen.simulation.intervals import mean_interval, score_interval
from baopen.simulation.playout import play_out
from baopen.simulation.runner import Runner
from baopen.simulation.settings import Settings
from baopen.simulation.tallies import Moments


@pytest.fixture(scope="module")
def table():
    return bid_table("jokers", deals=60_000, player="basic")


def agree(first, second) -> bool:
    """Within twice the 95% margin of the difference: four standard errors."""
    return abs(first.mean - second.mean) < 2 * np.hypot(first.margin, second.margin)


@pytest.mark.parametrize("subtract", [False, True])
def test_a_few_sums_give_the_figures_at_every_bid(subtract) -> None:
    settings = Settings.of({"player": "basic", "rules": Rules(special_scores_subtract_bid=subtract)}, 1)
    dealt = Dealt.of(1, "test", 0, 3000)
    outcomes = play_out(dealt.cards, dealt.keys, settings.seats, settings.rules)
    assert np.any(outcomes.case <= ScoreCase.NO_POINTS)
    figures = DeclaringTally.of(np.full(3000, 6), outcomes, np.resize([80, 100, 120], 3000)).figures(6)
    for entry in figures.bids:
        scores = outcomes.score(entry.bid)
        assert entry.score == score_interval(3000, int(scores.sum()), int((scores**2).sum()))
        assert entry.make == Moments.of(outcomes.score(entry.bid) >= 0).rate()
    assert vars(figures.ceiling) == {"bid": 100, "low": None, "high": 120}
    assert figures.chances.lost_kitty.mean == pytest.approx(1 - outcomes.last_trick.mean())


def test_rare_hands_are_topped_up_without_moving_shares_or_totals(table) -> None:
    four = table.kinds[-1]
    chance = (25 * 24 * 23 * 22) / (108 * 107 * 106 * 105)
    assert four.features == {"jokers": 4}
    assert abs(four.share.mean - chance) < 2 * four.share.margin
    assert four.declaring.deals > 3 * chance * table.overall.deals

    settings = Settings.of({"player": "basic"}, 1)
    dealt = Dealt.of(9, "test", 0, 40_000)
    scores = play_out(dealt.cards, dealt.keys, settings.seats, settings.rules).score(85)
    assert agree(table.overall.bids[0].score, Moments.of(scores).estimate())
    assert sum(bar.deals for bar in table.scores) == table.overall.deals
    assert table.overall.deals < sum(kind.declaring.deals for kind in table.kinds)
    by_shares = sum(kind.share.mean * kind.declaring.bids[0].score.mean for kind in table.kinds)
    assert abs(by_shares - table.overall.bids[0].score.mean) < table.overall.bids[0].score.margin


def test_more_jokers_score_more_bid_higher_and_win_more_auctions(table) -> None:
    none, *_, four = table.kinds
    assert none.declaring.bids[0].score.high < four.declaring.bids[0].score.low
    assert (none.declaring.ceiling.bid or 0) < four.declaring.ceiling.bid
    assert none.auctions.won.high < four.auctions.won.low
    assert sum(kind.auctions.deals for kind in table.kinds) == table.auctions.played


def test_the_break_even_bid_is_the_last_that_does_not_lose(table) -> None:
    declaring = table.kinds[-1].declaring
    last = BIDS.index(declaring.break_even.bid)
    assert declaring.bids[last].score.mean >= 0 > declaring.bids[last + 1].score.mean
    assert declaring.break_even.low <= declaring.break_even.bid <= declaring.break_even.high


@pytest.mark.parametrize("deals", [1, 7, 4001])
def test_the_budget_is_spent_exactly(deals, monkeypatch) -> None:
    spent = []

    def counting(cards, *arguments, **keywords):
        spent.append(len(cards))
        return play_out(cards, *arguments, **keywords)

    monkeypatch.setattr("baopen.advice.table.build.play_out", counting)
    monkeypatch.setattr("baopen.simulation.contracts.play_out", counting)
    result = bid_table(deals=deals)
    assert sum(spent) == json.loads(json.dumps(result.to_dict(), allow_nan=False))["deals"] == deals


def test_the_frame_has_the_published_columns_and_marks_thin_cells() -> None:
    frame = bid_table(deals=12_000).to_frame()
    assert " ".join(frame.columns) == (
        "trumps jokers bid deals make make_low make_high score score_low score_high thin"
    )
    assert frame.thin.equals(frame.deals < THIN_BELOW)
    assert 0 < frame.thin.mean() < 1
    assert set(frame.groupby(["trumps", "jokers"]).bid.agg(tuple)) == {BIDS}


def test_every_feature_divides_a_table_and_count_is_the_cards_sum() -> None:
    for name in FEATURES:
        assert len(bid_table(name, deals=4000, player="basic").kinds) > 1
    counted = {*bid_table(deals=1).count.weights, "second_suit", "count"} - {"extra_length"}
    result = bid_table(sorted(counted), deals=300)
    for kind in result.kinds:
        held = kind.features | {"extra_length": max(0, kind.features["second_suit"] - 7)}
        weighted = sum(weight * held[name] for name, weight in result.count.weights.items())
        assert kind.features["count"] == weighted
    with pytest.raises(InputError, match="fewer features"):
        bid_table([*counted, "points"])
    with pytest.raises(InputError, match="Choose a few"):
        bid_table(FEATURES)


def test_threads_change_nothing_and_a_cancelled_table_is_whole_but_smaller() -> None:
    with Runner(3, on_progress=lambda done, _: done >= 8000 and runner.cancel()) as runner:
        cut_short = bid_table(deals=10**9, runner=runner).to_dict()
    assert cut_short == bid_table(deals=8000, threads=1).to_dict() | {"partial": True}


def test_features_are_read_forgivingly() -> None:
    assert parse_features(" Trumps，big-jokers count,") == ("trumps", "big_jokers", "count")


@pytest.mark.parametrize(
    ("by", "named"), [("trumps,kings", "kings"), ("aces,aces", "twice"), (",", "at least")]
)
def test_bad_features_are_named(by, named) -> None:
    with pytest.raises(InputError, match=named):
        bid_table(by)


def test_the_thin_top_of_a_feature_folds_into_the_kind_that_counts_them_together() -> None:
    table = bid_table("trumps", deals=20_000, player="basic")
    kinds, lowest = fold_top(table.kinds, "trumps")
    parts = [kind for kind in table.kinds if kind.features["trumps"] >= lowest]
    assert len(parts) > 1
    assert kinds[:-1] == list(table.kinds[: -len(parts)])
    assert sum(kind.declaring.deals for kind in parts[1:]) < 400 <= kinds[-1].declaring.deals
    scores = [kind.declaring.bids[3].score.mean for kind in parts]
    expected = np.average(scores, weights=[kind.share.mean for kind in parts])
    assert kinds[-1].declaring.bids[3].score.mean == pytest.approx(expected)
    assert fold_top(kinds, "trumps") == (kinds, None)


@pytest.mark.parametrize("few", [5, 30, 200])
def test_a_thin_cells_interval_allows_for_the_slam_that_it_has_not_met(few) -> None:
    chance = np.random.default_rng(1)
    scores = np.where(chance.random(100_000) < 0.02, 500, chance.normal(20, 30, 100_000))
    samples = chance.choice(scores, (2000, few))

    def coverage(interval):
        found = [interval(few, each.sum(), (each**2).sum()) for each in samples]
        return np.mean([each.low <= scores.mean() <= each.high for each in found])

    assert coverage(mean_interval) < 0.93 < coverage(score_interval)


def test_a_table_under_facts_holds_only_the_hands_that_fit() -> None:
    table = bid_table("jokers", given="me: jokers>=3", deals=4000, player="basic")
    assert {row["jokers"] for row in table.rows()} == {3, 4}
    assert table.occurs.mean == pytest.approx(0.0381, abs=0.002)
