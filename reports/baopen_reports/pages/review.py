"""The page that steps through one reviewed deal, or through many, with a graph of the expected account."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from math import ceil, floor
from typing import NamedTuple

from baopen.advice.review.result import Decision, Review
from baopen.advice.review.totals import SeatTotals, table_reviews
from baopen.rules import Rules
from baopen_reports.pages.rendering import fill_in_pieces
from baopen_reports.wording.phrases import NO_FIGURE, Voice, joined_run, rules_in_brief, warnings_in_words
from baopen_reports.wording.review import totals_tables, verdict_of, who_lost
from baopen_reports.wording.steps import steps_of

_MOST_GRID_STEPS = 5
_LEAST_SPAN = 20  # points of account, so that noise does not look like a swing
_TRICK_LABEL_WIDTH = 18


class GraphPoint(NamedTuple):
    """A decision's place in the picture: its value `before` and `after` its loss, and the interval."""

    decision: Decision
    x: float
    before: float
    low: float
    high: float
    after: float


class AccountGraph:
    """A column for each decision, and one for the seat's actual account. A unit is about a phone's pixel."""

    width, height = 330, 200
    left, right, top, bottom = 38, 322, 24, 180  # the edges of the plot

    def __init__(self, decisions: Sequence[Decision], account: int | None) -> None:
        accounts = [] if account is None else [account]
        heights = [height for made in decisions for height in _heights(made)] + [0, *accounts]
        self.levels = _round_levels(min(heights), max(heights))  # the accounts that have a grid line
        self._column_width = (self.right - self.left) / (len(decisions) + len(accounts))
        self.marks = [
            GraphPoint(made, self.x(column), *map(self.y, _heights(made)))
            for column, made in enumerate(decisions)
        ]
        self.ending = None if account is None else (self.x(len(decisions)), self.y(account))
        tricks = [(mark.decision.trick, mark.x) for mark in self.marks if mark.decision.trick]
        # The x of each trick whose number there is room for.
        self.tricks = dict(tricks[:: ceil(_TRICK_LABEL_WIDTH / self._column_width)])
        self.play_starts = self.x(len(decisions) - len(tricks) - 0.5)

    def x(self, column: float) -> float:
        return round(self.left + (column + 0.5) * self._column_width, 1)

    def y(self, account: float) -> float:
        share = (account - self.levels[0]) / (self.levels[-1] - self.levels[0])
        return round(self.bottom - share * (self.bottom - self.top), 1)


def _heights(made: Decision) -> tuple[float, float, float, float]:
    """Returns the accounts of a `GraphPoint`. With too few deals for an interval, its ends are the mean."""
    value = made.value
    low, high = (value.mean, value.mean) if value.rough else (value.low, value.high)
    return value.mean, low, high, value.mean - made.loss.mean


def _round_levels(low: float, high: float) -> range:
    """Returns a few evenly spaced round numbers that cover `low` to `high`."""
    high = max(high, low + _LEAST_SPAN)
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if high - low <= _MOST_GRID_STEPS * step)
    return range(floor(low / step) * step, ceil(high / step) * step + 1, step)


class Section:
    """One review. Steps are numbered from 1. `errors` lists the steps with errors, the costliest first."""

    def __init__(self, review: Review, page_rules: Rules, say: Voice) -> None:
        decisions, rules = review.decisions, review.run.rules
        self.review, self.verdict, self.steps = review, verdict_of(review, say), steps_of(review, say)
        self.own_rules = "" if rules == page_rules else rules_in_brief(rules, say, in_words=True)
        self.step_of_decision = [number for number, step in enumerate(self.steps, 1) if step.judgement]
        self.errors = [self.step_of_decision[decisions.index(error)] for error in review.errors]
        has_two_points = len(decisions) + (review.account is not None) >= 2
        self.graph = AccountGraph(decisions, review.account) if has_two_points else None


def page_in_pieces(reviews: Review | Sequence[Review], lang: str) -> Iterator[str]:
    """Yields the page. It reads the reviews several times, so that only one deal's are in memory at once."""
    reviews, say = [reviews] if isinstance(reviews, Review) else reviews, Voice(lang)
    totals: defaultdict[int, SeatTotals] = defaultdict(SeatTotals)
    warnings: dict[str, None] = {}
    run = replace(reviews[0].run, deals=0)
    for review in reviews:
        run = joined_run(run, review.run)
        totals[review.seat].add(review)
        warnings |= dict.fromkeys(warnings_in_words(review.run, say))
    return fill_in_pieces(
        "review.html",
        run,
        say,
        warnings=warnings,
        totals=[totals_tables(seat, its, say) for seat, its in sorted(totals.items()) if its.deals > 1],
        who_lost=(who_lost(table, say) for table in table_reviews(reviews)),
        reviews=reviews,
        verdict_of=partial(verdict_of, say=say),
        no_figure=NO_FIGURE,
        sections=(Section(review, run.rules, say) for review in reviews),
    )
