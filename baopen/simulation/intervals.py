"""Estimates with their 95% intervals. They are finite however few the deals."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum, hypot, sqrt
from typing import Annotated, Any, ClassVar

from baopen.store.fields import Key

Z = 1.959963984540054
# The margin of a mean whose spread is unknown: no deal moves an account by more (three times -500 - 250).
WIDEST_MARGIN = 2250.0
# An interval from fewer deals is marked as rough. More are needed if every deal gave the same value.
FEWEST_DEALS, FEWEST_EQUAL_DEALS = 10, 30
# No points and a slam, each with the deals that `score_interval` adds. benchmarks/frames.py checks them.
UNSEEN_SCORES = ((-500, 0.5), (500, 1.5))
_ROUNDING = 1e-4  # the margin that rounding can leave when all values are equal
_T_FOR_FEW = (12.706, 4.303, 3.182, 2.776)


@dataclass(frozen=True, slots=True)
class Estimate:
    """A mean or a rate, with its 95% interval."""

    mean: Annotated[float, Key("mean")]
    low: Annotated[float, Key("low")]
    high: Annotated[float, Key("high")]
    rough: ClassVar[bool] = False

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2

    @property
    def never_varied(self) -> bool:
        return self.margin < _ROUNDING

    @property
    def clearly_positive(self) -> bool:
        return self.low > 0 and not self.rough

    @property
    def clearly_negative(self) -> bool:
        return self.high < 0 and not self.rough

    def times(self, factor: float) -> "Estimate":
        low, high = sorted((factor * self.low, factor * self.high))
        return type(self)(factor * self.mean, low, high)

    def to_dict(self) -> dict[str, float]:
        return {"mean": self.mean, "low": self.low, "high": self.high}

    def columns(self, name: str) -> dict[str, float]:
        """The three cells of a flat row."""
        return {name: self.mean, f"{name}_low": self.low, f"{name}_high": self.high}


class RoughEstimate(Estimate):
    """An estimate from too few deals for its interval to be displayed. It compares like any other."""

    __slots__ = ()
    rough = True
    __hash__ = Estimate.__hash__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Estimate) and self.to_dict() == other.to_dict()


def mean_interval(count: float, total: float, squares: float) -> Estimate:
    """Student's interval for the mean of `count` values, from their sum and the sum of their squares."""
    if count <= 0:
        return _around(0.0, 0.0, 0)
    return _around(total / count, (squares - total * total / count) / (count * count), count)


def score_interval(count: float, total: float, squares: float) -> Estimate:
    """`mean_interval` for the declarer's scores, which allows for extremes that few deals have yet to meet.

    Each side's spread is taken as if some deals more had ended with the extreme score on that side.
    """
    found = mean_interval(count, total, squares)
    if count < 2:
        return found
    below, above = (
        hypot(found.margin, Z * sqrt(unseen) * (extreme - found.mean) / count)
        for extreme, unseen in UNSEEN_SCORES
    )
    kind = RoughEstimate if count < FEWEST_DEALS else Estimate
    return kind(found.mean, found.mean - below, found.mean + above)


def estimate(values: Any) -> Estimate:
    """The mean of independent values, or the rate of true ones, with its interval. It skips missing ones."""
    import pandas as pd

    known = pd.Series(values).dropna()
    numbers = known.to_numpy(float)
    if pd.api.types.infer_dtype(known) == "boolean":
        return rate_interval(float(numbers.sum()), len(numbers))
    return mean_interval(len(numbers), float(numbers.sum()), float((numbers * numbers).sum()))


def rate_interval(hits: float, count: float) -> Estimate:
    """Wilson's interval, which stays accurate for rates near 0 and 1."""
    if count <= 0:
        return RoughEstimate(0.0, 0.0, 1.0)
    rate = min(1.0, max(0.0, hits / count))
    pull = Z * Z / count
    centre = (rate + pull / 2) / (1 + pull)
    margin = sqrt(pull * (rate * (1 - rate) + pull / 4)) / (1 + pull)
    kind = RoughEstimate if round(count) < FEWEST_DEALS else Estimate
    return kind(rate, max(0.0, min(rate, centre - margin)), min(1.0, max(rate, centre + margin)))


def ratio_interval(w: float, wx: float, ww: float, wwx: float, wwxx: float) -> Estimate:
    """The interval for the weighted mean Σwx / Σw, from the sums of w, wx, w², w²x and w²x²."""
    if w <= 0 or ww <= 0:
        return _around(0.0, 0.0, 0)
    mean = wx / w
    return _around(mean, (wwxx - 2 * mean * wwx + mean * mean * ww) / w / w, w * w / ww)


def pooled_mean(means: Sequence[Estimate], counts: Sequence[int], weights: Sequence[float]) -> Estimate:
    """The weighted mean of several results of `mean_interval`; `counts` are their sample sizes."""
    w = wx = ww = wwx = wwxx = 0.0
    for part, count, weight in zip(means, counts, weights, strict=True):
        spread = (part.margin / _student(count - 1)) ** 2 * (count - 1) if count > 1 else 0.0
        square = weight * weight / count
        w, wx, ww = w + weight, wx + weight * part.mean, ww + square
        wwx, wwxx = wwx + square * part.mean, wwxx + square * (spread + part.mean**2)
    return ratio_interval(w, wx, ww, wwx, wwxx)


def sum_of(parts: Sequence[Estimate]) -> Estimate:
    """The sum of independent means. It is rough if its rough parts make up much of its margin."""
    total, margin = fsum(part.mean for part in parts), hypot(*(part.margin for part in parts))
    rough = [part.margin for part in parts if part.rough]
    kind = RoughEstimate if rough and 2 * hypot(*rough) >= margin else Estimate
    return kind(total, total - margin, total + margin)


def _around(mean: float, variance: float, count: float) -> Estimate:
    """`variance` is that of the mean, before Bessel's correction."""
    if count < 2:
        margin = WIDEST_MARGIN
    else:
        margin = _student(count - 1) * sqrt(max(0.0, variance) * count / (count - 1))
    fewest = FEWEST_EQUAL_DEALS if margin < _ROUNDING else FEWEST_DEALS
    return (RoughEstimate if round(count) < fewest else Estimate)(mean, mean - margin, mean + margin)


def _student(freedom: float) -> float:
    """The 97.5% point of Student's t, to three figures, without the cost of importing scipy.

    Beyond the table it uses the Cornish-Fisher series, whose third term is adjusted to cover the later terms.
    """
    if freedom < len(_T_FOR_FEW) + 1:
        return _T_FOR_FEW[int(freedom) - 1]
    return Z + (2.37227 + (2.8225 + 2.9 / freedom) / freedom) / freedom
