"""What the published chart's call and ceilings lose to those of `bid`, at turns of simulated auctions."""

from functools import partial

import numpy as np

import baopen
from baopen.advice.chart import counted_hand, place_of_count
from baopen.game.auction import Auction
from benchmarks.common import bid_losses, on_all_cores, plan_of, print_mean, random_turns, sizes


def losses(size, turn: tuple[baopen.Cards, Auction]) -> list[float]:
    hand, auction = turn
    advice = baopen.advise_bid(hand, auction.calls, threads=1)
    place = place_of_count(counted_hand(hand, baopen.Rules()).total, auction)
    by_chart = plan_of(place.bid if place.goes_on else "pass", place.up_to)
    return bid_losses(
        hand, auction, [plan_of(advice.call, advice.up_to), by_chart], size.judge, size.seed + 1000
    )


def main() -> None:
    size = sizes(__doc__, turns=400, judge=30_000)
    found = on_all_cores(partial(losses, size), random_turns(size.turns, size.seed))
    print_mean("The chart loses to the advice", np.ravel(found))


if __name__ == "__main__":
    main()
