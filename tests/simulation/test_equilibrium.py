"""The solved auction: the strategy hears the calls, and the solver finds one that is hard to exploit."""

from dataclasses import replace

import numpy as np
import pytest

import baopen
from baopen.game.auction import Auction
from baopen.game.bulk_auctions import EVERY_SEAT, SITUATION_OF, hold_auctions
from baopen.players.bidding.bidder import with_noise
from baopen.players.bidding.strategy import STEADY, standard_strategy
from baopen.simulation.equilibrium import Contests, counts_in, play_contests, smoothed, solve_auction
from baopen.simulation.runner import Chunk
from tests.positions import RELEASED_PLAYER

BASIC = baopen.Player("basic")


@pytest.mark.parametrize("name", ["default", "varied", "counter", "level2", "basic", RELEASED_PLAYER])
def test_every_player_goes_less_far_against_two_bidders_than_against_one(name):
    player = baopen.Player(name)

    def bids(seed, calls):
        auction = Auction(calls).seen_from(Auction(calls).turn)
        view = baopen.View(0, baopen.Game(seed).dealt[0], baopen.Cards(), None, None, None, baopen.Rules())
        return player.call(replace(view, auction=auction)) != "pass"

    one, two = (
        [bids(seed, calls) for seed in range(400)] for calls in (("pass", "pass", 100), ("pass", 95, 100))
    )
    assert all(first >= second for first, second in zip(one, two, strict=True))
    assert sum(one) > sum(two)


def test_the_standard_thresholds_rise_with_the_bid_and_with_each_bidder():
    lines = standard_strategy().thresholds[SITUATION_OF[[2, 1, 0], [1, 2, 3], 0], 4:]
    assert (np.diff(lines, axis=1) > 0).all()
    assert (np.diff(lines, axis=0) >= 0).all()


def test_the_solver_finds_a_strategy_that_a_steady_or_shifted_seat_loses_to():
    line_up, rules = [BASIC.policies] * 4, baopen.Rules()
    with baopen.Runner() as runner:
        strategy = solve_auction(play_contests(line_up, rules, 1, 10_000, runner), BASIC.bidder)
    fresh = Contests.of(line_up, rules, 2, "test", Chunk(0, 10_000))
    worth, counts = BASIC.bidder.worth(fresh.hands), counts_in(fresh)
    fresh = smoothed(fresh, worth, counts)
    strengths = with_noise(worth + strategy.base + counts @ list(strategy.leans.values()), fresh.draws)

    def account(own):
        thresholds = np.array([np.broadcast_to(own, strategy.thresholds.shape), *[strategy.thresholds] * 3])
        return fresh.accounts(hold_auctions(strengths, thresholds, EVERY_SEAT)).mean()

    others = STEADY, strategy.thresholds + 8, strategy.thresholds - 8
    assert account(strategy.thresholds) > max(map(account, others)) + 0.2
    assert strategy.leans["jokers"] < 0, "jokers defend well, so they are less of a reason to bid"


def test_training_the_bids_alone_gives_older_weights_a_strategy_of_their_own(tmp_path):
    baopen.train(tmp_path / "mine.npz", start=RELEASED_PLAYER, roles="bids", deals=12_000)
    before, after = baopen.Player(RELEASED_PLAYER), baopen.Player(tmp_path / "mine.npz")
    assert before.bidder.strategy == standard_strategy() != after.bidder.strategy
    assert np.array_equal(before.weights.rows, after.weights.rows)
    assert abs(after.bidder.strategy.thresholds[SITUATION_OF[2, 1, 0], 6] - 110) < 15
