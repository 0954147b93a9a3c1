"""The answers of `bid` and `evaluate` in words, and the count that they quote."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby

from baopen.advice.results import BidAdvice, BidOption, ChartPlace, Evaluation, HandCount
from baopen.advice.table.count import Count
from baopen.advice.table.result import BidTable, CountCard
from baopen.notation import parse_cards
from baopen.rules import BIDS, LOWEST_BID, NO_BID, USUAL_BID
from baopen.simulation.intervals import Estimate
from baopen_reports.wording.phrases import (
    NO_FIGURE,
    Summary,
    TextRow,
    TextTable,
    Voice,
    auction_echo,
    chances_table,
    leading_up_to,
)
from baopen_reports.wording.table import count_accuracy

EXAMPLE_HAND = parse_cards("BJ LJ S:AK92 H:AKQQ9952 C:A864 D:KJ87332")


def weights_table(weights: Mapping[str, int], say: Voice) -> TextTable:
    rows = tuple(
        TextRow((say(f"findings.{name}"), f"{weight:+}"), note=say(f"pages.meaning_{name}"))
        for name, weight in weights.items()
        if weight
    )
    return TextTable(say("pages.count_add"), say.each("pages.count_what", "pages.count_each"), rows)


def ladder_table(count: CountCard, say: Voice) -> TextTable:
    rungs = count.ladder
    rows = [TextRow((f"<{rung.count}", say.ceiling(None))) for rung in rungs[:1]]
    for rung, above in zip(rungs, [*rungs[1:], None], strict=False):
        last = above.count - 1 if above else None
        counts = (
            f"{rung.count}+" if last is None else f"{rung.count}–{last}" if last > rung.count else str(last)
        )
        rows.append(TextRow((counts, str(rung.ceiling))))
    return TextTable(say("pages.count_read"), say.each("findings.count", "answers.up_to"), tuple(rows))


def count_measure(count: CountCard, say: Voice) -> str:
    if not count.hands:
        return say("pages.count_unmeasured")
    measured = say("pages.count_measured", hands=count.hands, deals=count.deals)
    return say.sentences(count_accuracy(count, say), measured)


def worked_example(table: BidTable, say: Voice) -> str:
    """Counts EXAMPLE_HAND with this table's count card."""
    count = Count(table.count.weights, table.count.ladder).of_hand(EXAMPLE_HAND, table.run.rules)
    return say.sentences(worked_sum(count, say), _reading(count, say))


def worked_sum(count: HandCount, say: Voice) -> str:
    terms = (f"{say.holding({term.feature: term.held})} ×{term.weight}" for term in count.terms if term.held)
    return say("pages.count_sum", terms=" + ".join(terms) or 0, count=count.total)


def ceilings_on_chart(place: ChartPlace, say: Voice) -> str:
    one, two, three = map(say.ceiling, place.up_to)
    return say(
        "playbook.up_to" if any(place.up_to) else "playbook.no_raise",
        count=place.count,
        one=one,
        two=two,
        three=three,
    )


def call_on_chart(place: ChartPlace, say: Voice) -> str:
    key = "playbook.chart_bids" if place.goes_on else "playbook.chart_passes"
    return say(key, count=place.count, bid=place.bid, least=place.least_count)


def terms_table(count: HandCount, caution: str, say: Voice) -> TextTable:
    rows = [
        TextRow((say(f"findings.{term.feature}"), str(term.held), f"×{term.weight}", str(term.adds)))
        for term in count.terms
    ]
    return TextTable(
        say("answers.count_title"),
        say.each("pages.count_what", "pages.count_held", "pages.count_each", "pages.count_adds"),
        (*rows, TextRow((say("pages.count_total"), "", "", str(count.total)), best=True)),
        say.sentences(_reading(count, say), caution),
    )


def _reading(count: HandCount, say: Voice) -> str:
    key = "pages.count_says" if count.ceiling else "pages.count_says_pass"
    return say(key, count=count.total, ceiling=count.ceiling)


TIED_MARK = "~"
CALLS_SHOWN = 3  # the lowest bids; the advised one and the ceiling are shown too


def summarize_bid(advice: BidAdvice, say: Voice) -> Summary:
    return Summary(
        headline=_headline(advice, say),
        remarks=tuple(_remarks(advice, say)),
        hands=((say("answers.hand"), advice.hand),),
        tables=(_ceilings(advice, say), _calls(advice, say))
        if advice.contested
        else (_last_call(advice, say),),
    )


