"""`simulate`: whole games with their auctions, rotation and running accounts, summed up or deal by deal.

The first bidder of a deal depends on the deal before it, and so on back to the start. But the first bidder
seldom changes who declares or whether the bid is made, so after a few deals all four possible first bidders
lead to the same seat. A chunk looks back only that far, and gets the same sequence as playing from the start.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import starmap
from typing import Any, NamedTuple, Unpack

import numpy as np

from baopen.cards import SEATS, Cards
from baopen.engine.planes import Ints
from baopen.errors import InputError
from baopen.game.bulk_auctions import (
    EVERY_SEAT,
    NOBODY,
    calls_in,
    find_highest_bids,
    next_call,
    next_first_bidders,
)
from baopen.game.game import STREAM, Game, opening_seat
from baopen.game.record import DealRecord
from baopen.notation import Call
from baopen.notation.facts import Fact, Given, parse_facts
from baopen.players.counts import COUNTS
from baopen.rules import NO_BID, Rules
from baopen.simulation.columns import MISSING, OUTCOME_COLUMNS, WORDS, DealArrays, highest_bids, tables_of
from baopen.simulation.contracts import AuctionTally, Dealt, Played
from baopen.simulation.count import Count
from baopen.simulation.intervals import Estimate
from baopen.simulation.playout import PlayedDeals
from baopen.simulation.runner import CHUNK_DEALS, Chunk, Interrupted, cut
from baopen.simulation.settings import RunInfo, RunOptions, Settings, runner_for
from baopen.simulation.shuffles import under_facts
from baopen.simulation.summaries import AuctionSummary, Tabular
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
# Chunks are smaller when deals are streamed, as making a record or a row costs more than a playout.
STREAMED_CHUNK_DEALS, SUBCLASS_CHUNK_DEALS = 1000, 20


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
    given: tuple[Fact, ...] = ()
    occurs: Estimate | None = None  # the share of all deals in which those facts are true

    def to_dict(self) -> dict[str, Any]:
        result = super().to_dict()
        return {**result.pop("auctions"), **result}

    def to_rows(self) -> list[dict[str, Any]]:
        """One row for each bid that won an auction. The `versus` cells cover all bids together."""
        versus = self.versus.columns() if self.versus else {}
        return [bid.to_row() | versus for bid in self.auctions.winning_bids]


@dataclass(frozen=True)
class GameSeries:
    """Consecutive deals. `first` is the number of deals before them."""

    first: int
    rules: Rules
    dealt: Dealt
    first_bidder: Ints
    played: Played
    calls: Callable[[int], tuple[Call, ...]]  # of each deal, by its place here
    highest_bids: Callable[[], Ints]


_PlayGames = Callable[[Chunk, bool], GameSeries]


def play_games(settings: Settings, chunk: Chunk, record: bool = False) -> GameSeries:
    dealt = Dealt.under(settings, STREAM, chunk.first, chunk.count)
    auctions = dealt.auctions(settings, EVERY_SEAT)
    played = Played.of(settings, dealt, auctions, record)
    seats = [_first_bidder(settings, chunk.first)]
    for successor in _successors(played)[:-1]:
        seats.append(successor[seats[-1]])
    first_bidder = np.array(seats, np.int64)

    def calls(deal: int) -> tuple[Call, ...]:
        return calls_in(auctions.calls.item(seats[deal], deal))

    def highest() -> Ints:
        bids = np.full((chunk.count, SEATS), MISSING, np.int64)
        find_highest_bids(first_bidder, auctions.calls[first_bidder, np.arange(chunk.count)], bids)
        return bids

    played = played.endings(first_bidder)
    return GameSeries(chunk.first, settings.rules, dealt, first_bidder, played, calls, highest)


def _successors(played: Played) -> list[list[int]]:
    """The next first bidder, for each deal and each seat that might open it."""
    return list(next_first_bidders(EVERY_SEAT, played.declarer, played.score).T.tolist())


def _first_bidder(settings: Settings, deal: int) -> int:
    leads_to = list(range(SEATS))  # By the first bidder of the earliest deal looked at so far.
    step = FIRST_LOOK_BACK
    while deal > 0 and len(set(leads_to)) > 1:
        count = min(step, deal)
        deal -= count
        dealt = Dealt.under(settings, STREAM, deal, count)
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

    def __call__(self, chunk: Chunk, record: bool = False) -> GameSeries:
        dealt = Dealt.under(self._settings, STREAM, chunk.first, chunk.count)
        games = list(map(self._play, dealt.cards.tolist(), dealt.strengths(self._settings).tolist()))
        first_bidder = np.array([game.auction.first_bidder for game in games], np.int64)
        highest = np.array([highest_bids(game.auction) for game in games], np.int64).copy
        played, rules = _played(games), self._settings.rules
        return GameSeries(
            chunk.first, rules, dealt, first_bidder, played, lambda at: games[at].auction.calls, highest
        )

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


def as_arrays(games: GameSeries) -> DealArrays:
    played, outcomes = games.played, games.played.outcomes
    is_played = played.row >= 0

    def by_deal(values: Ints, otherwise: int = MISSING) -> Ints:
        """Spreads values by playout over the deals."""
        spread = np.full((len(is_played), *values.shape[1:]), otherwise, np.int64)
        spread[is_played] = values[played.row[is_played]]
        return spread

    return DealArrays(
        first=games.first,
        rules=games.rules,
        source=np.zeros(len(is_played), np.int64),
        cards=games.dealt.cards,
        first_bidder=games.first_bidder,
        highest_bids=games.highest_bids(),
        is_passed_out=~is_played,
        declarer=np.where(is_played, played.declarer, MISSING),
        bid=np.where(is_played, played.bid, MISSING),
        trump=by_deal(outcomes.trump),
        bury=by_deal(outcomes.bury.reshape(-1, 2), 0),
        score=np.where(is_played, played.score, MISSING),
        outcomes={name: by_deal(getattr(outcomes, name)) for name in OUTCOME_COLUMNS},
        attempted=outcomes.recorded,
        stood=outcomes.recorded[:0],
        rows=played.row,
    )


def _rows(games: GameSeries) -> list[DealRow]:
    """The rows of `--record FILE.csv`: each deal's columns, with its declarer's seat."""
    deals = as_arrays(games)
    of_deals, of_seats, _ = tables_of(deals, Count({}), with_tricks=False)
    declaring = np.arange(len(deals.score)), np.maximum(0, deals.declarer)
    features = {name: of_seats[name].reshape(-1, SEATS)[declaring] for name in HAND_COLUMNS}
    renamed = {"points_won": of_deals["points"], "last_trick": 1 - of_deals["kitty_lost"]}
    cells = {name: column.tolist() for name, column in (of_deals | features | renamed).items()}
    cells |= {name: [WORDS[name][max(0, code)] for code in cells[name]] for name in ("trump", "case")}
    for name, piles in ("hand", deals.cards[declaring]), ("bury", deals.bury):
        cells[name] = [str(Cards(*planes)) for planes in piles.tolist()]
    return [
        {
            name: None if is_out and place >= ROW_COLUMNS.index("declarer") else cells[name][deal]
            for place, name in enumerate(ROW_COLUMNS)
        }
        for deal, is_out in enumerate(deals.is_passed_out.tolist())
    ]


def _deal_records(games: GameSeries) -> list[DealRecord]:
    """The games must have been played with `record=True`."""
    played, records = games.played, []
    contracts = played.outcomes.contracts(played.row[played.row >= 0])
    columns = games.dealt.cards, games.first_bidder, played.declarer, played.bid, played.score
    rows = zip(*map(np.ndarray.tolist, columns), strict=True)
    for deal, (piles, first, declarer, bid, score) in enumerate(rows):
        *hands, kitty = starmap(Cards, piles)
        dealt = games.rules, tuple(hands), kitty, first, games.calls(deal)
        if declarer == NOBODY:
            records.append(DealRecord(*dealt))
        else:
            records.append(DealRecord(*dealt, declarer, bid, *next(contracts), score))
    return records


@dataclass(frozen=True)
class _GamesTally(Tally):
    auctions: AuctionTally
    accounts: Moments
    declared: Moments
    versus: VersusTally  # empty unless other rules are asked for


class _ChunkResult(NamedTuple):
    """A chunk's tally, its running accounts at the sampled deals, and what is to be streamed."""

    tally: _GamesTally
    standings: dict[int, Ints]
    streamed: list[Any]  # for each `Stream`


