"""How good the ceilings of `bid` are. Losses are in the account, on deals that chose nothing.

regret  What the advice loses to that of a far larger budget. Hands are those of simulated declarers, at their
        first turn and at their last, by turns.
fixed   What a simulated bidder loses to the advice by keeping its hand's usual ceiling whatever it hears.
        Each turn is drawn at random from the auction of a different game.
shift   How far the opening ceiling moves with other players, or bolder ones, at the table.
"""

from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np

import baopen
from baopen.advice.bid import BID_DEALS
from baopen.advice.bid_prices import PlanValues
from baopen.game.auction import Auction
from baopen.players.bidding import usual_ceilings
from baopen.rules import NO_BID
from benchmarks.common import (
    Case,
    bid_judge,
    declarers,
    games_played,
    on_all_cores,
    plan_of,
    print_mean,
    sizes,
)

TABLES = {
    "--seed (noise alone)": {},
    "--opponents basic": {"opponents": "basic"},
    "--player basic": {"player": "basic"},
    "--boldness 20": {"boldness": 20},
    "--boldness -20": {"boldness": -20},
}


def loss_to_longer(size, case: Case) -> float:
    auction = case.before_call(-(case.number % 2))
    ask = partial(baopen.advise_bid, case.hand, auction.calls, threads=1)
    chosen = plan_of(ask(deals=size.deals or None, seed=size.seed))
    better = plan_of(ask(deals=size.times * (size.deals or BID_DEALS), seed=size.seed + 1))
    if chosen == better:
        return 0.0
    prices = bid_judge(case.hand, auction, size.judge, size.seed + 2)
    return PlanValues(prices.shown, auction, [better, chosen]).behind(better, chosen).mean


def regret(size) -> None:
    losses = on_all_cores(partial(loss_to_longer, size), declarers(size.hands, size.seed))
    print_mean(f"The advice loses to {size.times} times the budget", losses)


class Verdict(NamedTuple):
    loss: float
    after_a_bid: bool
    same_call: bool
    jumps: bool


def judge_fixed_ceiling(size, turn: tuple[baopen.DealRecord, int]) -> Verdict:
    game, calls = turn
    auction = Auction(game.auction[:calls], game.first_bidder)
    hand, lowest = game.hands[auction.turn], auction.open_bids[0]
    advice = baopen.advise_bid(hand, auction.calls, deals=size.deals or None, seed=size.seed, threads=1)
    (ceiling,) = usual_ceilings(baopen.Player().limit(np.array([hand.planes]))).tolist()
    call = lowest if ceiling >= lowest else "pass"
    return Verdict(advice.cost_of(ceiling).mean, auction.high is not None, advice.call == call, advice.jumps)


def fixed(size) -> None:
    chance = Random(size.seed)
    turns = [(game, chance.randrange(len(game.auction))) for game in games_played(size.turns, size.seed)]
    verdicts = on_all_cores(partial(judge_fixed_ceiling, size), turns)
    print_mean("The fixed ceiling is behind the advice", (verdict.loss for verdict in verdicts))
    for label, after_a_bid in ("  before any bid", False), ("  after a bid", True):
        print_mean(label, (verdict.loss for verdict in verdicts if verdict.after_a_bid == after_a_bid))
    print(f"It makes the advised call at {sum(verdict.same_call for verdict in verdicts)} turns")
    print(f"The advice is a jump at {sum(verdict.jumps for verdict in verdicts)} turns")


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
    parts = {"regret": regret, "fixed": fixed, "shift": shift}
    budgets = {"deals": 0, "times": 20, "judge": 100_000, "shift_deals": 20_000}
    size = sizes(__doc__, list(parts), hands=40, turns=200, shift_hands=20, **budgets)
    for name in size.only:
        parts[name](size)


if __name__ == "__main__":
    main()