def _headline(advice: BidAdvice, say: Voice) -> str:
    if advice.ceiling is None:
        return say("answers.pass_now")
    if not advice.contested:
        return say("answers.bid_alone", call=advice.call)
    if advice.ceiling == advice.call:
        return say("answers.jump_once" if advice.jumps else "answers.bid_once", call=advice.call)
    key = "answers.jump_up_to" if advice.jumps else "answers.bid_up_to"
    return say(key, call=advice.call, ceiling=advice.ceiling)


def _remarks(advice: BidAdvice, say: Voice) -> Iterator[str]:
    passing = say.signed(advice.pass_value)
    if advice.ceiling is None:
        cheapest = advice.bids[0]
        yield say("answers.pass_worth", passing=passing, bid=cheapest.bid, value=say.signed(cheapest.value))
    else:
        yield say("answers.bid_worth", value=say.signed(advice.value), passing=passing)
        if advice.contested:
            yield say("answers.declares", declares=say.percent(advice.declares))
    if (weaker := advice.weaker) and advice.ceiling:
        key = "answers.weaker_ceiling" if weaker.ceiling else "answers.weaker_passes"
        yield say(key, player=say.player(weaker.player), ceiling=weaker.ceiling)
    if (spread := advice.spread) and spread.lowest < spread.highest:
        yield say("answers.spread", **vars(spread) | {"share": say.percent(spread.share)})
    if tied := _ways(advice, _is_too_close, say):
        yield say("answers.tied_ceilings", ceilings=tied)
    if ahead := _ways(advice, lambda behind: behind.clearly_negative, say):
        yield say("answers.ahead_ceilings", ceilings=ahead)
    if advice.chart:
        yield call_on_chart(advice.chart, say)
    if advice.auction:
        yield auction_echo(advice.auction, say)
    if advice.order_assumed:
        yield say("answers.order_assumed")


def _is_too_close(behind: Estimate) -> bool:
    return not (behind.clearly_positive or behind.clearly_negative)


def _ways(advice: BidAdvice, fits: Callable[[Estimate], bool], say: Voice) -> str:
    """Lists the alternatives to the advice (a pass, other ceilings) whose gap to it satisfies `fits`."""
    others = {at.bid for alike in _alike(advice) if not _is_advised(alike, advice) for at in alike}
    runs = groupby(advice.bids, key=lambda at: at.tied and at.bid in others and fits(at.behind))
    stretches = say.listed(_stretch(list(options)) for chosen, options in runs if chosen)
    ways = [say("answers.passing")] * (advice.pass_tied and fits(advice.pass_behind))
    ways += [say("answers.going_up_to", ceilings=stretches)] * bool(stretches)
    return say.listed(ways, "answers.semicolon")


def _alike(advice: BidAdvice) -> list[list[BidOption]]:
    """Groups neighbouring ceilings that ended every simulated auction the same way."""
    return [list(options) for _, options in groupby(advice.bids, key=lambda option: option.value)]


def _is_advised(alike: Sequence[BidOption], advice: BidAdvice) -> bool:
    return any(option.bid == advice.ceiling for option in alike)


def _stretch(options: Sequence[BidOption]) -> str:
    return f"{options[0].bid}–{options[-1].bid}" if len(options) > 1 else str(options[0].bid)


def _row(name: str, value: Estimate, behind: Estimate, best: bool, say: Voice, *more: str) -> TextRow:
    mark = f" {TIED_MARK}" if not best and _is_too_close(behind) else ""
    return TextRow((name + mark, say.signed(value), NO_FIGURE if best else say.amount(behind), *more), best)


def _declaring(option: BidOption, say: Voice) -> tuple[str, str]:
    return say.percent(option.make), say.signed(option.score)


def _after_passing(
    keys: tuple[str, str, str], bids: Sequence[TextRow], advice: BidAdvice, say: Voice
) -> TextTable:
    """Makes a table of a pass and the bids. `keys` name its title, first column and note."""
    title, first_column, note = keys
    passes = advice.ceiling is None
    passing = _row(
        say.ceiling(None), advice.pass_value, advice.pass_behind, passes, say, NO_FIGURE, NO_FIGURE
    )
    centre = next((place for place, shown in enumerate(bids) if shown.best), 0)
    return TextTable(
        say(title),
        say.each(first_column, "answers.value", "answers.behind", "answers.make", "answers.score"),
        (passing, *leading_up_to(bids, centre)),
        say(note, mark=TIED_MARK),
        (passing, *bids),
    )


