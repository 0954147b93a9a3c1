"""`simulate`: whole games with their auctions, rotation and running accounts, summed up or deal by deal.

The first bidder of a deal depends on the deal before it, and so on back to the start. But the first bidder
seldom changes who declares or whether the bid is made, so after a few deals all four possible first bidders
lead to the same seat. A chunk looks back only that far, and gets the same sequence as playing from the start.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Unpack

import numpy as np

from baopen.cards import SEATS, SUITS, Cards
from baopen.engine.planes import Ints
from baopen.engine.state import options_of
from baopen.errors import InputError
from baopen.game.bulk_auctions import EVERY_SEAT, NOBODY, calls_in, next_call, next_first_bidders
from baopen.game.game import STREAM, Game, opening_seat
from baopen.game.record import DealRecord
from baopen.notation import Call
from baopen.players.counts import COUNTS, count_features
from baopen.rules import NO_BID, Rules, ScoreCase, is_made
from baopen.simulation.contracts import AuctionTally, Dealt, Played
from baopen.simulation.intervals import Estimate
from baopen.simulation.playout import PlayedDeals
from baopen.simulation.runner import CHUNK_DEALS, Chunk, Interrupted, cut
from baopen.simulation.settings import RunInfo, RunOptions, Settings, runner_for
from baopen.simulation.summaries import AuctionSummary, Tabular, plain
from baopen.simulation.tallies import Moments, Tally
from baopen.simulation.versus import OtherRules, Versus, VersusTally, other_settings, versus_cautions

FIRST_LOOK_BACK = 8

DealRow = dict[str, int | str | None]

HAND_COLUMNS = tuple(name for name in COUNTS if name not in ("suit", "second_suit", "extra_length"))
PLAY_COLUMNS = ("trick_points", "trick_trump_points", "buried_points", "buried_trump_points")
ROW_COLUMNS = (
    *("deal", "first_bidder", "declarer", "hand", *HAND_COLUMNS, "bid", "trump", "bury", *PLAY_COLUMNS),
    *("last_trick", "points_won", "case", "made", "score"),
)

DEFAULT_DEALS, DEALS_WITH_SUBCLASS = 100_000, 2000
MOST_STANDINGS = 200
# Chunks are smaller when deals are streamed, as making a record or a row costs far more than a playout.
STREAMED_CHUNK_DEALS, SUBCLASS_CHUNK_DEALS = 200, 20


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
        """One row for each bid that won an auction. The `versus` cells cover all bids together."""
        versus = self.versus.columns() if self.versus else {}
        return [bid.to_row() | versus for bid in self.auctions.winning_bids]


@dataclass(frozen=True)
class _GameSeries:
    """Consecutive deals. `first` is the number of deals before them."""

    first: int
    dealt: Dealt
    first_bidder: Ints
    played: Played
    calls: Callable[[int], tuple[Call, ...]]  # of each deal, by its place here


_PlayGames = Callable[[Chunk, bool], _GameSeries]


def play_games(settings: Settings, chunk: Chunk, record: bool = False) -> _GameSeries:
    dealt = Dealt.of(settings.seed, STREAM, chunk.first, chunk.count)
    auctions = dealt.auctions(settings, EVERY_SEAT)
    played = Played.of(settings, dealt, auctions, record)
    seats = [_first_bidder(settings, chunk.first)]
    for successor in _successors(played)[:-1]:
        seats.append(successor[seats[-1]])
    first_bidder = np.array(seats, np.int64)

    def calls(deal: int) -> tuple[Call, ...]:
        return tuple(calls_in(auctions.calls[seats[deal], deal]))

    return _GameSeries(chunk.first, dealt, first_bidder, played.endings(first_bidder), calls)


def _successors(played: Played) -> list[list[int]]:
    """The next first bidder, for each deal and each seat that might open it."""
    return list(next_first_bidders(EVERY_SEAT, played.declarer, played.score).T.tolist())


def _first_bidder(settings: Settings, deal: int) -> int:
    leads_to = list(range(SEATS))  # By the first bidder of the earliest deal looked at so far.
    step = FIRST_LOOK_BACK
    while deal > 0 and len(set(leads_to)) > 1:
        count = min(step, deal)
        deal -= count
        dealt = Dealt.of(settings.seed, STREAM, deal, count)
        played = Played.of(settings, dealt, dealt.auctions(settings, EVERY_SEAT))
        for successor in reversed(_successors(played)):
            leads_to = [leads_to[seat] for seat in successor]
        step = min(2 * step, CHUNK_DEALS)
    return leads_to[opening_seat(settings.seed)]


class _TurnByTurn:
    """`play_games` for players that move in Python. It must be given the chunks in order."""

    def __init__(self, settings: Settings) -> None:
        if settings.boldness and "call" in settings.opponents.own_stages:
            raise InputError("players.boldness_of_subclass", name=settings.opponents.label)
        self._settings, self._first_bidder = settings, opening_seat(settings.seed)

    def __call__(self, chunk: Chunk, record: bool = False) -> _GameSeries:
        dealt = Dealt.of(self._settings.seed, STREAM, chunk.first, chunk.count)
        games = list(map(self._play, dealt.cards.tolist(), dealt.strengths(self._settings).tolist()))
        first_bidder = np.array([game.auction.first_bidder for game in games], np.int64)
        played = _played(games)
        return _GameSeries(chunk.first, dealt, first_bidder, played, lambda at: games[at].auction.calls)

    def _play(self, piles: list[list[int]], strengths: list[float]) -> Game:
        """A seat that does not override `call` bids as in `play_games`, so that results are comparable."""
        *hands, kitty = map(Cards.from_planes, piles)
        game = Game(rules=self._settings.rules, first_bidder=self._first_bidder, hands=hands, kitty=kitty)
        while game.turn is not None:
            player = self._settings.seats[game.turn]
            if game.stage == "call" and not player.overrides("call"):
                game.call(next_call(game.auction, strengths[game.turn], player.bidder.strategy.thresholds))
            else:
                player.take_turn(game)
        self._first_bidder = game.auction.next_first_bidder(game.score)
        return game


def _played(games: Sequence[Game]) -> Played:
    declarer = np.array([NOBODY if game.declarer is None else game.declarer for game in games], np.int64)
    bid, score = np.array([(game.auction.high or NO_BID, game.score) for game in games], np.int64).T
    row = np.where(declarer == NOBODY, -1, np.cumsum(declarer != NOBODY) - 1)
    return Played(declarer, bid, score, row, PlayedDeals.of_deals([game.deal for game in games if game.deal]))


def deal_rows(games: _GameSeries, rules: Rules) -> Iterator[DealRow]:
    """One flat row a deal. `hand` is the declarer's 25 cards.

    A passed-out deal has only its number and its first bidder.
    """
    played, outcomes = games.played, games.played.outcomes
    hands = games.dealt.cards[np.arange(len(played.declarer)), played.declarer]
    features = count_features(hands, options_of(rules))
    for deal, at in enumerate(played.row.tolist()):
        row: DealRow = dict.fromkeys(ROW_COLUMNS)
        row.update(deal=games.first + deal + 1, first_bidder=int(games.first_bidder[deal]))
        if at >= 0:
            row.update({name: int(features[name][deal]) for name in HAND_COLUMNS})
            row.update({name: int(getattr(outcomes, name)[at]) for name in (*PLAY_COLUMNS, "last_trick")})
            row.update(
                declarer=int(played.declarer[deal]),
                hand=str(Cards.from_planes(hands[deal])),
                bid=int(played.bid[deal]),
                trump=SUITS[outcomes.trump[at]],
                bury=str(Cards.from_planes(outcomes.bury[at])),
                points_won=int(outcomes.points[at]),
                case=ScoreCase(outcomes.case[at]).name.lower(),
                made=int(is_made(played.score[deal])),
                score=int(played.score[deal]),
            )
        yield row


def _deal_records(games: _GameSeries, rules: Rules) -> Iterator[DealRecord]:
    """The games must have been played with `record=True`."""
    played = games.played
    for deal, at in enumerate(played.row.tolist()):
        *hands, kitty = map(Cards.from_planes, games.dealt.cards[deal].tolist())
        record = DealRecord(rules, tuple(hands), kitty, int(games.first_bidder[deal]), games.calls(deal))
        declarer, bid = int(played.declarer[deal]), int(played.bid[deal])
        yield record if at < 0 else played.outcomes.completing(record, at, declarer, bid)


@dataclass(frozen=True)
class _GamesTally(Tally):
    auctions: AuctionTally
    accounts: Moments
    declared: Moments
    versus: VersusTally  # empty unless other rules are asked for


class _ChunkResult(NamedTuple):
    """A chunk's tally, its running accounts at the sampled deals, and the records and rows to stream."""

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
    as "twos_in_tractors=false", plays the same deals again under those rules.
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
            if on_record:
                for record in part.records:
                    on_record(record)
            if on_row:
                for row in part.rows:
                    on_row(row)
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


def _player_of_games(settings: Settings) -> _PlayGames:
    return _TurnByTurn(settings) if settings.has_subclass else partial(play_games, settings)


def _play_chunk(
    settings: Settings,
    play: _PlayGames,
    play_again: _PlayGames | None,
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
        list(_deal_records(games, settings.rules)) if with_records else [],
        list(deal_rows(games, settings.rules)) if with_rows else [],
    )
