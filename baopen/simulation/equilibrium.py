"""Solving the auction by self-play.

Each deal is played with each seat declaring, so that any auction's result is a look-up. In each round, every
turn at which a seat was near its threshold is finished both ways, with a raise and with a pass. The
thresholds then move toward the point where the two gain the same.

An exact equilibrium trusts the rivals' calls so far that it loses to people who do not listen. So some of the
auctions are held among steady bidders, as in a poker solver's restricted Nash response.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from baopen.cards import SEATS
from baopen.compiler.jit import inlined, kernel
from baopen.engine.dealing import deal_cards, deal_keys, uniforms
from baopen.engine.planes import Floats, Floats2D, Ints
from baopen.game.auction import USER
from baopen.game.bulk_auctions import (
    NOBODY,
    SITUATIONS,
    AuctionResults,
    SeatThresholds,
    Standing,
    after_call,
    finished,
    is_over,
    margin_of,
    opening,
    situation_of,
)
from baopen.players.bidding.bidder import Bidder, with_noise
from baopen.players.bidding.strategy import BID_MARKS, LINES, STEADY, Strategy, term_weights
from baopen.players.counts import count_features
from baopen.players.seat import LineUp
from baopen.rules import BID_STEP, BIDS, NO_BID, USUAL_BID, Rules, account_of, score_at
from baopen.simulation.playout import begin
from baopen.simulation.runner import Chunk, Interrupted, Runner, cut

# These are set by hand; benchmarks/auction.py measures a change.
ROUNDS, LEAN_FITS = 32, 6
DEALS_A_ROUND = 40_000
STEADY_TABLES = 0.4  # the weight of the auctions among steady bidders, beside 1 for self-play
NEAR = 3.0  # in strength: how close to its threshold a turn must be to count
GAIN_A_STRENGTH = 2.7  # what a point of strength adds to the account of winning an auction, over losing it
LARGEST_STEP = 6.0
FIRST_RATE, LAST_RATE = 0.9, 0.3
STIFFNESS, DAMPING = 100.0, 30.0  # in turns: what holds a line to its shape, and a term to its value
FEWEST_DEALS = 2000  # With fewer, the strategy that was there is better than any fit.
LEANING = ("trumps", "jokers", "twos", "pairs", "aces", "extra_length")
WORTH_MARKS = (0, 50, 75, 100, 125, 150, 200, 300)


@dataclass(frozen=True)
class Contests:
    """Deals that were played with each seat declaring. The arrays are [deal, seat]."""

    hands: Ints
    draws: Floats  # for the noise in each seat's strength
    base: NDArray[Any]  # whole numbers, until the solver smooths them
    bid_factor: NDArray[Any]

    @classmethod
    def of(cls, line_up: LineUp, rules: Rules, seed: int, stream: str, chunk: Chunk) -> Self:
        keys = deal_keys(seed, stream, chunk.first, chunk.count)
        deals = deal_cards(keys)
        played = [begin(deals, keys, line_up, rules, seat)[0].finish() for seat in range(SEATS)]
        base, factor = (np.column_stack([each[name] for each in played]) for name in ("base", "bid_factor"))
        return cls(deals[:, :SEATS], uniforms(keys, "noise", SEATS), base, factor)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def scores(self, results: AuctionResults) -> Ints:
        won = np.arange(len(self.base)), results.declarer
        scores = score_at(self.base[won], self.bid_factor[won], results.bid)
        return np.where(results.declarer == NOBODY, 0, scores)

    def accounts(self, results: AuctionResults) -> Ints:
        """What the user gains in each auction."""
        return account_of(self.scores(results), results.declarer == USER)

    def seen_from(self, seat: int) -> Self:
        return type(self)(*(np.roll(part, -seat, axis=1) for part in vars(self).values()))


def play_contests(line_up: LineUp, rules: Rules, seed: int, deals: int, runner: Runner) -> Contests:
    job = partial(Contests.of, line_up, rules, seed, "bidder")
    parts = list(runner.map(job, cut(deals, replays=SEATS))) if deals else [job(Chunk(0, 0))]
    if runner.cancelled:
        raise Interrupted
    return Contests.joined(parts)


def solve_auction(contests: Contests, bidder: Bidder) -> Strategy:
    """The strategy for a table of four such bidders. The search begins with steady bidders."""
    if len(contests.base) < FEWEST_DEALS:
        return bidder.strategy
    worth, counts = bidder.worth(contests.hands), counts_in(contests)
    contests = smoothed(contests, worth, counts)
    leans = _leans(contests, worth, counts)
    leaning = (counts * leans).sum(axis=-1)
    base = -round(float(leaning.mean()), 1)
    steady = np.zeros(term_weights().shape[-1])
    steady[: len(BID_MARKS)] = np.interp(BID_MARKS, BIDS, STEADY)
    strategy = Strategy(base, dict(zip(LEANING, leans.tolist(), strict=True)), steady.tolist())
    return _settled(strategy, contests, with_noise(worth + leaning + base, contests.draws), None)


def best_thresholds(contests: Contests, strategy: Strategy, strengths: Floats, rivals: Strategy) -> Strategy:
    """The user's strategy with its thresholds refitted, for a table whose other seats keep to `rivals`."""
    if len(contests.base) < FEWEST_DEALS:
        return strategy
    return _settled(strategy, smoothed(contests, strengths, counts_in(contests)), strengths, rivals)


