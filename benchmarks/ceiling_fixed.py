"""How far behind the advice of `bid` a simulated bidder is, by keeping one ceiling whatever it hears.

Each turn is drawn at random from the auction of a different simulated game. The bidder goes by minimum
raises to its hand's usual ceiling, without noise. Losses are in its account, on deals that chose nothing.
"""

from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np

import baopen
from baopen.advice.bid import BID_DEALS, choose_plan
from baopen.advice.bid_plans import PASSING, Plan, PlanValues
from baopen.game.auction import Auction
from baopen.players.bidding import usual_ceilings
from benchmarks.advice_cases import games_played, hidden_hands, on_all_cores, print_mean, sizes
from benchmarks.ceiling_regret import price


class Turn(NamedTuple):
    hand: baopen.Cards
    auction: Auction


class Verdict(NamedTuple):
    loss: float
    contested: bool  # Someone has bid.
    same_call: bool
    jumps: bool


def turn_of(game: baopen.DealRecord, chance: Random) -> Turn:
    so_far = Auction(game.auction[: chance.randrange(len(game.auction))], game.first_bidder)
    return Turn(game.hands[so_far.turn], so_far.seen_from(so_far.turn))


def judge(size, turn: Turn) -> Verdict:
    hidden, lowest = hidden_hands(turn.auction, turn.hand, size.seed), turn.auction.open_bids[0]
    (ceiling,) = usual_ceilings(hidden.settings.player.limit(np.array([turn.hand.planes]))).tolist()
    fixed = Plan(lowest, ceiling) if ceiling >= lowest else PASSING
    prices = price(hidden, size.deals)
    best = choose_plan(prices.choosing, hidden)
    loss = PlanValues(prices.shown, turn.auction, [best, fixed]).behind(best, fixed)
    return Verdict(loss.mean, turn.auction.high is not None, best.call == fixed.call, best.call > lowest)


def main() -> None:
    size = sizes(__doc__, turns=200, deals=BID_DEALS)
    chance = Random(size.seed)
    turns = [turn_of(game, chance) for game in games_played(size.turns, size.seed)]
    verdicts = on_all_cores(partial(judge, size), turns)
    print_mean("The fixed ceiling is behind the advice", (verdict.loss for verdict in verdicts))
    for label, contested in ("  before any bid", False), ("  after a bid", True):
        if losses := [verdict.loss for verdict in verdicts if verdict.contested == contested]:
            print_mean(label, losses)
    print(f"It makes the advised call at {sum(verdict.same_call for verdict in verdicts)} turns")
    print(f"The advice is a jump at {sum(verdict.jumps for verdict in verdicts)} turns")


if __name__ == "__main__":
    main()
