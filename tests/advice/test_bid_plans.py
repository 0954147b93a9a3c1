"""Pricing and choosing among ways to bid."""

import numpy as np
import pytest

import baopen
from baopen.advice.bid import choose_plan
from baopen.advice.bid_prices import PASSING, BidPlan, PlanSums, PlanValues
from baopen.advice.hidden_hands import HiddenHands
from baopen.game.auction import auction_for_bid
from baopen.game.replay import replay_record
from baopen.simulation.settings import Settings
from baopen.simulation.tallies import Weighted
from baopen_reports.wording import summarize
from tests.advice.hands import FAIR


@pytest.mark.parametrize("calls", ["", "85 pass 90", "pass pass pass", "85 90 95"])
def test_a_ledger_prices_each_plan_as_the_auctions_held_one_by_one_do(calls):
    auction, chance, deals = auction_for_bid(calls), np.random.default_rng(1), 120
    ceilings, weights = 5 * chance.integers(16, 25, (3, deals)), chance.random(deals)
    bases, factors = 5 * chance.integers(0, 50, (2, deals)), chance.integers(0, 2, (2, deals))
    terms = np.array([bases[0], factors[0], bases[1], factors[1]])

    def accounts(plan):
        called = auction.after("pass" if plan == PASSING else plan.call)
        for deal in range(deals):
            end = called.finished_up_to([plan.ceiling, *ceilings[:, deal]])
            own, theirs = bases[:, deal] - factors[:, deal] * (end.high or 0)
            yield 0 if end.declarer is None else 3 * own if end.declarer == 0 else -theirs

    plans = [
        PASSING,
        BidPlan(auction.open_bids[0], 110),
        BidPlan(105, 105),
        BidPlan(105, 120),
        BidPlan(250, 250),
    ]
    first, second = (
        PlanSums.of(ceilings[:, at], terms[:, at], weights[at]) for at in (np.s_[:50], np.s_[50:])
    )
    values, slow = PlanValues(first + second, auction, plans), [np.array([*accounts(plan)]) for plan in plans]
    for plan, gains in zip(plans, slow, strict=True):
        value, gap = (Weighted.of(part, weights).estimate().to_dict() for part in (gains, slow[1] - gains))
        assert values.value(plan).estimate().to_dict() == pytest.approx(value)
        assert values.behind(plans[1], plan).to_dict() == pytest.approx(gap, abs=1e-6)


@pytest.mark.parametrize(
    ("going_to_100", "deals", "call"),
    [(1.0, 1000, 100), (0.9, 1000, 100), (0.52, 100_000, 95), (0.3, 1000, 95), (1.0, 100, 95)],
)
def test_a_jump_is_chosen_only_where_it_clearly_pays(going_to_100, deals, call):
    """A jump to 100 saves a step against a rival who stops there, and wastes one if it stops at 90."""
    hidden = HiddenHands.after(auction_for_bid("pass pass 90"), FAIR, Settings.of({}, deals))
    ceilings = np.full((3, deals), 90)
    ceilings[2, : round(going_to_100 * deals)] = 100
    terms = np.tile([[150], [1], [100], [1]], deals)
    assert choose_plan(PlanSums.of(ceilings, terms, np.ones(deals)), hidden).call == call


def test_an_advised_jump_is_the_call_in_every_figure_record_and_word(monkeypatch):
    monkeypatch.setattr("baopen.advice.bid.choose_plan", lambda *_: BidPlan(105, 115))
    advice = baopen.advise_bid(FAIR, "pass pass 85", deals=600, records=1000)
    assert (advice.call, advice.ceiling, advice.jumps) == (105, 115, True)
    assert next(option.value for option in advice.calls if option.call == 105) == advice.value
    assert next(option.value for option in advice.bids if option.bid == 115) == advice.value
    assert {record.auction[3] for record in advice.records} == {105}
    replay_record(advice.records[0])
    assert summarize(advice).headline == "Jump to 105 now; go up to 115"


def test_a_review_may_name_a_jump_as_best(monkeypatch):
    monkeypatch.setattr("baopen.advice.review.judging.choose_plan", lambda *_: BidPlan(105, 250))
    worth = {seed: baopen.Player().bidder.worth([baopen.Game(seed).dealt[0].planes])[0] for seed in range(60)}
    game = baopen.Game(max(worth, key=worth.get), first_bidder=0)
    for _ in range(4):
        game.call("pass")
    (made,) = baopen.review(game.record(), deals=2000).decisions
    assert (made.best, made.kind) == (105, "underbid")
    assert "If 105 stands" in str(made.reasons[0])
