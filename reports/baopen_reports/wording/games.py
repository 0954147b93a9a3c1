"""The results of `simulate` and `compare` in words."""

from baopen.advice.compare import GAINS, Comparison
from baopen.quoting import printable
from baopen.simulation.games.simulate import Simulation
from baopen.simulation.summaries import AuctionSummary
from baopen_reports.wording.phrases import Voice, around, chances_table
from baopen_reports.wording.summary import Summary, TextRow, TextTable


def summarize_games(games: Simulation, say: Voice) -> Summary:
    auctions = games.auctions
    tables = [_seats(games, say)]
    remarks = [say("answers.passed_out", passed_out=say.percent(auctions.passed_out))]
    headline = say("answers.all_passed")
    if auctions.played:
        headline = say("answers.games", bid=say.amount(auctions.bid), make=say.percent(auctions.make))
        remarks.insert(0, say("answers.declarer_scores", score=say.signed(auctions.score)))
        tables += [winning_bids_table(auctions, say), chances_table(auctions.chances, say)]
    return Summary(
        headline=headline,
        remarks=tuple(remarks),
        tables=tuple(tables),
    )


def winning_bids_table(auctions: AuctionSummary, say: Voice) -> TextTable:
    bids = auctions.winning_bids
    rows = tuple(
        TextRow((str(at.bid), say.percent(at.share), say.percent(at.make), say.signed(at.score)))
        for at in bids
    )
    commonest = max(range(len(bids)), key=lambda place: bids[place].deals, default=0)
    return TextTable(
        say("answers.winning_bids"),
        say.each("answers.bid", "answers.how_often", "answers.make", "answers.score"),
        around(rows, commonest, 11),
        all_rows=rows,
    )


def _seats(games: Simulation, say: Voice) -> TextTable:
    rows = tuple(
        TextRow(
            (
                say.seat(at.seat),
                say.player(at.player),
                f"{at.account:+,}",
                say.signed(at.value),
                say.percent(at.declared),
            )
        )
        for at in games.seats
    )
    columns = say.each(
        "answers.seat", "answers.player", "answers.account", "answers.a_deal", "answers.declared"
    )
    return TextTable(say("answers.accounts"), columns, rows, say("answers.accounts_note"))


def summarize_comparison(match: Comparison, say: Voice) -> Summary:
    first, second = map(printable if say.is_english else say.player, (match.run.player, match.run.opponents))
    if match.edge.clearly_positive:
        headline = say("players.stronger", first=first, second=second, edge=say.amount(match.edge))
    elif match.edge.clearly_negative:
        headline = say("players.weaker", first=first, second=second, edge=say.signed(match.edge))
    else:
        headline = say("players.level", first=first, second=second)
    rows = tuple(TextRow((say(f"players.role_{name}"), say.signed(getattr(match, name)))) for name in GAINS)
    table = TextTable(
        say("players.gains", first=first), say.each("players.role", "players.points_a_deal"), rows
    )
    return Summary(
        headline=headline,
        remarks=(say("players.duplicate", first=first, second=second),),
        tables=(table,),
    )