def counts_in(contests: Contests) -> Floats:
    counts = count_features(contests.hands)
    return np.stack([counts[name] for name in LEANING], axis=-1, dtype=np.float64)


def _least_squares(features: Floats, targets: Floats) -> Floats:
    """By the normal equations. Their sums avoid BLAS, whose rounding depends on the number of threads."""
    squares = np.einsum("ni,nj->ij", features, features) + 1e-3 * np.eye(features.shape[1])
    return np.asarray(np.linalg.solve(squares, np.einsum("ni,n...->i...", features, targets)), np.float64)


def smoothed(contests: Contests, worth: Floats, counts: Floats) -> Contests:
    """Replaces each outcome with a regression on the four hands, which takes out the luck of the play."""
    base, factor = np.empty((2, *worth.shape))
    for seat in range(SEATS):
        rivals = np.delete(worth, seat, axis=1) / USUAL_BID - 1
        own = np.column_stack(
            [np.interp(worth[:, seat], WORTH_MARKS, mark) for mark in np.eye(len(WORTH_MARKS))]
        )
        by_rivals = own * rivals.sum(axis=1, keepdims=True), (rivals**2).sum(axis=1)
        features = np.column_stack([own, *by_rivals, counts[:, seat], counts.sum(axis=1)])
        outcomes = np.column_stack([contests.base[:, seat], contests.bid_factor[:, seat]])
        base[:, seat], factor[:, seat] = (features @ _least_squares(features, outcomes)).T
    return replace(contests, base=base, bid_factor=factor)


def _leans(contests: Contests, worth: Floats, counts: Floats) -> Floats:
    """What each count adds to the gain of outbidding the strongest rival, in points of worth.

    An auction reveals the rivals' strengths, which depend on the leans in turn. So the fit is repeated.
    """
    scores, leans = score_at(contests.base, contests.bid_factor, USUAL_BID), np.zeros(len(LEANING))
    for _ in range(LEAN_FITS):
        rivals = (worth + (counts * leans).sum(axis=-1))[:, 1:]
        rivals_score = scores[np.arange(len(scores)), 1 + rivals.argmax(axis=1)]
        gains = account_of(scores[:, USER], declares=True) - account_of(rivals_score, declares=False)
        features = np.column_stack([counts[:, USER], worth[:, USER], np.sort(rivals), np.ones(len(worth))])
        slopes = _least_squares(features, gains)
        leans = (leans + slopes[: len(LEANING)] / max(1.0, slopes[len(LEANING)])) / 2
    return leans.round(1)


