"""The answer of `bid` in words."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from baopen.advice.results import BidAdvice, BidOption
from baopen.simulation.intervals import Estimate
from baopen_reports.wording.count import call_on_chart
from baopen_reports.wording.figures import NO_FIGURE
from baopen_reports.wording.phrases import Voice, auction_echo, leading_up_to
from baopen_reports.wording.summary import Summary, TextRow, TextTable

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
    """Lists passing and the ceilings, other than the advice, whose gap to it `fits`."""
    others = {at.bid for alike in _alike(advice) if not _is_advised(alike, advice) for at in alike}
    runs = groupby(advice.bids, key=lambda at: at.tied and at.bid in others and fits(at.behind))
    stretches = say.listed(_stretch(list(options)) for chosen, options in runs if chosen)
    ways = [say("answers.passing")] * (advice.pass_tied and fits(advice.pass_behind))
    ways += [say("answers.going_up_to", ceilings=stretches)] * bool(stretches)
    return say.listed(ways, "answers.semicolon")


def _alike(advice: BidAdvice) -> list[list[BidOption]]:
    """Returns the ceilings, joined where they ended every auction the same way."""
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
