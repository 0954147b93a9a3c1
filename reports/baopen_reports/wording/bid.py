"""The answer of `bid` in words."""

from collections.abc import Iterator
from itertools import groupby

from baopen.advice.results import BidAdvice
from baopen.simulation.intervals import Estimate
from baopen_reports.wording.figures import NO_FIGURE, amount, percent, signed
from baopen_reports.wording.phrases import Voice, auction_echo, footer, leading_up_to
from baopen_reports.wording.summary import Row, Summary, Table

TIED_MARK = "~"


def summarize_bid(advice: BidAdvice, say: Voice) -> Summary:
    return Summary(
        headline=_headline(advice, say),
        remarks=tuple(_remarks(advice, say)),
        hands=((say("answers.hand"), advice.hand),),
        tables=(_ceilings(advice, say),),
        footer=footer(advice.run, say),
        partial=advice.run.partial,
    )


def _headline(advice: BidAdvice, say: Voice) -> str:
    if advice.ceiling is None:
        return say("answers.pass_now")
    if not advice.contested:
        return say("answers.bid_alone", call=advice.call)
    if advice.ceiling == advice.call:
        return say("answers.bid_once", call=advice.call)
    return say("answers.bid_up_to", call=advice.call, ceiling=advice.ceiling)


def _remarks(advice: BidAdvice, say: Voice) -> Iterator[str]:
    passing = signed(advice.pass_value)
    if advice.ceiling is None:
        cheapest = advice.bids[0]
        yield say("answers.pass_worth", passing=passing, bid=cheapest.bid, value=signed(cheapest.value))
    else:
        yield say("answers.bid_worth", value=signed(advice.value), passing=passing)
        if advice.contested:
            yield say("answers.declares", declares=percent(advice.declares))
    if advice.tied_ceilings:
        yield say("answers.tied_ceilings", ceilings=say.listed(_tied_ways(advice, say), "answers.semicolon"))
    if advice.auction:
        yield auction_echo(advice.auction, say)
    if advice.order_assumed:
        yield say("answers.order_assumed")


def _tied_ways(advice: BidAdvice, say: Voice) -> Iterator[str]:
    if advice.pass_tied:
        yield say("answers.passing")
    if stretches := say.listed(_tied_stretches(advice)):
        yield say("answers.going_up_to", ceilings=stretches)


def _tied_stretches(advice: BidAdvice) -> Iterator[str]:
    for tied, options in groupby(advice.bids, key=lambda option: option.tied):
        first, *others = (option.bid for option in options)
        if tied:
            yield f"{first}–{others[-1]}" if others else str(first)


def _ceilings(advice: BidAdvice, say: Voice) -> Table:
    def row(ceiling: int | None, value: Estimate, behind: Estimate, *declaring: str) -> Row:
        best = ceiling == advice.ceiling
        name = say.ceiling(ceiling) + (f" {TIED_MARK}" if ceiling in advice.tied_ceilings else "")
        return Row((name, signed(value), NO_FIGURE if best else amount(behind), *declaring), best)

    passing = row(None, advice.pass_value, advice.pass_behind, NO_FIGURE, NO_FIGURE)
    bids = [row(at.bid, at.value, at.behind, percent(at.make), signed(at.score)) for at in advice.bids]
    centre = next((place for place, shown in enumerate(bids) if shown.best), 0)
    return Table(
        say("answers.ceilings"),
        say.each("answers.up_to", "answers.value", "answers.behind", "answers.make", "answers.score"),
        (passing, *leading_up_to(bids, centre)),
        say("answers.ceilings_note", mark=TIED_MARK),
        (passing, *bids),
    )
