"""How good the ceilings of `bid` are. Losses are in the account, on deals that chose nothing.

regret  What the advice loses to that of a far larger budget, and to the best row of that run's own table.
        Each turn is drawn at random from the auction of a different game.
steady  How often a ceiling stays within 5 over four seeds, at such turns.
shift   How far the opening ceiling moves with other players, or bolder ones, at the table.
"""

from functools import partial

import numpy as np

import baopen
from baopen.advice.bid import BID_DEALS
from baopen.game.auction import Auction
from baopen.rules import BID_STEP, NO_BID
from benchmarks.common import (
    Case,
    bid_losses,
    declarers,
    on_all_cores,
    plan_of,
    print_mean,
    random_turns,
    sizes,
)

SEEDS = 4
TABLES = {
    "--seed (noise alone)": {},
    "--opponents basic": {"opponents": "basic"},
    "--player basic": {"player": "basic"},
    "--boldness 20": {"boldness": 20},
    "--boldness -20": {"boldness": -20},
}


def loss_to_longer(size, turn) -> tuple[float, float]:
    hand, auction = turn
    ask = partial(baopen.advise_bid, hand, auction.calls, threads=1)
    usual = ask(deals=size.deals or None, seed=size.seed)
    longer = ask(deals=size.times * (size.deals or BID_DEALS), seed=size.seed + 1)
    plans = [plan_of(advice.call, advice.up_to) for advice in (longer, usual)]
    (loss,) = bid_losses(hand, auction, plans, size.judge, size.seed + 2)
    # One run's table picks the row, and the other's says what it gains.
    best = min([None, *(row.bid for row in longer.bids)], key=lambda ceiling: longer.cost_of(ceiling).mean)
    return loss, -usual.cost_of(best).mean


def regret(size) -> None:
    to_advice, to_row = np.transpose(
        on_all_cores(partial(loss_to_longer, size), random_turns(size.turns, size.seed))
    )
    print_mean(f"The advice loses to {size.times} times the budget", to_advice)
    print_mean("It loses to the best row of that run's table", to_row)


def range_of_ceilings(size, turn) -> int:
    ask = partial(baopen.advise_bid, turn[0], turn[1].calls, deals=size.deals or None, threads=1)
    return int(
        np.ptp([ask(seed=size.seed + seed).ceiling or turn[1].high or NO_BID for seed in range(SEEDS)])
    )


def steady(size) -> None:
    turns = random_turns(size.turns, size.seed)
    for label, asked in (
        ("At their turns", turns),
        ("As first bidder", [(hand, Auction()) for hand, _ in turns]),
    ):
        ranges = np.array(on_all_cores(partial(range_of_ceilings, size), asked))
        print(f"{label}: {(ranges <= BID_STEP).mean():.0%} stay within 5, and the most is {ranges.max()}")


def moves_of_ceiling(size, case: Case) -> list[int]:
    def ceiling(**options) -> int:
        return baopen.advise_bid(case.hand, deals=size.shift_deals, threads=1, **options).ceiling or NO_BID

    usual = ceiling(seed=size.seed)
    return [ceiling(seed=size.seed + 1, **options) - usual for options in TABLES.values()]


def shift(size) -> None:
    moves = np.transpose(
        on_all_cores(partial(moves_of_ceiling, size), declarers(size.shift_hands, size.seed))
    )
    print(f"{size.shift_hands} declarers' hands; a pass counts as {NO_BID}.")
    for table, move in zip(TABLES, moves, strict=True):
        print(f"{table:22} mean {move.mean():+5.1f}, from {move.min():+} to {move.max():+}")


def main() -> None:
    parts = {"regret": regret, "steady": steady, "shift": shift}
    budgets = {"deals": 0, "times": 20, "judge": 60_000, "shift_deals": 20_000}
    size = sizes(__doc__, list(parts), turns=100, shift_hands=20, **budgets)
    for name in size.only:
        parts[name](size)


if __name__ == "__main__":
    main()