class Stream(NamedTuple):
    """The workers `make` something of each chunk's deals, and the caller's thread `takes` it, in order."""

    make: Callable[[GameSeries], Any]
    takes: Callable[[Any], object]
    needs_plays: bool = False


def simulate(
    *,
    on_record: Callable[[DealRecord], object] | None = None,
    on_row: Callable[[DealRow], object] | None = None,
    versus: OtherRules = None,
    given: Given = None,
    stream: Stream | None = None,
    **options: Unpack[RunOptions],
) -> Simulation:
    """Play `deals` deals in a row, passed-out ones included, with `player` in seat 0.

    `on_record` and `on_row` are given every deal, in order, as a record and as a flat row. `versus`, such
    as "twos_in_tractors=false", plays the same deals again under those rules. `given` are facts about every
    deal, in which `me` is seat 0. `stream` is for `baopen.frames`.
    """
    settings = Settings.of(options, DEFAULT_DEALS)
    size = STREAMED_CHUNK_DEALS if on_record or on_row else CHUNK_DEALS
    if settings.has_subclass:
        settings, size = Settings.of(options, DEALS_WITH_SUBCLASS), SUBCLASS_CHUNK_DEALS
    if any(player.searches for player in settings.seats):
        raise InputError("playing.search_too_slow")
    settings, fitting = under_facts(settings, facts := parse_facts(given))
    size, other = min(size, fitting.chunk_size if fitting else size), other_settings(settings, versus)
    streams = [stream] if stream else []
    if on_record:
        streams.append(Stream(_deal_records, lambda some: [*map(on_record, some)], needs_plays=True))
    if on_row:
        streams.append(Stream(_rows, lambda some: [*map(on_row, some)]))
    play = _player_of_games(settings), _player_of_games(other) if other else None
    makers, needs_plays = [each.make for each in streams], any(each.needs_plays for each in streams)
    job = partial(_play_chunk, settings, *play, makers, needs_plays)
    with runner_for(settings, options) as runner:
        total = None
        standings = [Standing(0, (0,) * SEATS)]
        for part in runner.map(job, cut(settings.deals, size=size)):
            before = total.accounts.total if total else 0
            standings += (Standing(n, tuple((before + gain).tolist())) for n, gain in part.standings.items())
            total = total + part.tally if total else part.tally
            for each, made in zip(streams, part.streamed, strict=True):
                each.takes(made)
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
        occurs = fitting.occurs if fitting else None
        return Simulation(total.auctions.summary(), seats, tuple(standings), run, changes, facts, occurs)


def _player_of_games(settings: Settings) -> _PlayGames:
    return _TurnByTurn(settings) if settings.has_subclass else partial(play_games, settings)


def _play_chunk(
    settings: Settings,
    play: _PlayGames,
    play_again: _PlayGames | None,
    makers: Sequence[Callable[[GameSeries], Any]],
    needs_plays: bool,
    chunk: Chunk,
) -> _ChunkResult:
    games = play(chunk, needs_plays)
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
        [make(games) for make in makers],
    )
