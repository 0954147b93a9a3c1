"""The auctions in bulk against the plain ones, call by call."""

import numpy as np
import pytest

from baopen.game.auction import Auction
from baopen.game.bulk_auctions import (
    NOBODY,
    SITUATIONS,
    Situation,
    calls_in,
    finish_auctions,
    hold_auctions,
    next_call,
    next_first_bidders,
    standings_of,
)
from baopen.rules import BIDS, NO_BID

RANDOM = np.random.default_rng(5)
# Weak tables pass out, and strong ones reach 250.
STRENGTHS = np.vstack([RANDOM.uniform(*span, (40, 4)) for span in [(50, 100), (70, 130), (230, 300)]])
THRESHOLDS = BIDS + RANDOM.uniform(-15, 15, (4, len(SITUATIONS), len(BIDS)))


def finish(auction, strengths, thresholds=THRESHOLDS):
    while not auction.finished:
        seat, bid = auction.turn, auction.open_bids[0]
        bidders = {
            caller for caller, call in zip(auction.callers, auction.calls, strict=True) if call != "pass"
        }
        now = Situation(
            len(auction.passed), len(bidders - auction.passed - {seat}), bool(bidders & auction.passed)
        )
        call = bid if strengths[seat] >= thresholds[seat][SITUATIONS.index(now), BIDS.index(bid)] else "pass"
        assert next_call(auction, strengths[seat], thresholds[seat]) == call
        auction = auction.after(call)
    return auction


def ending(auction):
    return (NOBODY, NO_BID) if auction.declarer is None else (auction.declarer, auction.high)


def test_whole_auctions_with_any_first_bidder():
    first = np.arange(len(STRENGTHS)) % 4
    expected = [finish(Auction((), int(seat)), each) for seat, each in zip(first, STRENGTHS, strict=True)]
    declarers, bids, calls = hold_auctions(STRENGTHS, THRESHOLDS, first)
    assert list(zip(declarers, bids, strict=True)) == list(map(ending, expected))
    assert [tuple(calls_in(bits)) for bits in calls] == [auction.calls for auction in expected]
    assert {NO_BID, 85, 250} <= set(bids)


def test_auctions_under_way():
    calls = [
        (85, "pass", 90),
        ("pass", "pass", "pass"),
        (85, 100, "pass", 105, 245),
        (85, 90, 95, "pass", "pass"),
    ]
    starts = [Auction(some, first_bidder=1) for some in calls]
    results = finish_auctions([standings_of(start)[-1] for start in starts], STRENGTHS, THRESHOLDS)
    for start, declarers, bids, later in zip(starts, *results, strict=True):
        expected = [finish(start, each) for each in STRENGTHS]
        assert list(zip(declarers, bids, strict=True)) == list(map(ending, expected))
        assert [start.after(*calls_in(bits, start.high)) for bits in later] == expected


@pytest.mark.parametrize("score", [-5, 0, 5])
def test_the_next_first_bidder(score):
    first = np.arange(len(STRENGTHS)) % 4
    auctions = [finish(Auction((), seat), each) for seat, each in zip(first, STRENGTHS, strict=True)]
    declarers = hold_auctions(STRENGTHS, THRESHOLDS, first).declarer
    found = next_first_bidders(first, declarers, np.full(len(first), score))
    assert found.tolist() == [auction.next_first_bidder(score) for auction in auctions]
