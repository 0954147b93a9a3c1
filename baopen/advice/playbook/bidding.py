"""The bidding chart, which is fitted and tried on deals that were played with each seat declaring."""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from baopen.advice.table.count import Count
from baopen.cards import SEATS
from baopen.engine.dealing import uniforms
from baopen.engine.planes import Floats, Ints
from baopen.engine.state import options_of
from baopen.game.auction import USER
from baopen.game.bulk_auctions import NOBODY, AuctionResults, finish_auctions, hold_auctions
from baopen.players.bidding import draw_ceilings
from baopen.players.counts import count_features
from baopen.rules import (
    BID_STEP,
    BIDS,
    HIGHEST_BID,
    LOWEST_BID,
    NO_BID,
    USUAL_BID,
    account_of,
    is_made,
    score_at,
)
from baopen.simulation.contracts import Dealt
from baopen.simulation.playout import play_out
from baopen.simulation.runner import Chunk
from baopen.simulation.settings import Settings
from baopen.simulation.tallies import Grouped, Groups, Moments, Tally
from baopen.store.fields import Key

RIVALS = SEATS - 1
# How many rivals have passed, and how many of the others have bid. Any that are left have yet to call.
SITUATIONS = tuple((passed, bidding) for bidding in range(SEATS) for passed in range(SEATS - bidding))
SITUATION_OF = np.zeros((SEATS, SEATS), np.int64)
SITUATION_OF[tuple(zip(*SITUATIONS, strict=True))] = range(len(SITUATIONS))
COUNTS_ABOVE_LADDER = 20
# Each line of the chart is smoothed toward a neighbouring line. These are the penalties, in points of account
# summed over the deals. They are set by hand.
ROUGHNESS_COST = 1500  # for the square of each step by which its slope differs from the neighbour's
DEPARTURE_COST = 5  # for the square of its distance from the neighbour
THUMB_BIDS = range(USUAL_BID, 145, BID_STEP)
THUMB_STEP = 10

TABLES = (-10, 0, 10)  # What is added to the rivals' boldness: a shy table, the usual one, and a bold one.
COUNT_BAND = 5
BAND_KEY = HIGHEST_BID + 1  # A band and a bid make the key band * BAND_KEY + bid.


@dataclass(frozen=True)
class ChartRow:
    passed: int
    bidding: int
    bid: int
    least_count: int


@dataclass(frozen=True)
class RuleOfThumb:
    """The counts to open and to bid 100 against one bidder, and what 10 more or another bidder adds."""

    to_open: int
    at_100: int
    for_each_10: int
    for_each_bidder: int

    @classmethod
    def of(cls, chart: Ints) -> Self:
        cells = [(bidding, bid) for bidding in range(1, SEATS) for bid in THUMB_BIDS]
        terms = [(1, (bid - USUAL_BID) / THUMB_STEP, bidding - 1) for bidding, bid in cells]
        counts = [least_count(chart, RIVALS - bidding, bidding, bid) for bidding, bid in cells]
        fit = np.linalg.lstsq(np.array(terms), np.array(counts))[0]
        return cls(round(chart[SITUATION_OF[:, 0], 0].mean()), *map(round, fit.tolist()))

    def as_chart(self) -> Ints:
        bidders = np.array([bidding for _, bidding in SITUATIONS], np.int64)[:, None]
        for_the_bid = np.ceil((np.array(BIDS) - USUAL_BID) / THUMB_STEP * self.for_each_10).astype(np.int64)
        return np.where(
            bidders, self.at_100 + for_the_bid + (bidders - 1) * self.for_each_bidder, self.to_open
        )


def least_count(chart: Ints, passed: int, bidding: int, bid: int) -> int:
    return int(chart[SITUATION_OF[passed, bidding], BIDS.index(bid)])


def chart_rows(chart: Ints) -> tuple[ChartRow, ...]:
    """The rows that can come up, given that each rival who has bid has raised the bid."""
    return tuple(
        ChartRow(passed, bidding, bid, least_count(chart, passed, bidding, bid))
        for passed, bidding in SITUATIONS
        for bid in (BIDS[bidding:] if bidding else [LOWEST_BID])
    )


def counts_charted(count: Count) -> int:
    """How many counts the chart covers. A higher count is treated as the last of them."""
    return max((rung.count for rung in count.ladder), default=0) + COUNTS_ABOVE_LADDER


def card_as_chart(count: Count) -> Ints:
    """The count card as a chart, [situation, bid]. The card ignores the auction, so all lines are equal."""
    never = counts_charted(count)
    line = [next((rung.count for rung in count.ladder if rung.ceiling >= bid), never) for bid in BIDS]
    return np.tile(np.array(line, np.int64), (len(SITUATIONS), 1))


