"""Kinds of hand laid out: as a grid of their features, and as detailed tables."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from baopen.advice.table.result import BidSuccess, HandKind
from baopen.rules import BIDS, LOWEST_BID
from baopen.simulation.summaries import Chances
from baopen_reports.wording.figures import NO_FIGURE, THIN_MARK, amount, percent, signed
from baopen_reports.wording.phrases import Voice, around
from baopen_reports.wording.summary import TextRow, TextTable
from baopen_reports.wording.table import break_even_text, ceiling_text, kind_name

Key = TypeVar("Key", int, tuple[int, ...])
MAX_COLUMNS = 13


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
    """Sets break-even bids beside the usual ceilings and what came of the auctions that were won."""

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


def chances_by_kind(kinds: Sequence[HandKind], say: Voice) -> TextTable:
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
) -> TextTable:
    def cells(kind: HandKind) -> tuple[str, ...]:
        return tuple(figure(at) for at in kind.declaring.bids if at.bid in bids)

    return _by_kind(title, tuple(map(str, bids)), kinds, cells, say)


def kind_table(kind: HandKind, say: Voice) -> TextTable:
    """Makes a table of one kind's bids near its break-even."""
    even = kind.declaring.break_even.bid
    rows = tuple(
        TextRow((str(at.bid), percent(at.make), signed(at.score)), at.bid == even)
        for at in around(kind.declaring.bids, BIDS.index(even or LOWEST_BID), 9)
    )
    note = say(
        "pages.kind_facts",
        share=percent(kind.share),
        deals=kind.declaring.deals,
        even=break_even_text(kind.declaring.break_even, say),
        ceiling=ceiling_text(kind.declaring.ceiling, say),
    )
    return TextTable(
        kind_name(kind, say), say.each("answers.bid", "answers.make", "answers.score"), rows, note
    )


def _by_kind(
    title: str,
    columns: tuple[str, ...],
    kinds: Sequence[HandKind],
    cells: Callable[[HandKind], tuple[str, ...]],
    say: Voice,
    note: str = "",
) -> TextTable:
    rows = tuple(TextRow((kind_name(kind, say), *cells(kind))) for kind in kinds)
    return TextTable(title, (say("answers.hand"), *columns), rows, note)
