"""`simulate`: whole games, summed up and, if wished, streamed deal by deal."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar, Unpack

import numpy as np
from numpy.typing import NDArray

from baopen.cards import SEATS
from baopen.game.bulk_auctions import NOBODY
from baopen.game.record import DealRecord
from baopen.simulation.contracts import AuctionTally
from baopen.simulation.games.result import SeatSummary, Simulation, Standing
from baopen.simulation.games.rows import Row, deal_records, deal_rows
from baopen.simulation.games.sequence import play_games
from baopen.simulation.runner import CHUNK_DEALS, Chunk, Interrupted, cut
from baopen.simulation.settings import RunInfo, RunOptions, Settings, start_run
from baopen.simulation.tallies import Moments, Tally
from baopen.simulation.versus import OtherRules, VersusTally, other_settings, versus_cautions

DEFAULT_DEALS = 100_000
MOST_STANDINGS = 200
# Writing a deal down costs far more than playing it.
STREAMED_CHUNK_DEALS = 200

Item = TypeVar("Item")


@dataclass(frozen=True)
class _GamesTally(Tally):
    auctions: AuctionTally
    accounts: Moments
    declared: Moments
    versus: VersusTally  # of no deals, unless other rules are asked for


class _Stretch(NamedTuple):
    """A chunk's tally, its accounts so far at the deals that are sampled, and what is to be streamed."""

    tally: _GamesTally
    standings: dict[int, NDArray[np.int64]]
    records: list[DealRecord]
    rows: list[Row]


def simulate(
    *,
    on_record: Callable[[DealRecord], object] | None = None,
    on_row: Callable[[Row], object] | None = None,
    versus: OtherRules = None,
    **options: Unpack[RunOptions],
) -> Simulation:
    """Play `deals` deals in a row, passed-out ones included, with `player` in seat 0.

    `on_record` and `on_row` are given every deal, in order, as a record and as a flat row. `versus`, such
    as "twos_in_tractors=false", has the same deals played again under those rules.
    """
    with start_run(options, DEFAULT_DEALS) as (settings, runner):
        other = other_settings(settings, versus)
        job = partial(_play_stretch, settings, other, on_record is not None, on_row is not None)
        size = STREAMED_CHUNK_DEALS if on_record or on_row else CHUNK_DEALS
        total = None
        standings = [Standing(0, (0,) * SEATS)]
        for stretch in runner.map(job, cut(settings.deals, size=size)):
            before = total.accounts.total if total else 0
            standings += (
                Standing(n, tuple((before + gain).tolist())) for n, gain in stretch.standings.items()
            )
            total = total + stretch.tally if total else stretch.tally
            _stream(stretch.records, on_record)
            _stream(stretch.rows, on_row)
        if total is None:
            raise Interrupted
        last = Standing(total.auctions.dealt, tuple(total.accounts.total.tolist()))
        if standings[-1] != last:
            standings.append(last)
        seats = tuple(
            SeatSummary(seat, player.name, account, total.accounts.estimate(seat), total.declared.rate(seat))
            for seat, (player, account) in enumerate(zip(settings.seats, last.accounts, strict=True))
        )
        run = RunInfo.of(settings, runner, warnings=versus_cautions(settings, other))
        changes = total.versus.summary(other.rules) if other else None
        return Simulation(total.auctions.summary(), seats, tuple(standings), run, changes)


def _play_stretch(
    settings: Settings, other: Settings | None, with_records: bool, with_rows: bool, chunk: Chunk
) -> _Stretch:
    games = play_games(settings, chunk, with_records)
    accounts = games.played.accounts
    declared = games.played.declarer[:, None] == np.arange(SEATS)
    running = accounts.cumsum(axis=0)
    stride = -(-settings.deals // MOST_STANDINGS)
    sampled = range(-(chunk.first + 1) % stride, chunk.count, stride)
    # Ceilings ignore the rules, so the same deals are passed out under both.
    paired = (games.played.declarer != NOBODY) & (other is not None)
    again = play_games(other, chunk) if other else games
    versus = VersusTally.of(games.played.score[paired], again.played.score[paired])
    return _Stretch(
        _GamesTally(AuctionTally.of(games.played), Moments.of(accounts), Moments.of(declared), versus),
        {chunk.first + deal + 1: running[deal] for deal in sampled},
        list(deal_records(games, settings.rules)) if with_records else [],
        list(deal_rows(games, settings.rules)) if with_rows else [],
    )


def _stream(items: list[Item], receive: Callable[[Item], object] | None) -> None:
    if receive:
        for item in items:
            receive(item)
