"""The chart: how it follows from the strategy, its rule of thumb, and a hand's place on it."""

import numpy as np
import pytest

import baopen
from baopen.advice.chart import chart_of, chart_rows, place_of_count, published_count
from baopen.advice.playbook.standard import standard_playbook
from baopen.game.auction import Auction
from baopen.players.bidding.strategy import standard_strategy
from baopen.rules import BIDS
from baopen.simulation.contracts import Dealt
from baopen.simulation.count import count_for
from baopen.simulation.settings import Settings
from tests.cli.running import HAND
from tests.cli.running import baopen as command

SETTINGS = Settings.of({}, 1)


def test_the_published_chart_is_the_standard_strategy_in_terms_of_the_count():
    count = count_for(SETTINGS)
    assert count == published_count() and len(count.weights) <= 6
    assert standard_playbook().chart == chart_rows(chart_of(standard_strategy(), count, SETTINGS))


def test_the_chart_mostly_calls_as_the_strategy_does():
    hands, thresholds = Dealt.of(1, "test", 0, 5000).cards[:, 0], standard_strategy().thresholds
    chart = chart_of(standard_strategy(), published_count(), SETTINGS)
    by_chart = published_count().of(hands, baopen.Rules())[:, None, None] >= chart
    by_strategy = SETTINGS.player.bidder.strength(hands)[:, None, None] >= thresholds
    assert (by_chart == by_strategy).mean(axis=0).min() > 0.85
    assert (np.diff(chart) >= 0).all()


def test_the_rule_of_thumb_says_only_what_the_chart_does():
    book = standard_playbook()
    thumb, cells = book.rule_of_thumb, {(row.passed, row.bidding, row.bid): row for row in book.chart}
    assert thumb.to_open == cells[0, 0, 85].least_count
    for bid, count in thumb.against_one.items():
        assert cells[2, 1, bid].least_count == count
        assert thumb.for_a_second[0] <= cells[1, 2, bid].least_count - count <= thumb.for_a_second[1]
        assert thumb.for_a_dropout[0] <= cells[2, 1, bid].after_dropout - count <= thumb.for_a_dropout[1]


def test_a_weaker_player_among_stronger_ones_gets_a_stricter_chart():
    def least_for_110(book):
        [least] = (row.least_count for row in book.chart if (row.passed, row.bidding, row.bid) == (2, 1, 110))
        return least

    at_home, outclassed = (
        baopen.playbook(deals=90_000, player="basic", opponents=name) for name in ("basic", "default")
    )
    assert least_for_110(outclassed) > least_for_110(at_home) + 3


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
    for_130 = standard_playbook().rule_of_thumb.against_one[130]
    one, two, three = place_of_count(for_130, Auction()).up_to
    assert one >= 130 and one > two >= three
    assert place_of_count(20, Auction()).up_to == (None, None, None)
    assert place_of_count(500, Auction()).up_to == (BIDS[-1],) * 3


def test_bid_shows_it_only_for_the_player_and_rules_that_it_was_made_for():
    question = "bid", HAND, "--auction", "85", "--deals", 200, "--details"
    assert "playbook's chart" in command(*question).prose
    assert "playbook's chart" not in command(*question, "--player", "basic").prose
