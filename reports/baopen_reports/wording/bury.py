"""The answer of `bury` in words."""

from collections.abc import Iterator

from baopen.advice.remarks import explanation
from baopen.advice.results import BuryAdvice, BuryChoice
from baopen_reports.wording.phrases import Voice, auction_echo
from baopen_reports.wording.play import choice_row, numbered_tries, plays_table
from baopen_reports.wording.summary import Summary, TextTable


def summarize_bury(advice: BuryAdvice, say: Voice) -> Summary:
    best = advice.best
    lead = advice.leads[0].cards if advice.leads else advice.opening_lead
    hands = [(say("answers.kept"), best.kept), (say("answers.opening_lead"), lead)]
    if advice.kitty:
        hands.append((say("answers.kitty"), advice.kitty))
    return Summary(
        headline=say("answers.bury_these", suit=say.suit(best.trump)),
        pick=best.bury,
        remarks=tuple(_remarks(advice, say)),
        hands=tuple(hands),
        trump=best.trump,
        tables=(_choices(advice, say), *_leads(advice, say)),
    )


def labelled_choices(advice: BuryAdvice, say: Voice) -> list[tuple[str, BuryChoice]]:
    """Returns the choices by number, then the user's own buries, then the player's unsearched one."""
    labelled = [(str(place), choice) for place, choice in enumerate(advice.choices, 1)]
    labelled += [(say("answers.yours") + number, choice) for number, choice in numbered_tries(advice.tried)]
    return [*labelled, (say("answers.builtin"), advice.builtin)]


def _remarks(advice: BuryAdvice, say: Voice) -> Iterator[str]:
    best = advice.best
    yield say("answers.bury_worth", bid=advice.bid, make=say.percent(best.make), score=say.signed(best.score))
    if (safer := advice.safer) and (gain := advice.safer_by):
        label = next(label for label, choice in labelled_choices(advice, say) if _same(choice, safer))
        yield say(
            "advice.safer", label=label, gain=say.amount(gain.times(100)), score=say.signed(safer.score)
        )
    yield from verdicts_on_tries(advice, say)
    if advice.auction:
        yield auction_echo(advice.auction, say)


def verdicts_on_tries(advice: BuryAdvice, say: Voice) -> Iterator[str]:
    """A sentence for each of the user's own buries."""
    for number, choice in numbered_tries(advice.tried):
        if _same(choice, advice.best):
            yield say("answers.tried_best", number=number)
        elif choice.behind.clearly_negative:
            yield say("answers.tried_ahead", number=number)
        elif choice.tied:
            yield say("answers.tried_tied", number=number)
        else:
            figures = {"rank": choice.rank, "behind": say.amount(choice.behind)}
            behind = say("answers.tried_behind", number=number, **figures)
            yield say.sentences(behind, explanation(choice.why_not).render(say.lang))


def _choices(advice: BuryAdvice, say: Voice) -> TextTable:
    rows = (
        choice_row((label, say.suit(at.trump), at.bury), at, place, _same(at, advice.best), say)
        for place, (label, at) in enumerate(labelled_choices(advice, say))
    )
    columns = say.each("answers.trump", "answers.bury", "answers.score", "answers.make", "answers.behind")
    return TextTable(
        say("answers.buries", bid=advice.bid),
        ("#", *columns),
        tuple(rows),
        say("answers.buries_note", searched=advice.searched),
    )


def _leads(advice: BuryAdvice, say: Voice) -> Iterator[TextTable]:
    if advice.leads:
        numbered = [(str(place), lead) for place, lead in enumerate(advice.leads, 1)]
        yield plays_table(say("playing.leads"), numbered, "", say)


def _same(one: BuryChoice, other: BuryChoice) -> bool:
    return (one.trump, one.bury) == (other.trump, other.bury)
