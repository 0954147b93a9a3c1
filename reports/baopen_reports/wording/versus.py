"""What other rules change, put ahead of the answer under the rules in force."""

from dataclasses import replace

from baopen.advice.results import Evaluation
from baopen.rules import USUAL_BID
from baopen.simulation.games.simulate import Simulation
from baopen.simulation.versus import Versus
from baopen_reports.wording.phrases import Voice, rules_in_brief
from baopen_reports.wording.summary import Row, Summary, Table


def with_versus(summary: Summary, result: Evaluation | Simulation, say: Voice) -> Summary:
    versus = result.versus
    if versus is None or (isinstance(result, Simulation) and not result.auctions.played):
        return summary
    own = result if isinstance(result, Evaluation) else result.auctions
    names = [rules_in_brief(rules, say, in_words=True) for rules in (result.run.rules, versus.rules)]
    rows = [
        Row((names[0], say.signed(own.score), say.percent(own.make))),
        Row((names[1], say.signed(versus.score), say.percent(versus.make))),
    ]
    if versus.changed.mean:
        changes = say.signed(versus.score_change), say.signed(versus.make_change.times(100))
        rows.append(Row((say("versus.change"), *changes)))
    table = Table(
        say("versus.title_at_bid", bid=USUAL_BID) if own is result else say("versus.title"),
        say.each("versus.rules", "answers.score", "answers.make"),
        tuple(rows),
        say("versus.note"),
    )
    return replace(
        summary,
        headline=_verdict(versus, names[1], say),
        remarks=(
            say("versus.changed", share=say.percent(versus.changed)),
            say("versus.the_rest", rules=names[0]),
            summary.headline,
            *summary.remarks,
        ),
        tables=(table, *summary.tables),
    )


def _verdict(versus: Versus, rules: str, say: Voice) -> str:
    if not versus.changed.mean:
        return say("versus.no_change", rules=rules)
    score, make = versus.score_change, versus.make_change.times(100)
    is_clear = any(change.clearly_positive or change.clearly_negative for change in (score, make))
    key = "versus.clear" if is_clear else "versus.unclear"
    return say(key, rules=rules, score=say.signed(score), make=say.signed(make))
