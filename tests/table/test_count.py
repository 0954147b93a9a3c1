from dataclasses import replace

import numpy as np
import pytest

from baopen.advice.table.build import bid_table, count_for, make_plan, sample_table
from baopen.advice.table.count import LARGEST_WEIGHT, Count, fit_count
from baopen.advice.table.result import Rung
from baopen.notation import parse_cards
from baopen.players.bidding import usual_ceilings
from baopen.players.counts import count_features
from baopen.rules import NO_BID
from baopen.simulation.contracts import Dealt
from baopen.simulation.runner import Chunk
from baopen.simulation.settings import Settings


@pytest.fixture(scope="module")
def features():
    return count_features(Dealt.of(1, "test", 0, 20_000).cards[:, 0])


def test_a_bidder_that_counts_is_recovered(features) -> None:
    limits = 1.1 + 2.5 * (3 * features["trumps"] + 4 * features["jokers"] + features["pairs"])
    noise = np.random.default_rng(1).normal(0, 1, len(limits))
    count = fit_count(features, limits + noise)
    assert count.weights == {"trumps": 3, "jokers": 4, "pairs": 1}
    assert np.array_equal(count.ceilings(features), usual_ceilings(limits))


@pytest.mark.parametrize(("limit", "ceiling"), [(0.0, NO_BID), (101.0, 100)])
def test_a_bidder_that_ignores_its_cards_has_nothing_to_count(features, limit, ceiling) -> None:
    count = fit_count(features, np.full(20_000, limit))
    assert (count.weights, set(count.ceilings(features))) == ({}, {ceiling})


def test_the_card_is_small_and_the_same_in_every_table() -> None:
    card, other = bid_table(deals=4000).count, bid_table("aces", deals=10, seed=8).count
    assert (card.weights, card.ladder) == (other.weights, other.ladder)
    assert set(card.weights.values()) <= set(range(1, LARGEST_WEIGHT + 1))
    assert card.ladder[0].count < card.ladder[-1].count


def test_the_count_follows_the_hand_written_bidder_on_fresh_deals() -> None:
    card = bid_table(deals=4000, player="basic").count
    assert card.error.high < 3
    assert card.within_step.low > 0.9


def test_a_reckless_count_is_measured_as_a_loss() -> None:
    settings = Settings.of({"player": "basic"}, 1)
    plan = make_plan(settings, ("jokers",), count_for(settings))
    reckless = Count({"jokers": 1}, (Rung(0, 200),))
    tally = sample_table(replace(plan, kinds=replace(plan.kinds, count=reckless)), Chunk(0, 4000))
    card = tally.count.card(reckless)
    assert card.loss.low > 10
    assert card.error.low > 50
    assert card.within_step.high < 0.1


def test_the_second_suit_leaves_out_twos() -> None:
    hand = parse_cards("LJ S:AAKQJ998762 H:AKKQT88532 C:7 D:94")
    assert count_features(np.array([hand.planes]))["second_suit"].tolist() == [9]


def test_extra_length_is_the_second_suit_beyond_seven(features) -> None:
    lengths = set(zip(features["second_suit"].tolist(), features["extra_length"].tolist(), strict=True))
    assert {(5, 0), (7, 0), (8, 1), (9, 2)} <= lengths
    assert len(lengths) == len(set(features["second_suit"]))
