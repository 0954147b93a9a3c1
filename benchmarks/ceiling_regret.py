"""What the default advice of `bid` loses, in the account, to that of a run with 20 times the budget.

The long run plays only the deals that would choose its call and ceiling. Both are judged on fresh deals.
Hands are those of simulated declarers, at their first turn and at their last, by turns.
"""

from functools import partial

import baopen
from baopen.advice.bid import BID_DEALS, choose_plan
from baopen.advice.bid_plans import PlanValues
from baopen.advice.bid_prices import CHOOSING_STEP, Prices, price_bids, price_chunks
from baopen.advice.hidden_hands import HiddenHands
from benchmarks.advice_cases import Case, declarers, hidden_hands, on_all_cores, print_mean, sizes


def price(hidden: HiddenHands, deals: int) -> Prices:
    with baopen.Runner(threads=1) as runner:
        return runner.tally(partial(price_bids, hidden), price_chunks(hidden.auction, deals))


def loss(size, case: Case) -> float:
    auction = case.before_call(-(case.number % 2))
    default, longer, judge = (hidden_hands(auction, case.hand, size.seed + run) for run in range(3))
    chosen = choose_plan(price(default, size.deals).choosing, default)
    prices = price(longer, size.times * size.deals // CHOOSING_STEP)
    better = choose_plan(prices.choosing + prices.shown, longer)
    if chosen == better:
        return 0.0
    return PlanValues(price(judge, size.judge).shown, auction, [better, chosen]).behind(better, chosen).mean


def main() -> None:
    size = sizes(__doc__, hands=40, deals=BID_DEALS, times=20, judge=100_000)
    losses = on_all_cores(partial(loss, size), declarers(size.hands, size.seed))
    print_mean(f"The default advice loses to {size.times} times the budget", losses)


if __name__ == "__main__":
    main()
