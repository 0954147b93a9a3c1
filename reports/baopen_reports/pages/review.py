"""The page that steps through one reviewed deal, or through many, with a graph of the expected account."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from math import ceil, floor
from typing import NamedTuple

from baopen.advice.review.result import Decision, Review
from baopen.advice.review.totals import SeatTotals, table_reviews
from baopen.files.spool import Spool
from baopen.rules import Rules
from baopen.simulation.intervals import Estimate
from baopen_reports.pages.rendering import fill_in_pieces
from baopen_reports.wording.phrases import NO_FIGURE, Voice, joined_run, rules_in_brief, warnings_in_words
from baopen_reports.wording.review import ReviewSummary, totals_tables, verdict_of, who_lost
from baopen_reports.wording.steps import ReviewStep, steps_of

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
    """A decision's place in the picture: its value `before` and `after` its loss, and the interval."""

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
    ending: tuple[float, float] | None  # the point for the seat's actual account
    levels: dict[int, float]  # the y of each grid line, by its account
    tricks: dict[int, float]  # the x of each trick whose number there is room for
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
    """Returns the ends of the interval, or the mean twice if there were too few deals for one."""
    return (value.mean, value.mean) if value.rough else (value.low, value.high)


def _round_levels(low: float, high: float) -> range:
    """Returns a few evenly spaced round numbers that cover `low` to `high`."""
    high = max(high, low + _LEAST_SPAN)
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if high - low <= _MOST_GRID_STEPS * step)
    return range(floor(low / step) * step, ceil(high / step) * step + 1, step)


@dataclass(frozen=True)
class IndexEntry:
    title: str
    headline: str
    loss: str
    worst_grade: str | None


@dataclass(frozen=True)
class Section:
    """One review. Steps are numbered from 1. `errors` lists the steps with errors, the costliest first."""

    review: Review
    verdict: ReviewSummary
    own_rules: str  # empty unless they differ from the rules in the page's footer
    graph: AccountGraph | None
    steps: list[ReviewStep]
    step_of_decision: list[int]
    errors: list[int]


def page_in_pieces(reviews: Review | Sequence[Review], lang: str) -> Iterator[str]:
    """Yields the page. It reads the reviews several times, so that only one deal's are in memory at once."""
    reviews, say = [reviews] if isinstance(reviews, Review) else reviews, Voice(lang)
    totals: defaultdict[int, SeatTotals] = defaultdict(SeatTotals)
    index: Spool[IndexEntry] = Spool()
    warnings: dict[str, None] = {}
    run = replace(reviews[0].run, deals=0)
    for review in reviews:
        run = joined_run(run, review.run)
        totals[review.seat].add(review)
        index.append(_index_entry(review, say))
        warnings |= dict.fromkeys(warnings_in_words(review.run, say))
    return fill_in_pieces(
        "review.html",
        run,
        say,
        warnings=warnings,
        totals=[totals_tables(seat, its, say) for seat, its in sorted(totals.items()) if its.deals > 1],
        who_lost=(who_lost(table, say) for table in table_reviews(reviews)),
        index=index,
        sections=(_section(review, run.rules, say) for review in reviews),
    )


def _index_entry(review: Review, say: Voice) -> IndexEntry:
    verdict = verdict_of(review, say)
    loss = say.loss(review.loss) if review.decisions else NO_FIGURE
    return IndexEntry(
        verdict.title, verdict.headline, loss, review.errors[0].grade if review.errors else None
    )


def _section(review: Review, page_rules: Rules, say: Voice) -> Section:
    steps, rules = steps_of(review, say), review.run.rules
    judged = [number for number, step in enumerate(steps, 1) if step.judgement]
    return Section(
        review=review,
        verdict=verdict_of(review, say),
        own_rules="" if rules == page_rules else rules_in_brief(rules, say, in_words=True),
        graph=account_graph(review),
        steps=steps,
        step_of_decision=judged,
        errors=[judged[review.decisions.index(error)] for error in review.errors],
    )
