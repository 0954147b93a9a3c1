"""Pricing and choosing among ways to bid."""

import numpy as np
import pytest

import baopen
from baopen.advice.bid_plans import PASSING, BidChoice, BidDeals, BidPlan
from baopen.advice.hidden_hands import HiddenHands
from baopen.game.auction import auction_for_bid
from baopen.game.bulk_auctions import next_call
from baopen.game.replay import replay_record
from baopen.simulation.settings import Settings
from baopen_reports.wording import summarize
from baopen_reports.wording.bid import plan_in_words
from baopen_reports.wording.phrases import Voice
from tests.advice.hands import FAIR, STRONG

SETTINGS = Settings.of({}, 1)
WORST = "S:987643 H:987643 C:987643 D:J987643"


@pytest.mark.parametrize("calls", ["", "85 pass 90", "pass pass pass", "85 90 95"])
def test_each_plan_is_priced_as_the_auctions_held_one_by_one_end(calls):
    auction, chance, count = auction_for_bid(calls), np.random.default_rng(1), 60
    strengths = chance.uniform(40, 180, (count, 4)) * [0, 1, 1, 1]
    deals = BidDeals(
        strengths, 5 * chance.integers(0, 50, (count, 2)), chance.integers(0, 2, (count, 2)), np.ones(count)
    )

    def account(plan, deal):
        end = auction.after("pass" if plan == PASSING else plan.call)
        while not end.finished:
            if end.turn == 0:
                end = end.after(end.high + 5 if end.high < plan.up_to[2 - len(end.passed)] else "pass")
            else:
                end = end.after(next_call(end, strengths[deal, end.turn], SETTINGS.thresholds[1]))
        own, theirs = deals.base[deal] - deals.bid_factor[deal] * (end.high or 0)
        return 0 if end.declarer is None else 3 * own if end.declarer == 0 else -theirs

    plans = [
        PASSING,
        BidPlan(auction.open_bids[0], (130, 115, 105)),
        BidPlan(105, (105, 80, 80)),
        BidPlan(250, (250,) * 3),
    ]
    accounts, _ = deals.following(plans, HiddenHands.after(auction, FAIR, SETTINGS))
    assert accounts.tolist() == [[account(plan, deal) for plan in plans] for deal in range(count)]


def test_the_first_draft_is_the_strategys_and_takes_no_playout():
    drafts = []
    advice = baopen.advise_bid(FAIR, "85 pass", on_answer=drafts.append)
    first = drafts[0]
    assert (first.run.deals, first.run.partial, first.run.warnings, first.call) == (0, True, (), advice.call)
    assert abs(first.ceiling - advice.ceiling) <= 10
    assert summarize(first).tables == ()


def test_the_plan_does_not_hang_on_the_seed():
    hand = "BJ LJ S:AAK2 H:AKKQQ9952 C:A8542 D:K7332"  # It bids against any number of rivals.
    plans = np.array([baopen.advise_bid(hand, seed=seed).up_to for seed in range(4)])
    assert (np.ptp(plans, axis=0) <= 5).all()
    assert (plans[:, 0] > plans[:, 1]).all() and (plans[:, 1] >= plans[:, 2]).all()


def test_a_plan_names_no_ceiling_against_more_rivals_than_are_left():
    assert [ceiling is None for ceiling in baopen.advise_bid(STRONG, "pass 85", deals=500).up_to] == [
        False,
        False,
        True,
    ]
    assert baopen.advise_bid(WORST, deals=500).up_to == (None, None, None)


def test_opening_with_the_worst_hand_is_worse_than_passing():
    advice = baopen.advise_bid(WORST, deals=2000)
    assert advice.call == "pass"
    assert advice.calls[1].behind.low > 2


def test_the_playouts_find_what_the_strategy_cannot_know():
    usual = baopen.advise_bid(FAIR).ceiling
    assert baopen.advise_bid(FAIR, given=["kitty: BJ LJ"]).ceiling >= usual + 10
    assert baopen.advise_bid(FAIR, player="level1", opponents="default").ceiling in (None, *range(usual - 9))


def test_a_sure_slam_jumps_to_the_highest_bid_before_a_rival_can():
    hidden, deals = HiddenHands.after(auction_for_bid("pass pass 240"), STRONG, SETTINGS), 500
    slams = BidDeals(
        np.tile([0.0, 0, 0, 400], (deals, 1)),
        np.tile([500, 200], (deals, 1)),
        np.tile([0, 1], (deals, 1)),
        np.ones(deals),
    )
    assert BidChoice(hidden, slams).best.call == 250
    assert BidChoice(hidden, slams._replace(strengths=0 * slams.strengths)).bidding.call == 245


def test_an_advised_jump_is_the_call_in_every_figure_record_and_word(monkeypatch):
    monkeypatch.setattr(BidChoice, "bidding", BidPlan(105, (115, 80, 80)))
    advice = baopen.advise_bid(FAIR, "pass pass 85", deals=600, records=1000)
    assert (advice.call, advice.ceiling, advice.jumps) == (105, 115, True)
    assert next(option.value for option in advice.calls if option.call == 105) == advice.value
    assert next(option.value for option in advice.bids if option.bid == 115) == advice.value
    assert {record.auction[3] for record in advice.records} == {105}
    replay_record(advice.records[0])
    assert summarize(advice).headline == "Jump to 105. Go up to 115 against one rival."


@pytest.mark.parametrize(
    ("up_to", "rivals", "words"),
    [
        ((120, 110, 105), 3, "Bid 95. Go up to 120 against one rival, 110 against two, 105 against three."),
        ((120, 110, None), 2, "Bid 95. Go up to 120 against one rival, 110 against two."),
        ((120, 95, None), 3, "Bid 95. Go up to 120 against one rival, and no higher against more."),
        ((95, None, None), 1, "Bid 95. Go no higher."),
    ],
)
def test_the_headline_is_the_plan(up_to, rivals, words):
    assert plan_in_words(95, up_to, rivals, Voice("en")) == words


def test_a_review_may_name_a_jump_as_best(monkeypatch):
    monkeypatch.setattr(BidChoice, "bidding", BidPlan(105, (250, 250, 250)))
    worth = {seed: baopen.Player().bidder.worth([baopen.Game(seed).dealt[0].planes])[0] for seed in range(60)}
    game = baopen.Game(max(worth, key=worth.get), first_bidder=0)
    for _ in range(4):
        game.call("pass")
    (made,) = baopen.review(game.record(), deals=2000).decisions
    assert (made.best, made.kind) == (105, "underbid")
    assert "If 105 stands" in str(made.reasons[0])
