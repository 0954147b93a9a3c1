"""The facts that an answer was given, said back so that a misreading shows."""

from collections.abc import Sequence
from dataclasses import replace

from baopen.cards import HAND_SIZE
from baopen.game.auction import seat_name
from baopen.notation.facts import KITTY, TRUMPS, Fact, Holds, Lacks, Length
from baopen_reports.wording.cards import spell_cards
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.summary import Summary


def with_facts(summary: Summary, facts: Sequence[Fact], trump: str | None, say: Voice) -> Summary:
    """`trump` is that of a deal in play, and None before one is named."""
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
