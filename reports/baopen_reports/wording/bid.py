"""The answers of `bid` and `evaluate` in words, and the count that they quote."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from baopen.advice.results import BidAdvice, Evaluation
from baopen.game.bulk_auctions import RIVALS
from baopen.notation import PASS, Call, parse_cards
from baopen.rules import BIDS, LOWEST_BID, NO_BID, USUAL_BID
from baopen.simulation.count import CountTerm
from baopen.simulation.intervals import Estimate
from baopen_reports.wording import phrases
from baopen_reports.wording.phrases import NO_FIGURE, TIED_MARK, Summary, TextRow, TextTable, Voice

EXAMPLE_HAND = parse_cards("BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332")
CALLS_SHOWN = 3  # the lowest bids; the advised one and the ceiling are shown too
ROWS_SHOWN = 5


def weights_table(weights: Mapping[str, int], say: Voice) -> TextTable:
    columns = say.each("pages.count_what", "pages.count_each")
    table = TextTable(say("pages.count_add"), columns, note=say("pages.count_use"))
    for name, weight in weights.items():
        table.add(say(f"findings.{name}"), f"{weight:+}", note=say(f"pages.meaning_{name}"))
    return table


def worked_sum(terms: Sequence[CountTerm], say: Voice) -> str:
    held = (f"{say.holding({term.feature: term.held})} ×{term.weight}" for term in terms if term.held)
    return say("pages.count_sum", terms=" + ".join(held) or 0, count=sum(term.adds for term in terms))


def plan_in_words(
    call: Call, up_to: Sequence[int | None], rivals: int, say: Voice, jumps: bool = False
) -> str:
    """Writes "Bid 95. Go up to 120 against one rival, 110 against two." The `rivals` have not passed."""
    if call == PASS:
        return say("answers.pass_now")
    if not rivals:
        return say("answers.bid_alone", call=call)
    now = say("answers.jump_to" if jumps else "answers.bid_now", call=call)
    higher = [ceiling for ceiling in up_to if ceiling and ceiling > call]
    if not higher:
        return say.sentences(now, say("answers.no_higher"))
    parts = [say(f"answers.up_to_{place}", ceiling=ceiling) for place, ceiling in enumerate(higher, 1)]
    if len(higher) < rivals:
        parts.append(say(f"answers.stop_at_{len(higher) + 1}"))
    return say.sentences(now, say("answers.plan", ceilings=say.listed(parts, "answers.clause")))


def summarize_bid(advice: BidAdvice, say: Voice) -> Summary:
    rivals = RIVALS - sum(made.call == PASS for made in advice.auction)
    headline = plan_in_words(advice.call, advice.up_to, rivals, say, advice.jumps)
    hands = ((say("answers.hand"), advice.hand),)
    if not advice.run.deals:
        return Summary(headline=headline, remarks=(say("answers.by_strategy"),), hands=hands, tables=())
    return Summary(
        headline=headline,
        remarks=tuple(_remarks(advice, say)),
        details=tuple(_details(advice, say)),
        hands=hands,
        tables=(_pass_and_bids(advice, say), *([_calls(advice, say)] if advice.contested else [])),
    )


def _remarks(advice: BidAdvice, say: Voice) -> Iterator[str]:
    passing = say.signed(advice.pass_value)
    if advice.ceiling is None:
        cheapest = advice.calls[1]
        yield say("answers.pass_worth", passing=passing, bid=cheapest.call, value=say.signed(cheapest.value))
    else:
        yield say("answers.bid_worth", value=say.signed(advice.value), passing=passing)
        if advice.contested:
            yield say("answers.declares", declares=say.percent(advice.declares))
    if advice.auction:
        yield say.auction(advice.auction)
    if advice.order_assumed:
        yield say("answers.order_assumed")


def _details(advice: BidAdvice, say: Voice) -> Iterator[str]:
    if (weaker := advice.weaker) and advice.ceiling:
        key = "answers.weaker_ceiling" if weaker.ceiling else "answers.weaker_passes"
        yield say(key, player=say.player(weaker.player), ceiling=weaker.ceiling)
    if (spread := advice.spread) and spread.lowest < spread.highest:
        yield say("answers.spread", **vars(spread) | {"share": say.percent(spread.share)})
    if place := advice.chart:
        key = "playbook.chart_bids" if place.goes_on else "playbook.chart_passes"
        yield say(key, count=place.count, bid=place.bid, least=place.least_count)


def _row(name: str, value: Estimate, behind: Estimate, best: bool, say: Voice, *more: str) -> TextRow:
    mark = "" if best or behind.clearly_positive or behind.clearly_negative else f" {TIED_MARK}"
    return TextRow((name + mark, say.signed(value), NO_FIGURE if best else say.amount(behind), *more), best)


def _pass_and_bids(advice: BidAdvice, say: Voice) -> TextTable:
    """Makes the table of each ceiling or, when every rival has passed, of each bid, which is then final."""
    outlook = {at.bid: (say.percent(at.make), say.signed(at.score)) for at in advice.bids}
    bids = []
    if advice.contested:
        title, first_column, note = "answers.ceilings", "answers.up_to", "answers.ceilings_note"
        # Neighbouring ceilings share a row if they ended every simulated auction the same way.
        for _, alike in groupby(advice.bids, key=lambda option: option.value):
            at, *higher = alike
            name = f"{at.bid}–{higher[-1].bid}" if higher else str(at.bid)
            best = any(option.bid == advice.ceiling for option in (at, *higher))
            bids.append(_row(name, at.value, at.behind, best, say, *outlook[at.bid]))
    else:
        title, first_column, note = "answers.calls", "answers.call_now", "answers.last_call_note"
        for at, now in zip(advice.bids, advice.calls[1:], strict=True):
            best = now.call == advice.call
            bids.append(_row(str(at.bid), now.value, now.behind, best, say, *outlook[at.bid]))
    passes, blanks = advice.ceiling is None, (NO_FIGURE, NO_FIGURE)
    passing = _row(say.ceiling(None), advice.pass_value, advice.pass_behind, passes, say, *blanks)
    centre = next((place for place, shown in enumerate(bids) if shown.best), 0)
    columns = say.each(first_column, "answers.value", "answers.cost", "answers.make", "answers.score")
    table = TextTable(say(title), columns, (passing, *bids), say(note, mark=TIED_MARK))
    return table.showing([passing, *phrases.around(bids, centre, ROWS_SHOWN)])


def _calls(advice: BidAdvice, say: Voice) -> TextTable:
    rows = {
        now.call: _row(str(now.call), now.value, now.behind, now.call == advice.call, say)
        for now in advice.calls[1:]
    }
    shown = {*list(rows)[:CALLS_SHOWN], advice.call, advice.ceiling}
    columns = say.each("answers.call_now", "answers.value", "answers.cost")
    table = TextTable(say("answers.calls"), columns, tuple(rows.values()), say("answers.calls_note"))
    return table.showing(row for call, row in rows.items() if call in shown)


def summarize_evaluation(result: Evaluation, say: Voice) -> Summary:
    plan = plan_in_words(LOWEST_BID if result.ceiling else PASS, result.up_to, RIVALS, say)
    figures = {"make": say.percent(result.make), "score": say.signed(result.score)}
    outlook = say("answers.outlook", bid=USUAL_BID, points=say.amount(result.points), **figures)
    key = "answers.counted" if result.count_applies else "answers.counted_as_standard"
    counted = say(key, sum=worked_sum(result.count.terms, say))
    return Summary(
        headline=say("answers.evaluated", plan=plan),
        remarks=(say.sentences(_rank(result.percentile, say), say(result.description)), outlook),
        details=(_break_even(result, say), counted),
        hands=((say("answers.hand"), result.hand),),
        tables=(_bids(result, say), _trumps(result, say), phrases.chances_table(result.chances, say)),
    )


def _break_even(result: Evaluation, say: Voice) -> str:
    """States the break-even bid, with the main reason why the ceiling is another bid."""
    even, ceiling = result.break_even or NO_BID, result.ceiling or NO_BID
    why = "ceiling_lower" if ceiling < even else "ceiling_higher" if ceiling > even else "ceiling_same"
    key = "answers.breaks_even" if result.break_even else "answers.never_even"
    return say(key, bid=result.break_even or LOWEST_BID, why=say(f"answers.{why}"))


def _rank(percentile: float, say: Voice) -> str:
    if percentile < 1:
        return say("answers.among_weakest")
    # Rounded down, so that no hand is said to beat 100% of hands.
    decimals = 1 if percentile >= 99 else 0
    share = min(int(percentile * 10**decimals) / 10**decimals, 99.9)
    return say("answers.better_than", share=f"{share:.{decimals}f}")


def _bids(result: Evaluation, say: Voice) -> TextTable:
    columns = say.each("answers.bid", "answers.make", "answers.score", "answers.reach")
    table = TextTable(say("answers.against_random"), columns, note=say("answers.against_random_note"))
    for at in result.bids:
        figures = say.percent(at.make), say.signed(at.score), say.percent(at.reach)
        table.add(str(at.bid), *figures, best=at.bid == result.ceiling)
    return table.showing(phrases.around(table.rows, BIDS.index(result.ceiling or LOWEST_BID), ROWS_SHOWN))


def _trumps(result: Evaluation, say: Voice) -> TextTable:
    columns = say.each("answers.trump", "answers.how_often", "answers.make", "answers.score")
    table = TextTable(say("answers.trumps_title", bid=USUAL_BID), columns)
    for suit in result.trumps:
        make = say.percent(suit.make) if suit.make else NO_FIGURE
        score = say.signed(suit.score) if suit.score else NO_FIGURE
        table.add(say.suit(suit.trump), say.percent(suit.share), make, score)
    return table
