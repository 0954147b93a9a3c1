"""The chart: its auctions beside the referee's, its fit, and a hand's place on it."""

import numpy as np
import pytest

import baopen
from baopen.advice.playbook import bidding
from baopen.advice.playbook.bidding import SITUATION_OF, RuleOfThumb, card_as_chart, fit_chart, least_count
from baopen.advice.playbook.standard import standard_playbook
from baopen.advice.playbook.standard_chart import place_of_count
from baopen.advice.table.count import published_count
from baopen.game.auction import Auction
from baopen.rules import BIDS, account_of
from baopen.simulation.runner import Chunk
from baopen.simulation.settings import Settings
from tests.cli.running import HAND
from tests.cli.running import baopen as command

COUNT = published_count()


def refereed(auctions, row, chart, table):
    """The user's account, with every call made through `Auction`."""
    auction, ceilings = Auction(first_bidder=int(auctions.first_bidder[row])), auctions.ceilings(table)[row]
    while not auction.finished:
        bid = auction.open_bids[0]
        if auction.turn:
            goes_on = bid <= ceilings[auction.turn]
        else:
            place = place_of_count(0, auction)
            goes_on = auctions.counts[row] >= least_count(chart, place.passed, place.bidding, bid)
        auction = auction.after(bid if goes_on else "pass")
    if auction.declarer is None:
        return 0
    score = auctions.base[row, auction.declarer] - auction.high * auctions.bid_factor[row, auction.declarer]
    return account_of(int(score), auction.declarer == 0)


@pytest.mark.parametrize("table", [-30, 0, 200])
def test_following_a_chart_in_bulk_is_following_it_call_by_call(table):
    auctions = bidding._Auctions.of(Settings.of({}, 1), COUNT, "test", Chunk(0, 160))
    chart = np.random.default_rng(1).integers(0, 56, card_as_chart(COUNT).shape) * (table < 200)
    accounts = auctions.follow(chart, auctions.turns(table))
    assert accounts.tolist() == [refereed(auctions, row, chart, table) for row in range(160)]


def test_the_fit_finds_a_planted_line_and_lends_it_to_situations_never_seen():
    card, advantages = card_as_chart(COUNT), bidding.no_advantages(COUNT)
    planted, seen = card[0] + 4, slice(3, 9)
    advantages[SITUATION_OF[2, 1], seen] = 100_000 * (
        np.arange(advantages.shape[-1]) - planted[seen, None] + 0.5
    )
    chart = fit_chart(advantages, COUNT)
    assert chart[SITUATION_OF[2, 1], seen].tolist() == planted[seen].tolist()
    assert chart[SITUATION_OF[2, 1], 9] > card[0, 9]
    for situation in (0, 1), (1, 2), (0, 3):
        assert chart[SITUATION_OF[situation]].tolist() == chart[SITUATION_OF[2, 1]].tolist()


def test_noise_cannot_make_a_line_fall():
    advantages = np.random.default_rng(1).integers(-(10**6), 10**6, bidding.no_advantages(COUNT).shape)
    assert (np.diff(fit_chart(advantages, COUNT)) >= 0).all()


def test_a_rule_of_thumb_is_read_back_from_its_own_chart():
    assert RuleOfThumb.of(RuleOfThumb(44, 52, 4, 3).as_chart()) == RuleOfThumb(44, 52, 4, 3)


@pytest.mark.parametrize(
    ("calls", "situation"),
    [("", (0, 0, 85)), ("pass pass", (2, 0, 85)), ("85 90 95", (0, 3, 100)), ("85 pass 120", (1, 2, 125))],
)
def test_the_advice_says_where_the_hand_stands(calls, situation):
    place = baopen.advise_bid(HAND, calls, deals=200).chart
    [least] = [
        row.least_count
        for row in standard_playbook().chart
        if (row.passed, row.bidding, row.bid) == situation
    ]
    assert (place.passed, place.bidding, place.bid, place.least_count) == (*situation, least)
    assert place.count == baopen.evaluate(HAND, deals=10).count.total
    assert place.goes_on == (place.count >= least)


def test_a_count_goes_less_far_against_more_bidders_and_a_poor_one_nowhere():
    one, two, three = place_of_count(64, Auction()).up_to
    assert one > three and one >= two >= three
    assert place_of_count(20, Auction()).up_to == (None, None, None)
    assert place_of_count(500, Auction()).up_to == (BIDS[-1],) * 3


def test_the_commands_show_it_only_for_the_player_and_rules_that_it_was_made_for():
    for question in ("bid", HAND, "--auction", "85"), ("evaluate", HAND):
        assert "playbook's chart" in command(*question, "--deals", 200).prose
        assert "playbook's chart" not in command(*question, "--deals", 200, "--player", "basic").prose
