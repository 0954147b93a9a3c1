"""The page that steps through one reviewed deal, or through many."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from baopen.advice.review.result import Review
from baopen.advice.review.totals import SeatTotals
from baopen.advice.review.whole_table import table_reviews
from baopen.files.spool import Spool
from baopen.files.writing import writing_text
from baopen.messages import Message
from baopen.rules import Rules
from baopen_reports.pages.account_graph import AccountGraph, account_graph
from baopen_reports.pages.rendering import fill_in_pieces
from baopen_reports.wording.figures import NO_FIGURE
from baopen_reports.wording.phrases import Voice, joined_run, rules_in_brief, warnings_in_words
from baopen_reports.wording.review import ReviewSummary, totals_tables, verdict_of, who_lost
from baopen_reports.wording.steps import ReviewStep, steps_of


@dataclass(frozen=True)
class IndexEntry:
    title: str
    headline: str
    loss: str
    worst_grade: str | None


@dataclass(frozen=True)
class Section:
    """One review. Steps are numbered from 1, and `errors` lists theirs with the costliest first."""

    review: Review
    verdict: ReviewSummary
    own_rules: str  # if they are not those at the foot of the page
    graph: AccountGraph | None
    steps: list[ReviewStep]
    step_of_decision: list[int]
    errors: list[int]


def write_page(reviews: Review | Sequence[Review], path: Path, lang: str) -> list[Message]:
    page = page_in_pieces(reviews, lang)
    with writing_text(path) as file:
        file.writelines(page)
    return []


def page_in_pieces(reviews: Review | Sequence[Review], lang: str) -> Iterator[str]:
    """Goes through the reviews several times, so as never to hold more than one deal's."""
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
        totals=[
            list(totals_tables(seat, of_seat, say))
            for seat, of_seat in sorted(totals.items())
            if of_seat.deals > 1
        ],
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