class NearTurns(NamedTuple):
    """Sums over the turns near a threshold, each as [situation, bid]."""

    weights: Floats2D  # A turn counts for more if its raise wins the auction.
    gains: Floats2D  # of raising, over passing


def _settled(strategy: Strategy, contests: Contests, strengths: Floats, rivals: Strategy | None) -> Strategy:
    """Moves the thresholds round by round: in self-play, or else for the user among these `rivals`."""
    terms = term_weights().reshape(-1, len(strategy.terms))
    slopes = np.kron(np.eye(len(LINES)), np.diff(np.eye(len(BID_MARKS)), axis=0))
    holding = DAMPING * np.eye(terms.shape[1])
    holding[: slopes.shape[1], : slopes.shape[1]] += STIFFNESS * slopes.T @ slopes
    for number, rate in enumerate(np.linspace(FIRST_RATE, LAST_RATE, ROUNDS)):
        some = (number * DEALS_A_ROUND + np.arange(min(DEALS_A_ROUND, len(strengths)))) % len(strengths)
        deals, own = (strengths[some], contests.base[some], contests.bid_factor[some]), strategy.thresholds
        usual = near_turns(*deals, own, rivals.thresholds if rivals else None)
        steady = near_turns(*deals, own, np.broadcast_to(STEADY, own.shape))
        share = STEADY_TABLES * (1 if rivals else SEATS)
        weights, gains = (np.ravel(part) for part in np.add(usual, share * np.array(steady)))
        curvature = GAIN_A_STRENGTH * terms.T @ (weights[:, None] * terms) + holding
        step = np.linalg.solve(curvature, terms.T @ gains).clip(-LARGEST_STEP, LARGEST_STEP)
        strategy = replace(strategy, terms=(strategy.terms - rate * step).round(1).tolist())
    return strategy


def near_turns(
    strengths: Floats, base: Floats, bid_factor: Floats, own: Floats, rivals: Floats | None
) -> NearTurns:
    """The user's near turns among seats with the thresholds `rivals`, or without them those of all seats."""
    sums = NearTurns(*np.zeros((2, len(SITUATIONS), len(BIDS))))
    thresholds = np.array([own, *[own if rivals is None else rivals] * (SEATS - 1)])
    _sum_near_turns(strengths, base, bid_factor, thresholds, SEATS if rivals is None else 1, sums)
    return sums


@inlined
def account_after(end: Standing, seat: int, base: Floats, bid_factor: Floats) -> float:
    if end.leader == NOBODY:
        return 0.0
    score: float = base[end.leader] - bid_factor[end.leader] * (NO_BID + BID_STEP * end.level)
    return (SEATS - 1) * score if end.leader == seat else -score


@kernel
def _sum_near_turns(
    strengths: Floats2D,
    base: Floats2D,
    bid_factor: Floats2D,
    thresholds: SeatThresholds,
    seats: int,
    sums: NearTurns,
) -> None:
    for deal in range(len(strengths)):
        for first_bidder in range(SEATS):
            now = opening(first_bidder)
            while not is_over(now):
                margin = margin_of(now, strengths[deal], thresholds)
                if now.turn < seats and abs(margin) < NEAR:
                    raised = finished(after_call(now, 1), strengths[deal], thresholds)
                    passed = finished(after_call(now, 0), strengths[deal], thresholds)
                    cell = situation_of(now), now.level
                    sums.weights[cell] += 1.15 if raised.leader == now.turn else 0.15
                    sums.gains[cell] += account_after(raised, now.turn, base[deal], bid_factor[deal])
                    sums.gains[cell] -= account_after(passed, now.turn, base[deal], bid_factor[deal])
                now = after_call(now, int(margin >= 0))