def fit_chart(advantages: Ints, count: Count) -> Ints:
    """`advantages` sums what bidding gained on passing, by [situation, bid, count].

    The line for one bidder is smoothed toward the count card, and each later line toward the one before.
    A situation in which some rivals have yet to call is smoothed toward the one in which they have passed.
    """
    # What bidding gains with each count or more.
    gains = advantages[..., ::-1].cumsum(axis=-1)[..., ::-1].astype(np.float64)
    ladder = [(rung.ceiling, rung.count) for rung in count.ladder] or [(LOWEST_BID, counts_charted(count))]
    ceilings, counts = np.array(ladder, np.float64).T
    chart, neighbour = np.zeros(gains.shape[:2], np.int64), np.interp(BIDS, ceilings, counts)
    for bidding in range(SEATS):
        usual, *rare = SITUATION_OF[RIVALS - bidding :: -1, bidding]
        chart[usual] = _best_line(gains[usual], neighbour)
        if bidding > 1:  # One more bidder is never a reason to go further.
            chart[usual] = np.maximum(chart[usual], neighbour)
        for situation in rare:
            chart[situation] = _best_line(gains[situation], chart[usual].astype(np.float64))
        if bidding:
            neighbour = chart[usual].astype(np.float64)
    return chart


def _best_line(gains: Floats, neighbour: Floats) -> list[int]:
    """The non-falling counts by bid with the most gain after penalties, found by the Viterbi algorithm."""
    counts = np.arange(gains.shape[1])
    gains = gains - DEPARTURE_COST * (counts - neighbour[:, None]) ** 2
    rises = counts[:, None] - counts
    best, befores = gains[0], []
    for gain, usual_rise in zip(gains[1:], np.diff(neighbour), strict=True):
        totals = np.where(rises < 0, -np.inf, best - ROUGHNESS_COST * (rises - usual_rise) ** 2)
        befores.append(totals.argmax(axis=1))
        best = gain + totals.max(axis=1)
    line = [int(best.argmax())]
    for before in reversed(befores):
        line.append(int(before[line[-1]]))
    return line[::-1]


@dataclass(frozen=True)
class ChartTally(Tally):
    """Each deal's value is a sum over the `chairs` that the user took in it."""

    gains: Annotated[Moments, Key("gains")]  # at each of TABLES, the three of `ChartTrial`
    seats: Annotated[Moments, Key("seats")]  # the account at each place in the order of calling
    success: Annotated[Grouped, Key("success")]  # by the key of the winner's band and bid


class _UsersTurn(NamedTuple):
    """One of the user's turns in some auctions, supposing that the user raised at every earlier turn."""

    rows: Ints
    cell: tuple[Ints, Ints]  # of a chart
    on_passing: Ints


class _UsersTurns(NamedTuple):
    turns: list[_UsersTurn]
    on_never_passing: Ints


