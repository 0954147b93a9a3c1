"""`bid_table`: how each kind of hand fares at each bid."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Unpack

from baopen.advice.table.checkpoint import TableCheckpoint
from baopen.advice.table.count import WEIGHED, former_count
from baopen.advice.table.features import DEFAULT_FEATURES, parse_features
from baopen.advice.table.plan import TablePlan, count_for, make_plan
from baopen.advice.table.result import BidTable, HandKind
from baopen.advice.table.sampling import sample_table
from baopen.advice.table.tallies import TableTally
from baopen.simulation.contracts import score_shares
from baopen.simulation.intervals import rate_interval
from baopen.simulation.runner import Interrupted, cut
from baopen.simulation.settings import RunInfo, RunOptions, start_run

DEFAULT_DEALS = 1_000_000
CHECKPOINT_NAME = "checkpoint.jsonl"


def bid_table(
    by: str | Iterable[str] = DEFAULT_FEATURES,
    *,
    checkpoint: str | os.PathLike[str] | None = None,
    **options: Unpack[RunOptions],
) -> BidTable:
    """Make rate and mean score at each bid, by the features `by`, from `deals` playouts in all.

    With a `checkpoint`, progress is saved to that file and a run with the same settings resumes from it.
    The file is left for the caller to remove once the table is safely stored. If a release that played
    differently made it, the result is a partial table of its deals alone, with a warning.
    """
    features = parse_features(by)
    with start_run(options, DEFAULT_DEALS) as (settings, runner):
        store = None if checkpoint is None else TableCheckpoint(Path(checkpoint), settings, features)
        total = store.load() if store else None
        count = count_for(settings, store.weighed if store else WEIGHED)
        if store and total and store.outdated:
            plan = make_plan(settings, features, former_count(store.player, settings.rules) or count)
            return _table(plan, total, store.as_outdated(RunInfo.of(settings, runner, total.deals)))
        plan = make_plan(settings, features, count)
        done = total.deals if total else 0
        runner.expect(settings.deals, done)
        try:
            for part in runner.map(partial(sample_table, plan), cut(settings.deals - done, first=done)):
                total = total + part if total else part
                if store and store.is_due:
                    store.save(total)
        finally:
            if store and total:
                store.save(total)
        if total is None:
            raise Interrupted
        return _table(plan, total, RunInfo.of(settings, runner, total.deals))


def _table(plan: TablePlan, tally: TableTally, run: RunInfo) -> BidTable:
    (seen,) = tally.seen.totals()
    kinds = tuple(
        HandKind(
            features=plan.kinds.describe(kind),
            share=rate_interval(tally.seen[kind][0], seen),
            declaring=tally.by_kind.figures(kind),
            auctions=tally.winners.figures(kind),
        )
        for kind in tally.by_kind.sums.keys.tolist()
    )
    return BidTable(
        by=plan.kinds.by,
        kinds=kinds,
        overall=tally.overall.figures(0),
        scores=score_shares(tally.scores),
        auctions=tally.auctions.summary(),
        count=tally.count.card(plan.kinds.count),
        run=run,
    )
