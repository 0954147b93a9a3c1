"""A bid-success table in words: its findings, and its kinds of hand as a grid and in detail."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import hypot
from typing import TypeVar

from baopen.advice.table.result import THIN_BELOW, BidRange, BidSuccess, BidTable, Declaring, HandKind
from baopen.rules import BIDS, LOWEST_BID, USUAL_BID
from baopen.simulation.intervals import Estimate
from baopen.simulation.summaries import Chances
from baopen_reports.wording.phrases import NO_FIGURE, THIN_MARK, Summary, TextTable, Voice, around

TYPICAL_HANDS = 10
FREAK_SHARE = 0.002  # the rarest kinds, up to this share of all hands, are never shown as typical
MAX_COLUMNS = 13
TERSE = Voice("en", is_terse=True)  # for the figures of crowded tables, which are alike in every language
Key = TypeVar("Key", int, tuple[int, ...])


def summarize_table(table: BidTable, say: Voice) -> Summary:
    remarks = tuple(_findings(table, say))
    return Summary(headline=_headline(table, say), remarks=remarks, tables=(_kinds(table, say),))


def _at_usual_bid(declaring: Declaring) -> BidSuccess:
    return declaring.bids[BIDS.index(USUAL_BID)]


def commonest(kinds: Sequence[HandKind], how_many: int) -> list[HandKind]:
    """Returns the kinds of hand that are dealt most often, in the table's order."""
    places = sorted(range(len(kinds)), key=lambda place: -kinds[place].share.mean)
    return [kinds[place] for place in sorted(places[:how_many])]


def weak_to_strong(kinds: Sequence[HandKind], how_many: int) -> list[HandKind]:
    """Picks typical kinds: the commonest at each of up to `how_many` usual ceilings, in rising order.

    Ceilings do not depend on the outcomes, so the choice does not favour kinds that were lucky.
    """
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
    scores = {at: _at_usual_bid(table.kinds[at].declaring).score for at in factors}
    mean = sum(factor / total * scores[at].mean for at, factor in factors.items())
    margin = hypot(*(factor / total * scores[at].margin for at, factor in factors.items()))
    return Estimate(mean, mean - margin, mean + margin)


def kind_name(kind: HandKind, say: Voice) -> str:
    return say.holding(kind.features) + (f" {THIN_MARK}" if kind.declaring.thin else "")


def doubt_mark(declaring: Declaring) -> str:
    """Returns the mark for a break-even bid shown without its interval: thin, uncertain, or none."""
    if declaring.thin:
        return THIN_MARK
    return "" if declaring.break_even.low == declaring.break_even.high else "*"


def thin_note(say: Voice) -> str:
    return say("findings.thin_note", mark=THIN_MARK, deals=THIN_BELOW)


def _with_range(bids: BidRange, spell: Callable[[int | None], str]) -> str:
    """Writes a bid with its range, as in `120 (115–125)`."""
    middle, low, high = map(spell, (bids.bid, bids.low, bids.high))
    return middle if low == high else f"{middle} ({low}–{high})"


def _headline(table: BidTable, say: Voice) -> str:
    """Contrasts a common kind of hand that is worth a bid with the strongest kind that is not too rare."""
    ladder = [
        kind
        for kind in weak_to_strong(table.kinds, len(BIDS))
        if kind.declaring.ceiling.bid and kind.declaring.break_even.bid and not kind.declaring.thin
    ]
    seen = [kind for kind in ladder if kind.share.mean >= 0.002] or ladder
    if len(seen) < 2:
        make = say.percent(_at_usual_bid(table.overall).make)
        return say("findings.random_hand", bid=USUAL_BID, make=make)
    common, strong = max(seen[:-1], key=lambda kind: kind.share.mean), seen[-1]
    return say(
        "findings.headline",
        common=say.holding_in_prose(common.features),
        low=common.declaring.break_even.bid,
        strong=say.holding_in_prose(strong.features),
        high=strong.declaring.break_even.bid,
    )


def _findings(table: BidTable, say: Voice) -> Iterator[str]:
    overall = _at_usual_bid(table.overall)
    make, score = say.percent(overall.make), say.signed(overall.score)
    yield say("findings.overall", bid=USUAL_BID, make=make, score=score)
    worths = [
        say("findings.worth", one=say(f"findings.one_{name}"), worth=say.signed(worth))
        for name in table.by
        if (worth := worth_of_one_more(table, name))
    ]
    if worths:
        yield say("findings.one_more", worths=say.listed(worths, "answers.semicolon"))
    if (auctions := table.auctions).played:
        make, score = say.percent(auctions.make), say.signed(auctions.score)
        yield say("findings.auctions", bid=say.amount(auctions.bid), make=make, score=score)


