"""The table as tidy rows, with the same column names in every language."""

from collections.abc import Iterable, Iterator, Sequence

from baopen.advice.table.result import BidRange, BidTable, CountCard, HandKind
from baopen_reports.csv_text import CsvRecord

FORMAT = "baopen-table/1"


def tidy_records(table: BidTable) -> dict[str, Iterable[CsvRecord]]:
    """Returns the rows of each CSV file."""
    return {
        "bid_success.csv": table.rows(),
        "hands.csv": hand_records(table.kinds),
        "winning_bids.csv": [bid.to_row() for bid in table.auctions.winning_bids],
        "scores.csv": _score_records(table),
        "count.csv": _count_records(table.count),
        "run.csv": [_run_record(table)],
    }


def hand_records(kinds: Sequence[HandKind]) -> Iterator[CsvRecord]:
    for kind in kinds:
        declaring, won = kind.declaring, kind.auctions
        record: dict[str, object] = {**kind.features, "deals": declaring.deals, "thin": declaring.thin}
        record |= kind.share.columns("share")
        record |= _bids(declaring.break_even, "break_even", "low", "high")
        record |= _bids(declaring.ceiling, "ceiling", "q1", "q3")
        for name, chance in vars(declaring.chances).items():
            record |= chance.columns(name)
        record |= {"won_deals": won.deals if won else 0, "won_thin": not won or won.thin}
        for part, name in (("won", "won"), ("bid", "won_bid"), ("make", "won_make"), ("score", "won_score")):
            record |= getattr(won, part).columns(name) if won else dict.fromkeys(kind.share.columns(name))
        yield record


def _bids(bids: BidRange, name: str, low: str, high: str) -> dict[str, int | None]:
    return {name: bids.bid, f"{name}_{low}": bids.low, f"{name}_{high}": bids.high}


def _score_records(table: BidTable) -> Iterator[CsvRecord]:
    for declarers, scores in (("random", table.scores), ("auction", table.auctions.scores)):
        for bar in scores:
            yield {
                "declarers": declarers,
                "score": bar.score,
                "deals": bar.deals,
                **bar.share.columns("share"),
            }


def _count_records(count: CountCard) -> Iterator[CsvRecord]:
    for feature, weight in count.weights.items():
        yield {"feature": feature, "weight": weight, "count": None, "ceiling": None}
    for rung in count.ladder:
        yield {"feature": None, "weight": None, "count": rung.count, "ceiling": rung.ceiling}


def _run_record(table: BidTable) -> CsvRecord:
    run = {name: value for name, value in table.run.to_dict().items() if name not in ("rules", "warnings")}
    return {"format": FORMAT, **run, **table.run.rules.to_dict()}
