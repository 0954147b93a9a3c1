"""The standard playbook, on deals that it was not made from.

chart   At turns of simulated auctions: what the chart's call, and the count card's, lose to `bid`'s advice.
taught  `basic` with the best habits, against plain `basic`.
"""

from functools import partial
from random import Random

import numpy as np

import baopen
from baopen.advice.bid_prices import PASSING, BidPlan, PlanValues
from baopen.advice.playbook.standard_chart import place_of_count
from baopen.advice.table.count import published_count
from baopen.game.auction import Auction
from benchmarks.common import bid_judge, games_played, on_all_cores, plan_of, print_mean, sizes
from benchmarks.taught import TaughtPlayer, best_habits


def turns(size) -> list[tuple[baopen.Cards, Auction]]:
    """One turn of each game, at random."""
    chance, found = Random(size.seed), []
    for game in games_played(size.turns, size.seed):
        move = chance.randrange(len(game.auction))
        so_far = Auction(game.auction[:move], game.first_bidder)
        found.append((game.hands[so_far.turn], so_far.seen_from(so_far.turn)))
    return found


def losses(size, turn: tuple[baopen.Cards, Auction]) -> tuple[float, ...]:
    """The chart's call is followed by raises up to the advised ceiling, or its own for as many bidders."""
    hand, auction = turn
    advised = plan_of(baopen.advise_bid(hand, auction.calls, threads=1))
    counted, bid = published_count().of_hand(hand, baopen.Rules()), auction.open_bids[0]
    place = place_of_count(counted.total, auction)
    by_call = advised.opening_with(bid) if place.goes_on else PASSING
    by_chart = (
        BidPlan(bid, max(bid, place.up_to[max(place.bidding, 1) - 1] or bid)) if place.goes_on else PASSING
    )
    by_card = BidPlan(bid, counted.ceiling) if (counted.ceiling or 0) >= bid else PASSING
    plans = by_call, by_chart, by_card
    values = PlanValues(
        bid_judge(hand, auction, size.judge, size.seed + 1000).shown, auction, [advised, *plans]
    )
    return tuple(values.behind(advised, plan).mean for plan in plans)


def chart(size) -> None:
    found = np.array(on_all_cores(partial(losses, size), turns(size)))
    for name, column in zip(("the chart's call", "the chart", "the count card"), found.T, strict=True):
        print_mean(f"{name} loses to the advice", column)


def taught(size) -> None:
    habits = best_habits(size.habits)
    match = baopen.compare(TaughtPlayer("basic", habits), "basic", deals=size.deals, seed=size.seed)
    declaring, defending, in_all = (
        f"{gain.mean:+.1f} ±{gain.margin:.1f}" for gain in (match.as_declarer, match.as_defenders, match.edge)
    )
    print(", ".join(habits))
    print(f"taught, over basic: {declaring} as declarer, {defending} as defenders, {in_all} in all")


def main() -> None:
    parts = {"chart": chart, "taught": taught}
    size = sizes(__doc__, list(parts), turns=200, judge=40_000, deals=30_000, habits=10)
    for name in size.only:
        parts[name](size)


if __name__ == "__main__":
    main()
