"""The answer of `evaluate` in words."""

from baopen.advice.results import Evaluation
from baopen.rules import BIDS, LOWEST_BID, USUAL_BID
from baopen_reports.wording.figures import NO_FIGURE, amount, percent, signed
from baopen_reports.wording.phrases import Voice, chances_table, footer, leading_up_to
from baopen_reports.wording.summary import Row, Summary, Table


def summarize_evaluation(result: Evaluation, say: Voice) -> Summary:
    rank = _rank(result.percentile, say)
    if result.break_even is None:
        headline = say("answers.evaluated_weak", rank=rank, bid=LOWEST_BID)
    else:
        headline = say("answers.evaluated", rank=rank, bid=result.break_even)
    outlook = say(
        "answers.outlook",
        bid=USUAL_BID,
        make=percent(result.make),
        score=signed(result.score),
        points=amount(result.points),
    )
    return Summary(
        headline=headline,
        remarks=(result.description.render(say.lang), outlook),
        hands=((say("answers.hand"), result.hand),),
        tables=(_bids(result, say), _trumps(result, say), chances_table(result.chances, say)),
        footer=footer(result.run, say),
        partial=result.run.partial,
    )


def _rank(percentile: float, say: Voice) -> str:
    if percentile < 1:
        return say("answers.among_weakest")
    # Rounded down, so that no hand is said to beat 100% of hands.
    decimals = 1 if percentile >= 99 else 0
    share = min(int(percentile * 10**decimals) / 10**decimals, 99.9)
    return say("answers.better_than", share=f"{share:.{decimals}f}")


def _bids(result: Evaluation, say: Voice) -> Table:
    rows = tuple(
        Row((str(at.bid), percent(at.make), signed(at.score), percent(at.reach)), at.bid == result.break_even)
        for at in result.bids
    )
    return Table(
        say("answers.against_random"),
        say.each("answers.bid", "answers.make", "answers.score", "answers.reach"),
        leading_up_to(rows, BIDS.index(result.break_even or LOWEST_BID)),
        say("answers.against_random_note"),
        rows,
    )


def _trumps(result: Evaluation, say: Voice) -> Table:
    rows = tuple(
        Row(
            (
                say.suit(suit.trump),
                percent(suit.share),
                percent(suit.make) if suit.make else NO_FIGURE,
                signed(suit.score) if suit.score else NO_FIGURE,
            )
        )
        for suit in result.trumps
    )
    columns = say.each("answers.trump", "answers.how_often", "answers.make", "answers.score")
    return Table(say("answers.trumps_title", bid=USUAL_BID), columns, rows)