def _ceilings(advice: BidAdvice, say: Voice) -> TextTable:
    def row(alike: Sequence[BidOption]) -> TextRow:
        at, best = alike[0], _is_advised(alike, advice)
        return _row(_stretch(alike), at.value, at.behind, best, say, *_declaring(at, say))

    keys = "answers.ceilings", "answers.up_to", "answers.ceilings_note"
    return _after_passing(keys, list(map(row, _alike(advice))), advice, say)


def _last_call(advice: BidAdvice, say: Voice) -> TextTable:
    """Makes the table for when every rival has passed, so that a bid is final."""
    rows = [
        _row(str(at.bid), now.value, now.behind, now.call == advice.call, say, *_declaring(at, say))
        for at, now in zip(advice.bids, advice.calls[1:], strict=True)
    ]
    return _after_passing(("answers.calls", "answers.call_now", "answers.last_call_note"), rows, advice, say)


def _calls(advice: BidAdvice, say: Voice) -> TextTable:
    rows = {
        now.call: _row(str(now.call), now.value, now.behind, now.call == advice.call, say)
        for now in advice.calls[1:]
    }
    shown = {*list(rows)[:CALLS_SHOWN], advice.call, advice.ceiling}
    return TextTable(
        say("answers.calls"),
        say.each("answers.call_now", "answers.value", "answers.behind"),
        tuple(row for call, row in rows.items() if call in shown),
        say("answers.calls_note"),
        tuple(rows.values()),
    )


def summarize_evaluation(result: Evaluation, say: Voice) -> Summary:
    key = "answers.evaluated" if result.ceiling else "answers.evaluated_weak"
    headline = say(key, rank=_rank(result.percentile, say), ceiling=result.ceiling)
    caution = say("answers.count_is_rough" if result.count_applies else "answers.count_is_standard")
    count = terms_table(result.count, caution, say)
    on_chart = [ceilings_on_chart(result.chart, say)] if result.chart else []
    outlook = say(
        "answers.outlook",
        bid=USUAL_BID,
        make=say.percent(result.make),
        score=say.signed(result.score),
        points=say.amount(result.points),
    )
    return Summary(
        headline=headline,
        remarks=(_break_even(result, say), result.description.render(say.lang), outlook, *on_chart),
        hands=((say("answers.hand"), result.hand),),
        tables=(count, _bids(result, say), _trumps(result, say), chances_table(result.chances, say)),
    )


def _break_even(result: Evaluation, say: Voice) -> str:
    """States the break-even bid, with the main reason why the ceiling is another bid."""
    even, ceiling = result.break_even or NO_BID, result.ceiling or NO_BID
    why = "ceiling_lower" if ceiling < even else "ceiling_higher" if ceiling > even else "ceiling_same"
    if result.break_even:
        return say("answers.breaks_even", bid=even, why=say(f"answers.{why}"))
    return say("answers.never_even", bid=LOWEST_BID, why=say(f"answers.{why}"))


def _rank(percentile: float, say: Voice) -> str:
    if percentile < 1:
        return say("answers.among_weakest")
    # Rounded down, so that no hand is said to beat 100% of hands.
    decimals = 1 if percentile >= 99 else 0
    share = min(int(percentile * 10**decimals) / 10**decimals, 99.9)
    return say("answers.better_than", share=f"{share:.{decimals}f}")


def _bids(result: Evaluation, say: Voice) -> TextTable:
    rows = tuple(
        TextRow(
            (str(at.bid), say.percent(at.make), say.signed(at.score), say.percent(at.reach)),
            at.bid == result.break_even,
        )
        for at in result.bids
    )
    return TextTable(
        say("answers.against_random"),
        say.each("answers.bid", "answers.make", "answers.score", "answers.reach"),
        leading_up_to(rows, BIDS.index(result.break_even or LOWEST_BID)),
        say("answers.against_random_note"),
        rows,
    )


def _trumps(result: Evaluation, say: Voice) -> TextTable:
    rows = tuple(
        TextRow(
            (
                say.suit(suit.trump),
                say.percent(suit.share),
                say.percent(suit.make) if suit.make else NO_FIGURE,
                say.signed(suit.score) if suit.score else NO_FIGURE,
            )
        )
        for suit in result.trumps
    )
    columns = say.each("answers.trump", "answers.how_often", "answers.make", "answers.score")
    return TextTable(say("answers.trumps_title", bid=USUAL_BID), columns, rows)
