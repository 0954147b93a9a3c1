"""What a bid-success table shows, in words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from math import hypot

from baopen.advice.table.result import (
    THIN_BELOW,
    BidRange,
    BidSuccess,
    BidTable,
    CountCard,
    Declaring,
    HandKind,
)
from baopen.rules import BIDS, LOWEST_BID, USUAL_BID
from baopen.simulation.intervals import Estimate
from baopen_reports.wording.figures import THIN_MARK
from baopen_reports.wording.phrases import Voice
from baopen_reports.wording.summary import Summary, TextRow, TextTable

TYPICAL_HANDS = 10
FREAK_SHARE = 0.002  # the rarest kinds, up to this share of all hands, are never shown as typical


def summarize_table(table: BidTable, say: Voice) -> Summary:
    return Summary(
        headline=_headline(table, say),
        remarks=tuple(_findings(table, say)),
        tables=(_kinds(table, say),),
    )


def at_usual_bid(bids: Sequence[BidSuccess]) -> BidSuccess:
    return bids[BIDS.index(USUAL_BID)]


def commonest(kinds: Sequence[HandKind], how_many: int) -> list[HandKind]:
    """Returns the kinds of hand that are dealt most often, in the table's order."""
    places = sorted(range(len(kinds)), key=lambda place: -kinds[place].share.mean)
    return [kinds[place] for place in sorted(places[:how_many])]


def weak_to_strong(kinds: Sequence[HandKind], how_many: int) -> list[HandKind]:
    """Picks the commonest kind at each of some usual ceilings, which owe nothing to the outcomes."""
    solid = [kind for kind in kinds if not kind.declaring.thin] or commonest(kinds, how_many)
    by_share = sorted(solid, key=lambda kind: kind.share.mean)
    freaks = sum(rarer < FREAK_SHARE for rarer in accumulate(kind.share.mean for kind in by_share[:-1]))
    typical = {kind.declaring.ceiling.bid or 0: kind for kind in by_share[freaks:]}
    ladder = [typical[ceiling] for ceiling in sorted(typical)]
    if len(ladder) <= how_many:
        return ladder
    return [ladder[step * (len(ladder) - 1) // (how_many - 1)] for step in range(how_many)]


def worth_of_one_more(table: BidTable, feature: str) -> Estimate | None:
    """Estimates the rise in score for a unit of `feature`, between neighbouring kinds alike in all else."""
    lines: defaultdict[tuple[int, ...], list[int]] = defaultdict(list)
    for place, kind in enumerate(table.kinds):
        if not kind.declaring.thin:
            lines[tuple(n for name, n in kind.features.items() if name != feature)].append(place)
    factors: defaultdict[int, float] = defaultdict(float)
    total = 0.0
    for line in lines.values():
        for lower, upper in pairwise(line):
            less, more = table.kinds[lower], table.kinds[upper]
            weight = min(less.share.mean, more.share.mean)
            factors[upper] += weight
            factors[lower] -= weight
            total += weight * (more.features[feature] - less.features[feature])
    if not total:
        return None
    terms = [
        (factor / total, at_usual_bid(table.kinds[at].declaring.bids).score) for at, factor in factors.items()
    ]
    mean = sum(factor * score.mean for factor, score in terms)
    margin = hypot(*(factor * score.margin for factor, score in terms))
    return Estimate(mean, mean - margin, mean + margin)


def break_even_text(bids: BidRange, say: Voice) -> str:
    return _with_range(*map(say.break_even, (bids.bid, bids.low, bids.high)))


def ceiling_text(bids: BidRange, say: Voice) -> str:
    return _with_range(*map(say.ceiling, (bids.bid, bids.low, bids.high)))


def kind_name(kind: HandKind, say: Voice) -> str:
    return say.holding(kind.features) + (f" {THIN_MARK}" if kind.declaring.thin else "")


def doubt_mark(declaring: Declaring) -> str:
    """Returns what follows a break-even bid that stands without its interval."""
    if declaring.thin:
        return THIN_MARK
    return "" if declaring.break_even.low == declaring.break_even.high else "*"


def thin_note(say: Voice) -> str:
    return say("findings.thin_note", mark=THIN_MARK, deals=THIN_BELOW)


def count_accuracy(count: CountCard, say: Voice) -> str:
    return say(
        "findings.count_accuracy",
        within=say.percent(count.within_step),
        error=say.amount(count.error),
        loss=say.amount(count.loss),
    )


def _with_range(middle: str, low: str, high: str) -> str:
    return middle if low == high else f"{middle} ({low}–{high})"


def _headline(table: BidTable, say: Voice) -> str:
    """Sets a common hand that is worth a bid against a strong one that is still seen now and then."""
    ladder = [
        kind
        for kind in weak_to_strong(table.kinds, len(BIDS))
        if kind.declaring.ceiling.bid and kind.declaring.break_even.bid and not kind.declaring.thin
    ]
    seen = [kind for kind in ladder if kind.share.mean >= 0.002] or ladder
    if len(seen) < 2:
        return say(
            "findings.random_hand", bid=USUAL_BID, make=say.percent(at_usual_bid(table.overall.bids).make)
        )
    common, strong = max(seen[:-1], key=lambda kind: kind.share.mean), seen[-1]
    return say(
        "findings.headline",
        common=say.holding_in_prose(common.features),
        low=common.declaring.break_even.bid,
        strong=say.holding_in_prose(strong.features),
        high=strong.declaring.break_even.bid,
    )


def _findings(table: BidTable, say: Voice) -> Iterator[str]:
    overall = at_usual_bid(table.overall.bids)
    yield say(
        "findings.overall", bid=USUAL_BID, make=say.percent(overall.make), score=say.signed(overall.score)
    )
    worths = [
        say("findings.worth", one=say(f"findings.one_{name}"), worth=say.signed(worth))
        for name in table.by
        if (worth := worth_of_one_more(table, name))
    ]
    if worths:
        yield say("findings.one_more", worths=say.listed(worths, "answers.semicolon"))
    auctions = table.auctions
    if auctions.played:
        yield say(
            "findings.auctions",
            bid=say.amount(auctions.bid),
            make=say.percent(auctions.make),
            score=say.signed(auctions.score),
        )
    if table.count.hands:
        yield count_accuracy(table.count, say)


def _kinds(table: BidTable, say: Voice) -> TextTable:
    def row(kind: HandKind) -> TextRow:
        declaring = kind.declaring
        return TextRow(
            (
                kind_name(kind, say),
                say.percent(kind.share),
                say.percent(at_usual_bid(declaring.bids).make),
                break_even_text(declaring.break_even, say),
                say.ceiling(declaring.ceiling.bid),
            )
        )

    shown = weak_to_strong(table.kinds, TYPICAL_HANDS)
    columns = (
        *say.each("answers.hand", "findings.share"),
        say("findings.makes_bid", bid=USUAL_BID),
        *say.each("findings.break_even", "findings.usual_ceiling"),
    )
    notes = [say("findings.against_random", lowest=LOWEST_BID)]
    if any(kind.declaring.thin for kind in shown):
        notes.append(thin_note(say))
    return TextTable(say("findings.typical_hands"), columns, tuple(map(row, shown)), say.sentences(*notes))
