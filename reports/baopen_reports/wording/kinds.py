"""The detailed tables about kinds of hand, for the report and for Markdown."""

from collections.abc import Callable, Sequence

from baopen.advice.table.result import BidSuccess, HandKind
from baopen.rules import BIDS, LOWEST_BID
from baopen.simulation.summaries import Chances
from baopen_reports.wording.figures import NO_FIGURE, THIN_MARK, amount, percent, signed
from baopen_reports.wording.phrases import Voice, around
from baopen_reports.wording.summary import Row, Table
from baopen_reports.wording.table import break_even_text, ceiling_text, kind_name


def ceilings_table(kinds: Sequence[HandKind], say: Voice) -> Table:
    """Break-even bids beside the usual ceilings and what came of the auctions that were won."""

    def cells(kind: HandKind) -> tuple[str, ...]:
        declaring, won = kind.declaring, kind.auctions
        fared: tuple[str, ...] = (NO_FIGURE,) * 4
        if won:
            mark = f" {THIN_MARK}" if won.thin and not won.make.rough else ""
            fared = (
                percent(won.won),
                *(f + mark for f in (amount(won.bid), percent(won.make), signed(won.score))),
            )
        bids = break_even_text(declaring.break_even, say), ceiling_text(declaring.ceiling, say)
        return percent(kind.share), f"{declaring.deals:,}", *bids, *fared

    columns = say.each("findings.share", "charts.deals", "findings.break_even", "findings.usual_ceiling")
    columns += say.each("pages.wins_auction", "charts.winning_bid", "pages.then_makes", "pages.then_scores")
    return _by_kind(say("pages.ceilings"), columns, kinds, cells, say, say("pages.ceilings_note"))


def chances_by_kind(kinds: Sequence[HandKind], say: Voice) -> Table:
    def cells(kind: HandKind) -> tuple[str, ...]:
        return tuple(map(percent, vars(kind.declaring.chances).values()))

    columns = tuple(say(f"answers.{name}") for name in Chances.__annotations__)
    return _by_kind(say("pages.chances_by_hand"), columns, kinds, cells, say, say("answers.chances_note"))


def by_bid_table(
    title: str,
    kinds: Sequence[HandKind],
    bids: Sequence[int],
    figure: Callable[[BidSuccess], str],
    say: Voice,
) -> Table:
    def cells(kind: HandKind) -> tuple[str, ...]:
        return tuple(figure(at) for at in kind.declaring.bids if at.bid in bids)

    return _by_kind(title, tuple(map(str, bids)), kinds, cells, say)


def kind_table(kind: HandKind, say: Voice) -> Table:
    """One kind's bids about its break-even."""
    even = kind.declaring.break_even.bid
    rows = tuple(
        Row((str(at.bid), percent(at.make), signed(at.score)), at.bid == even)
        for at in around(kind.declaring.bids, BIDS.index(even or LOWEST_BID), 9)
    )
    note = say(
        "pages.kind_facts",
        share=percent(kind.share),
        deals=kind.declaring.deals,
        even=break_even_text(kind.declaring.break_even, say),
        ceiling=ceiling_text(kind.declaring.ceiling, say),
    )
    return Table(kind_name(kind, say), say.each("answers.bid", "answers.make", "answers.score"), rows, note)


def _by_kind(
    title: str,
    columns: tuple[str, ...],
    kinds: Sequence[HandKind],
    cells: Callable[[HandKind], tuple[str, ...]],
    say: Voice,
    note: str = "",
) -> Table:
    rows = tuple(Row((kind_name(kind, say), *cells(kind))) for kind in kinds)
    return Table(title, (say("answers.hand"), *columns), rows, note)
