"""The answer of `bury` in words."""

from collections.abc import Iterator

from baopen.advice.results import BuryAdvice, BuryChoice
from baopen_reports.wording.figures import NO_FIGURE
from baopen_reports.wording.phrases import Voice, auction_echo, doubt_about, footer
from baopen_reports.wording.play import plays_table
from baopen_reports.wording.summary import Row, Summary, Table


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
        footer=footer(advice.run, say),
        partial=advice.run.partial,
    )


def labelled_choices(advice: BuryAdvice, say: Voice) -> list[tuple[str, BuryChoice]]:
    """The choices by number, then the user's own buries, then the player's unsearched one."""
    labelled = [(str(place), choice) for place, choice in enumerate(advice.choices, 1)]
    labelled += [(say("answers.yours") + number, choice) for number, choice in _numbered_tries(advice)]
    return [*labelled, (say("answers.builtin"), advice.builtin)]


def _numbered_tries(advice: BuryAdvice) -> list[tuple[str, BuryChoice]]:
    several = len(advice.tried) > 1
    return [(f" {number}" if several else "", choice) for number, choice in enumerate(advice.tried, 1)]


def _remarks(advice: BuryAdvice, say: Voice) -> Iterator[str]:
    best = advice.best
    yield say("answers.bury_worth", bid=advice.bid, make=say.percent(best.make), score=say.signed(best.score))
    if (safer := advice.safer) and (gain := advice.safer_by):
        label = next(label for label, choice in labelled_choices(advice, say) if _same(choice, safer))
        yield say(
            "advice.safer", label=label, gain=say.amount(gain.times(100)), score=say.signed(safer.score)
        )
    for number, choice in _numbered_tries(advice):
        if _same(choice, best):
            yield say("answers.tried_best", number=number)
        elif choice.behind.clearly_negative:
            yield say("answers.tried_ahead", number=number)
        elif choice.tied:
            yield say("answers.tried_tied", number=number)
        else:
            yield say(
                "answers.tried_behind", number=number, rank=choice.rank, behind=say.amount(choice.behind)
            )
    if advice.auction:
        yield auction_echo(advice.auction, say)


def _choices(advice: BuryAdvice, say: Voice) -> Table:
    rows: list[Row] = []
    for label, choice in labelled_choices(advice, say):
        is_best = _same(choice, advice.best)
        gap = NO_FIGURE if is_best else say.amount(choice.behind)
        cells = (
            label,
            say.suit(choice.trump),
            choice.bury,
            say.signed(choice.score),
            say.percent(choice.make),
            gap,
        )
        reasons = doubt_about(choice, say) + [why.render(say.lang) for why in choice.reasons]
        note = say("answers.same_as_first") if rows and is_best else say.listed(reasons, "answers.semicolon")
        rows.append(Row(cells, best=not rows, note=note))
    columns = say.each("answers.trump", "answers.bury", "answers.score", "answers.make", "answers.behind")
    return Table(
        say("answers.buries", bid=advice.bid),
        ("#", *columns),
        tuple(rows),
        say("answers.buries_note", searched=advice.searched),
    )


def _leads(advice: BuryAdvice, say: Voice) -> Iterator[Table]:
    if advice.leads:
        numbered = [(str(place), lead) for place, lead in enumerate(advice.leads, 1)]
        yield plays_table(say("playing.leads"), numbered, "", say)


def _same(one: BuryChoice, other: BuryChoice) -> bool:
    return (one.trump, one.bury) == (other.trump, other.bury)
