"""The result of `compare` in words."""

from baopen.advice.compare import GAINS, Comparison
from baopen.quoting import printable
from baopen_reports.wording.phrases import Voice, footer
from baopen_reports.wording.summary import Row, Summary, Table


def summarize_comparison(match: Comparison, say: Voice) -> Summary:
    first, second = map(printable if say.is_english else say.player, (match.run.player, match.run.opponents))
    if match.edge.clearly_positive:
        headline = say("players.stronger", first=first, second=second, edge=say.amount(match.edge))
    elif match.edge.clearly_negative:
        headline = say("players.weaker", first=first, second=second, edge=say.signed(match.edge))
    else:
        headline = say("players.level", first=first, second=second)
    rows = tuple(Row((say(f"players.role_{name}"), say.signed(getattr(match, name)))) for name in GAINS)
    table = Table(say("players.gains", first=first), say.each("players.role", "players.points_a_deal"), rows)
    return Summary(
        headline=headline,
        remarks=(say("players.duplicate", first=first, second=second),),
        tables=(table,),
        footer=footer(match.run, say),
        partial=match.run.partial,
    )
