"""Whole games and matches in words, and what `--given` and `--versus` add to an answer."""

from dataclasses import replace

from baopen.advice.compare import IN_PLAY, Comparison
from baopen.advice.results import Answer, Evaluation
from baopen.advice.table.result import BidTable
from baopen.cards import HAND_SIZE
from baopen.game.auction import USER, seat_name
from baopen.notation.facts import ANY, KITTY, TRUMPS, Counts, Fact, Holds, Lacks, Length
from baopen.quoting import printable
from baopen.rules import USUAL_BID
from baopen.simulation.games import Simulation
from baopen.simulation.intervals import Estimate
from baopen.simulation.summaries import AuctionSummary
from baopen_reports.wording.phrases import Summary, TextTable, Voice, around, chances_table, rules_in_brief

RARE = 0.002


def summarize_games(games: Simulation, say: Voice) -> Summary:
    auctions = games.auctions
    tables = [_seats(games, say)]
    remarks = [say("answers.passed_out", passed_out=say.percent(auctions.passed_out))]
    headline = say("answers.all_passed")
    if auctions.played:
        headline = say("answers.games", bid=say.amount(auctions.bid), make=say.percent(auctions.make))
        remarks.insert(0, say("answers.declarer_scores", score=say.signed(auctions.score)))
        tables += [winning_bids_table(auctions, say), chances_table(auctions.chances, say)]
    return Summary(headline=headline, remarks=tuple(remarks), tables=tuple(tables))


def winning_bids_table(auctions: AuctionSummary, say: Voice) -> TextTable:
    bids = auctions.winning_bids
    columns = say.each("answers.bid", "answers.how_often", "answers.make", "answers.score")
    table = TextTable(say("answers.winning_bids"), columns)
    for at in bids:
        table.add(str(at.bid), say.percent(at.share), say.percent(at.make), say.signed(at.score))
    commonest = max(range(len(bids)), key=lambda place: bids[place].deals, default=0)
    return table.showing(around(table.rows, commonest, 11))


def _seats(games: Simulation, say: Voice) -> TextTable:
    columns = "answers.seat", "answers.player", "answers.account", "answers.a_deal", "answers.declared"
    table = TextTable(say("answers.accounts"), say.each(*columns), note=say("answers.accounts_note"))
    for at in games.seats:
        figures = f"{at.account:+,}", say.signed(at.value), say.percent(at.declared)
        table.add(say.seat(at.seat), say.player(at.player), *figures)
    return table


def summarize_comparison(match: Comparison, say: Voice) -> Summary:
    first, second = map(printable if say.is_english else say.player, (match.run.player, match.run.opponents))
    if match.edge.clearly_positive:
        headline = say("players.stronger", first=first, second=second, edge=say.amount(match.edge))
    elif match.edge.clearly_negative:
        headline = say("players.weaker", first=first, second=second, edge=say.signed(match.edge))
    else:
        headline = say("players.level", first=first, second=second)
    table = TextTable(say("players.gains", first=first), say.each("players.role", "players.points_a_deal"))
    for name in IN_PLAY:
        table.add(say(f"players.role_{name}"), say.signed(getattr(match, name)))
    key = "players.bids_alike" if match.bidding.never_varied else "players.bidding"
    remarks = (
        say("players.duplicate", first=first, second=second),
        say(key, first=first, second=second, gain=say.signed(match.bidding)),
    )
    return Summary(headline=headline, remarks=remarks, tables=(table,))


def with_facts(summary: Summary, result: object, say: Voice) -> Summary:
    """Repeats the `--given` facts, so that a misreading shows."""
    if not isinstance(result, Answer | Simulation | BidTable) or not result.given:
        return summary
    facts, occurs, trump = result.given, result.occurs, getattr(result, "trump", None)
    listed = say.listed((_in_words(fact, trump, say) for fact in facts), "answers.semicolon")
    suits = set() if trump else {fact.suit for fact in facts if isinstance(fact, Length)}
    echo = say.sentences(
        say("given.echo_now" if trump else "given.echo", facts=listed),
        say("given.plain_suits") if suits - {TRUMPS} else "",
        say("given.long_suit") if TRUMPS in suits else "",
        _how_often(occurs, say) if occurs else "",
    )
    return replace(summary, remarks=(echo, *summary.remarks), footer=(say("given.unknown"), *summary.footer))


def _how_often(occurs: Estimate, say: Voice) -> str:
    if occurs.mean >= RARE:
        share = f"{occurs.mean:.1%}" if occurs.low == occurs.high else say.percent(occurs)
        return say("given.occurs", share=share)
    times = (f"{float(f'{1 / share:.2g}'):,.0f}" for share in (occurs.high, occurs.low))
    return say("given.occurs_rarely", times="–".join(dict.fromkeys(times)))


def _in_words(fact: Fact, trump: str | None, say: Voice) -> str:
    others = {KITTY: "given.bury" if trump else "given.kitty", ANY: "given.anyone", USER: "given.me"}
    holder = say(others[fact.holder]) if fact.holder in others else seat_name(fact.holder)
    if isinstance(fact, Counts):
        if fact.fewest == fact.most:
            bound = f"= {fact.most}"
        else:
            bound = f"≥ {fact.fewest}" if fact.fewest else f"≤ {fact.most}"
        feature = say(f"findings.{fact.feature}").lower()
        return say("given.counts", holder=holder, feature=feature, bound=bound)
    if isinstance(fact, Holds | Lacks):
        key = "given.holds" if isinstance(fact, Holds) else "given.lacks"
        return say(key, holder=holder, held=say.cards(fact.cards, trump))
    suit = say("given.trumps") if fact.suit in (trump, TRUMPS) else say.suit(fact.suit)
    if fact.most == 0:
        return say("given.void", holder=holder, suit=suit)
    if fact.fewest == fact.most:
        return say("given.exactly", holder=holder, suit=suit, length=fact.most)
    if fact.most == HAND_SIZE:
        return say("given.at_least", holder=holder, suit=suit, length=fact.fewest)
    return say("given.at_most", holder=holder, suit=suit, length=fact.most)


def with_versus(summary: Summary, result: object, say: Voice) -> Summary:
    if not isinstance(result, Evaluation | Simulation) or not (versus := result.versus):
        return summary
    if isinstance(result, Simulation) and not result.auctions.played:
        return summary
    own = result if isinstance(result, Evaluation) else result.auctions
    names = [rules_in_brief(rules, say, in_words=True) for rules in (result.run.rules, versus.rules)]
    title = say("versus.title_at_bid", bid=USUAL_BID) if own is result else say("versus.title")
    columns = say.each("versus.rules", "answers.score", "answers.make")
    table = TextTable(title, columns, note=say("versus.note"))
    table.add(names[0], say.signed(own.score), say.percent(own.make))
    table.add(names[1], say.signed(versus.score), say.percent(versus.make))
    headline = say("versus.no_change", rules=names[1])
    if versus.changed.mean:
        score, make = versus.score_change, versus.make_change.times(100)
        table.add(say("versus.change"), say.signed(score), say.signed(make))
        is_clear = any(change.clearly_positive or change.clearly_negative for change in (score, make))
        key = "versus.clear" if is_clear else "versus.unclear"
        headline = say(key, rules=names[1], score=say.signed(score), make=say.signed(make))
    remarks = (
        say("versus.changed", share=say.percent(versus.changed)),
        say("versus.the_rest", rules=names[0]),
        summary.headline,
        *summary.remarks,
    )
    return replace(summary, headline=headline, remarks=remarks, tables=(table, *summary.tables))
