"""The result of `simulate` in words."""

from baopen.simulation.games.simulate import Simulation
from baopen.simulation.summaries import AuctionSummary
from baopen_reports.wording.phrases import Voice, around, chances_table, footer
from baopen_reports.wording.summary import Row, Summary, Table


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
        footer=footer(games.run, say),
        partial=games.run.partial,
    )


def winning_bids_table(auctions: AuctionSummary, say: Voice) -> Table:
    bids = auctions.winning_bids
    rows = tuple(
        Row((str(at.bid), say.percent(at.share), say.percent(at.make), say.signed(at.score))) for at in bids
    )
    commonest = max(range(len(bids)), key=lambda place: bids[place].deals, default=0)
    return Table(
        say("answers.winning_bids"),
        say.each("answers.bid", "answers.how_often", "answers.make", "answers.score"),
        around(rows, commonest, 11),
        all_rows=rows,
    )


def _seats(games: Simulation, say: Voice) -> Table:
    rows = tuple(
        Row(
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
    return Table(say("answers.accounts"), columns, rows, say("answers.accounts_note"))
