"""The count in words: the card, and a hand added up on it."""

from collections.abc import Mapping

from baopen.advice.results import ChartPlace, HandCount
from baopen.advice.table.count import Count
from baopen.advice.table.result import BidTable, CountCard
from baopen.notation import parse_cards
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.summary import TextRow, TextTable
from baopen_reports.wording.table import count_accuracy

EXAMPLE_HAND = parse_cards("BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332")


def weights_table(weights: Mapping[str, int], say: Voice) -> TextTable:
    rows = tuple(
        TextRow((say(f"findings.{name}"), f"{weight:+}"), note=say(f"pages.meaning_{name}"))
        for name, weight in weights.items()
        if weight
    )
    return TextTable(say("pages.count_add"), say.each("pages.count_what", "pages.count_each"), rows)


def ladder_table(count: CountCard, say: Voice) -> TextTable:
    rungs = count.ladder
    rows = [TextRow((f"<{rung.count}", say.ceiling(None))) for rung in rungs[:1]]
    for rung, above in zip(rungs, [*rungs[1:], None], strict=False):
        last = above.count - 1 if above else None
        counts = (
            f"{rung.count}+" if last is None else f"{rung.count}–{last}" if last > rung.count else str(last)
        )
        rows.append(TextRow((counts, str(rung.ceiling))))
    return TextTable(say("pages.count_read"), say.each("findings.count", "answers.up_to"), tuple(rows))


def count_measure(count: CountCard, say: Voice) -> str:
    if not count.hands:
        return say("pages.count_unmeasured")
    measured = say("pages.count_measured", hands=count.hands, deals=count.deals)
    return say.sentences(count_accuracy(count, say), measured)


def worked_example(table: BidTable, say: Voice) -> str:
    """Adds up EXAMPLE_HAND on this table's card."""
    count = Count(table.count.weights, table.count.ladder).of_hand(EXAMPLE_HAND, table.run.rules)
    return say.sentences(worked_sum(count, say), _reading(count, say))


def worked_sum(count: HandCount, say: Voice) -> str:
    terms = (f"{say.holding({term.feature: term.held})} ×{term.weight}" for term in count.terms if term.held)
    return say("pages.count_sum", terms=" + ".join(terms) or 0, count=count.total)


def ceilings_on_chart(place: ChartPlace, say: Voice) -> str:
    one, two, three = map(say.ceiling, place.up_to)
    return say(
        "playbook.up_to" if any(place.up_to) else "playbook.no_raise",
        count=place.count,
        one=one,
        two=two,
        three=three,
    )


def call_on_chart(place: ChartPlace, say: Voice) -> str:
    key = "playbook.chart_bids" if place.goes_on else "playbook.chart_passes"
    return say(key, count=place.count, bid=place.bid, least=place.least_count)


def terms_table(count: HandCount, caution: str, say: Voice) -> TextTable:
    rows = [
        TextRow((say(f"findings.{term.feature}"), str(term.held), f"×{term.weight}", str(term.adds)))
        for term in count.terms
    ]
    return TextTable(
        say("answers.count_title"),
        say.each("pages.count_what", "pages.count_held", "pages.count_each", "pages.count_adds"),
        (*rows, TextRow((say("pages.count_total"), "", "", str(count.total)), best=True)),
        say.sentences(_reading(count, say), caution),
    )


def _reading(count: HandCount, say: Voice) -> str:
    key = "pages.count_says" if count.ceiling else "pages.count_says_pass"
    return say(key, count=count.total, ceiling=count.ceiling)