@dataclass(frozen=True)
class _Auctions:
    """A row for each chair of each deal, with the user moved to seat 0. Most arrays are [row, seat]."""

    chairs: int
    counts: Ints
    first_bidder: Ints
    limits: Floats
    draws: Floats
    base: Ints
    bid_factor: Ints

    @classmethod
    def of(cls, settings: Settings, count: Count, stream: str, chunk: Chunk) -> Self:
        dealt = Dealt.of(settings.seed, stream, chunk.first, chunk.count // SEATS)
        hands, chairs = dealt.cards[:, :SEATS], range(chairs_of(settings))
        played = [
            play_out(dealt.cards, dealt.keys, settings.seats, settings.rules, seat) for seat in range(SEATS)
        ]
        by_seat: tuple[NDArray[Any], ...] = (
            count.of(count_features(hands, options_of(settings.rules))),
            np.hstack([settings.player.limit(hands[:, :1]), settings.opponents.limit(hands[:, 1:])]),
            uniforms(dealt.keys, "ceilings", SEATS),
            np.column_stack([outcomes.base for outcomes in played]),
            np.column_stack([outcomes.bid_factor for outcomes in played]),
        )
        counts, limits, *rest = (
            np.vstack([np.roll(part, -chair, axis=1) for chair in chairs]) for part in by_seat
        )
        limits[:, 1:] += settings.boldness
        first_bidder = np.concatenate([(np.arange(len(hands)) - chair) % SEATS for chair in chairs])
        return cls(len(chairs), counts[:, USER], first_bidder, limits, *rest)

    def ceilings(self, table: int = 0) -> Ints:
        return draw_ceilings(self.limits + table * (np.arange(SEATS) != USER), self.draws)

    def scores(self, results: AuctionResults, rows: Ints | None = None) -> Ints:
        won = np.arange(len(self.base)) if rows is None else rows, results.declarer
        return np.where(
            results.declarer == NOBODY, 0, score_at(self.base[won], self.bid_factor[won], results.bid)
        )

    def accounts(self, results: AuctionResults, rows: Ints | None = None) -> Ints:
        return account_of(self.scores(results, rows), results.declarer == USER)

    def by_deal(self, values: Ints) -> Moments:
        return Moments.of(sum(np.split(values, self.chairs)))

    def turns(self, table: int) -> _UsersTurns:
        ceilings, rows = self.ceilings(table), np.arange(len(self.counts))
        ceilings[:, USER] = NO_BID
        high, leader = np.full_like(self.counts, NO_BID), np.full_like(self.counts, NOBODY)
        has_bid, has_passed = np.zeros((2, *ceilings.shape), bool)
        calls = np.arange(SEATS) >= np.where(self.first_bidder == USER, SEATS, self.first_bidder)[:, None]
        turns: list[_UsersTurn] = []
        while True:
            for seat in range(1, SEATS):
                raises = calls[rows, seat] & (high[rows] < ceilings[rows, seat])
                has_passed[rows, seat] |= calls[rows, seat] & ~raises
                has_bid[rows[raises], seat], leader[rows[raises]] = True, seat
                high[rows[raises]] += BID_STEP
            rows = rows[(leader[rows] != USER) & (high[rows] < HIGHEST_BID)]
            if not len(rows):
                return _UsersTurns(turns, self.accounts(AuctionResults(leader, high)))
            situation = SITUATION_OF[has_passed[rows].sum(axis=1), (has_bid & ~has_passed)[rows].sum(axis=1)]
            without_user = finish_auctions(ceilings[rows].T, 1, high[rows], leader[rows])
            turns.append(
                _UsersTurn(
                    rows, (situation, (high[rows] - NO_BID) // BID_STEP), self.accounts(without_user, rows)
                )
            )
            high[rows] += BID_STEP
            leader[rows], calls[rows] = USER, True

    def follow(self, chart: Ints, turns: _UsersTurns, advantages: Ints | None = None) -> Ints:
        """The accounts of a user who keeps to the chart. Adds each bid's gain on a pass to `advantages`."""
        accounts = turns.on_never_passing.copy()
        for rows, cell, on_passing in reversed(turns.turns):
            if advantages is not None:
                counts = np.minimum(self.counts[rows], advantages.shape[-1] - 1)
                np.add.at(advantages, (*cell, counts), accounts[rows] - on_passing)
            accounts[rows] = np.where(self.counts[rows] >= chart[cell], accounts[rows], on_passing)
        return accounts


def chairs_of(settings: Settings) -> int:
    """Among equal players, one deal serves for the user in every chair."""
    return SEATS if settings.player.policies == settings.opponents.policies else 1


def no_advantages(count: Count) -> Ints:
    return np.zeros((len(SITUATIONS), len(BIDS), counts_charted(count)), np.int64)


def try_both_calls(settings: Settings, count: Count, chart: Ints, chunk: Chunk) -> Ints:
    """The `advantages` for `fit_chart`: bidding against passing at each turn, then following the chart."""
    auctions, advantages = _Auctions.of(settings, count, "chart", chunk), no_advantages(count)
    for table in TABLES:
        auctions.follow(chart, auctions.turns(table), advantages)
    return advantages


def try_chart(settings: Settings, count: Count, chart: Ints, chunk: Chunk) -> ChartTally:
    auctions = _Auctions.of(settings, count, "chart trial", chunk)
    charts, gains = (chart, RuleOfThumb.of(chart).as_chart(), card_as_chart(count)), []
    for table in TABLES:
        turns = auctions.turns(table)
        by_chart, by_thumb, by_card = (auctions.follow(each, turns) for each in charts)
        by_player = auctions.accounts(hold_auctions(auctions.ceilings(table), auctions.first_bidder))
        gains.append(np.column_stack([by_chart - by_card, by_thumb - by_card, by_chart - by_player]))
    ceilings = auctions.ceilings()
    seats = [auctions.accounts(finish_auctions(ceilings.T, turn=-place % SEATS)) for place in range(SEATS)]
    real = hold_auctions(ceilings, auctions.first_bidder)
    won = real.declarer == USER
    scores, keys = auctions.scores(real)[won], (auctions.counts // COUNT_BAND * BAND_KEY + real.bid)[won]
    return ChartTally(
        gains=auctions.by_deal(np.stack(gains, axis=1)),
        seats=auctions.by_deal(np.column_stack(seats)),
        success=Groups(keys).sums(is_made(scores), scores, scores**2),
    )
