"""What `--given` and `--versus` add to an answer: the facts said back, and what other rules change."""

from collections.abc import Sequence
from dataclasses import replace

from baopen.advice.results import Evaluation
from baopen.cards import HAND_SIZE
from baopen.game.auction import seat_name
from baopen.notation.facts import KITTY, TRUMPS, Fact, Holds, Lacks, Length
from baopen.rules import USUAL_BID
from baopen.simulation.games.simulate import Simulation
from baopen.simulation.versus import Versus
from baopen_reports.wording.cards import spell_cards
from baopen_reports.wording.phrases import Voice, rules_in_brief
from baopen_reports.wording.summary import Summary, TextRow, TextTable


def with_facts(summary: Summary, facts: Sequence[Fact], trump: str | None, say: Voice) -> Summary:
    """Says the facts back, so that a misreading shows. `trump` is None before one is named."""
    if not facts:
        return summary
    listed = say.listed((_in_words(fact, trump, say) for fact in facts), "answers.semicolon")
    has_suits = any(isinstance(fact, Length) for fact in facts)
    echo = say.sentences(
        say("given.echo_now" if trump else "given.echo", facts=listed),
        say("given.plain_suits") if has_suits and not trump else "",
    )
    return replace(summary, remarks=(echo, *summary.remarks), footer=(say("given.unknown"), *summary.footer))


def _in_words(fact: Fact, trump: str | None, say: Voice) -> str:
    holder = say("given.bury" if trump else "given.kitty") if fact.holder == KITTY else seat_name(fact.holder)
    if isinstance(fact, Holds | Lacks):
        key = "given.holds" if isinstance(fact, Holds) else "given.lacks"
        return say(key, holder=holder, held=spell_cards(fact.cards, say, trump, gap=" "))
    suit = say("given.trumps") if fact.suit in (trump, TRUMPS) else say.suit(fact.suit)
    if fact.most == 0:
        return say("given.void", holder=holder, suit=suit)
    if fact.fewest == fact.most:
        return say("given.exactly", holder=holder, suit=suit, length=fact.most)
    if fact.most == HAND_SIZE:
        return say("given.at_least", holder=holder, suit=suit, length=fact.fewest)
    return say("given.at_most", holder=holder, suit=suit, length=fact.most)


def with_versus(summary: Summary, result: Evaluation | Simulation, say: Voice) -> Summary:
    versus = result.versus
    if versus is None or (isinstance(result, Simulation) and not result.auctions.played):
        return summary
    own = result if isinstance(result, Evaluation) else result.auctions
    names = [rules_in_brief(rules, say, in_words=True) for rules in (result.run.rules, versus.rules)]
    rows = [
        TextRow((names[0], say.signed(own.score), say.percent(own.make))),
        TextRow((names[1], say.signed(versus.score), say.percent(versus.make))),
    ]
    if versus.changed.mean:
        changes = say.signed(versus.score_change), say.signed(versus.make_change.times(100))
        rows.append(TextRow((say("versus.change"), *changes)))
    table = TextTable(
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
