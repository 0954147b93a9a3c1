import numpy as np
import pytest

from baopen.advice.table.build import bid_table
from baopen.notation import parse_cards
from baopen.players.counts import count_features
from baopen.simulation.contracts import Dealt
from baopen.simulation.count import COUNTABLE, FITTED, LARGEST_WEIGHT, fit_count


@pytest.fixture(scope="module")
def features():
    return count_features(Dealt.of(1, "test", 0, 20_000).cards[:, 0])


def test_a_bidder_that_counts_is_recovered(features) -> None:
    strengths = 1.1 + 2.5 * (3 * features["trumps"] + 4 * features["jokers"] + features["pairs"])
    noisy = strengths + np.random.default_rng(1).normal(0, 1, len(strengths))
    assert fit_count(features, noisy, COUNTABLE, 6, FITTED).weights == {"trumps": 3, "jokers": 4, "pairs": 1}
    assert fit_count(features, noisy, COUNTABLE, 2, FITTED).weights.keys() == {"trumps", "jokers"}


def test_a_bidder_that_ignores_its_cards_has_nothing_to_count(features) -> None:
    assert fit_count(features, np.full(20_000, 101.0), COUNTABLE, 6, FITTED).weights == {}


def test_the_count_is_small_and_the_same_in_every_table() -> None:
    count = bid_table(deals=4000).count
    assert count == bid_table("aces", deals=10, seed=8).count
    assert len(count.weights) <= 6 and set(count.weights.values()) <= set(range(1, LARGEST_WEIGHT + 1))


def test_the_second_suit_leaves_out_twos() -> None:
    hand = parse_cards("LJ S:AAKQJ998762 H:AKKQT88532 C:7 D:94")
    assert count_features(np.array([hand.planes]))["second_suit"].tolist() == [9]


def test_extra_length_is_the_second_suit_beyond_seven(features) -> None:
    lengths = set(zip(features["second_suit"].tolist(), features["extra_length"].tolist(), strict=True))
    assert {(5, 0), (7, 0), (8, 1), (9, 2)} <= lengths
    assert len(lengths) == len(set(features["second_suit"]))