def _kinds(table: BidTable, say: Voice) -> TextTable:
    shown = weak_to_strong(table.kinds, TYPICAL_HANDS)
    columns = (
        *say.each("answers.hand", "findings.share"),
        say("findings.makes_bid", bid=USUAL_BID),
        *say.each("findings.break_even", "findings.usual_ceiling"),
    )
    thin = thin_note(say) if any(kind.declaring.thin for kind in shown) else ""
    note = say.sentences(say("findings.against_random", lowest=LOWEST_BID), thin)
    typical = TextTable(say("findings.typical_hands"), columns, note=note)
    for kind in shown:
        declaring = kind.declaring
        rates = say.percent(kind.share), say.percent(_at_usual_bid(declaring).make)
        bids = _with_range(declaring.break_even, say.break_even), say.ceiling(declaring.ceiling.bid)
        typical.add(kind_name(kind, say), *rates, *bids)
    return typical


@dataclass(frozen=True)
class Grid:
    """Kinds of hand in a grid. The feature with the fewest values runs `across`, and the others `down`."""

    down: tuple[str, ...]
    across: str
    columns: list[int]
    rows: dict[tuple[int, ...], list[HandKind | None]]

    @classmethod
    def of(cls, by: Sequence[str], kinds: Sequence[HandKind], max_rows: int) -> "Grid":
        """Lays the kinds out, without the rarest rows and columns if there are too many."""
        across = min(reversed(by), key=lambda name: len({kind.features[name] for kind in kinds}))
        down = tuple(name for name in by if name != across)

        def row_of(kind: HandKind) -> tuple[int, ...]:
            return tuple(kind.features[name] for name in down)

        columns = _commonest(kinds, lambda kind: kind.features[across], MAX_COLUMNS)
        cells = {(row_of(kind), kind.features[across]): kind for kind in kinds}
        rows = {row: [cells.get((row, n)) for n in columns] for row in _commonest(kinds, row_of, max_rows)}
        return cls(down, across, columns, rows)


def _commonest(kinds: Sequence[HandKind], key: Callable[[HandKind], Key], how_many: int) -> list[Key]:
    shares: defaultdict[Key, float] = defaultdict(float)
    for kind in kinds:
        shares[key(kind)] += kind.share.mean
    return sorted(sorted(shares, key=lambda value: -shares[value])[:how_many])


def ceilings_table(kinds: Sequence[HandKind], say: Voice) -> TextTable:
    """Tabulates each kind's break-even bid and usual ceiling, and its results when it won the auction."""
    columns = say.each("findings.share", "charts.deals", "findings.break_even", "findings.usual_ceiling")
    columns += say.each("pages.wins_auction", "charts.winning_bid", "pages.then_makes", "pages.then_scores")
    table = TextTable(say("pages.ceilings"), (say("answers.hand"), *columns), note=say("pages.ceilings_note"))
    for kind in kinds:
        declaring, fared = kind.declaring, [NO_FIGURE] * 4
        if won := kind.auctions:
            mark = f" {THIN_MARK}" if won.thin and not won.make.rough else ""
            figures = TERSE.amount(won.bid), TERSE.percent(won.make), TERSE.signed(won.score)
            fared = [TERSE.percent(won.won), *(figure + mark for figure in figures)]
        bids = _with_range(declaring.break_even, say.break_even), _with_range(declaring.ceiling, say.ceiling)
        table.add(kind_name(kind, say), TERSE.percent(kind.share), f"{declaring.deals:,}", *bids, *fared)
    return table


def chances_by_kind(kinds: Sequence[HandKind], say: Voice) -> TextTable:
    columns = say.each("answers.hand", *(f"answers.{name}" for name in Chances.__annotations__))
    table = TextTable(say("pages.chances_by_hand"), columns, note=say("answers.chances_note"))
    for kind in kinds:
        table.add(kind_name(kind, say), *map(TERSE.percent, vars(kind.declaring.chances).values()))
    return table


def by_bid_tables(kinds: Sequence[HandKind], bids: Sequence[int], say: Voice) -> tuple[TextTable, TextTable]:
    """Tabulates each kind's make rates at the `bids`, and its scores."""
    columns = say("answers.hand"), *map(str, bids)
    make_rates, scores = TextTable(say("pages.make_rates"), columns), TextTable(say("pages.scores"), columns)
    for kind in kinds:
        shown = [at for at in kind.declaring.bids if at.bid in bids]
        make_rates.add(kind_name(kind, say), *(TERSE.percent(at.make) for at in shown))
        scores.add(kind_name(kind, say), *(TERSE.signed(at.score) for at in shown))
    return make_rates, scores


def kind_table(kind: HandKind, say: Voice) -> TextTable:
    """Makes a table of one kind's bids near its break-even."""
    note = say(
        "pages.kind_facts",
        share=TERSE.percent(kind.share),
        deals=kind.declaring.deals,
        even=_with_range(kind.declaring.break_even, say.break_even),
        ceiling=_with_range(kind.declaring.ceiling, say.ceiling),
    )
    columns = say.each("answers.bid", "answers.make", "answers.score")
    table = TextTable(kind_name(kind, say), columns, note=note)
    even = kind.declaring.break_even.bid
    for at in around(kind.declaring.bids, BIDS.index(even or LOWEST_BID), 9):
        table.add(str(at.bid), TERSE.percent(at.make), TERSE.signed(at.score), best=at.bid == even)
    return table
