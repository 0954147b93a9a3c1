import math

import numpy as np
import pytest
from scipy import stats

from baopen.simulation.intervals import (
    Estimate,
    RoughEstimate,
    mean_interval,
    pooled_mean,
    rate_interval,
    ratio_interval,
    sum_of,
)
from baopen.simulation.tallies import Groups, Moments, Weighted


@pytest.mark.parametrize("count", [2, 3, 5, 6, 12, 100, 5000])
def test_a_mean_has_students_interval(count) -> None:
    values = np.random.default_rng(count).integers(-500, 500, count)
    estimate = (Moments.of(values[:1]) + Moments.of(values[1:])).estimate()
    low, high = stats.t.interval(0.95, count - 1, values.mean(), stats.sem(values))
    assert estimate.mean == pytest.approx(values.mean())
    assert estimate.margin == pytest.approx((high - low) / 2, rel=1e-3)


@pytest.mark.parametrize(("hits", "count"), [(0, 1), (0, 50), (7, 50), (50, 50), (4000, 10_000)])
def test_a_rate_has_wilsons_interval(hits, count) -> None:
    expected = stats.binomtest(hits, count).proportion_ci(method="wilson")
    estimate = rate_interval(hits, count)
    assert (estimate.low, estimate.high) == pytest.approx(expected, abs=1e-12)


def test_too_few_deals_give_wide_finite_intervals() -> None:
    for estimate in (mean_interval(0, 0, 0), mean_interval(1, 20, 400), ratio_interval(0, 0, 0, 0, 0)):
        assert math.isfinite(estimate.mean)
        assert 1000 < estimate.margin < math.inf
    assert rate_interval(0, 0).margin == 0.5


def test_weighted_intervals_cover_the_truth_95_times_in_100() -> None:
    # Weighting uniform values by themselves gives a mean of 2/3.
    values = np.random.default_rng(1).random((400, 3000))
    tally = Weighted.of(values[:150], values[:150]) + Weighted.of(values[150:], values[150:])
    estimates = [tally.estimate(run) for run in range(3000)]
    assert 0.935 < np.mean([estimate.low < 2 / 3 < estimate.high for estimate in estimates]) < 0.965


def test_equal_weights_change_nothing() -> None:
    hits = np.random.default_rng(2).random((300, 2)) < 0.3
    weighted, unweighted = Weighted.of(hits, np.full((300, 1), 0.01)), Moments.of(hits)
    assert weighted.effective_size(1) == pytest.approx(300)
    assert weighted.estimate(1).to_dict() == pytest.approx(unweighted.estimate(1).to_dict())
    assert weighted.rate(1).to_dict() == pytest.approx(unweighted.rate(1).to_dict())


def test_grouped_sums_merge_by_key() -> None:
    none = np.array([], np.int64)
    total = (
        Groups(np.array([7, -2, 7])).sums(np.array([1, 10, 100]))
        + Groups(none).sums(none)
        + Groups(np.array([3, 7])).sums(np.array([5, 1000]))
    )
    assert list(total.items()) == [(-2, [1, 10]), (3, [1, 5]), (7, [3, 1101])]
    assert total[4] == total[99] == [0, 0]
    assert Groups(np.array([9, 4, 9])).histograms(np.array([2, 0, 2]), 3)[9] == [0, 0, 2]


def test_pooling_means_by_their_counts_equals_one_mean_of_all() -> None:
    groups = [np.array([3, 9, 40]), np.array([-7]), np.arange(30)]
    counts = [len(group) for group in groups]
    pooled = pooled_mean([Moments.of(group).estimate() for group in groups], counts, counts)
    assert pooled.to_dict() == pytest.approx(Moments.of(np.concatenate(groups)).estimate().to_dict())


def test_a_sum_is_rough_only_if_its_rough_parts_matter():
    sound = Estimate(0, -10, 10)
    assert not sum_of([sound, RoughEstimate(0, -1, 1)]).rough
    assert sum_of([sound, RoughEstimate(0, -9, 9)]).rough
    assert sum_of([RoughEstimate(0, 0, 0)]).rough
