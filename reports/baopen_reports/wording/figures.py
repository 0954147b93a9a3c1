"""Estimates as text, never with an interval that is empty, impossible, or from too few deals to mean much.

`Voice` has these with their remarks in words. The defaults are for crowded tables, whose notes explain them.
"""

from baopen.simulation.intervals import Estimate

NO_FIGURE = "–"
THIN_MARK = "?"
_MOST_DECIMALS = 4


def percent(rate: Estimate, too_few: str = f" {THIN_MARK}") -> str:
    """Writes a rate as `62.3% ±0.5`, or as `99.9% (99.5–100)` where a margin would pass 0 or 100."""
    if rate.rough:
        return f"{rate.mean:.0%}{too_few}"
    decimals = 2 if rate.mean < 0.01 and rate.margin < 0.001 else 1
    scaled, step = rate.times(100), 10**-decimals
    mean, margin = f"{scaled.mean:.{decimals}f}", _margin(scaled, decimals)
    if float(margin) <= min(float(mean), round(100 - float(mean), decimals)):
        return f"{mean}% ±{margin}"
    low, high = round(min(scaled.low, 100 - step), decimals), round(max(scaled.high, step), decimals)
    return f"{mean}% ({low:g}–{high:g})"


def signed(estimate: Estimate, too_few: str = f" {THIN_MARK}", always: str = "") -> str:
    """Writes an estimate with its sign, as in `+12.3 ±0.7`."""
    return _number(estimate, "+", too_few, always)


def amount(estimate: Estimate, too_few: str = f" {THIN_MARK}", always: str = "") -> str:
    """Writes an estimate as in `112.3 ±0.7`."""
    return _number(estimate, "-", too_few, always)


def _number(estimate: Estimate, sign: str, too_few: str, always: str) -> str:
    """Digits are added where rounding would hide whether the interval reaches 0."""
    mean = f"{estimate.mean:{sign}z.1f}"
    if estimate.rough:
        return mean + too_few
    if estimate.never_varied:
        return mean + always if float(mean) else "0"
    reaches_zero = estimate.low <= 0 <= estimate.high
    for decimals in range(1, _MOST_DECIMALS + 1):
        mean, margin = f"{estimate.mean:{sign}z.{decimals}f}", _margin(estimate, decimals)
        if (abs(float(mean)) <= float(margin)) == reaches_zero:
            break
    return f"{mean} ±{margin}"


def _margin(estimate: Estimate, decimals: int) -> str:
    """Returns the longer side of the interval, never rounded to nothing."""
    margin = max(estimate.high - estimate.mean, estimate.mean - estimate.low, 10**-decimals)
    return f"{margin:.0f}" if margin >= 10 and decimals == 1 else f"{margin:.{decimals}f}"
