"""The vectorised auction against the plain one, call by call."""

import numpy as np
import pytest

from baopen.game.auction import Auction
from baopen.game.bulk_auctions import NOBODY, finish_auctions, hold_auctions, next_first_bidders
from baopen.rules import NO_BID

RANDOM = np.random.default_rng(5)
# Close ceilings make ties; high ones reach 250.
CEILINGS = 5 * np.vstack([RANDOM.integers(*span, (40, 4)) for span in [(16, 18), (16, 26), (47, 51)]])
CEILINGS[:4] = NO_BID


def finish(auction: Auction, ceilings: np.ndarray) -> tuple[int, int]:
    auction = auction.finished_up_to(ceilings)
    return (NOBODY, NO_BID) if auction.declarer is None else (auction.declarer, auction.high)


def test_whole_auctions_with_any_first_bidder() -> None:
    first = np.arange(len(CEILINGS)) % 4
    expected = [finish(Auction((), int(seat)), tops) for seat, tops in zip(first, CEILINGS, strict=True)]
    assert list(zip(*hold_auctions(CEILINGS, first), strict=True)) == expected
    assert {NO_BID, 85, 250} <= {bid for _, bid in expected}


@pytest.mark.parametrize("calls", [(85, "pass", 90), ("pass", "pass", "pass"), (85, 100, "pass", 105, 245)])
def test_auctions_under_way(calls) -> None:
    start = Auction(calls, first_bidder=1)
    results = finish_auctions(CEILINGS.T, start.turn, start.high, start.high_bidder, start.passed)
    assert list(zip(*results, strict=True)) == [finish(start, tops) for tops in CEILINGS]


def test_one_seat_can_try_many_ceilings_on_the_same_deals() -> None:
    own = np.array([80, 100, 250])
    together = finish_auctions([own[:, None], *CEILINGS.T[1:]])
    for row, ceiling in enumerate(own):
        assert np.array_equal(np.array(together)[:, row], finish_auctions([ceiling, *CEILINGS.T[1:]]))


def test_the_calls_are_the_least_raises_within_each_ceiling() -> None:
    calls = Auction((85,), first_bidder=3).calls_up_to([100, 90, 105, 95])
    assert list(calls) == [90, "pass", 95, "pass", 100, 105, "pass"]


@pytest.mark.parametrize("score", [-5, 0, 5])
def test_the_next_first_bidder(score) -> None:
    first = np.arange(len(CEILINGS)) % 4
    auctions = [Auction((), seat).finished_up_to(tops) for seat, tops in zip(first, CEILINGS, strict=True)]
    found = next_first_bidders(first, hold_auctions(CEILINGS, first).declarer, np.full(len(first), score))
    assert found.tolist() == [auction.next_first_bidder(score) for auction in auctions]
