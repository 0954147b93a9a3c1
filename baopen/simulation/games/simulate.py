"""`simulate`: whole games, summed up and, if wished, streamed deal by deal."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeVar, Unpack

import numpy as np

from baopen.cards import SEATS
from baopen.engine.planes import Ints
from baopen.errors import InputError
from baopen.game.bulk_auctions import NOBODY
from baopen.game.record import DealRecord
from baopen.simulation.contracts import AuctionTally
from baopen.simulation.games.rows import DealRow, deal_records, deal_rows
from baopen.simulation.games.sequence import GameSeries, TurnByTurn, play_games
from baopen.simulation.intervals import Estimate
from baopen.simulation.runner import CHUNK_DEALS, Chunk, Interrupted, cut
from baopen.simulation.settings import RunInfo, RunOptions, Settings, runner_for
from baopen.simulation.summaries import AuctionSummary, Tabular, plain
from baopen.simulation.tallies import Moments, Tally
from baopen.simulation.versus import OtherRules, Versus, VersusTally, other_settings, versus_cautions

DEFAULT_DEALS, DEALS_WITH_SUBCLASS = 100_000, 2000
MOST_STANDINGS = 200
# Writing a deal down costs far more than playing it.
STREAMED_CHUNK_DEALS, SUBCLASS_CHUNK_DEALS = 200, 20

Item = TypeVar("Item")
PlayGames = Callable[[Chunk, bool], GameSeries]


@dataclass(frozen=True)
class SeatSummary:
    """A seat's final `account`, its `value` (account a deal) and the share of all deals that it declared."""

    seat: int
    player: str
    account: int
    value: Estimate
    declared: Estimate


@dataclass(frozen=True)
class Standing:
    """The four accounts after `deal` deals."""

    deal: int
    accounts: tuple[int, ...]


@dataclass(frozen=True)
class Simulation(Tabular):
    """One sequence of whole games. `standings` samples the running accounts, from deal 0 to the last."""

    auctions: AuctionSummary
    seats: tuple[SeatSummary, ...]
    standings: tuple[Standing, ...]
    run: RunInfo
    versus: Versus | None = None

    def to_dict(self) -> dict[str, Any]:
        accounts = {"seats": plain(self.seats), "standings": plain(self.standings)}
        versus = {"versus": plain(self.versus)} if self.versus else {}
        return {**plain(self.auctions), **accounts, **versus, **self.run.to_dict()}

    def to_rows(self) -> list[dict[str, Any]]:
        """One for each bid that won an auction. The cells of `versus` are for all the bids together."""
        versus = self.versus.columns() if self.versus else {}
        return [bid.to_row() | versus for bid in self.auctions.winning_bids]


@dataclass(frozen=True)
class _GamesTally(Tally):
    auctions: AuctionTally
    accounts: Moments
    declared: Moments
    versus: VersusTally  # of no deals, unless other rules are asked for


class _ChunkResult(NamedTuple):
    """A chunk's tally, its accounts so far at the deals that are sampled, and what is to be streamed."""

    tally: _GamesTally
    standings: dict[int, Ints]
    records: list[DealRecord]
    rows: list[DealRow]


def simulate(
    *,
    on_record: Callable[[DealRecord], object] | None = None,
    on_row: Callable[[DealRow], object] | None = None,
    versus: OtherRules = None,
    **options: Unpack[RunOptions],
) -> Simulation:
    """Play `deals` deals in a row, passed-out ones included, with `player` in seat 0.

    `on_record` and `on_row` are given every deal, in order, as a record and as a flat row. `versus`, such
    as "twos_in_tractors=false", has the same deals played again under those rules.
    """
    settings = Settings.of(options, DEFAULT_DEALS)
    size = STREAMED_CHUNK_DEALS if on_record or on_row else CHUNK_DEALS
    if settings.has_subclass:
        settings, size = Settings.of(options, DEALS_WITH_SUBCLASS), SUBCLASS_CHUNK_DEALS
    if any(player.searches for player in settings.seats):
        raise InputError("playing.search_too_slow")
    other = other_settings(settings, versus)
    play = _player_of_games(settings), _player_of_games(other) if other else None
    job = partial(_play_chunk, settings, *play, on_record is not None, on_row is not None)
    with runner_for(settings, options) as runner:
        total = None
        standings = [Standing(0, (0,) * SEATS)]
        for part in runner.map(job, cut(settings.deals, size=size)):
            before = total.accounts.total if total else 0
            standings += (Standing(n, tuple((before + gain).tolist())) for n, gain in part.standings.items())
            total = total + part.tally if total else part.tally
            _stream(part.records, on_record)
            _stream(part.rows, on_row)
        if total is None:
            raise Interrupted
        last = Standing(total.auctions.dealt, tuple(total.accounts.total.tolist()))
        if standings[-1] != last:
            standings.append(last)
        seats = tuple(
            SeatSummary(seat, player.label, account, total.accounts.estimate(seat), total.declared.rate(seat))
            for seat, (player, account) in enumerate(zip(settings.seats, last.accounts, strict=True))
        )
        run = RunInfo.of(settings, runner, warnings=versus_cautions(settings, other))
        changes = total.versus.summary(other.rules) if other else None
        return Simulation(total.auctions.summary(), seats, tuple(standings), run, changes)


def _player_of_games(settings: Settings) -> PlayGames:
    return TurnByTurn(settings) if settings.has_subclass else partial(play_games, settings)


def _play_chunk(
    settings: Settings,
    play: PlayGames,
    play_again: PlayGames | None,
    with_records: bool,
    with_rows: bool,
    chunk: Chunk,
) -> _ChunkResult:
    games = play(chunk, with_records)
    accounts = games.played.accounts
    declared = games.played.declarer[:, None] == np.arange(SEATS)
    running = accounts.cumsum(axis=0)
    stride = -(-settings.deals // MOST_STANDINGS)
    sampled = range(-(chunk.first + 1) % stride, chunk.count, stride)
    again = play_again(chunk, False) if play_again else games
    paired = (games.played.declarer != NOBODY) & (again.played.declarer != NOBODY) & bool(play_again)
    versus = VersusTally.of(games.played.score[paired], again.played.score[paired])
    return _ChunkResult(
        _GamesTally(AuctionTally.of(games.played), Moments.of(accounts), Moments.of(declared), versus),
        {chunk.first + deal + 1: running[deal] for deal in sampled},
        list(deal_records(games, settings.rules)) if with_records else [],
        list(deal_rows(games, settings.rules)) if with_rows else [],
    )


def _stream(items: list[Item], receive: Callable[[Item], object] | None) -> None:
    if receive:
        for item in items:
            receive(item)
