"""Estimates as text. A margin is never rounded to nothing, so no figure looks exact."""

from baopen.simulation.intervals import Estimate

NO_FIGURE = "–"


def percent(rate: Estimate) -> str:
    """Such as `62.3% ±0.5`. The margin is the longer side of the interval, in percentage points."""
    decimals = 2 if 0 < rate.mean < 0.01 and rate.margin < 0.001 else 1
    return f"{100 * rate.mean:.{decimals}f}% {_margin(rate, 100, decimals)}"


def signed(estimate: Estimate) -> str:
    """Such as `+12.3 ±0.7`."""
    return f"{estimate.mean:+z.1f} {_margin(estimate)}"


def amount(estimate: Estimate) -> str:
    """Such as `112.3 ±0.7`."""
    return f"{estimate.mean:z.1f} {_margin(estimate)}"


def _margin(estimate: Estimate, scale: int = 1, decimals: int = 1) -> str:
    margin = scale * max(estimate.high - estimate.mean, estimate.mean - estimate.low)
    return f"±{margin:.0f}" if margin >= 10 else f"±{max(margin, 10**-decimals):.{decimals}f}"
