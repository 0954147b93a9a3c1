"""Where the marks go in the graph of a seat's expected account. `review_parts.html` draws them as SVG."""

from dataclasses import dataclass
from itertools import count
from math import ceil, floor
from typing import NamedTuple

from baopen.advice.review.result import Decision, Review
from baopen.simulation.intervals import Estimate

_MOST_GRID_STEPS = 5
_LEAST_SPAN = 20  # points of account, so that noise does not look like a swing
_TRICK_LABEL_WIDTH = 18


class GraphFrame(NamedTuple):
    """The picture's size and the edges of its plot, in units of about a pixel on a phone."""

    width: int = 330
    height: int = 200
    left: int = 38
    right: int = 322
    top: int = 24
    bottom: int = 180


class GraphPoint(NamedTuple):
    """A decision's value `before` it, with the ends of its interval, and `after` its loss."""

    decision: Decision
    x: float
    before: float
    low: float
    high: float
    after: float


@dataclass(frozen=True)
class AccountGraph:
    frame: GraphFrame
    marks: tuple[GraphPoint, ...]
    ending: tuple[float, float] | None  # what the seat got
    levels: dict[int, float]  # the height of each round account
    tricks: dict[int, float]  # those that there is room to number
    play_starts: float


def account_graph(review: Review) -> AccountGraph | None:
    """Places the graph's points, or returns None if there are not two to join."""
    decisions, accounts = review.decisions, [] if review.account is None else [review.account]
    columns = len(decisions) + len(accounts)
    if columns < 2:
        return None
    heights: list[float] = [0, *accounts]
    for made in decisions:
        heights += [*_ends(made.value), made.value.mean - made.loss.mean]
    frame, levels = GraphFrame(), _round_levels(min(heights), max(heights))
    column_width = (frame.right - frame.left) / columns

    def x(column: float) -> float:
        return round(frame.left + (column + 0.5) * column_width, 1)

    def y(account: float) -> float:
        share = (account - levels[0]) / (levels[-1] - levels[0])
        return round(frame.bottom - share * (frame.bottom - frame.top), 1)

    marks = tuple(
        GraphPoint(
            made,
            x(column),
            before=y(made.value.mean),
            low=y(_ends(made.value)[0]),
            high=y(_ends(made.value)[1]),
            after=y(made.value.mean - made.loss.mean),
        )
        for column, made in enumerate(decisions)
    )
    tricks = [(mark.decision.trick, mark.x) for mark in marks if mark.decision.trick]
    return AccountGraph(
        frame=frame,
        marks=marks,
        ending=(x(columns - 1), y(accounts[0])) if accounts else None,
        levels={level: y(level) for level in levels},
        tricks=dict(tricks[:: ceil(_TRICK_LABEL_WIDTH / column_width)]),
        play_starts=x(len(marks) - len(tricks) - 0.5),
    )


def _ends(value: Estimate) -> tuple[float, float]:
    """Too few deals give no interval to draw."""
    return (value.mean, value.mean) if value.rough else (value.low, value.high)


def _round_levels(low: float, high: float) -> range:
    """Returns a few evenly spaced round numbers that take in both."""
    high = max(high, low + _LEAST_SPAN)
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if high - low <= _MOST_GRID_STEPS * step)
    return range(floor(low / step) * step, ceil(high / step) * step + 1, step)
