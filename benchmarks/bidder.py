"""How well the bidder knows a hand's worth, and whether one seat can gain by bidding otherwise."""

from functools import partial

import numpy as np

from baopen.cards import SEATS
from baopen.engine.dealing import deal_cards, deal_keys
from baopen.players.player import Player
from baopen.rules import USUAL_BID, Rules
from baopen.simulation.playout import play_out
from baopen.simulation.runner import Runner, cut
from baopen.simulation.tallies import Moments
from baopen.training.train import BiddingDeals, prospects
from benchmarks.common import sizes

SHIFTS = (-20, -10, -5, 5, 10, 20)


def simulated_worth(
    player: Player, hands: np.ndarray, deals: int, seed: int, number: int
) -> tuple[float, float]:
    """The mean, and its variance."""
    keys = deal_keys(seed, "worth", number * deals, deals)
    scores = play_out(deal_cards(keys, hands[number]), keys, [player] * SEATS, None).score(USUAL_BID)
    return USUAL_BID + scores.mean(), scores.var(ddof=1) / deals


def main() -> None:
    size = sizes(__doc__, player="default", hands=1500, deals_a_hand=1000, auctions=500_000, seed=20_000_003)
    player = Player(size.player)

    hands = deal_cards(deal_keys(size.seed, "hands", 0, size.hands))[:, 0]
    with Runner() as runner:
        job = partial(simulated_worth, player, hands, size.deals_a_hand, size.seed)
        worth, noise = np.array(list(runner.map(job, range(len(hands))))).T
        chunks = cut(size.auctions, replays=SEATS)
        deals = BiddingDeals.joined(list(runner.map(partial(prospects, player, Rules(), size.seed), chunks)))
    missed = np.mean((worth - player.bidder.worth(hands)) ** 2)
    print(f"worth: spread {worth.std():.1f}, error {missed**0.5:.1f}, sampling {noise.mean() ** 0.5:.1f}")
    print(f"variance explained: {1 - missed / worth.var():.1%}")

    limits = deals.worth + player.bidder.margin(deals.worth)
    for shift in SHIFTS:
        gain = Moments.of(deals.gains(limits, shift).mean(axis=1)).estimate()
        print(f"one seat bids {shift:+3d}: gains {gain.mean:+.2f} ±{gain.margin:.2f} a deal")


if __name__ == "__main__":
    main()
