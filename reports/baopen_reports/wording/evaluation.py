"""The answer of `evaluate` in words."""

from baopen.advice.results import Evaluation
from baopen.rules import BIDS, LOWEST_BID, NO_BID, USUAL_BID
from baopen_reports.wording.count import ceilings_on_chart, terms_table
from baopen_reports.wording.figures import NO_FIGURE
from baopen_reports.wording.phrases import Voice, chances_table, leading_up_to
from baopen_reports.wording.summary import Summary, TextRow, TextTable


def summarize_evaluation(result: Evaluation, say: Voice) -> Summary:
    key = "answers.evaluated" if result.ceiling else "answers.evaluated_weak"
    headline = say(key, rank=_rank(result.percentile, say), ceiling=result.ceiling)
    caution = say("answers.count_is_rough" if result.count_applies else "answers.count_is_standard")
    count = terms_table(result.count, caution, say)
    on_chart = [ceilings_on_chart(result.chart, say)] if result.chart else []
    outlook = say(
        "answers.outlook",
        bid=USUAL_BID,
        make=say.percent(result.make),
        score=say.signed(result.score),
        points=say.amount(result.points),
    )
    return Summary(
        headline=headline,
        remarks=(_break_even(result, say), result.description.render(say.lang), outlook, *on_chart),
        hands=((say("answers.hand"), result.hand),),
        tables=(count, _bids(result, say), _trumps(result, say), chances_table(result.chances, say)),
    )


def _break_even(result: Evaluation, say: Voice) -> str:
    """States the break-even bid, with the main reason why the ceiling is another bid."""
    even, ceiling = result.break_even or NO_BID, result.ceiling or NO_BID
    why = "ceiling_lower" if ceiling < even else "ceiling_higher" if ceiling > even else "ceiling_same"
    if result.break_even:
        return say("answers.breaks_even", bid=even, why=say(f"answers.{why}"))
    return say("answers.never_even", bid=LOWEST_BID, why=say(f"answers.{why}"))


def _rank(percentile: float, say: Voice) -> str:
    if percentile < 1:
        return say("answers.among_weakest")
    # Rounded down, so that no hand is said to beat 100% of hands.
    decimals = 1 if percentile >= 99 else 0
    share = min(int(percentile * 10**decimals) / 10**decimals, 99.9)
    return say("answers.better_than", share=f"{share:.{decimals}f}")


def _bids(result: Evaluation, say: Voice) -> TextTable:
    rows = tuple(
        TextRow(
            (str(at.bid), say.percent(at.make), say.signed(at.score), say.percent(at.reach)),
            at.bid == result.break_even,
        )
        for at in result.bids
    )
    return TextTable(
        say("answers.against_random"),
        say.each("answers.bid", "answers.make", "answers.score", "answers.reach"),
        leading_up_to(rows, BIDS.index(result.break_even or LOWEST_BID)),
        say("answers.against_random_note"),
        rows,
    )


def _trumps(result: Evaluation, say: Voice) -> TextTable:
    rows = tuple(
        TextRow(
            (
                say.suit(suit.trump),
                say.percent(suit.share),
                say.percent(suit.make) if suit.make else NO_FIGURE,
                say.signed(suit.score) if suit.score else NO_FIGURE,
            )
        )
        for suit in result.trumps
    )
    columns = say.each("answers.trump", "answers.how_often", "answers.make", "answers.score")
    return TextTable(say("answers.trumps_title", bid=USUAL_BID), columns, rows)
